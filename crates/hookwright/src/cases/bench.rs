//! The copy of the project in which one script's cases run.

use std::path::{Path, PathBuf};

use hookwright_rules::format::Given;

use crate::places::Places;
use crate::scratch::Scratch;

/// The copy is made again only after a case has changed it, or for another `given`.
pub struct Bench<'a> {
    project: &'a Places,
    /// The scripts under test, which git may ignore.
    scripts: Vec<PathBuf>,
    ready: Option<Ready>,
}

struct Ready {
    given: Given,
    scratch: Scratch,
    fingerprint: u64,
}

impl<'a> Bench<'a> {
    pub fn new(project: &'a Places, scripts: Vec<PathBuf>) -> Self {
        Self { project, scripts: scripts.into_iter().map(with_helpers).collect(), ready: None }
    }

    /// What `work` returns, and whether it changed a file.
    pub fn run<T>(
        &mut self,
        given: &Given,
        work: impl FnOnce(&Scratch) -> anyhow::Result<T>,
    ) -> anyhow::Result<(T, bool)> {
        let ready = match self.ready.take().filter(|ready| ready.given == *given) {
            Some(ready) => ready,
            None => {
                let scratch = Scratch::copy_of(self.project, &self.scripts, given)?;
                Ready { given: given.clone(), fingerprint: scratch.fingerprint(), scratch }
            }
        };
        let result = work(&ready.scratch)?;
        let changed = ready.scratch.fingerprint() != ready.fingerprint;
        self.ready = Some(ready).filter(|_| !changed);
        Ok((result, changed))
    }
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
fn with_helpers(script: PathBuf) -> PathBuf {
    script
        .ancestors()
        .find(|folder| folder.ends_with("hooks"))
        .map_or(script.clone(), Path::to_owned)
}
