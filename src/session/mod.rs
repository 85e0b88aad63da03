//! What each session remembers between calls.

mod known_files;

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use hookwright_rules::{Action, Memory};

pub use known_files::KnownFiles;

use crate::places::Places;
use crate::{files, state};

pub const FOLDER: &str = "sessions";

pub struct Session {
    file: PathBuf,
}

impl Session {
    pub fn of(places: &Places, action: &Action) -> Self {
        let key = format!("{} {}", action.agent, action.session);
        Self { file: places.state.join(FOLDER).join(state::file_name(key, "jsonl")) }
    }

    /// All but the known files, oldest first. What cannot be read is forgotten.
    pub fn recall(&self) -> Vec<Memory> {
        let bytes = fs::read(&self.file).unwrap_or_default();
        bytes
            .split(|&byte| byte == b'\n')
            .filter_map(|line| serde_json::from_slice(line).ok())
            .collect()
    }

    pub fn known_files(&self) -> KnownFiles {
        KnownFiles::from_keys(&fs::read(self.keys_file()).unwrap_or_default())
    }

    pub fn remember(&self, memories: &[&Memory]) -> io::Result<()> {
        let (of_files, others): (Vec<&Memory>, Vec<_>) =
            memories.iter().partition(|memory| memory.is_of_a_file());
        if !of_files.is_empty() {
            let mut known = self.known_files();
            let news = of_files.iter().filter_map(|memory| known.learn(memory));
            append(&self.keys_file(), &news.flatten().collect::<Vec<_>>())?;
        }
        let lines = others.iter().filter_map(|memory| serde_json::to_string(memory).ok());
        append(&self.file, lines.map(|line| line + "\n").collect::<String>().as_bytes())
    }

    fn keys_file(&self) -> PathBuf {
        self.file.with_extension("files")
    }

    /// Holds the folder in which the latest `cd` started.
    pub fn start_file(&self) -> PathBuf {
        self.file.with_extension("start")
    }

    /// Holds how the project stood when the turn started.
    pub fn turn_file(&self) -> PathBuf {
        self.file.with_extension("turn")
    }
}

fn append(file: &Path, bytes: &[u8]) -> io::Result<()> {
    if bytes.is_empty() { Ok(()) } else { files::append_private(file)?.write_all(bytes) }
}
