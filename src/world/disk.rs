//! The machine that hookwright runs on, as the shell analysis sees it.

use std::fs::{self, FileType};
use std::path::{Path, PathBuf};

use hookwright_shell::{Entry, FileKind, Machine};

use super::git::Git;
use crate::files::is_absent;

/// Links followed before a chain of them counts as a loop.
const MAX_LINKS: usize = 16;

/// The real file system and this process's environment.
#[derive(Debug, Clone, Copy, Default)]
pub struct Disk;

impl Machine for Disk {
    fn variable(&self, name: &str) -> Option<String> {
        std::env::var(name).ok()
    }

    fn kind(&self, path: &Path) -> Option<FileKind> {
        match fs::symlink_metadata(path) {
            Ok(metadata) => Some(kind_of(metadata.file_type())),
            Err(error) => is_absent(&error).then_some(FileKind::Missing),
        }
    }

    fn list(&self, folder: &Path) -> Option<Vec<Entry>> {
        let entries = match fs::read_dir(folder) {
            Ok(entries) => entries,
            Err(error) => return is_absent(&error).then(Vec::new),
        };
        let entry = |entry: fs::DirEntry| {
            let name = entry.file_name().to_string_lossy().into_owned();
            Some(Entry { name, kind: kind_of(entry.file_type().ok()?) })
        };
        let mut entries: Vec<_> = entries.flatten().filter_map(entry).collect();
        entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        Some(entries)
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        follow(path, MAX_LINKS)
    }

    fn git_output(&self, cwd: &Path, args: &[&str]) -> Option<String> {
        Git::at(cwd).with_patterns().text(args).ok()
    }
}

fn kind_of(file_type: FileType) -> FileKind {
    if file_type.is_file() {
        FileKind::File
    } else if file_type.is_dir() {
        FileKind::Folder
    } else if file_type.is_symlink() {
        FileKind::Link
    } else {
        FileKind::Special
    }
}

fn follow(path: &Path, links_left: usize) -> Option<PathBuf> {
    let (known, real) = path.ancestors().find_map(|at| Some((at, at.canonicalize().ok()?)))?;
    let mut missing = path.strip_prefix(known).ok()?.iter();
    let Some(first) = missing.next().map(|name| real.join(name)) else { return Some(real) };
    // Writing through a dangling link creates its target.
    match fs::read_link(&first) {
        Ok(target) => {
            let onward: PathBuf = real.join(target).iter().chain(missing).collect();
            follow(&onward, links_left.checked_sub(1)?)
        }
        Err(_) => Some(first.iter().chain(missing).collect()),
    }
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn links_are_followed_as_far_as_the_path_exists() {
        let folder = tempfile::tempdir().unwrap();
        let top = folder.path().canonicalize().unwrap();
        fs::create_dir(top.join("real")).unwrap();
        symlink("real", top.join("link")).unwrap();
        symlink("real/new.txt", top.join("dangling")).unwrap();
        symlink("loop", top.join("loop")).unwrap();

        assert_eq!(Disk.real_path(&top.join("link/a/b")), Some(top.join("real/a/b")));
        assert_eq!(Disk.real_path(&top.join("dangling")), Some(top.join("real/new.txt")));
        assert_eq!(Disk.real_path(&top.join("loop")), None);
        assert_eq!(Disk.kind(&top.join("link")), Some(FileKind::Link));
        assert_eq!(Disk.kind(&top.join("link/a/b")), Some(FileKind::Missing));
    }
}
