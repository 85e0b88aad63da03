//! The file system as the commands so far would have left it.

use std::collections::BTreeMap;
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::{Entry, FileKind, Machine, holes, limits};

#[derive(Clone)]
pub enum Change {
    Removed,
    /// A file, with its text if that is known.
    File(Option<Rc<str>>),
    /// A folder that holds only what later changes put there.
    EmptyFolder,
    /// A folder with unknown contents, such as a fresh clone.
    FilledFolder,
}

pub struct Disk<'a> {
    machine: &'a dyn Machine,
    changes: BTreeMap<PathBuf, Change>,
    /// Something may have made files that `changes` does not list.
    pub disturbed: bool,
    /// Changes are not taken in.
    pub frozen: bool,
    pub entries_seen: usize,
}

impl<'a> Disk<'a> {
    pub fn new(machine: &'a dyn Machine) -> Self {
        Self { machine, changes: BTreeMap::new(), disturbed: false, frozen: false, entries_seen: 0 }
    }

    /// The change to `path` or else to its nearest ancestor, and whether it is `path`'s own.
    fn change(&self, path: &Path) -> Option<(&Change, bool)> {
        let mut ancestors = path.ancestors().take_while(|_| !self.changes.is_empty());
        ancestors.find_map(|at| Some((self.changes.get(at)?, at == path)))
    }

    /// What is at `path`, without following a final link.
    pub fn kind(&self, path: &Path) -> Option<FileKind> {
        match self.change(path) {
            None => self.machine.kind(path),
            Some((change, true)) => Some(change.kind()),
            Some((Change::FilledFolder, false)) => None,
            Some((_, false)) => Some(FileKind::Missing),
        }
    }

    /// What is at `path`, following links.
    pub fn target_kind(&self, path: &Path) -> Option<FileKind> {
        match self.kind(path)? {
            FileKind::Link => self.kind(&self.machine.real_path(path)?),
            kind => Some(kind),
        }
    }

    /// The same, but only where nothing earlier in the line may have changed the answer.
    pub fn certain_kind(&self, path: &Path) -> Option<FileKind> {
        let is_old = |kind: &FileKind| *kind != FileKind::Missing && self.change(path).is_none();
        self.target_kind(path).filter(|kind| !self.disturbed || is_old(kind))
    }

    pub fn is_folder(&self, path: &Path) -> bool {
        self.target_kind(path) == Some(FileKind::Folder)
    }

    pub fn is_file(&self, path: &Path) -> bool {
        matches!(self.kind(path), Some(FileKind::File | FileKind::Link | FileKind::Special))
    }

    pub fn exists(&self, path: &Path) -> bool {
        self.kind(path).is_some_and(|kind| kind != FileKind::Missing)
    }

    pub fn is_missing(&self, path: &Path) -> bool {
        self.kind(path) == Some(FileKind::Missing)
    }

    /// The text of a file that the line itself wrote.
    pub fn text(&self, path: &Path) -> Option<Rc<str>> {
        match self.changes.get(path)? {
            Change::File(text) => text.clone(),
            _ => None,
        }
    }

    /// The entries of a folder, sorted by name.
    pub fn list(&mut self, folder: &Path) -> Option<Vec<Entry>> {
        if self.is_exhausted() {
            return None;
        }
        let old = match self.change(folder) {
            None => self.machine.list(folder)?,
            Some((Change::FilledFolder, _)) => return None,
            Some(_) => Vec::new(),
        };
        let old = old.into_iter().map(|entry| (holes::scrub(&entry.name).into_owned(), entry.kind));
        let mut kinds: BTreeMap<_, _> = old.collect();
        let mut seen = 1 + kinds.len();
        for (path, change) in self.changes_under(folder) {
            seen += 1;
            if let Some(name) = path.file_name().filter(|_| path.parent() == Some(folder)) {
                kinds.insert(name.to_string_lossy().into_owned(), change.kind());
            }
        }
        self.entries_seen += seen;
        let present = kinds.into_iter().filter(|(_, kind)| *kind != FileKind::Missing);
        Some(present.map(|(name, kind)| Entry { name, kind }).collect())
    }

    /// Whether too many entries have been looked at to list any more.
    pub fn is_exhausted(&self) -> bool {
        self.entries_seen > limits::ENTRIES
    }

    pub fn set(&mut self, path: &Path, change: Change) {
        if self.frozen {
            return;
        }
        let inside: Vec<_> = self.changes_under(path).map(|(path, _)| path.clone()).collect();
        for path in inside {
            self.changes.remove(&path);
        }
        self.changes.insert(path.to_owned(), change);
    }

    /// Makes a folder and its missing ancestors, unless it is there.
    pub fn make_folder(&mut self, path: &Path, change: Change) {
        let missing: Vec<_> = path.ancestors().take_while(|at| self.is_missing(at)).collect();
        for folder in missing.into_iter().rev() {
            self.set(folder, if folder == path { change.clone() } else { Change::EmptyFolder });
        }
    }

    fn changes_under(&self, folder: &Path) -> impl Iterator<Item = (&PathBuf, &Change)> {
        let after = self.changes.range::<Path, _>((Bound::Excluded(folder), Bound::Unbounded));
        after.take_while(move |(path, _)| path.starts_with(folder))
    }
}

impl Change {
    fn kind(&self) -> FileKind {
        match self {
            Self::Removed => FileKind::Missing,
            Self::File(_) => FileKind::File,
            Self::EmptyFolder | Self::FilledFolder => FileKind::Folder,
        }
    }
}
