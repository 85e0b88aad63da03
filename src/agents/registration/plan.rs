//! Changes to settings files that are worked out, but not yet written.

use std::path::{Path, PathBuf};

use hookwright_runtime::edit::TextFile;

use super::Registration;
use super::backup::Backup;

/// What adding or removing a registration takes. It is empty if there is nothing to do.
#[derive(Debug)]
pub struct Plan {
    /// In the order in which they are written.
    pub changes: Vec<Change>,
    /// The owner had entries in the settings file.
    was_present: bool,
    adds: bool,
    backups: PathBuf,
}

/// The change to one file.
#[derive(Debug)]
pub struct Change {
    /// What is added or removed, for a person.
    pub what: String,
    /// The new text. `None` deletes the file.
    pub text: Option<String>,
    file: TextFile,
    backup: Backup,
}

impl Plan {
    pub(super) fn new(registration: &Registration<'_>, was_present: bool, adds: bool) -> Self {
        let Registration { agent, file, owner, places, .. } = registration;
        let settings = xxhash_rust::xxh3::xxh3_64(file.path.as_os_str().as_encoded_bytes());
        let backups =
            places.state.join("backups").join(format!("{owner}-{agent}-{:08x}", settings as u32));
        Self { changes: Vec::new(), was_present, adds, backups }
    }

    /// Plans to give `file` the new `text`, which is `blank` if it sets nothing.
    pub(super) fn push(&mut self, file: &TextFile, text: String, blank: bool, what: &str) {
        if text == file.text() {
            return;
        }
        let backup = Backup::find(&self.backups, file, self.was_present);
        let text = if self.adds { Some(text) } else { backup.after_removal(text, blank) };
        // Deleting would leave the link dangling.
        let text = text.or_else(|| file.path().is_symlink().then(|| blank_like(file.path())));
        self.changes.push(Change { what: what.to_owned(), text, file: file.clone(), backup });
    }

    /// Backs each file up, then replaces it in one step.
    pub fn apply(&self) -> anyhow::Result<()> {
        for Change { text, file, backup, .. } in &self.changes {
            backup.store(file, text.as_deref().filter(|_| self.adds))?;
            match text {
                Some(text) => file.clone().save(text)?,
                None => file.clone().delete()?,
            }
        }
        let deleted = self.changes.iter().filter(|change| change.text.is_none());
        deleted.for_each(|change| change.backup.remove_made_folders(change.path()));
        if !self.adds {
            self.changes.iter().for_each(|change| change.backup.forget_origin());
        }
        Ok(())
    }
}

impl Change {
    pub fn path(&self) -> &Path {
        self.file.path()
    }

    /// The text before the change, if there was a file.
    pub fn old_text(&self) -> Option<&str> {
        self.file.exists().then(|| self.file.text())
    }

    /// Where [`Plan::apply`] keeps that text.
    pub fn backup(&self) -> Option<&Path> {
        self.file.exists().then(|| self.backup.path())
    }
}

fn blank_like(path: &Path) -> String {
    if path.extension().is_some_and(|kind| kind == "json") { "{}\n".into() } else { String::new() }
}
