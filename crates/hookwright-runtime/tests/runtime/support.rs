use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use hookwright_runtime::{Builder, Dialect, Event, Folders, Outcome};
use serde_json::{Value, json};
use tempfile::TempDir;

pub const DENY: &str = "echo no >&2; exit 2";

pub struct Project {
    _home: TempDir,
    pub folders: Folders,
}

impl Project {
    pub fn new() -> Self {
        let home = TempDir::new().unwrap();
        let real = home.path().canonicalize().unwrap();
        let mut folders = Folders::new(real.join("my café"), &real);
        folders.managed = real.join("managed");
        fs::create_dir(&folders.project).unwrap();
        Self { _home: home, folders }
    }

    /// A project whose `.claude/settings.json` has one group for one event.
    pub fn with(event: &str, handlers: &[Value]) -> Self {
        let project = Self::new();
        project.write(".claude/settings.json", settings(event, handlers));
        project
    }

    /// From the project, or from the home with `~/`.
    pub fn path(&self, name: &str) -> PathBuf {
        let Folders { project, home, .. } = &self.folders;
        name.strip_prefix("~/").map_or_else(|| project.join(name), |rest| home.join(rest))
    }

    pub fn write(&self, name: &str, content: impl ToString) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content.to_string()).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    pub fn untrusted(&self) -> Builder {
        Builder::new(self.folders.clone())
    }

    pub fn builder(&self) -> Builder {
        self.untrusted().trust(|_| true)
    }

    pub fn waibee(&self, event: &Event) -> Outcome {
        self.builder().load().dispatch(event)
    }

    pub fn claude(&self, event: &Event) -> Outcome {
        self.builder().dialect(Dialect::Claude).load().dispatch(event)
    }
}

pub fn settings(event: &str, handlers: &[Value]) -> Value {
    json!({ "hooks": { event: [{ "hooks": handlers }] } })
}

pub fn command(script: &str) -> Value {
    json!({ "type": "command", "command": script })
}

/// A handler with more fields.
pub fn command_with(script: &str, mut fields: Value) -> Value {
    fields.as_object_mut().unwrap().extend(command(script).as_object().unwrap().clone());
    fields
}

/// Shell code that prints `reply`.
pub fn printing(reply: Value) -> String {
    format!("printf '%s' '{reply}'")
}

/// A handler that answers `event` with these fields of `hookSpecificOutput`.
pub fn answering(event: &str, mut fields: Value) -> Value {
    fields["hookEventName"] = event.into();
    command(&printing(json!({ "hookSpecificOutput": fields })))
}

pub fn bash(line: &str) -> Event {
    Event::pre_tool_use("Bash", json!({ "command": line }))
}

pub fn commands(outcome: &Outcome) -> Vec<&str> {
    outcome.hooks.iter().map(|hook| hook.command.as_str()).collect()
}

#[track_caller]
pub fn assert_warns(outcome: &Outcome, text: &str) {
    assert!(outcome.warnings.iter().any(|warning| warning.contains(text)), "{outcome:#?}");
}

#[track_caller]
pub fn eventually(holds: impl Fn() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_secs(30), "it never happened");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// The state letter that `ps` gives the process whose id is in this file, or `None` once it is gone.
pub fn process_state(project: &Project, file: &str) -> Option<char> {
    let id = project.read(file);
    let ps = std::process::Command::new("ps").args(["-o", "stat=", "-p", id.trim()]).output();
    String::from_utf8(ps.unwrap().stdout).unwrap().trim().chars().next()
}
