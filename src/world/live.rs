//! The world of a real call: this machine, this repository, this session.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use hookwright_rules::{
    Action, Decision, Destruction, Fact, Job, JobResult, Loss, Memory, Rule, ToolCall, Unknown,
    World,
};
use hookwright_runtime::{Folders, permission};
use hookwright_shell::{Command, Entry, FileKind, Machine};

use super::changes::Baseline;
use super::disk::Disk;
use super::git::{self, Repository};
use super::{jobs, loss, push};
use crate::agents::Agent;
use crate::history;
use crate::places::Places;
use crate::session::{KnownFiles, Session};

/// The largest file that a rule reads whole.
const MAX_READ: u64 = 1 << 20;

pub struct Live<'a> {
    places: &'a Places,
    action: &'a Action,
    /// When all of the rules' commands must have ended. `None` runs none.
    deadline: Option<Instant>,
    losses: loss::Cache,
    memories: OnceCell<Vec<Memory>>,
    known_files: OnceCell<KnownFiles>,
    real_folders: RefCell<HashMap<PathBuf, Option<PathBuf>>>,
    changed: OnceCell<Fact<Vec<PathBuf>>>,
}

impl<'a> Live<'a> {
    pub fn new(places: &'a Places, action: &'a Action) -> Self {
        let deadline = Some(Instant::now() + Duration::from_secs(Rule::MAX_TIMEOUT));
        Self { deadline, ..Self::running_nothing(places, action) }
    }

    /// What a rule's `run` or `script` would answer is unknown here.
    pub fn running_nothing(places: &'a Places, action: &'a Action) -> Self {
        let (losses, memories, known_files, real_folders, changed) = Default::default();
        Self {
            places,
            action,
            deadline: None,
            losses,
            memories,
            known_files,
            real_folders,
            changed,
        }
    }

    fn known_files(&self) -> &KnownFiles {
        self.known_files.get_or_init(|| Session::of(self.places, self.action).known_files())
    }

    fn time_for(&self, job: &Job) -> Fact<Duration> {
        Ok(job.timeout.min(self.deadline.ok_or(Unknown)?.saturating_duration_since(Instant::now())))
    }
}

impl Machine for Live<'_> {
    fn variable(&self, name: &str) -> Option<String> {
        match name {
            "HOME" => self.places.home.to_str().map(str::to_owned),
            _ => Disk.variable(name),
        }
    }

    fn kind(&self, path: &Path) -> Option<FileKind> {
        Disk.kind(path)
    }

    fn list(&self, folder: &Path) -> Option<Vec<Entry>> {
        Disk.list(folder)
    }

    /// Each folder is followed once, however many files are named in it.
    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        let mut known = self.real_folders.borrow_mut();
        let mut real_folder = |folder: &Path| {
            known.entry(folder.to_owned()).or_insert_with(|| Disk.real_path(folder)).clone()
        };
        match (Disk.kind(path), path.parent(), path.file_name()) {
            (Some(FileKind::Folder), ..) => real_folder(path),
            (Some(FileKind::File | FileKind::Missing), Some(folder), Some(name)) => {
                Some(real_folder(folder)?.join(name))
            }
            _ => Disk.real_path(path),
        }
    }

    fn git_output(&self, cwd: &Path, args: &[&str]) -> Option<String> {
        Disk.git_output(cwd, args)
    }
}

impl World for Live<'_> {
    fn root(&self) -> &Path {
        &self.places.root
    }

    fn branch(&self, folder: &Path) -> Fact<Option<String>> {
        Ok(Repository::around(folder).and_then(|repository| repository.branch()))
    }

    fn loss(&self, destruction: &Destruction<'_>) -> Fact<Option<Loss>> {
        Ok(loss::find(destruction, self.places, self.known_files(), &self.losses))
    }

    fn pushed_branches(&self, line: &[Command], index: usize) -> Fact<Vec<String>> {
        Ok(push::branches(line, index))
    }

    fn git_would_track(&self, path: &Path) -> Fact<bool> {
        Ok(git::would_track(path))
    }

    fn changed(&self) -> Fact<Vec<PathBuf>> {
        let find = || {
            let baseline =
                Baseline::load(&Session::of(self.places, self.action).turn_file(), self.root());
            baseline.changed().or(Err(Unknown))
        };
        self.changed.get_or_init(find).clone()
    }

    fn lines(&self, path: &Path) -> Fact<u64> {
        Ok(path.is_file().then(|| count_lines(path)).flatten().unwrap_or(0))
    }

    /// 0 where the agent keeps no count, as before its first answer.
    fn context_tokens(&self) -> Fact<u64> {
        let from_transcript = || {
            history::context_tokens(
                Agent::from_name(self.action.agent)?,
                self.action.transcript.as_ref()?,
            )
        };
        let from_event =
            self.action.fields.get("context_tokens").and_then(|tokens| tokens.as_u64());
        Ok(from_event.or_else(from_transcript).unwrap_or(0))
    }

    fn read(&self, path: &Path) -> Fact<Result<String, String>> {
        Ok(match fs::metadata(path) {
            Ok(metadata) if !metadata.is_file() => Err("it is not a file".to_owned()),
            Ok(metadata) if metadata.len() > MAX_READ => {
                Err(format!("it is over {} MiB", MAX_READ >> 20))
            }
            _ => fs::read_to_string(path).map_err(|error| error.to_string()),
        })
    }

    fn run(&self, job: &Job) -> Fact<JobResult> {
        Ok(jobs::run(job, self.action, self.places, self.time_for(job)?))
    }

    fn run_script(&self, job: &Job, action: &Action) -> Fact<Result<Decision, String>> {
        Ok(jobs::run_script(job, action, self.places, self.time_for(job)?))
    }

    fn agent_denies(&self, call: &ToolCall) -> bool {
        let folders = &Folders::from_env(&self.places.root);
        let call = permission::Call {
            tool: &call.name,
            input: &call.input,
            cwd: &self.action.cwd,
            folders,
        };
        self.action.agent == Agent::Claude.name()
            && permission::deny_rules(folders).iter().any(|rule| rule.covers(&call))
    }

    fn session_made(&self, path: &Path) -> bool {
        self.known_files().made(path)
    }

    fn recall(&self) -> &[Memory] {
        self.memories.get_or_init(|| Session::of(self.places, self.action).recall())
    }
}

/// `None` for a file that is not text.
fn count_lines(path: &Path) -> Option<u64> {
    let mut reader = BufReader::with_capacity(64 << 10, File::open(path).ok()?);
    let (mut lines, mut is_open) = (0, false);
    loop {
        let chunk = reader.fill_buf().ok().filter(|chunk| memchr::memchr(0, chunk).is_none())?;
        let Some(&last) = chunk.last() else { return Some(lines + u64::from(is_open)) };
        lines += memchr::memchr_iter(b'\n', chunk).count() as u64;
        is_open = last != b'\n';
        let length = chunk.len();
        reader.consume(length);
    }
}
