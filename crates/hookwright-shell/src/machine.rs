//! What the analysis may ask about the machine that the line would run on.

use std::path::{Path, PathBuf};

/// The facts behind `~`, variables, globs, `cd` and `find`. `None` always means "not known".
pub trait Machine {
    /// An environment variable, `HOME` included.
    fn variable(&self, _name: &str) -> Option<String> {
        None
    }

    /// What is at `path`, without following a final symbolic link.
    fn kind(&self, _path: &Path) -> Option<FileKind> {
        None
    }

    /// The entries of a folder.
    fn list(&self, _folder: &Path) -> Option<Vec<Entry>> {
        None
    }

    /// `path` with symbolic links followed, as far as it exists.
    fn real_path(&self, _path: &Path) -> Option<PathBuf> {
        None
    }

    /// The output of a read-only git query such as `ls-files --others`, run in `cwd`.
    fn git_output(&self, _cwd: &Path, _args: &[&str]) -> Option<String> {
        None
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileKind {
    Missing,
    File,
    Folder,
    Link,
    /// A device, socket or pipe.
    Special,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entry {
    pub name: String,
    pub kind: FileKind,
}
