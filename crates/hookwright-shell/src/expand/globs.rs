//! Matches a glob against the disk.

use crate::pattern::{self, Pattern};
use crate::shell::Shell;
use crate::{Entry, FileKind};

impl Shell<'_> {
    /// The paths that match, written as the glob is. `None` if that is not known.
    /// With `deep`, `**` stands for any number of folders.
    pub fn glob(&mut self, glob: &str, deep: bool) -> Option<Vec<String>> {
        if crate::holes::any(glob) {
            return None;
        }
        let (mut paths, mut has_matched) = (vec![String::new()], false);
        let mut segments = glob.split('/').peekable();
        while let Some(segment) = segments.next().filter(|_| !paths.is_empty()) {
            let slash = if segments.peek().is_some() { "/" } else { "" };
            let size: usize = paths.iter().map(|path| path.len() + segment.len() + 64).sum();
            self.spend(size).then_some(())?;
            if let Some(name) = pattern::literal(segment) {
                paths.iter_mut().for_each(|path| path.extend([&name, slash]));
                if has_matched {
                    paths.retain(|path| !path.is_empty() && !self.is_missing(path));
                }
                continue;
            }
            has_matched = true;
            if deep && segment == "**" {
                paths = self.with_subfolders(paths)?;
                if !slash.is_empty() {
                    continue;
                }
            }
            paths = self.matching(&paths, segment, slash)?;
        }
        Some(paths)
    }

    /// The entries of `folders` that match one segment. Before a `slash`, only folders do.
    fn matching(&mut self, folders: &[String], segment: &str, slash: &str) -> Option<Vec<String>> {
        let pattern = Pattern::new(segment);
        let sees_hidden = segment.starts_with('.') || self.scope.settings.contains("dotglob");
        let mut paths = Vec::new();
        for folder in folders {
            for Entry { name, kind } in self.entries(folder)? {
                self.spend(pattern.cost(&name) / 4 + segment.len() + folder.len()).then_some(())?;
                if (sees_hidden || !name.starts_with('.')) && pattern.matches(&name) {
                    let path = [folder, &name, slash].concat();
                    let is_folder = kind == FileKind::Folder
                        || (kind == FileKind::Link && self.is_folder(&path));
                    paths.extend((slash.is_empty() || is_folder).then_some(path));
                }
            }
        }
        Some(paths)
    }

    fn with_subfolders(&mut self, mut folders: Vec<String>) -> Option<Vec<String>> {
        let mut done = 0;
        while let Some(folder) = folders.get(done).cloned() {
            let entries = self.entries(&folder)?.into_iter();
            let inner =
                entries.filter(|it| it.kind == FileKind::Folder && !it.name.starts_with('.'));
            folders.extend(inner.map(|entry| format!("{folder}{}/", entry.name)));
            done += 1;
        }
        folders.sort_unstable();
        folders.dedup();
        Some(folders)
    }

    /// What is in the folder that `text` names; the empty text is the working directory.
    pub fn entries(&mut self, text: &str) -> Option<Vec<Entry>> {
        let folder = self.path(if text.is_empty() { "." } else { text })?;
        // A folder that exists but cannot be listed is closed to the command too.
        let is_closed = |shell: &Self| {
            !shell.disk.is_exhausted() && shell.machine.kind(&folder) == Some(FileKind::Folder)
        };
        self.disk.list(&folder).or_else(|| is_closed(self).then(Vec::new))
    }
}
