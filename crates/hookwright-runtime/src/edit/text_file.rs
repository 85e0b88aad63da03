//! Replacing a person's file safely.

use std::fs::{self, File, Metadata, Permissions};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::path::{Path, PathBuf};

use super::{Error, Invalid};

/// A text file of any format, as it was when read.
///
/// Saving is atomic, writes through symbolic links, keeps the mode, and creates missing folders.
#[derive(Debug, Clone)]
pub struct TextFile {
    path: PathBuf,
    text: Option<String>,
}

impl TextFile {
    /// Reads the file. One that does not exist is empty.
    pub fn open(path: impl Into<PathBuf>) -> Result<Self, Error> {
        let mut file = Self { path: path.into(), text: None };
        let bytes = read(&file.path).map_err(|cause| file.failure(cause))?;
        file.text = bytes.map(String::from_utf8).transpose().map_err(|error| {
            let sound = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            let line = memchr::memchr_iter(b'\n', sound).count() + 1;
            file.invalid(Invalid { line, message: "the text is not UTF-8".into() })
        })?;
        Ok(file)
    }

    /// The path that it was opened by.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether the file was there when last read or saved.
    pub fn exists(&self) -> bool {
        self.text.is_some()
    }

    /// The text as last read or saved, with its byte-order mark if it has one.
    pub fn text(&self) -> &str {
        self.text.as_deref().unwrap_or_default()
    }

    /// Copies [`text`](Self::text) to `backup`, with the file's own mode. A missing file has none.
    pub fn back_up(&self, backup: &Path) -> Result<(), Error> {
        let Some(text) = &self.text else { return Ok(()) };
        let original = fs::metadata(&self.path).map_err(|cause| self.failure(cause))?;
        replace(backup, text, Some(&original))
            .map_err(|cause| Error::Io { path: backup.to_owned(), cause })
    }

    /// Writes `text`, unless it is the same. A file that changed since it was read is
    /// [`Error::Changed`], and a read-only one is refused.
    pub fn save(&mut self, text: &str) -> Result<(), Error> {
        if text != self.text() {
            self.if_unchanged(|target| replace(target, text, fs::metadata(target).ok().as_ref()))?;
            self.text = Some(text.to_owned());
        }
        Ok(())
    }

    /// Deletes the file, with the same care as [`save`](Self::save).
    pub fn delete(&mut self) -> Result<(), Error> {
        if self.exists() {
            self.if_unchanged(|target| fs::remove_file(target))?;
            self.text = None;
        }
        Ok(())
    }

    pub(super) fn invalid(&self, fault: Invalid) -> Error {
        Error::Invalid { path: self.path.clone(), fault }
    }

    fn failure(&self, cause: io::Error) -> Error {
        Error::Io { path: self.path.clone(), cause }
    }

    fn if_unchanged(&self, write: impl FnOnce(&Path) -> io::Result<()>) -> Result<(), Error> {
        let attempt = || {
            let target = link_target(&self.path)?;
            // Two savers must not both pass the comparison. Some file systems have no locks.
            let folder = File::open(make_parent(&target)?)?;
            folder.lock().ok();
            if read(&target)?.as_deref() != self.text.as_deref().map(str::as_bytes) {
                return Ok(Err(Error::Changed(self.path.clone())));
            }
            if fs::metadata(&target).is_ok_and(|file| file.permissions().readonly()) {
                return Err(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only"));
            }
            write(&target).map(Ok)
        };
        attempt().map_err(|cause| self.failure(cause))?
    }
}

fn read(path: &Path) -> io::Result<Option<Vec<u8>>> {
    match fs::metadata(path) {
        Ok(file) if file.is_file() => fs::read(path).map(Some),
        Ok(_) => Err(io::Error::other("not a regular file")),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error),
    }
}

/// Where writing to `path` lands, even through a link to a file that does not exist yet.
fn link_target(path: &Path) -> io::Result<PathBuf> {
    match path.canonicalize() {
        Err(error) if error.kind() == ErrorKind::NotFound => match fs::read_link(path) {
            Ok(next) => link_target(&path.with_file_name("").join(next)),
            Err(_) => std::path::absolute(path),
        },
        found => found,
    }
}

fn make_parent(path: &Path) -> io::Result<&Path> {
    let parent = path.parent().unwrap_or(path);
    fs::create_dir_all(parent).map(|()| parent)
}

fn replace(path: &Path, text: &str, like: Option<&Metadata>) -> io::Result<()> {
    let mode = like.map_or(0o666, MetadataExt::mode);
    let mut draft = tempfile::Builder::new()
        .permissions(Permissions::from_mode(mode))
        .tempfile_in(make_parent(path)?)?;
    if let Some(original) = like {
        // Only root may give a file away, and only root would otherwise take it over.
        fchown(draft.as_file(), Some(original.uid()), Some(original.gid())).ok();
        draft.as_file().set_permissions(original.permissions())?;
    }
    draft.write_all(text.as_bytes())?;
    draft.as_file().sync_all()?;
    draft.persist(path)?;
    Ok(())
}
