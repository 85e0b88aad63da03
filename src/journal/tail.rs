//! Reading the journal as it grows.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use super::{Entry, entries, files};
use crate::places::Places;

/// How far each file has been read. A full file is renamed, so files go by their inodes.
#[derive(Default)]
pub struct Tail(HashMap<u64, u64>);

impl Tail {
    /// The entries written since the last call.
    pub fn news(&mut self, places: &Places) -> impl Iterator<Item = Entry> {
        let before = std::mem::take(&mut self.0);
        let texts =
            files(places).into_iter().filter_map(move |path| self.rest(&path, &before).ok());
        texts.map(Cursor::new).flat_map(entries)
    }

    /// A line that is still being written is left for the next call.
    fn rest(&mut self, path: &Path, before: &HashMap<u64, u64>) -> io::Result<Vec<u8>> {
        let mut file = File::open(path)?;
        let inode = file.metadata()?.ino();
        let start = file.seek(SeekFrom::Start(before.get(&inode).copied().unwrap_or(0)))?;
        let mut text = Vec::new();
        file.read_to_end(&mut text)?;
        text.truncate(memchr::memrchr(b'\n', &text).map_or(0, |end| end + 1));
        self.0.insert(inode, start + text.len() as u64);
        Ok(text)
    }
}
