//! Copying a project into a scratch folder.

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use walkdir::WalkDir;

use super::Scratch;
use crate::places::Places;
use crate::world::git::{self, Repository};

const MAX_FILES: usize = 200_000;
const MAX_BYTES: u64 = 2 << 30;

pub fn fill(scratch: &Scratch, project: &Places, also: &[PathBuf]) -> anyhow::Result<()> {
    let tops = unignored(&project.root)?;
    let found = tops.iter().chain(also).flat_map(|top| files_under(top, project));
    let files: BTreeSet<PathBuf> = found.take(MAX_FILES + 1).collect();
    ensure!(files.len() <= MAX_FILES, "it has over {MAX_FILES} files");
    let bytes: u64 = files.iter().flat_map(fs::symlink_metadata).map(|file| file.len()).sum();
    ensure!(bytes <= MAX_BYTES, "it holds over {} GB", MAX_BYTES >> 30);
    for file in &files {
        copy(scratch, file).with_context(|| project.show(file))?;
    }
    Ok(())
}

/// Files, and the folders of nested repositories. Outside git, the whole project.
fn unignored(root: &Path) -> anyhow::Result<Vec<PathBuf>> {
    if Repository::around(root).is_none() {
        return Ok(vec![root.to_owned()]);
    }
    Ok(git::unignored_files(root)?)
}

fn files_under(top: &Path, project: &Places) -> impl Iterator<Item = PathBuf> + use<> {
    let follows = !top.starts_with(&project.root);
    let walk = WalkDir::new(top).follow_root_links(follows).into_iter();
    let entries = walk.filter_entry(|entry| entry.file_name() != ".git").flatten();
    let copyable =
        |entry: &walkdir::DirEntry| entry.file_type().is_file() || entry.file_type().is_symlink();
    entries.filter(copyable).map(walkdir::DirEntry::into_path)
}

/// No link in the copy leads back out of it, where a write could follow.
fn copy(scratch: &Scratch, file: &Path) -> anyhow::Result<()> {
    let Some(copy) = scratch.counterpart(file) else { return Ok(()) };
    fs::create_dir_all(copy.parent().unwrap_or(&copy))?;
    if !file.is_symlink() {
        fs::copy(file, copy)?;
        return Ok(());
    }
    let Ok(target) = file.canonicalize() else { return Ok(()) };
    match scratch.counterpart(&target).filter(|moved| moved.starts_with(&scratch.places.root)) {
        Some(moved) => symlink(moved, copy)?,
        None if target.is_file() => drop(fs::copy(target, copy)?),
        None => {}
    }
    Ok(())
}
