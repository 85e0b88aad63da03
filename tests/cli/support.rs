//! A throw-away home with a git project in it, and the program run there.

use std::fs;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_hookwright");

pub struct Project {
    _folder: TempDir,
    pub home: PathBuf,
    pub root: PathBuf,
}

impl Project {
    /// An empty repository on `main`, at `~/project`.
    pub fn new() -> Self {
        Self::named("project")
    }

    pub fn named(name: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let home = folder.path().canonicalize().unwrap();
        let project = Self { root: home.join(name), home, _folder: folder };
        fs::create_dir(&project.root).unwrap();
        project.write("~/.gitconfig", "[user]\nname = Dev\nemail = dev@example.com\n");
        project.git(&["init", "-q", "-b", "main"]);
        project
    }

    pub fn rules(self, text: &str) -> Self {
        self.write("hookwright.toml", text);
        self
    }

    /// From the project root, or from the home with `~/`.
    pub fn path(&self, name: &str) -> PathBuf {
        name.strip_prefix("~/").map_or_else(|| self.root.join(name), |rest| self.home.join(rest))
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn write_executable(&self, name: &str, content: &str) {
        self.write(name, content);
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// `program`, started in the project with nothing of the real environment but `PATH`.
    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(&self.root).env_clear().env("PATH", std::env::var_os("PATH").unwrap());
        command.env("HOME", &self.home).env("GIT_CONFIG_NOSYSTEM", "1");
        command
    }

    pub fn git(&self, args: &[&str]) -> String {
        let done = self.finish(self.command("git").args(args), "");
        assert_eq!(done.code, 0, "git {args:?}: {done}");
        done.stdout
    }

    pub fn commit(&self) {
        self.git(&["add", "-A"]);
        self.git(&["commit", "-q", "--allow-empty", "-m", "Work"]);
    }

    pub fn hookwright(&self, args: &[&str]) -> Done {
        self.hookwright_with_input(args, "")
    }

    pub fn hookwright_with_input(&self, args: &[&str], input: impl AsRef<[u8]>) -> Done {
        self.finish(self.command(PROGRAM).args(args), input)
    }

    /// `event` with the fields that Claude Code always sends.
    pub fn payload(&self, event: Value) -> String {
        let mut payload = json!({ "session_id": "s1", "cwd": self.root });
        payload.as_object_mut().unwrap().extend(event.as_object().unwrap().clone());
        payload.to_string()
    }

    /// Sends `event` to `hook --agent claude`.
    pub fn hook(&self, event: Value) -> Done {
        self.hookwright_with_input(&["hook", "--agent", "claude"], self.payload(event))
    }

    pub fn finish(&self, command: &mut Command, input: impl AsRef<[u8]>) -> Done {
        let command = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref());
        let output = std::thread::scope(|scope| {
            // A program may rightly exit without reading its input.
            scope.spawn(move || stdin.write_all(input).ok());
            child.wait_with_output().unwrap()
        });
        let home = self.home.to_str().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).replace(home, "[HOME]");
        Done {
            code: output.status.code().unwrap_or(-1),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }
}

/// A finished run, with the home's path shown as `[HOME]`.
#[derive(Debug)]
pub struct Done {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Done {
    /// Standard output as JSON; silence is `null`.
    pub fn json(&self) -> Value {
        if self.stdout.is_empty() {
            return Value::Null;
        }
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self}"))
    }
}

impl std::fmt::Display for Done {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "exit {}\n{}", self.code, self.stdout)?;
        if !self.stderr.is_empty() {
            write!(f, "--- stderr\n{}", self.stderr)?;
        }
        Ok(())
    }
}

/// Claude Code's PreToolUse event for a tool call.
pub fn tool(name: &str, input: Value) -> Value {
    json!({ "hook_event_name": "PreToolUse", "tool_name": name, "tool_input": input })
}

pub fn bash(command: &str) -> Value {
    tool("Bash", json!({ "command": command }))
}

pub fn repository() -> PathBuf {
    env!("CARGO_MANIFEST_DIR").into()
}

/// Fails if a generated file of this repository is stale. `UPDATE_GENERATED=1` rewrites it.
pub fn assert_generated(path: &str, text: &str) {
    let file = repository().join(path);
    if std::env::var_os("UPDATE_GENERATED").is_some() {
        fs::write(&file, text).unwrap();
    }
    let stale = fs::read_to_string(file).unwrap_or_default() != text;
    assert!(!stale, "{path} is stale: run `UPDATE_GENERATED=1 cargo test`");
}
