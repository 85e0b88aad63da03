//! The files of a working tree that differ from its last commit.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::{Scene, paths};
use crate::world::git::{Git, GitError, Repository};

/// Git compares each file with each path that it is given, so past this many it gets their folders.
const MAX_PATHS: usize = 64;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum State {
    /// The index holds all that is new in it.
    Staged,
    /// It holds edits that are nowhere else.
    Edited,
    Untracked,
    /// Possibly a whole folder.
    Ignored,
}

#[derive(Debug, Clone)]
pub struct Entry {
    /// Absolute.
    pub path: PathBuf,
    pub state: State,
}

/// How far git must look.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    Tracked,
    Untracked,
    Ignored,
}

/// The entries under `pathspecs`, without deletions and conflicts: neither holds anything new.
pub fn ask(
    git: Git,
    repository: &Repository,
    depth: Depth,
    pathspecs: impl IntoIterator<Item: AsRef<OsStr>>,
) -> Result<Vec<Entry>, GitError> {
    let reach: &[&str] = match depth {
        Depth::Tracked => &["-uno", "--"],
        Depth::Untracked => &["-uall", "--"],
        Depth::Ignored => &["-uall", "--ignored=matching", "--"],
    };
    let pathspecs: Vec<_> = pathspecs.into_iter().collect();
    let options = ["status", "--porcelain", "-z", "--no-renames"].iter().chain(reach);
    let output = git.bytes(options.map(OsStr::new).chain(pathspecs.iter().map(AsRef::as_ref)))?;
    let entry = |record: &[u8]| {
        let (&[index, tree, _], name) = record.split_first_chunk()?;
        Some(Entry {
            state: state(index, tree)?,
            path: repository.top.join(OsStr::from_bytes(name)),
        })
    };
    Ok(output.split(|&byte| byte == 0).filter_map(entry).collect())
}

fn state(index: u8, tree: u8) -> Option<State> {
    match (index, tree) {
        (b'?', _) => Some(State::Untracked),
        (b'!', _) => Some(State::Ignored),
        (b'U', _) | (_, b'U') | (b'A', b'A') | (b' ' | b'D', b' ' | b'D') => None,
        (_, b' ' | b'D') => Some(State::Staged),
        _ => Some(State::Edited),
    }
}

/// One answer of git's about the paths that a line destroys.
#[derive(Debug)]
pub struct Survey {
    top: PathBuf,
    covers: HashSet<PathBuf>,
    /// Sorted by path.
    entries: Result<Vec<Entry>, GitError>,
}

/// The entries at or under `path`, or the ignored folder that it is in.
pub fn at(scene: &Scene<'_>, repository: &Repository, path: &Path) -> Result<Vec<Entry>, GitError> {
    let mut surveys = scene.cache.surveys.borrow_mut();
    let known = surveys.iter().position(|survey| {
        survey.top == repository.top && path.ancestors().any(|above| survey.covers.contains(above))
    });
    let index = known.unwrap_or_else(|| {
        surveys.push(Survey::take(scene, repository, path));
        surveys.len() - 1
    });
    let entries = surveys[index].entries.as_ref().map_err(Clone::clone)?;
    let (before, after) = entries.split_at(entries.partition_point(|entry| entry.path < path));
    let above = before.last().filter(|entry| path.starts_with(&entry.path));
    let under = after.iter().take_while(|entry| entry.path.starts_with(path));
    Ok(above.into_iter().chain(under).cloned().collect())
}

impl Survey {
    /// Asks about `path` and, while git is at it, about the rest of the line.
    fn take(scene: &Scene<'_>, repository: &Repository, path: &Path) -> Self {
        let top = &repository.top;
        let others = scene.line.iter().flat_map(|command| {
            let destroying = command.accesses.iter().filter(|access| access.kind.destroys());
            destroying.map(|access| paths::target(Some(command), access))
        });
        let mut covers: HashSet<_> =
            others.filter(|other| other.starts_with(top)).chain([path.to_owned()]).collect();
        while covers.len() > MAX_PATHS {
            let above = |path: &Path| path.parent().filter(|_| path != top).map(Path::to_owned);
            covers = covers.into_iter().map(|path| above(&path).unwrap_or(path)).collect();
        }
        let mut entries = ask(repository.git(), repository, Depth::Ignored, &covers);
        if let Ok(entries) = &mut entries {
            entries.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        }
        Self { top: top.clone(), covers, entries }
    }
}

/// A merge, rebase or the like is under way, so what is staged came from other commits.
pub fn is_merging(repository: &Repository) -> bool {
    ["MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "REBASE_HEAD", "SQUASH_MSG"]
        .iter()
        .any(|mark| repository.git_dir.join(mark).exists())
}

/// Whether git tracks any file in `folder`.
pub fn tracks(scene: &Scene<'_>, repository: &Repository, folder: &Path) -> Result<bool, GitError> {
    let mut known = scene.cache.tracked.borrow_mut();
    if let Some(&tracked) = known.get(folder) {
        return Ok(tracked);
    }
    let listing =
        repository.git().bytes([OsStr::new("ls-files"), "--".as_ref(), folder.as_ref()])?;
    Ok(*known.entry(folder.to_owned()).or_insert(!listing.is_empty()))
}
