//! The layout of hookwright's state folder, and the versioned JSON files in it.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{fs, io};

use anyhow::{Context, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::files;
use crate::places::Places;

/// Of the trust list, the switches and the journal.
pub const VERSION: u32 = 1;

/// A file name that stands for `key`, whatever characters that holds.
pub fn file_name(key: impl AsRef<[u8]>, extension: &str) -> String {
    format!("{:016x}.{extension}", xxh3_64(key.as_ref()))
}

/// The file in `folder` that belongs to the project at `root`.
pub fn project_file(places: &Places, folder: &str, root: &Path, extension: &str) -> PathBuf {
    places.state.join(folder).join(file_name(root.as_os_str().as_encoded_bytes(), extension))
}

#[derive(Serialize, Deserialize)]
struct Stored<T> {
    version: u32,
    /// For a person who looks into the folder.
    project: String,
    #[serde(flatten)]
    content: T,
}

/// A missing file holds the default.
pub fn read<T: DeserializeOwned + Default>(path: &Path) -> anyhow::Result<T> {
    let read = || {
        let Some(text) = files::read_if_present(path)? else { return Ok(T::default()) };
        let stored: Stored<T> = serde_json::from_str(&text)?;
        ensure!(stored.version <= VERSION, "a newer hookwright wrote it");
        Ok(stored.content)
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

/// Reads, changes and replaces a file, while no other hookwright does.
pub fn update<T: Serialize + DeserializeOwned + Default>(
    path: &Path,
    project: &Path,
    change: impl FnOnce(&mut T),
) -> anyhow::Result<()> {
    let cannot_write = || format!("cannot write {}", path.display());
    let lock = files::append_private(&path.with_file_name("lock")).with_context(cannot_write)?;
    lock.lock().with_context(cannot_write)?;
    let mut content = read(path).context("delete the file to start afresh")?;
    change(&mut content);
    let stored = Stored { version: VERSION, project: project.display().to_string(), content };
    files::write_private(path, &serde_json::to_vec_pretty(&stored)?).with_context(cannot_write)
}

/// Deletes the oldest files in `folder` until none is older than `age` and the rest fit `size`.
pub fn prune(folder: &Path, age: Duration, size: u64) -> io::Result<()> {
    let describe = |entry: fs::DirEntry| {
        let metadata = entry.metadata().ok()?;
        Some((
            SystemTime::now().duration_since(metadata.modified().ok()?).unwrap_or_default(),
            metadata.len(),
            entry.path(),
        ))
    };
    let mut files: Vec<_> = fs::read_dir(folder)?.flatten().filter_map(describe).collect();
    files.sort();
    let mut total = 0;
    for (file_age, length, path) in files {
        total += length;
        if file_age > age || total > size {
            fs::remove_file(path)?;
        }
    }
    Ok(())
}
