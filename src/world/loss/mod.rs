//! What a step would destroy that git cannot bring back.
//!
//! A step is a path that is deleted or replaced ([`paths`]), or a git command that discards files
//! ([`working_tree`]) or commits ([`refs`]). Git is asked only once the cheap answers have run out.

mod earlier;
mod folders;
mod patch;
mod paths;
mod refs;
mod status;
mod working_tree;
mod worth;
mod zones;

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use hookwright_rules::{Destruction, Loss};
use hookwright_shell::{Command, GitCall};

use super::git::{GitError, Repository};
use crate::places::Places;
use crate::session::KnownFiles;
use working_tree::Discard;
pub use zones::Zones;

/// What is already known while one action is judged, so that a thousand deletions ask git once.
#[derive(Debug, Default)]
pub struct Cache {
    zones: OnceCell<Zones>,
    surveys: RefCell<Vec<status::Survey>>,
    /// Whether git tracks anything in a folder.
    tracked: RefCell<HashMap<PathBuf, bool>>,
    git_commands: Cell<usize>,
    looked_back: Cell<usize>,
}

/// Each discarding git command of a line is checked by starting git, so only this many are.
const MAX_GIT_COMMANDS: usize = 256;

/// Each step is weighed against all commands before it. This allows for some 3,000 steps.
const MAX_LOOK_BACK: usize = 15_000_000;

/// What `step` would destroy for good. A failure to find out is a loss that cannot be ruled out.
pub fn find(
    step: &Destruction<'_>,
    places: &Places,
    known: &KnownFiles,
    cache: &Cache,
) -> Option<Loss> {
    let scene = Scene { line: step.line, index: step.index, places, known, cache };
    let doubt = |why: &dyn Display| Some(format!("work that could not be checked ({why})"));
    if step.access.is_some_and(|access| access.kind.destroys()) {
        cache.looked_back.update(|count| count + step.index);
        if cache.looked_back.get() > MAX_LOOK_BACK {
            return doubt(&"the line has too many commands").map(|what| Loss { what });
        }
    }
    let finding = match step.access {
        Some(access) => paths::destroyed(&scene, access),
        None => discarded(&scene, &GitCall::of(scene.command().filter(|it| !it.remote)?)?),
    };
    finding.unwrap_or_else(|error| doubt(&error)).map(|what| Loss { what })
}

/// What would be lost, as a phrase for a person.
type Finding = Result<Option<String>, GitError>;

/// One step, with all that bears on it.
struct Scene<'a> {
    line: &'a [Command],
    index: usize,
    places: &'a Places,
    known: &'a KnownFiles,
    cache: &'a Cache,
}

impl Scene<'_> {
    /// `None` for a file tool.
    fn command(&self) -> Option<&Command> {
        self.line.get(self.index)
    }

    fn earlier(&self) -> &[Command] {
        self.line.get(..self.index).unwrap_or_default()
    }

    fn zones(&self) -> &Zones {
        self.cache.zones.get_or_init(|| Zones::new(self.places))
    }

    fn show(&self, path: &Path) -> String {
        let Zones { root, home, .. } = self.zones();
        // Git ends a folder's name with a slash.
        let path: PathBuf = path.components().collect();
        hookwright_rules::show_path(&path, root, Some(home))
    }
}

/// What a git command discards by itself.
fn discarded(scene: &Scene<'_>, call: &GitCall<'_>) -> Finding {
    let files = Discard::of(call).or_else(|| Discard::reversed(scene.earlier().last()?, call));
    let commits = refs::Removal::of(call);
    if files.is_none() && commits.is_none() {
        return Ok(None);
    }
    scene.cache.git_commands.update(|count| count + 1);
    if scene.cache.git_commands.get() > MAX_GIT_COMMANDS {
        return Ok(Some("work that could not be checked (too many git commands)".to_owned()));
    }
    if earlier::made_repository(scene, call) {
        return Ok(None);
    }
    let Some(folder) = call.cwd.as_deref().map(zones::real) else {
        return Ok(Some("any work in a folder that the command does not spell out".to_owned()));
    };
    let Some(repository) = Repository::around(&folder) else { return Ok(None) };
    match (files, commits) {
        (Some(files), _) => files.finding(scene, &folder, &repository),
        // A worktree in a temporary folder still shares the project's branches and stashes.
        (_, Some(commits)) if !scene.zones().is_scratch(&repository.common_dir()) => {
            commits.finding(scene, &repository)
        }
        _ => Ok(None),
    }
}

/// How many names a phrase spells out.
const SHOWN: usize = 3;

/// "a", "a and b", or "a, b, c and more".
fn listed(names: &[String]) -> Option<String> {
    match names {
        [] => None,
        [only] => Some(only.clone()),
        [first @ .., last] if names.len() <= SHOWN => {
            Some(format!("{} and {last}", first.join(", ")))
        }
        _ => Some(format!("{} and more", names[..SHOWN].join(", "))),
    }
}
