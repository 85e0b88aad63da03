//! Which files changed during a turn, by any route, committed or not.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;
use xxhash_rust::xxh3::xxh3_64;

use super::git::{Git, GitError, Repository};
use crate::files;

const DEADLINE: Duration = Duration::from_secs(20);
/// Bytes read to tell files by content. Any further files are told by their size and time.
const MAX_HASHED: u64 = 32 << 20;
/// Entries looked at in a project that is not a repository.
const MAX_WALK: usize = 200_000;

/// How the project stood when a turn started.
#[derive(Debug, Serialize, Deserialize)]
pub struct Baseline {
    root: PathBuf,
    commit: Option<String>,
    /// The files that differed from `commit`.
    dirty: BTreeMap<String, Stamp>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Stamp {
    /// `None` for a file that is not there.
    outside: Option<(u64, SystemTime)>,
    content: Option<u64>,
}

impl Baseline {
    pub fn take(root: &Path) -> Result<Self, GitError> {
        let commit = head(root);
        let mut budget = MAX_HASHED;
        let stamp = |name: String| {
            let stamp = Stamp::of(&root.join(&name), &mut budget);
            (name, stamp)
        };
        let dirty = differing(root, commit.as_deref())?.into_iter().map(stamp).collect();
        Ok(Self { root: root.to_owned(), commit, dirty })
    }

    pub fn save(&self, file: &Path) -> std::io::Result<()> {
        files::write_private(file, &serde_json::to_vec(self)?)
    }

    /// Where no start was noted, every uncommitted change counts as this turn's.
    pub fn load(file: &Path, root: &Path) -> Self {
        let stored =
            fs::read(file).ok().and_then(|bytes| serde_json::from_slice::<Self>(&bytes).ok());
        stored.filter(|baseline| baseline.root == root).unwrap_or_else(|| Self {
            root: root.to_owned(),
            commit: head(root),
            dirty: BTreeMap::new(),
        })
    }

    pub fn changed(&self) -> Result<Vec<PathBuf>, GitError> {
        let mut names = differing(&self.root, self.commit.as_deref())?;
        names.extend(self.dirty.keys().cloned());
        let is_changed = |name: &&String| {
            self.dirty.get(*name).is_none_or(|it| !it.still_fits(&self.root.join(name)))
        };
        Ok(names.iter().filter(is_changed).map(|name| self.root.join(name)).collect())
    }
}

impl Stamp {
    fn of(path: &Path, budget: &mut u64) -> Self {
        let metadata = fs::symlink_metadata(path).ok();
        let size = metadata
            .as_ref()
            .filter(|it| it.is_file() && it.len() <= *budget)
            .map(fs::Metadata::len);
        *budget -= size.unwrap_or(0);
        let content = size.and_then(|_| fs::read(path).ok()).map(|bytes| xxh3_64(&bytes));
        Self { outside: metadata.and_then(|it| Some((it.len(), it.modified().ok()?))), content }
    }

    fn still_fits(&self, path: &Path) -> bool {
        let mut budget = self.content.and(self.outside).map_or(0, |(size, _)| size);
        let now = Self::of(path, &mut budget);
        if self.content.is_some() {
            now.content == self.content
        } else {
            now.outside == self.outside
        }
    }
}

fn head(root: &Path) -> Option<String> {
    let name =
        Repository::around(root)?.git().text(["rev-parse", "-q", "--verify", "HEAD"]).ok()?;
    Some(name.trim().to_owned())
}

/// The files below `root` that git does not ignore and that are not as in `commit`.
fn differing(root: &Path, commit: Option<&str>) -> Result<BTreeSet<String>, GitError> {
    if Repository::around(root).is_none() {
        return Ok(all_files(root));
    }
    let ask = |args: &[&str]| Git::at(root).deadline(DEADLINE).text(args);
    let (tracked, untracked) = std::thread::scope(|scope| {
        let untracked = scope.spawn(|| ask(&["ls-files", "-z", "--others", "--exclude-standard"]));
        let tracked = match commit {
            Some(commit) => {
                ask(&["diff", "-z", "--name-only", "--no-renames", "--relative", commit, "--"])
            }
            None => ask(&["ls-files", "-z"]),
        };
        (tracked, untracked.join().expect("asking git does not panic"))
    });
    Ok((tracked? + &untracked?).split_terminator('\0').map(str::to_owned).collect())
}

fn all_files(root: &Path) -> BTreeSet<String> {
    let is_own = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_generated =
            name.starts_with('.') || matches!(&*name, "node_modules" | "target" | "__pycache__");
        entry.depth() == 0 || !entry.file_type().is_dir() || !is_generated
    };
    let entries = WalkDir::new(root).into_iter().filter_entry(is_own).take(MAX_WALK).flatten();
    let files = entries.filter(|entry| !entry.file_type().is_dir());
    files
        .filter_map(|entry| Some(entry.path().strip_prefix(root).ok()?.to_str()?.to_owned()))
        .collect()
}
