//! Which files an access really concerns: behind a link, or inside a folder.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use hookwright_shell::{Access, AccessKind, Entry, FileKind};

use super::Scene;
use crate::patterns::{Anchors, PathPatterns};

/// Entries of a folder that are looked at for one rule, nearest first.
const MAX_WALK: usize = 100_000;

pub(super) struct Folders {
    root: String,
    home: Option<String>,
}

impl Scene<'_> {
    fn anchors(&self) -> Anchors<'_> {
        let Folders { root, home } = self.known.folders.get_or_init(|| Folders {
            root: self.world.root().to_string_lossy().into_owned(),
            home: self.world.variable("HOME"),
        });
        Anchors { root, home: home.as_deref() }
    }

    pub fn show(&self, path: &Path) -> String {
        crate::show_path(path, self.world.root(), self.anchors().home.map(Path::new))
    }

    pub fn path_matches(&self, patterns: &PathPatterns, path: &Path, whole_folder: bool) -> bool {
        patterns.matches(&path.to_string_lossy(), whole_folder, self.anchors())
    }

    /// Whether the path matches under any of its [names](Self::names).
    pub fn access_matches(&self, patterns: &PathPatterns, access: &Access) -> bool {
        self.names(access).any(|name| self.path_matches(patterns, name, access.recursive))
    }

    /// The path as named and, if links lead elsewhere, as it really is.
    pub fn names<'s>(&'s self, access: &'s Access) -> impl Iterator<Item = &'s Path> {
        let real_paths = self.known.real_paths.get_or_init(|| {
            let pair = |access: &Access| Some((access.path.clone(), self.real_path(access)?));
            self.accesses().filter_map(pair).collect()
        });
        [Some(&access.path), real_paths.get(&access.path)]
            .into_iter()
            .flatten()
            .map(PathBuf::as_path)
    }

    fn real_path(&self, access: &Access) -> Option<PathBuf> {
        let path = &access.path;
        // Deleting a link leaves its target alone.
        let real = match access.kind.deletes() {
            true => self.world.real_path(path.parent()?)?.join(path.file_name()?),
            false => self.world.real_path(path)?,
        };
        if real == *path {
            return None;
        }
        // The root and the home may lie behind links themselves, as `/tmp` does on macOS.
        let Anchors { root, home } = self.anchors();
        let respelt = [Some(root), home].into_iter().flatten().map(Path::new).find_map(|anchor| {
            Some(anchor.join(real.strip_prefix(self.world.real_path(anchor)?).ok()?))
        });
        Some(respelt.unwrap_or(real)).filter(|real| real != path)
    }

    /// Whether `access` stands for what is in a folder. A search shows only matching lines.
    pub fn covers_contents(access: &Access) -> bool {
        access.recursive && access.kind != AccessKind::Search
    }

    /// The paths in `folder` that match.
    pub fn matches_within(&self, patterns: &PathPatterns, folder: &Path) -> Vec<PathBuf> {
        if self.world.kind(folder) != Some(FileKind::Folder) {
            return Vec::new();
        }
        let starts = patterns.search_starts(folder, self.anchors());
        let mut queue: VecDeque<_> = starts
            .into_iter()
            .filter_map(|start| Some((self.world.kind(&start)?, start)))
            .collect();
        let mut found = Vec::new();
        for _ in 0..MAX_WALK {
            match queue.pop_front() {
                None => break,
                Some((FileKind::Missing, _)) => {}
                Some((FileKind::Folder, path)) => {
                    let entries = self.list(&path);
                    let entries = entries.iter().filter(|entry| entry.name != ".git");
                    queue.extend(entries.map(|entry| (entry.kind, path.join(&entry.name))));
                }
                Some((_, path)) if self.path_matches(patterns, &path, false) => found.push(path),
                Some(_) => {}
            }
        }
        found
    }

    fn list(&self, folder: &Path) -> Rc<[Entry]> {
        let mut listings = self.known.listings.borrow_mut();
        let read = || self.world.list(folder).unwrap_or_default().into();
        Rc::clone(listings.entry(folder.to_owned()).or_insert_with(read))
    }
}
