//! The one way to ask git. A question changes nothing, runs none of the repository's own
//! programs and has a deadline. An error means "unknown", never "clean".

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use hookwright_runtime::process::{self, End, Keep, Options};
use hookwright_shell::Machine;

use super::disk::Disk;
use super::watchdog;

const DEADLINE: Duration = Duration::from_secs(5);
const MAX_OUTPUT: usize = 256 << 20;

const SETTINGS: [&str; 5] = [
    "core.fsmonitor=false",
    "core.hooksPath=/dev/null",
    "core.quotePath=false",
    "color.ui=false",
    "log.showSignature=false",
];

/// Set when hookwright itself runs inside a git hook. They would point git away from `folder`.
const LOCATION_VARIABLES: [&str; 4] =
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE"];

/// Why git gave no answer.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum GitError {
    CouldNotStart(String),
    TimedOut,
    TooMuchOutput,
    /// `message` is the first line of what git said.
    Failed {
        code: Option<i32>,
        message: String,
    },
}

impl std::fmt::Display for GitError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::CouldNotStart(error) => write!(f, "git could not be started: {error}"),
            Self::TimedOut => f.write_str("git did not answer in time"),
            Self::TooMuchOutput => write!(f, "git printed over {} MB", MAX_OUTPUT >> 20),
            Self::Failed { message, .. } => write!(f, "git failed: {message}"),
        }
    }
}

impl std::error::Error for GitError {}

/// One question, asked in one folder: `Git::at(root).text(["rev-parse", "HEAD"])`.
#[derive(Debug)]
pub struct Git {
    command: Command,
    folder: PathBuf,
    deadline: Duration,
    input: Vec<u8>,
}

impl Git {
    pub fn at(folder: &Path) -> Self {
        let mut command = Command::new("git");
        command.arg("-C").arg(folder).arg("--no-optional-locks");
        let filters = Repository::around(folder).map(|repository| repository.filters_off());
        for setting in SETTINGS.into_iter().chain(filters.iter().flatten().map(String::as_str)) {
            command.args(["-c", setting]);
        }
        for name in LOCATION_VARIABLES {
            command.env_remove(name);
        }
        command.env("GIT_LITERAL_PATHSPECS", "1").env("GIT_NO_LAZY_FETCH", "1");
        command.env("GIT_TERMINAL_PROMPT", "0").env("LC_ALL", "C");
        Self { command, folder: folder.to_owned(), deadline: DEADLINE, input: Vec::new() }
    }

    /// Lets `*` and `:(magic)` in paths act. `check-ignore` refuses to run without this.
    pub fn with_patterns(mut self) -> Self {
        self.command.env_remove("GIT_LITERAL_PATHSPECS");
        self
    }

    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.command.env(name, value);
        self
    }

    /// Five seconds unless set.
    pub fn deadline(mut self, deadline: Duration) -> Self {
        self.deadline = deadline;
        self
    }

    pub fn input(mut self, input: impl Into<Vec<u8>>) -> Self {
        self.input = input.into();
        self
    }

    /// For a caller that talks to git line by line. There is no deadline.
    pub fn into_command(self) -> Command {
        self.command
    }

    /// What git printed, if it succeeded.
    pub fn bytes(
        mut self,
        args: impl IntoIterator<Item: AsRef<OsStr>>,
    ) -> Result<Vec<u8>, GitError> {
        self.command.args(args);
        let options = Options {
            input: &self.input,
            timeout: self.deadline,
            keep: Keep::Head(MAX_OUTPUT),
            ..Options::default()
        };
        let done = watchdog::watch(&self.folder, |cancel| {
            process::run(self.command, &Options { cancel: Some(cancel), ..options })
        })
        .map_err(|error| GitError::CouldNotStart(error.to_string()))?;
        let failed = |code| {
            let message = done.stderr.text().lines().next().unwrap_or_default().to_owned();
            Err(GitError::Failed { code, message })
        };
        match done.end {
            End::Exited(0) if done.stdout.truncated => Err(GitError::TooMuchOutput),
            End::Exited(0) => Ok(done.stdout.bytes),
            End::Exited(code) => failed(Some(code)),
            End::TimedOut | End::Cancelled => Err(GitError::TimedOut),
            _ => failed(None),
        }
    }

    pub fn text(self, args: impl IntoIterator<Item: AsRef<OsStr>>) -> Result<String, GitError> {
        self.bytes(args).map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
    }

    /// For the commands that say "no" by exiting with 1, such as `check-ignore -q`.
    pub fn holds(self, args: impl IntoIterator<Item: AsRef<OsStr>>) -> Result<bool, GitError> {
        match self.bytes(args) {
            Err(GitError::Failed { code: Some(1), .. }) => Ok(false),
            answer => answer.map(|_| true),
        }
    }
}

/// Whether git would track a file at `path`: it is in a working tree and not ignored. In doubt, yes.
pub fn would_track(path: &Path) -> bool {
    let path = Disk.real_path(path).unwrap_or_else(|| path.to_owned());
    Repository::around(&path).is_some_and(|repository| {
        let question = [OsStr::new("check-ignore"), "-q".as_ref(), "--".as_ref(), path.as_ref()];
        !path.starts_with(&repository.git_dir)
            && repository.git().with_patterns().holds(question) != Ok(true)
    })
}

/// The files under `folder` that git tracks or would track. A nested repository is one entry.
pub fn unignored_files(folder: &Path) -> Result<Vec<PathBuf>, GitError> {
    let names = Git::at(folder).bytes(["ls-files", "-z", "-co", "--exclude-standard"])?;
    let names = names.split(|&byte| byte == 0).filter(|name| !name.is_empty());
    Ok(names.map(|name| folder.join(OsStr::from_bytes(name))).collect())
}

/// A working tree, found without starting git.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Repository {
    /// The folder that holds `.git`.
    pub top: PathBuf,
    /// Where its `HEAD` and index are: `.git`, or the folder that a `.git` file points to.
    pub git_dir: PathBuf,
}

impl Repository {
    /// The nearest working tree that holds `path`, which need not exist.
    pub fn around(path: &Path) -> Option<Self> {
        path.ancestors().find_map(Self::at)
    }

    /// The working tree whose top is exactly `top`.
    pub fn at(top: &Path) -> Option<Self> {
        let dot_git = top.join(".git");
        let git_dir = if fs::metadata(&dot_git).ok()?.is_dir() {
            dot_git
        } else {
            top.join(fs::read_to_string(dot_git).ok()?.strip_prefix("gitdir:")?.trim())
        };
        git_dir.join("HEAD").exists().then(|| Self { top: top.to_owned(), git_dir })
    }

    /// Where the objects, refs and settings are, which every worktree shares.
    pub fn common_dir(&self) -> PathBuf {
        let shared = fs::read_to_string(self.git_dir.join("commondir"))
            .and_then(|relative| self.git_dir.join(relative.trim()).canonicalize());
        shared.unwrap_or_else(|_| self.git_dir.clone())
    }

    /// The branch that is checked out; `None` on a detached head.
    pub fn branch(&self) -> Option<String> {
        let head = fs::read_to_string(self.git_dir.join("HEAD")).ok()?;
        match head.trim().strip_prefix("ref: refs/heads/")? {
            // With the reftable format, HEAD is a stub and only git can read the real one.
            ".invalid" => {
                let name = self.git().text(["symbolic-ref", "-q", "--short", "HEAD"]).ok()?;
                Some(name.trim().to_owned())
            }
            name => Some(name.to_owned()),
        }
    }

    pub fn git(&self) -> Git {
        Git::at(&self.top)
    }

    /// Settings that disable the content filters which this repository defines for itself:
    /// `git status` would run them. The person's own, such as Git LFS, stay on.
    fn filters_off(&self) -> Vec<String> {
        let config = fs::read_to_string(self.common_dir().join("config")).unwrap_or_default();
        let names = config.lines().filter_map(|line| {
            line.trim_start().strip_prefix("[filter \"")?.split_once('"').map(|(name, _)| name)
        });
        let off = |name| {
            ["clean=", "process=", "required=false"].map(|key| format!("filter.{name}.{key}"))
        };
        names.flat_map(off).collect()
    }
}
