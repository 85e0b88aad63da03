//! The project's files that git does not ignore.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::world::git::{self, Repository};

/// Outside git there is no ignore list to keep the search out of dependencies.
const FOREIGN: [&str; 4] = ["node_modules", "target", ".venv", "venv"];
const MAX_DEPTH: usize = 6;

pub struct Listing(BTreeSet<PathBuf>);

impl Listing {
    pub fn of(root: &Path) -> anyhow::Result<Self> {
        if Repository::around(root).is_some() {
            return Ok(Self(git::unignored_files(root)?.into_iter().collect()));
        }
        let walk = WalkDir::new(root).max_depth(MAX_DEPTH).into_iter();
        let own = walk.filter_entry(|it| !FOREIGN.iter().any(|name| it.file_name() == *name));
        let files = own.flatten().filter(|entry| !entry.file_type().is_dir());
        Ok(Self(files.map(walkdir::DirEntry::into_path).collect()))
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().map(PathBuf::as_path)
    }

    /// A linked folder or a submodule is listed in place of what is in it.
    pub fn holds(&self, path: &Path) -> bool {
        path.ancestors().any(|path| self.0.contains(path))
    }
}
