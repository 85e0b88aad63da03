//! What each session remembers between calls: one file, one JSON line per memory.

use std::io::{self, Write};
use std::path::PathBuf;

use hookwright_rules::{Action, Memory};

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

    /// Oldest first. What cannot be read is forgotten.
    pub fn recall(&self) -> Vec<Memory> {
        let bytes = std::fs::read(&self.file).unwrap_or_default();
        bytes
            .split(|&byte| byte == b'\n')
            .filter_map(|line| serde_json::from_slice(line).ok())
            .collect()
    }

    pub fn remember(&self, memories: &[&Memory]) -> io::Result<()> {
        let lines = memories.iter().filter_map(|memory| serde_json::to_string(memory).ok());
        let lines: String = lines.map(|line| line + "\n").collect();
        if lines.is_empty() {
            return Ok(());
        }
        files::append_private(&self.file)?.write_all(lines.as_bytes())
    }

    /// Holds how the project stood when the turn started.
    pub fn turn_file(&self) -> PathBuf {
        self.file.with_extension("turn")
    }
}
