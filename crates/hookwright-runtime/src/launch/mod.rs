//! Starting one hook as a dialect would.

mod tool_input;
mod variables;

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::answer::{self, Reading};
use crate::process::{self, Finished, Keep, Options, Running};
use crate::{Answer, Dialect, Event, EventRules, Hook};

/// A hook may print this much, plus what it takes to send its input back with every byte escaped.
const OUTPUT_ALLOWANCE: usize = 4 << 20;
const LONGEST_ESCAPE: usize = r"\u0000".len();

/// Runs single hooks, for tools that test or examine them. An agent wants a
/// [`Runtime`](crate::Runtime).
///
/// ```
/// use hookwright_runtime::{Decision, Dialect, Event, Hook, Launcher};
/// use serde_json::json;
///
/// let event = Event::pre_tool_use("Bash", json!({ "command": "ls" }));
/// let decide = |dialect| Launcher::new(dialect, ".").run(&Hook::shell("./missing.sh"), &event);
/// assert_eq!(decide(Dialect::Waibee).answer.decision, Decision::Deny);
/// assert_eq!(decide(Dialect::Claude).answer.decision, Decision::None);
/// ```
#[derive(Debug, Clone)]
pub struct Launcher {
    /// Whose protocol to follow.
    pub dialect: Dialect,
    /// The project folder.
    pub project: PathBuf,
    /// More variables, or other values for the dialect's own.
    pub env: Vec<(std::ffi::OsString, std::ffi::OsString)>,
    /// Hooks also get the environment of this process. True by default.
    pub inherits_env: bool,
}

/// What came of [`Launcher::run`].
#[derive(Debug)]
pub struct Ran {
    /// What the agent would make of it.
    pub answer: Answer,
    /// What the process really did, or why it could not be started.
    pub process: io::Result<Finished>,
}

/// An event in the forms in which hooks receive it.
pub(crate) struct Payload {
    stdin: Vec<u8>,
    variables: Vec<(&'static str, Option<String>)>,
    /// `TOOL_INPUT` does not hold the whole input.
    pub truncated: bool,
}

impl Launcher {
    /// A launcher that adds nothing to the dialect's environment.
    pub fn new(dialect: Dialect, project: impl Into<PathBuf>) -> Self {
        Self { dialect, project: project.into(), env: Vec::new(), inherits_env: true }
    }

    /// Runs `hook` whatever its `if` says, and waits for it even if it is detached.
    pub fn run(&self, hook: &Hook, event: &Event) -> Ran {
        self.run_with_stdin(hook, event, &event.to_line())
    }

    /// Like [`run`](Self::run) with other bytes on standard input, to see how a hook takes them.
    pub fn run_with_stdin(&self, hook: &Hook, event: &Event, stdin: &[u8]) -> Ran {
        let Some(rules) = self.dialect.event(event.name()) else {
            let unknown = io::Error::other(format!("there is no event `{}`", event.name()));
            return Ran { answer: Answer::default(), process: Err(unknown) };
        };
        let payload = Payload { stdin: stdin.to_vec(), ..self.payload(event) };
        let process = self.start(hook, event, &payload, rules).and_then(|mut running| {
            process::wait_all(&mut [&mut running], None)?;
            Ok(running.into_finished())
        });
        let reading = Reading { dialect: self.dialect, rules, hook, event };
        let answer = match &process {
            Ok(finished) => reading.answer(finished),
            Err(error) => reading.not_started(error),
        };
        Ran { answer, process }
    }

    pub(crate) fn payload(&self, event: &Event) -> Payload {
        let (variables, truncated) = variables::describe(event, self);
        Payload { stdin: event.to_line(), variables, truncated }
    }

    pub(crate) fn start(
        &self,
        hook: &Hook,
        event: &Event,
        payload: &Payload,
        rules: &EventRules,
    ) -> io::Result<Running> {
        let options = Options {
            input: &payload.stdin,
            timeout: hook.timeout.unwrap_or(rules.timeout),
            keep: Keep::Head(OUTPUT_ALLOWANCE + LONGEST_ESCAPE * payload.stdin.len()),
            ..Options::default()
        };
        let mut running = Running::start(self.command(hook, event, payload), &options)?;
        if self.dialect.table().detaches_on_request && !hook.detached {
            running.detach_on_first_line(answer::asks_to_detach);
        }
        Ok(running)
    }

    pub(crate) fn detach(&self, hook: &Hook, event: &Event, payload: &Payload) -> io::Result<()> {
        process::detach(self.command(hook, event, payload), &payload.stdin)
    }

    fn command(&self, hook: &Hook, event: &Event, payload: &Payload) -> Command {
        let folders = [
            ("CLAUDE_PROJECT_DIR", Some(self.project.as_path())),
            ("CLAUDE_PLUGIN_ROOT", hook.plugin.as_ref().map(|plugin| plugin.root.as_path())),
            ("CLAUDE_PLUGIN_DATA", hook.plugin.as_ref().map(|plugin| plugin.data.as_path())),
        ];
        let mut command = match &hook.args {
            None => process::shell(&hook.command),
            Some(args) => {
                let mut command = Command::new(substituted(&hook.command, &folders));
                command.args(args.iter().map(|arg| substituted(arg, &folders)));
                command
            }
        };
        if !self.inherits_env {
            command.env_clear();
        }
        let paths = folders.map(|(name, path)| (name, path.map(Path::as_os_str)));
        let texts = payload.variables.iter();
        let texts = texts.map(|(name, value)| (*name, value.as_ref().map(AsRef::as_ref)));
        for (name, value) in texts.chain(paths) {
            match value {
                Some(value) => command.env(name, value),
                // The agent may itself have been started by a hook.
                None => command.env_remove(name),
            };
        }
        command.envs(self.env.iter().map(|(name, value)| (name, value)));
        let cwd = event.cwd().filter(|cwd| self.dialect.table().follows_cwd && cwd.is_dir());
        command.current_dir(cwd.unwrap_or(&self.project));
        command
    }
}

/// Without a shell, only `${NAME}` of these few folders is replaced.
fn substituted(word: &str, folders: &[(&str, Option<&Path>)]) -> String {
    folders.iter().fold(word.to_owned(), |word, (name, path)| match path {
        Some(path) => word.replace(&format!("${{{name}}}"), &path.to_string_lossy()),
        None => word,
    })
}
