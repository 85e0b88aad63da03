//! Which files a program changed.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::{self, Metadata};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

/// Each path with its stamp, which is `None` for a folder.
pub struct Snapshot(HashMap<OsString, Option<Stamp>>);

/// Moving a file away and back leaves it the same.
type Stamp = (u64, u64, u32, i64, i64);

impl Snapshot {
    pub(super) fn of(folders: impl IntoIterator<Item = PathBuf>) -> Self {
        let stamp = |it: Metadata| (it.ino(), it.len(), it.mode(), it.mtime(), it.mtime_nsec());
        let entries = folders.into_iter().flat_map(WalkDir::new).flatten().map(|entry| {
            let stamp = entry.metadata().ok().filter(|file| !file.is_dir()).map(stamp);
            (entry.into_path().into(), stamp)
        });
        Self(entries.collect())
    }

    /// The files that were made, changed or deleted since `earlier`.
    pub fn differences<'a>(&'a self, earlier: &'a Self) -> impl Iterator<Item = &'a Path> {
        let made = self.0.iter().filter(|(path, _)| !earlier.0.contains_key(*path));
        let altered = earlier.0.iter().filter(|(path, stamp)| self.0.get(*path) != Some(stamp));
        made.chain(altered).filter(|(_, stamp)| stamp.is_some()).map(|(path, _)| Path::new(path))
    }

    /// Deletes what was made since `earlier`. False if more than that has changed.
    pub fn go_back_to(&self, earlier: &Self) -> bool {
        let mut made: Vec<_> =
            self.0.iter().filter(|(path, _)| !earlier.0.contains_key(*path)).collect();
        // What is in a folder must go before it.
        made.sort_by_key(|(path, _)| Reverse(path.len()));
        earlier.0.iter().all(|(path, stamp)| self.0.get(path) == Some(stamp))
            && made.into_iter().all(|(path, stamp)| match stamp {
                Some(_) => fs::remove_file(path).is_ok(),
                None => fs::remove_dir(path).is_ok(),
            })
    }
}
