//! The facts that rules may ask for. Each is asked only when a rule's outcome hangs on it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use hookwright_shell::{Access, Command, Machine};
use serde::{Deserialize, Serialize};

use crate::Action;

/// The world does not hold this fact, as history does not hold the state of git.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Unknown;

pub type Fact<T> = Result<T, Unknown>;

/// Where an action happens: the live machine, a test's scratch copy, or the past.
pub trait World: Machine {
    /// The project root, which path patterns start from.
    fn root(&self) -> &Path;

    /// The branch checked out in `folder`, if any.
    fn branch(&self, _folder: &Path) -> Fact<Option<String>> {
        Err(Unknown)
    }

    /// What would be gone for good. A failure to find out is a loss that cannot be ruled out.
    fn loss(&self, _destruction: &Destruction<'_>) -> Fact<Option<Loss>> {
        Err(Unknown)
    }

    /// The remote branches that the `git push` at `line[index]` would reach.
    fn pushed_branches(&self, _line: &[Command], _index: usize) -> Fact<Vec<String>> {
        Err(Unknown)
    }

    /// Whether git would track a file at `path`: it is in a repository and not ignored.
    fn git_would_track(&self, _path: &Path) -> Fact<bool> {
        Err(Unknown)
    }

    /// The files, not ignored by git, that changed during this turn.
    fn changed(&self) -> Fact<Vec<PathBuf>> {
        Err(Unknown)
    }

    /// The number of lines in a text file; 0 for anything else.
    fn lines(&self, _path: &Path) -> Fact<u64> {
        Err(Unknown)
    }

    fn context_tokens(&self) -> Fact<u64> {
        Err(Unknown)
    }

    /// The text of a file, or why it cannot be read.
    fn read(&self, _path: &Path) -> Fact<Result<String, String>> {
        Err(Unknown)
    }

    /// Runs a rule's command to its end.
    fn run(&self, _job: &Job) -> Fact<JobResult> {
        Err(Unknown)
    }

    /// Runs a Claude Code hook script on `action` and reads its answer as that agent would.
    fn run_script(&self, _job: &Job, _action: &Action) -> Fact<Result<crate::Decision, String>> {
        Err(Unknown)
    }

    /// Whether a deny rule in the agent's own settings covers this call.
    fn agent_denies(&self, _call: &crate::ToolCall) -> bool {
        false
    }

    /// Whether an earlier decision of this session asked to remember that it made this file.
    fn session_made(&self, _path: &Path) -> bool {
        false
    }

    /// What else earlier decisions of this session asked to remember, oldest first.
    fn recall(&self) -> &[Memory] {
        &[]
    }
}

/// One step that may destroy something.
#[derive(Debug, Clone, Copy)]
pub struct Destruction<'a> {
    /// Every command of the line, since earlier ones may have saved the work. Empty for a file tool.
    pub line: &'a [Command],
    /// The command in question.
    pub index: usize,
    /// The path that it deletes or replaces, or `None` for what a git command discards by itself.
    pub access: Option<&'a Access>,
}

/// Something that git could not bring back.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Loss {
    /// For a person: "uncommitted changes in src/main.rs".
    pub what: String,
}

/// A rule's command, ready to run under `sh -c`.
#[derive(Debug, Clone, PartialEq)]
pub struct Job {
    pub rule: String,
    /// Placeholders have become references to `args` and `env`, so their values are never code.
    pub script: String,
    /// `$1` onwards.
    pub args: Vec<String>,
    pub env: Vec<(String, String)>,
    pub cwd: PathBuf,
    pub timeout: Duration,
}

#[derive(Debug, Clone, PartialEq)]
pub enum JobResult {
    /// `output` is the end of what it printed.
    Finished { success: bool, output: String },
    /// It could not start, or ran out of time.
    Broken(String),
}

/// One thing that a session remembers between calls.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Memory {
    /// The person sent a prompt.
    TurnStarted,
    Marker(String),
    /// A rule with `once` has spoken.
    Spoke(String),
    /// A rule refused Stop. Some agents send `reason` back as a prompt.
    HeldTurn {
        rule: String,
        reason: String,
    },
    /// The session was about to make this file.
    Created(PathBuf),
    /// The session read this file.
    Read(PathBuf),
}

impl Memory {
    pub fn is_of_a_file(&self) -> bool {
        matches!(self, Self::Created(_) | Self::Read(_))
    }
}
