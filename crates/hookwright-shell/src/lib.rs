//! Works out what a shell command line would run, read, write and delete, without running it.

mod analysis;
mod machine;

pub use analysis::{Access, AccessKind, Analysis, Command, Gap, Word};
pub use machine::{Entry, FileKind, Machine};

use std::path::Path;

/// Reads `line` as bash would when started in `cwd`.
pub fn analyse(_line: &str, _cwd: &Path, _machine: &dyn Machine) -> Analysis {
    todo!()
}

/// The absolute form of `path` as seen from `cwd`, with `.` and `..` taken out.
pub fn resolve(_cwd: &Path, _path: &Path) -> std::path::PathBuf {
    todo!()
}
