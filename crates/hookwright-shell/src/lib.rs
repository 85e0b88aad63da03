//! Works out what a shell command line would run, read, write and delete, without running it.

mod analysis;
mod escapes;
mod expand;
mod git;
mod holes;
mod inline;
mod limits;
mod machine;
mod options;
mod paths;
mod pattern;
mod programs;
mod shell;
mod syntax;

pub use analysis::{Access, AccessKind, Analysis, Command, Gap, Word};
pub use git::GitCall;
pub use machine::{Entry, FileKind, Machine};
pub use options::{Flag, Options};
pub use paths::resolve;

use std::path::Path;

/// Reads `line` as bash would when started in `cwd`.
pub fn analyse(line: &str, cwd: &Path, machine: &dyn Machine) -> Analysis {
    shell::Shell::new(&holes::scrub(line), cwd, machine).analyse()
}
