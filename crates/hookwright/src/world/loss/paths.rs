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
    if is_own(scene, access, &path) || earlier::kept(scene, &path) {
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
    let is_known = |path| scene.known.made(path) || replaces && scene.known.read(path);
    is_known(path) || is_known(&access.path) || replaces && earlier::read(scene, &access.path)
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
        && entries.iter().all(|entry| scene.known.made(&entry.path))
        && !status::tracks(scene, repository, path)?
    {
        return Ok(None);
    }
    folders::among(scene, repository, &entries, path)
}
