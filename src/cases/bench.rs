//! The copy of the project in which scripts run.

use std::path::{Path, PathBuf};

use hookwright_rules::format::Given;

use crate::places::Places;
use crate::scratch::{Scratch, Snapshot};

/// The copy is made again only if a case changed a file that was there, or needs another history.
pub struct Bench<'a> {
    project: &'a Places,
    /// The scripts under test, which git may ignore.
    belongings: Vec<PathBuf>,
    ready: Option<Ready>,
}

struct Ready {
    given: Given,
    scratch: Scratch,
    fresh: Snapshot,
}

impl<'a> Bench<'a> {
    pub fn new(project: &'a Places, belongings: Vec<PathBuf>) -> Self {
        Self { project, belongings, ready: None }
    }

    /// What `work` returns, and the files that it changed, named as in `given`.
    pub fn run<T>(
        &mut self,
        given: &Given,
        work: impl FnOnce(&Scratch) -> anyhow::Result<T>,
    ) -> anyhow::Result<(T, Vec<String>)> {
        let (lasting, passing) = divided(given);
        let ready = match self.ready.take().filter(|ready| ready.given == lasting) {
            Some(ready) => ready,
            None => {
                let scratch = Scratch::copy_of(self.project, &self.belongings, &lasting)?;
                Ready { given: lasting, fresh: scratch.snapshot(), scratch }
            }
        };
        let Ready { scratch, fresh, .. } = &ready;
        scratch.add_files(&passing)?;
        let arranged = (passing != Given::default()).then(|| scratch.snapshot());
        let result = work(scratch)?;
        let after = scratch.snapshot();
        let changed = after.differences(arranged.as_ref().unwrap_or(fresh));
        let changed = changed.map(|path| scratch.places.show(path)).collect();
        if after.go_back_to(fresh) {
            self.ready = Some(ready);
        }
        Ok((result, changed))
    }
}

/// What the copy is made with, and the files that can be added for one case and taken away again.
fn divided(given: &Given) -> (Given, Given) {
    let mut lasting = Given { marker: <_>::default(), env: <_>::default(), ..given.clone() };
    let mut passing = Given::default();
    // Git's commands may need the files.
    if given.git.is_empty() {
        std::mem::swap(&mut lasting.files, &mut passing.files);
        std::mem::swap(&mut lasting.lines, &mut passing.lines);
    }
    (lasting, passing)
}

/// The files that `command` names, from the project root or the home.
pub fn scripts_in(command: &str, places: &Places) -> Vec<PathBuf> {
    let file = |word: &String| {
        let word = word.trim_end_matches(';').replace(['{', '}'], "");
        let path = match word.split_once('/') {
            Some(("~" | "$HOME", rest)) => places.home.join(rest),
            Some((variable, rest)) if variable.starts_with('$') => places.root.join(rest),
            _ => places.root.join(word),
        };
        path.is_file().then(|| path.components().collect())
    };
    shlex::split(command).unwrap_or_default().iter().filter_map(file).collect()
}

/// A script in a folder of hooks often loads its neighbours.
pub fn with_helpers(script: PathBuf) -> PathBuf {
    script
        .ancestors()
        .find(|folder| folder.ends_with("hooks"))
        .map_or(script.clone(), Path::to_owned)
}
