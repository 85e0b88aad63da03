//! The world of a commit: git's blobs for what was there, and no session.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use hookwright_rules::{Action, Decision, Fact, Job, JobResult, Unknown, World};
use hookwright_shell::{FileKind, Machine};

use super::changes::{Change, Kind};
use crate::places::Places;
use crate::world::disk::Disk;
use crate::world::jobs;

const NO_BRANCH: &str = "it asks for the branch, and HEAD is detached: name one with `--branch`";

/// What is the same for every file.
pub struct Setting<'a> {
    pub places: &'a Places,
    pub branch: Fact<Option<String>>,
    pub changes: &'a [Change],
}

/// Which state of a changed file a rule sees.
#[derive(Clone, Copy, PartialEq)]
pub enum Looks {
    Before,
    After,
}

pub struct Committed<'a> {
    setting: &'a Setting<'a>,
    action: &'a Action,
    /// The one change that is judged, with the file's earlier text. `None` at the end.
    file: Option<(&'a Change, &'a str)>,
    looks: Looks,
    /// The rules whose commands are broken, and how.
    faults: RefCell<Vec<(String, String)>>,
}

impl<'a> Committed<'a> {
    pub fn new(
        setting: &'a Setting<'a>,
        action: &'a Action,
        file: Option<(&'a Change, &'a str)>,
        looks: Looks,
    ) -> Self {
        Self { setting, action, file, looks, faults: RefCell::default() }
    }

    /// Why the outcome of `rule` is unknown.
    pub fn doubt_about(&self, rule: &str) -> String {
        let faults = self.faults.borrow();
        match faults.iter().find(|(id, _)| id == rule) {
            Some((_, fault)) => fault.clone(),
            None if self.setting.branch.is_err() => NO_BRANCH.to_owned(),
            None => "it asks for something that a commit does not hold".to_owned(),
        }
    }

    fn broken<T>(&self, job: &Job, fault: String) -> Fact<T> {
        self.faults.borrow_mut().push((job.rule.clone(), fault));
        Err(Unknown)
    }
}

impl Machine for Committed<'_> {
    fn variable(&self, name: &str) -> Option<String> {
        Disk.variable(name)
    }

    fn kind(&self, path: &Path) -> Option<FileKind> {
        match self.file.filter(|_| self.looks == Looks::Before) {
            Some((change, _)) if change.kind == Kind::Added => Some(FileKind::Missing),
            Some(_) => Some(FileKind::File),
            None => Disk.kind(path),
        }
    }
}

impl World for Committed<'_> {
    fn root(&self) -> &Path {
        &self.setting.places.root
    }

    fn branch(&self, _folder: &Path) -> Fact<Option<String>> {
        self.setting.branch.clone()
    }

    /// Even an ignored file, once it is staged.
    fn git_would_track(&self, _path: &Path) -> Fact<bool> {
        Ok(true)
    }

    fn changed(&self) -> Fact<Vec<PathBuf>> {
        Ok(self.setting.changes.iter().map(|change| change.path.clone()).collect())
    }

    fn read(&self, _path: &Path) -> Fact<Result<String, String>> {
        let (change, text) = self.file.ok_or(Unknown)?;
        Ok(if change.kind == Kind::Added { Err("it is new".into()) } else { Ok(text.into()) })
    }

    fn run(&self, job: &Job) -> Fact<JobResult> {
        match jobs::run(job, self.action, self.setting.places, job.timeout) {
            JobResult::Broken(error) => self.broken(job, format!("its `run` {error}")),
            finished => Ok(finished),
        }
    }

    fn run_script(&self, job: &Job, action: &Action) -> Fact<Result<Decision, String>> {
        let places = self.setting.places;
        match jobs::ask_script(jobs::command(job, places), job, action, places, job.timeout) {
            Ok(answer) if answer.problems.is_empty() => Ok(Ok(jobs::decision(answer, action))),
            Ok(answer) => self.broken(job, answer.problems.join(" ")),
            Err(error) => self.broken(job, format!("its `script` {error}")),
        }
    }
}
