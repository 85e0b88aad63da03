//! The world of one case: the live one, on a scratch project, with nothing run but a `script`.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use hookwright_rules::format::CaseTable;
use hookwright_rules::{
    Action, Decision, Destruction, Fact, Job, JobResult, Loss, Memory, Unknown, World,
};
use hookwright_shell::{Command, Entry, FileKind, Machine};

use crate::scratch::Scratch;
use crate::world::{Live, jobs};

const STAND_IN_OUTPUT: &str = "(the command's output)";

pub struct Staged<'a> {
    live: Live<'a>,
    scratch: &'a Scratch,
    case: &'a CaseTable,
    markers: Vec<Memory>,
    /// The file that the rule injects, which a case need not give.
    injected: Option<Injected>,
    /// What went wrong with the rule's script.
    pub script_faults: RefCell<Vec<String>>,
}

#[derive(Clone)]
pub struct Injected {
    /// As the rule names it.
    pub name: String,
    /// The real file, if the rule is trusted to read it.
    pub real: Option<PathBuf>,
}

impl<'a> Staged<'a> {
    pub fn new(
        scratch: &'a Scratch,
        case: &'a CaseTable,
        action: &'a Action,
        injected: Option<Injected>,
    ) -> Self {
        Self {
            live: Live::running_nothing(&scratch.places, action),
            markers: case.given.marker.iter().cloned().map(Memory::Marker).collect(),
            script_faults: RefCell::default(),
            scratch,
            case,
            injected,
        }
    }
}

impl Machine for Staged<'_> {
    fn variable(&self, name: &str) -> Option<String> {
        let home = || self.live.variable(name).filter(|_| name == "HOME");
        self.case.given.env.get(name).cloned().or_else(home)
    }

    fn kind(&self, path: &Path) -> Option<FileKind> {
        self.live.kind(path)
    }

    fn list(&self, folder: &Path) -> Option<Vec<Entry>> {
        self.live.list(folder)
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        self.live.real_path(path)
    }

    fn git_output(&self, cwd: &Path, args: &[&str]) -> Option<String> {
        self.live.git_output(cwd, args)
    }
}

impl World for Staged<'_> {
    fn root(&self) -> &Path {
        self.live.root()
    }

    fn branch(&self, folder: &Path) -> Fact<Option<String>> {
        self.live.branch(folder)
    }

    fn loss(&self, destruction: &Destruction<'_>) -> Fact<Option<Loss>> {
        self.live.loss(destruction)
    }

    fn pushed_branches(&self, line: &[Command], index: usize) -> Fact<Vec<String>> {
        self.live.pushed_branches(line, index)
    }

    fn git_would_track(&self, path: &Path) -> Fact<bool> {
        self.live.git_would_track(path)
    }

    fn changed(&self) -> Fact<Vec<PathBuf>> {
        Ok(self.case.changed.iter().map(|name| self.scratch.path(name)).collect())
    }

    fn lines(&self, path: &Path) -> Fact<u64> {
        self.live.lines(path)
    }

    fn context_tokens(&self) -> Fact<u64> {
        self.case.context.map_or_else(|| self.live.context_tokens(), Ok)
    }

    fn read(&self, path: &Path) -> Fact<Result<String, String>> {
        match self.injected.as_ref().filter(|file| self.scratch.path(&file.name) == path) {
            Some(file) if !(path.starts_with(&self.scratch.places.home) && path.exists()) => {
                self.live.read(file.real.as_ref().ok_or(Unknown)?)
            }
            _ => self.live.read(path),
        }
    }

    fn run(&self, _job: &Job) -> Fact<JobResult> {
        let output = self.case.output.as_deref().unwrap_or(STAND_IN_OUTPUT).to_owned();
        Ok(JobResult::Finished { success: !self.case.run_fails, output })
    }

    fn run_script(&self, job: &Job, action: &Action) -> Fact<Result<Decision, String>> {
        let places = &self.scratch.places;
        let job = &Job { script: self.scratch.relocated(&job.script), ..job.clone() };
        let mut command = jobs::command(job, places);
        self.scratch.confine(&mut command).envs(&self.case.given.env);
        let answer = jobs::ask_script(command, job, action, places, job.timeout);
        self.script_faults.borrow_mut().extend(match &answer {
            Ok(answer) => answer.problems.clone(),
            Err(error) => vec![format!("`{}` {error}", job.script)],
        });
        Ok(answer.map(|answer| jobs::decision(answer, action)))
    }

    fn recall(&self) -> &[Memory] {
        &self.markers
    }
}
