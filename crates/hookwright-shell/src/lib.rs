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
pub mod syntax;

pub use analysis::{Access, AccessKind, Analysis, Command, Gap, Word};
pub use git::GitCall;
pub use machine::{Entry, FileKind, Machine};
pub use options::{Flag, Options};
pub use paths::{base_name, resolve};

use std::path::Path;

/// Reads `line` as bash would when started in `cwd`.
pub fn analyse(line: &str, cwd: &Path, machine: &dyn Machine) -> Analysis {
    shell::Shell::new(&holes::scrub(line), cwd, machine).analyse()
}

/// Like [`analyse`], but as the line's author meant it: every folder that it enters is there.
pub fn analyse_as_meant(line: &str, cwd: &Path, machine: &dyn Machine) -> Analysis {
    let line = holes::scrub(line);
    let mut shell = shell::Shell::new(&line, cwd, machine);
    shell.assumes_folders = true;
    shell.analyse()
}
