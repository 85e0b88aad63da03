//! Changing settings files without disturbing them: what a `/hooks` command needs.
//!
//! | Type | Job |
//! |---|---|
//! | [`HookFile`] | Lists, adds, disables, enables and removes the hooks of one settings file. |
//! | [`Document`] | Changes any value in JSON text. |
//! | [`TextFile`] | Replaces any text file in one step, unless it changed since it was read. |
//!
//! An edit touches only the text that it must. Layout, comments, a byte-order mark, line endings
//! and all other keys stay. Add then remove gives back the same bytes, and so does disable then
//! enable.
//!
//! ```
//! use hookwright_runtime::edit::{HookFile, Shape};
//! use serde_json::json;
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("settings.json");
//! let before = "{\n  // mine\n  \"model\": \"large\"\n}\n";
//! std::fs::write(&path, before)?;
//!
//! let mut file = HookFile::open(&path, Shape::Groups)?;
//! let handler = json!({"type": "command", "command": "./guard.sh"});
//! let id = file.add("PreToolUse", Some("Bash"), &handler)?;
//! file.disable(&id)?;
//! file.save()?;
//!
//! let mut file = HookFile::open(&path, Shape::Groups)?;
//! assert_eq!(file.hooks()[0].command(), Some("./guard.sh"));
//! assert!(!file.hooks()[0].enabled);
//! file.remove(&id)?;
//! assert_eq!(file.text(), before);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod document;
mod gaps;
mod hook_file;
mod listing;
mod parking;
mod text_file;
mod tree;

#[cfg(test)]
mod tests;

use std::io;
use std::path::PathBuf;

pub use document::Document;
pub use hook_file::HookFile;
pub use listing::{Hook, HookId, Position};
pub use text_file::TextFile;

/// How a JSON file lays out its hooks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// `{"hooks": {EVENT: [{"matcher": ..., "hooks": [HANDLER]}]}}`, as in Waibee, Claude Code,
    /// Codex and Gemini CLI. A disabled hook waits in its group's `disabledHooks`.
    Groups,
    /// `{"version": 1, "hooks": {EVENT: [HANDLER]}}`, as in Copilot CLI and Cursor. A disabled
    /// hook waits in a top-level `parkedHooks`, under its event.
    Flat,
}

/// Text that is not JSON, or a value of the wrong kind for an edit.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct Invalid {
    /// Counted from 1.
    pub line: usize,
    /// What is wrong there.
    pub message: String,
}

/// Why a file was left as it is.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file cannot be read or written.
    #[error("{}: {cause}", path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The file cannot be understood.
    #[error("{}:{}: {}", path.display(), fault.line, fault.message)]
    Invalid {
        /// The file.
        path: PathBuf,
        /// The line, and what is wrong there.
        fault: Invalid,
    },
    /// Someone else wrote the file. Open it again and repeat the edit.
    #[error("{} changed since it was read, so it was left alone", .0.display())]
    Changed(PathBuf),
    /// The file holds no hook with this id.
    #[error("no hook has the id {0}")]
    NoSuchHook(HookId),
}
