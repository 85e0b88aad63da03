//! The files that a session made or read. A long one knows thousands, so only hashes are kept.

use std::collections::HashSet;
use std::hash::{Hash, Hasher};
use std::path::Path;

use hookwright_rules::Memory;
use xxhash_rust::xxh3::Xxh3Default;

#[derive(Debug, Default)]
pub struct KnownFiles(HashSet<Key>);

type Key = [u8; 8];

#[derive(Hash)]
enum Known<'a> {
    Made(&'a Path),
    Read(&'a Path),
}

impl Known<'_> {
    fn key(&self) -> Key {
        let mut hasher = Xxh3Default::new();
        self.hash(&mut hasher);
        hasher.finish().to_le_bytes()
    }
}

impl KnownFiles {
    pub(super) fn from_keys(bytes: &[u8]) -> Self {
        Self(bytes.as_chunks().0.iter().copied().collect())
    }

    /// The key to store, if `memory` is news of a file.
    pub fn learn(&mut self, memory: &Memory) -> Option<Key> {
        let key = match memory {
            Memory::Created(path) => Known::Made(path).key(),
            Memory::Read(path) => Known::Read(path).key(),
            _ => return None,
        };
        self.0.insert(key).then_some(key)
    }

    /// The session made it, or a folder that holds it.
    pub fn made(&self, path: &Path) -> bool {
        !self.0.is_empty() && path.ancestors().any(|it| self.0.contains(&Known::Made(it).key()))
    }

    pub fn read(&self, path: &Path) -> bool {
        self.0.contains(&Known::Read(path).key())
    }
}
