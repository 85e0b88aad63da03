//! A shell that runs nothing. It follows a script as bash would and notes what would happen.

mod builtins;
mod conditions;
mod disk;
mod files;
mod flow;
mod loops;
mod redirects;
mod scope;
mod scripts;
mod simple;
mod variables;

use std::mem;
use std::path::Path;
use std::rc::Rc;

pub use self::disk::{Change, Disk};
pub use self::files::Touch;
pub use self::scope::{Scope, Variable};
pub use self::simple::{Call, span_of};
use crate::holes::{self, Hole, Holes};
use crate::limits::{self, Fault};
use crate::syntax::Origin;
use crate::{Analysis, Command, Gap, Machine};

/// How a command ends, as far as can be told.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Status {
    Success,
    Failure,
    Unknown,
}

impl From<bool> for Status {
    fn from(success: bool) -> Self {
        if success { Self::Success } else { Self::Failure }
    }
}

impl std::ops::Not for Status {
    type Output = Self;

    fn not(self) -> Self {
        if self == Self::Unknown { self } else { (self == Self::Failure).into() }
    }
}

impl Status {
    pub fn and(self, other: Self) -> Self {
        if self == Self::Success || other == Self::Failure { other } else { self }
    }

    pub fn or(self, other: Self) -> Self {
        !(!self).and(!other)
    }
}

/// A jump that is under way.
#[derive(Clone, Copy, PartialEq)]
enum Jump {
    Break(usize),
    Continue(usize),
    Return,
    Exit,
}

/// Where standard output goes.
#[derive(Default)]
struct Output {
    /// What has been printed, if anything will read it.
    text: Option<String>,
    piped: bool,
    /// Some of the text comes from a branch that may not run.
    guessed: bool,
}

pub struct Shell<'a> {
    line: &'a str,
    pub machine: &'a dyn Machine,
    pub scope: Scope,
    pub disk: Disk<'a>,
    pub holes: Holes,
    pub commands: Vec<Command>,
    gaps: Vec<Gap>,
    /// What is left of standard input, if the line provides it.
    pub input: Option<Rc<str>>,
    output: Output,
    pub background: bool,
    /// The command that is running the current script.
    host: Option<usize>,
    jump: Option<Jump>,
    /// The current command may or may not run.
    in_doubt: bool,
    /// The current command's failure is tested, so `set -e` does not apply.
    in_condition: bool,
    /// A guessed value went into the current command, so its outcome proves nothing.
    pub used_guess: bool,
    /// A `cd` to a missing folder succeeds.
    pub assumes_folders: bool,
    misses_folder: bool,
    depth: usize,
    work_left: usize,
    pub queries_left: usize,
    halted: Option<Fault>,
}

impl<'a> Shell<'a> {
    pub fn new(line: &'a str, cwd: &Path, machine: &'a dyn Machine) -> Self {
        Self {
            line,
            machine,
            scope: Scope::new(cwd),
            disk: Disk::new(machine),
            holes: Holes::default(),
            commands: Vec::new(),
            gaps: Vec::new(),
            input: None,
            output: Output::default(),
            background: false,
            host: None,
            jump: None,
            in_doubt: false,
            in_condition: false,
            used_guess: false,
            assumes_folders: false,
            misses_folder: false,
            depth: 0,
            work_left: limits::work(line.len()),
            queries_left: limits::QUERIES,
            halted: None,
        }
    }

    pub fn analyse(mut self) -> Analysis {
        self.script(self.line, Origin::At(0));
        // Files that were not looked at matter only where something may be done to them.
        let mut unresolved = self.commands.iter().flat_map(|command| &command.unresolved);
        if self.disk.is_exhausted() && unresolved.any(|access| access.kind.writes()) {
            self.halt(Fault::TooManyFiles);
        }
        // Anything in the line may bear on the part that was not reached.
        self.gaps.extend(self.halted.map(|fault| fault.gap(self.line)));
        Analysis { commands: self.commands, gaps: self.gaps, misses_folder: self.misses_folder }
    }

    pub fn halt(&mut self, fault: Fault) {
        self.halted.get_or_insert(fault);
    }

    pub fn is_halted(&self) -> bool {
        self.halted.is_some()
    }

    /// Notes that one part could not be worked out, and goes on.
    pub fn skip(&mut self, fault: Fault) {
        if self.spend(self.line.len()) {
            let gap = fault.gap(self.line);
            if !self.gaps.contains(&gap) {
                self.gaps.push(gap);
            }
        }
    }

    /// Accounts for one step that handles `bytes`. False means that the analysis is over.
    pub fn spend(&mut self, bytes: usize) -> bool {
        self.work_left = self.work_left.saturating_sub(bytes.saturating_add(limits::STEP));
        if self.work_left == 0 {
            self.halt(Fault::TooLong);
        }
        !self.is_halted()
    }

    /// Goes one level deeper, unless that is too deep.
    pub fn nested<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth == limits::DEPTH {
            self.halt(Fault::TooDeep);
        }
        self.spend(0).then(|| self.with(|shell| &mut shell.depth, self.depth + 1, run))
    }

    /// Runs with one field set to `value`, and then puts the field back.
    pub fn with<F, T>(
        &mut self,
        field: fn(&mut Self) -> &mut F,
        value: F,
        run: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let before = mem::replace(field(self), value);
        let result = run(self);
        *field(self) = before;
        result
    }

    /// Runs in a copy of the scope, as a subshell or another process would.
    pub fn forked<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        let scope = self.copy_scope();
        let result = self.with(|shell| &mut shell.scope, scope, run);
        self.jump = None;
        result
    }

    fn copy_scope(&mut self) -> Scope {
        self.spend(self.scope.weight());
        self.scope.clone()
    }

    /// Runs and also returns what was printed.
    pub fn capture<T>(&mut self, piped: bool, run: impl FnOnce(&mut Self) -> T) -> (T, String) {
        let output = Output { text: Some(String::new()), piped, guessed: false };
        let used_guess = self.used_guess;
        let run = |shell: &mut Self| {
            let result = run(shell);
            shell.used_guess |= used_guess || shell.output.guessed;
            (result, shell.output.text.take().unwrap_or_default())
        };
        self.with(|shell| &mut shell.output, output, run)
    }

    pub fn is_captured(&self) -> bool {
        self.output.text.is_some()
    }

    pub fn print(&mut self, text: &str) {
        if self.is_captured() && self.spend(text.len()) {
            self.output.text.get_or_insert_default().push_str(text);
        }
    }

    /// Prints the unknown output of a command.
    pub fn print_unknown(&mut self, call: Call<'_>) {
        if self.is_captured() {
            let output = self.output_of(call);
            self.print(&output);
        }
    }

    /// A hole for what a command puts out.
    pub fn output_of(&mut self, call: Call<'_>) -> String {
        let made_from = self.input.clone();
        self.hole(Hole { written: String::new(), command: Some(call.index), made_from })
    }

    /// A hole that is shown as `written`.
    pub fn unknown(&mut self, written: &str) -> String {
        self.unknown_from(written, "")
    }

    /// The same, for a value that was made from the text `source`.
    pub fn unknown_from(&mut self, written: &str, source: &str) -> String {
        let made_from = holes::any(source).then(|| source.into());
        let written = self.show(written);
        self.hole(Hole { written, command: None, made_from })
    }

    fn hole(&mut self, hole: Hole) -> String {
        let mark = self.holes.add(hole);
        if mark.is_none() {
            self.halt(Fault::TooLong);
        }
        mark.map(String::from).unwrap_or_default()
    }

    /// `text` as a person should see it.
    pub fn show(&mut self, text: &str) -> String {
        let cost = text.len() + self.holes.added_length(text);
        if self.spend(cost) { self.holes.show(text) } else { String::new() }
    }

    /// The same, if any of it is known.
    pub fn show_known(&mut self, text: &str) -> Option<String> {
        (!holes::only(text)).then(|| self.show(text))
    }

    /// The commands whose output went into `text`.
    pub fn sources(&mut self, text: &str) -> Vec<usize> {
        let (commands, read) = self.holes.sources(text);
        self.spend(read + commands.len() * limits::STEP);
        commands.into_iter().collect()
    }
}
