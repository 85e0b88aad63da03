//! What deleting or replacing one path destroys.

use std::path::{Path, PathBuf};

use hookwright_shell::{Access, AccessKind, Command, GitCall};

use super::status::{self, State};
use super::zones::{self, real};
use super::{Finding, Scene, earlier, folders};
use crate::world::git::Repository;

/// Programs that replace a link itself, where others write through it.
const RELINKING: [&str; 4] = ["ln", "mv", "install", "rsync"];

/// The parts of `.git` that hold commits, their names and the remotes.
const HISTORY: [&str; 8] =
    ["objects", "refs", "reftable", "packed-refs", "logs", "modules", "HEAD", "config"];

/// The file or folder whose content `access` destroys.
pub fn target(command: Option<&Command>, access: &Access) -> PathBuf {
    let relinks = command.is_some_and(|command| RELINKING.contains(&command.program()));
    match (access.path.parent(), access.path.file_name()) {
        (Some(above), Some(name)) if access.kind == AccessKind::Delete || relinks => {
            real(above).join(name)
        }
        _ => real(&access.path),
    }
}

pub fn destroyed(scene: &Scene<'_>, access: &Access) -> Finding {
    if access.kind == AccessKind::Delete {
        for (index, source) in earlier::moved_into(scene, &access.path) {
            let deletion = Access { kind: AccessKind::Delete, recursive: true, ..source.clone() };
            if let Some(lost) = destroyed_in_place(&Scene { index, ..*scene }, &deletion)? {
                return Ok(Some(lost));
            }
        }
    }
    destroyed_in_place(scene, access)
}

fn destroyed_in_place(scene: &Scene<'_>, access: &Access) -> Finding {
    // Most writes make a new file or go to /dev/null.
    if !access.kind.destroys() || !holds_content(&access.path, access.recursive) {
        return Ok(None);
    }
    // These refuse to lose anything unless forced, and then they are judged as git commands.
    let call = scene.command().and_then(GitCall::of);
    if call.is_some_and(|call| matches!(&*call.subcommand.text, "rm" | "mv")) {
        return Ok(None);
    }
    let (path, zones) = (target(scene.command(), access), scene.zones());
    if path.is_symlink() || zones.is_scratch(&path) || zones.is_cache(&path) {
        return Ok(None);
    }
    if let Some(landmark) = zones.landmark(&path).filter(|_| path.is_dir()) {
        return Ok(Some(landmark));
    }
    let is_empty = path.read_dir().is_ok_and(|mut inside| inside.next().is_none());
    if is_empty || is_own(scene, access, &path) || earlier::kept(scene, &path) {
        return Ok(None);
    }
    match Repository::around(&path) {
        Some(repository) if path == repository.top => folders::repository(scene, &repository),
        Some(repository) if path.starts_with(repository.top.join(".git")) => {
            in_git_folder(scene, &repository, &path)
        }
        Some(repository) => in_working_tree(scene, &repository, &path),
        None if zones::is_system(&path) => {
            Ok(Some(format!("{}, a part of the system", path.display())))
        }
        None => folders::outside_git(scene, &path),
    }
}

fn holds_content(path: &Path, recursive: bool) -> bool {
    path.metadata().is_ok_and(|about| about.is_file() || about.is_dir() && recursive)
}

/// The session made it, or has seen what it now writes over.
fn is_own(scene: &Scene<'_>, access: &Access, path: &Path) -> bool {
    let replaces = access.kind == AccessKind::Replace && !path.is_dir();
    // Such a file's values are kept from the session, whatever else it has read of it.
    let is_secret = path.file_name().is_some_and(|it| it.as_encoded_bytes().starts_with(b".env"));
    let is_known = |path| was_made(scene, path) || replaces && !is_secret && scene.known.read(path);
    is_known(path) || is_known(&access.path) || replaces && earlier::read(scene, &access.path)
}

/// The session made it, or a folder above it. What is older than that folder was moved into it.
fn was_made(scene: &Scene<'_>, path: &Path) -> bool {
    let Some(made) = path.ancestors().take_while(|it| scene.known.made(it)).last() else {
        return false;
    };
    let born = |path: &Path| path.symlink_metadata().ok()?.created().ok();
    let inside = path.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let mut births = inside.chain([path.to_owned()]).filter_map(|path| born(&path));
    born(made).is_none_or(|start| births.all(|birth| birth >= start))
}

fn in_git_folder(scene: &Scene<'_>, repository: &Repository, path: &Path) -> Finding {
    let dot_git = repository.top.join(".git");
    let is_lock = path.extension().is_some_and(|extension| extension == "lock");
    if path == dot_git && !scene.zones().root.starts_with(&repository.top) {
        return folders::history(scene, repository);
    }
    let holds_history = HISTORY.iter().any(|part| path.starts_with(dot_git.join(part)));
    let lost = path == dot_git || holds_history && !is_lock;
    Ok(lost.then(|| format!("the repository's history in {}", scene.show(path))))
}

fn in_working_tree(scene: &Scene<'_>, repository: &Repository, path: &Path) -> Finding {
    let mut entries = earlier::settle(scene, repository, status::at(scene, repository, path)?);
    // The index keeps what is staged.
    entries.retain(|entry| entry.state != State::Staged);
    // Writing a file makes its folders too, and nothing remembers those.
    if !entries.is_empty()
        && entries.iter().all(|entry| was_made(scene, &entry.path))
        && !status::tracks(scene, repository, path)?
    {
        return Ok(None);
    }
    folders::among(scene, repository, &entries, path)
}
