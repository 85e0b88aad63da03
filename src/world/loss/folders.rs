//! Finds the work among many files: those that git reports, and those that it has never seen.

use std::path::Path;

use walkdir::WalkDir;

use super::status::{self, Depth, Entry, State};
use super::{Finding, SHOWN, Scene, earlier, listed, worth};
use crate::world::git::{GitError, Repository};

/// A walk gives up after this many files and folders.
const MAX_WALK: usize = 10_000;

const KINDS: [(&[State], &str); 3] = [
    (&[State::Staged, State::Edited], "uncommitted changes in"),
    (&[State::Untracked], "untracked work in"),
    (&[State::Ignored], "ignored local data in"),
];

/// The work in those parts of `entries` that lie under `scope`.
pub fn among(
    scene: &Scene<'_>,
    repository: &Repository,
    entries: &[Entry],
    scope: &Path,
) -> Finding {
    let mut phrases = Vec::new();
    for (states, label) in KINDS {
        let (mut names, mut generated) = (Vec::new(), None);
        for entry in entries.iter().filter(|entry| states.contains(&entry.state)) {
            if names.len() > SHOWN {
                break;
            }
            if generated.is_some_and(|folder| entry.path.starts_with(folder)) {
                continue;
            }
            let path = if scope.starts_with(&entry.path) { scope } else { &entry.path };
            generated = generated_folder(scene, repository, entry, path)?;
            if generated.is_none() {
                names.extend(work_in(scene, repository, entry.state, path)?);
            }
        }
        phrases.extend(listed(&names).map(|names| format!("{label} {names}")));
    }
    Ok((!phrases.is_empty()).then(|| phrases.join("; ")))
}

/// The folder of build output or installed packages that `path` is in.
fn generated_folder<'a>(
    scene: &Scene<'_>,
    repository: &Repository,
    entry: &Entry,
    path: &'a Path,
) -> Result<Option<&'a Path>, GitError> {
    let folders = path.ancestors().take_while(|folder| *folder != repository.top);
    for folder in folders.filter(|folder| folder.is_dir()) {
        let generated = match entry.state {
            State::Staged | State::Edited => worth::has_tool_name(folder),
            _ if worth::is_tool_folder(folder) => true,
            State::Ignored => worth::has_output_name(folder),
            State::Untracked => {
                worth::is_output_folder(folder) && !status::tracks(scene, repository, folder)?
            }
        };
        if generated {
            return Ok(Some(folder));
        }
    }
    Ok(None)
}

/// The name of what is worth keeping at `path`.
fn work_in(scene: &Scene<'_>, repository: &Repository, state: State, path: &Path) -> Finding {
    let found = if state == State::Ignored {
        let mut folders = path.ancestors().take_while(|folder| *folder != repository.top);
        // A repository of dotfiles ignores the rest of the home.
        let keeps_all = scene.zones().home.starts_with(&repository.top)
            || folders.any(worth::is_precious_folder);
        walk(scene, path, if keeps_all { Keep::All } else { Keep::Precious })?
    } else {
        walk(scene, path, Keep::All)?
    };
    Ok(found.filter(|_| !earlier::kept(scene, path)))
}

/// The work at a path that is in no repository.
pub fn outside_git(scene: &Scene<'_>, path: &Path) -> Finding {
    let mut folders = path.ancestors().take_while(|folder| !scene.zones().holds_work(folder));
    if folders.any(is_generated) {
        return Ok(None);
    }
    Ok(walk(scene, path, Keep::All)?.map(|name| format!("{name}, which git has no copy of")))
}

/// The work in a whole repository, its history included.
pub fn repository(scene: &Scene<'_>, repository: &Repository) -> Finding {
    match history(scene, repository)? {
        None => working_tree(scene, repository, Depth::Ignored),
        lost => Ok(lost),
    }
}

/// The uncommitted work in a whole working tree.
pub fn working_tree(scene: &Scene<'_>, repository: &Repository, depth: Depth) -> Finding {
    let entries = status::ask(repository.git(), repository, depth, ["."])?;
    among(scene, repository, &earlier::settle(scene, repository, entries), &repository.top)
}

/// The commits that go with a repository's `.git`. A worktree's or submodule's are kept elsewhere.
pub fn history(scene: &Scene<'_>, repository: &Repository) -> Finding {
    if !repository.git_dir.starts_with(&repository.top) || !repository.top.join(".git").is_dir() {
        return Ok(None);
    }
    let local = ["rev-list", "-1", "--branches", "--glob=refs/stas[h]", "--not", "--remotes"];
    let unpushed = !repository.git().bytes(local)?.is_empty();
    Ok(unpushed.then(|| format!("unpushed commits in {}", scene.show(&repository.top))))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Keep {
    /// Whatever a tool would not make again.
    All,
    /// Only what is known to be irreplaceable.
    Precious,
}

/// The name of the first file or repository at or under `start` that is worth keeping.
fn walk(scene: &Scene<'_>, start: &Path, keep: Keep) -> Finding {
    let mut entries = WalkDir::new(start).follow_root_links(false).into_iter();
    for _ in 0..MAX_WALK {
        let Some(entry) = entries.next() else { return Ok(None) };
        // What cannot be listed cannot be emptied either.
        let Ok(entry) = entry else { continue };
        let path = entry.path();
        let lost = if !entry.file_type().is_dir() {
            (keep == Keep::All || worth::is_precious(path)) && !worth::is_disposable(path)
        } else if let Some(inner) = Repository::at(path) {
            entries.skip_current_dir();
            repository(scene, &inner)?.is_some()
        } else {
            if entry.depth() > 0 && is_generated(path) {
                entries.skip_current_dir();
            }
            false
        };
        if lost {
            return Ok(Some(scene.show(path)));
        }
    }
    Ok((keep == Keep::All).then(|| scene.show(start)))
}

fn is_generated(folder: &Path) -> bool {
    folder.is_dir() && (worth::is_tool_folder(folder) || worth::is_output_folder(folder))
}
