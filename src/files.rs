//! Reading the files that people edit, and writing hookwright's own.

use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::Path;

/// The text of a file, or `None` if there is no such file.
pub fn read_if_present(path: &Path) -> io::Result<Option<String>> {
    match fs::read_to_string(path) {
        Err(error) if is_absent(&error) => Ok(None),
        text => text.map(Some),
    }
}

/// Whether a file that starts with these bytes is text.
pub fn is_text(start: &[u8]) -> bool {
    utf16_order(start).is_some() || !start.contains(&0)
}

fn utf16_order(bytes: &[u8]) -> Option<fn([u8; 2]) -> u16> {
    match bytes {
        [0xff, 0xfe, ..] => Some(u16::from_le_bytes),
        [0xfe, 0xff, ..] => Some(u16::from_be_bytes),
        _ => None,
    }
}

/// Text however it was saved, without a byte-order mark and with plain line endings.
pub fn decoded(bytes: &[u8]) -> String {
    let text = match utf16_order(bytes) {
        Some(unit) => {
            let units: Vec<_> = bytes.as_chunks().0.iter().copied().map(unit).collect();
            String::from_utf16_lossy(&units).into()
        }
        None => String::from_utf8_lossy(bytes),
    };
    hookwright_rules::format::normalise(&text).into_owned()
}

pub fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}

/// Replaces a file of hookwright's own in one step. Only its owner can read it.
pub fn write_private(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut draft = tempfile::NamedTempFile::new_in(make_parent(path)?)?;
    draft.write_all(bytes)?;
    draft.persist(path)?;
    Ok(())
}

/// Opens a file that only its owner can read. Each write lands whole at its end.
pub fn append_private(path: &Path) -> io::Result<File> {
    let open = || OpenOptions::new().append(true).create(true).mode(0o600).open(path);
    open().or_else(|_| make_parent(path).and_then(|_| open()))
}

fn make_parent(path: &Path) -> io::Result<&Path> {
    let parent = path.parent().unwrap_or(Path::new("."));
    DirBuilder::new().recursive(true).mode(0o700).create(parent)?;
    Ok(parent)
}
