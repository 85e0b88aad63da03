//! What a call is aimed at, whichever tool it uses.

use std::path::{Path, PathBuf};

use hookwright_rules::{ToolCall, file_accesses};
use hookwright_shell::{Access, Command, Machine, analyse, resolve};

/// Commands that only prepare or dress up the one that matters.
const INCIDENTAL: [&str; 14] = [
    "", "cd", "echo", "printf", "true", "sleep", "tail", "head", "tee", "grep", "sudo", "env",
    "timeout", "nohup",
];

#[derive(Debug, Default)]
pub struct Footprint {
    pub by_shell: bool,
    pub reads: Vec<PathBuf>,
    pub writes: Vec<PathBuf>,
    /// Each command that names no file, as its program and subcommand: `git push`.
    pub commands: Vec<String>,
}

impl Footprint {
    pub fn of(call: &ToolCall, cwd: &Path, machine: &dyn Machine) -> Self {
        let mut footprint = Self { by_shell: call.command().is_some(), ..Self::default() };
        footprint.add(file_accesses(call, cwd));
        for command in
            call.command().into_iter().flat_map(|line| analyse(line, cwd, machine).commands)
        {
            if command.accesses.is_empty() && !INCIDENTAL.contains(&command.program()) {
                footprint.commands.push(heading(&command));
            }
            footprint.add(command.accesses);
        }
        footprint
    }

    fn add(&mut self, accesses: Vec<Access>) {
        for Access { kind, path, .. } in accesses {
            if kind.reads() { &mut self.reads } else { &mut self.writes }.push(path);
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
