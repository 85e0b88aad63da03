//! Works out what a shell command line would run, read, write and delete, without running it.

mod analysis;
mod git;
mod machine;
mod options;
mod paths;

pub use analysis::{Access, AccessKind, Analysis, Command, Gap, Word};
pub use git::GitCall;
pub use machine::{Entry, FileKind, Machine};
pub use options::{Flag, Options};
pub use paths::resolve;

use std::path::Path;

/// Reads `line` as bash would when started in `cwd`.
pub fn analyse(_line: &str, _cwd: &Path, _machine: &dyn Machine) -> Analysis {
    todo!()
}
