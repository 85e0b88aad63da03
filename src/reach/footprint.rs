//! What a call is aimed at, whichever tool it uses.

use std::path::{Path, PathBuf};

use hookwright_rules::{Scene, ToolCall};
use hookwright_shell::{Command, resolve};

/// Commands that only prepare or dress up the one that matters.
const INCIDENTAL: [&str; 14] = [
    "", "cd", "echo", "printf", "true", "sleep", "tail", "head", "tee", "grep", "sudo", "env",
    "timeout", "nohup",
];

#[derive(Debug, Default)]
pub struct Footprint {
    pub reads: Vec<PathBuf>,
    pub writes: Vec<PathBuf>,
    /// Each command that names no file, as its program and subcommand: `git push`.
    pub commands: Vec<String>,
}

impl Footprint {
    pub fn of(scene: &Scene<'_>) -> Self {
        let paths = |reads: bool| {
            let accesses = scene.accesses().filter(|access| access.kind.reads() == reads);
            accesses.map(|access| access.path.clone()).collect()
        };
        let matters = |command: &&Command| {
            command.accesses.is_empty() && !INCIDENTAL.contains(&command.program())
        };
        Self {
            reads: paths(true),
            writes: paths(false),
            commands: scene.commands().iter().filter(matters).map(heading).collect(),
        }
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        fn share<T: PartialEq>(some: &[T], others: &[T]) -> bool {
            some.iter().any(|item| others.contains(item))
        }
        share(&self.reads, &other.reads)
            || share(&self.writes, &other.writes)
            || share(&self.commands, &other.commands)
    }
}

pub fn named_file(call: &ToolCall, cwd: &Path) -> Option<PathBuf> {
    Some(resolve(cwd, call.text("file_path").or_else(|| call.text("notebook_path"))?.as_ref()))
}

/// `cargo test`, or `npm run lint`.
fn heading(command: &Command) -> String {
    let is_name = |word: &&str| {
        word.starts_with(char::is_alphabetic)
            && word.chars().all(|c| c.is_alphanumeric() || "-:".contains(c))
    };
    let names = command.args().iter().map(|word| &*word.text).take_while(is_name);
    let is_runner =
        command.args().first().is_some_and(|word| matches!(&*word.text, "run" | "exec"));
    let words: Vec<_> =
        [command.program()].into_iter().chain(names.take(1 + usize::from(is_runner))).collect();
    words.join(" ")
}
