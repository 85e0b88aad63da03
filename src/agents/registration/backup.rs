//! A copy of each file from before a change, and what it takes to undo a registration exactly.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;
use hookwright_runtime::edit::TextFile;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::files;

const VERSION: u32 = 1;

#[derive(Debug)]
pub struct Backup {
    path: PathBuf,
    /// `None` for entries that came from elsewhere, such as a teammate's commit.
    origin: Option<Origin>,
}

/// How a file was before it had the registration.
#[derive(Debug, Clone, Serialize, Deserialize)]
struct Origin {
    version: u32,
    /// `None` if there was no file.
    text: Option<String>,
    /// The nearest folder that was there.
    folder: PathBuf,
    /// The hash of the text as hookwright left it. `None` once anyone else has changed it.
    left: Option<u64>,
}

impl Backup {
    /// The backup of `file` in `folder`. A file that is `registered` already keeps its origin.
    pub fn find(folder: &Path, file: &TextFile, registered: bool) -> Self {
        let path = folder.join(file.path().file_name().unwrap_or_default());
        let origin = if registered { Origin::load(&path, file) } else { Some(Origin::of(file)) };
        Self { path, origin }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What the file becomes without the registration, where editing it out gives `edited`.
    pub fn after_removal(&self, edited: String, blank: bool) -> Option<String> {
        match &self.origin {
            Some(Origin { text, left: Some(_), .. }) => text.clone(),
            Some(Origin { text: Some(_), .. }) => Some(edited),
            _ => (!blank).then_some(edited),
        }
    }

    /// Copies `file`, which is about to become `registered` or else to lose the registration.
    pub fn store(&self, file: &TextFile, registered: Option<&str>) -> anyhow::Result<()> {
        let write = |path: &Path, bytes: &[u8]| {
            let failure = || format!("cannot write a backup to {}", path.display());
            files::write_private(path, bytes).with_context(failure)
        };
        if file.exists() {
            write(&self.path, file.text().as_bytes())?;
        }
        let (Some(origin), Some(text)) = (self.origin.clone(), registered) else { return Ok(()) };
        let origin = Origin { left: origin.left.map(|_| hash(text)), ..origin };
        write(&origin_path(&self.path), &serde_json::to_vec(&origin)?)
    }

    /// For when the registration is gone. Until then a second try needs the origin.
    pub fn forget_origin(&self) {
        fs::remove_file(origin_path(&self.path)).ok();
    }

    /// Removes the folders that were made for `file`, if they are empty.
    pub fn remove_made_folders(&self, file: &Path) {
        let Some(Origin { folder: kept, .. }) = &self.origin else { return };
        for folder in file.ancestors().skip(1).take_while(|folder| folder != kept) {
            fs::remove_dir(folder).ok();
        }
    }
}

impl Origin {
    fn of(file: &TextFile) -> Self {
        let folder = file.path().ancestors().skip(1).find(|folder| folder.exists());
        Self {
            version: VERSION,
            text: file.exists().then(|| file.text().to_owned()),
            folder: folder.unwrap_or(file.path()).to_owned(),
            left: Some(hash(file.text())),
        }
    }

    fn load(backup: &Path, file: &TextFile) -> Option<Self> {
        let origin: Self = serde_json::from_slice(&fs::read(origin_path(backup)).ok()?).ok()?;
        let left = origin.left.filter(|&left| left == hash(file.text()));
        (origin.version == VERSION).then_some(Self { left, ..origin })
    }
}

fn origin_path(backup: &Path) -> PathBuf {
    backup.with_added_extension("origin")
}

fn hash(text: &str) -> u64 {
    xxh3_64(text.as_bytes())
}
