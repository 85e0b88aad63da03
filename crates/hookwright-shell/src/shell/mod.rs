//! A shell that runs nothing. It follows a script as bash would and notes what would happen.

mod builtins;
mod conditions;
mod disk;
mod files;
mod flow;
mod folders;
mod functions;
mod input;
mod loops;
mod names;
mod output;
mod redirects;
mod scope;
mod scripts;
mod simple;
mod status;
mod traps;
mod variables;

use std::mem;
use std::path::Path;
use std::rc::Rc;

pub use self::disk::{Change, Disk};
pub use self::files::Touch;
use self::output::Output;
pub use self::scope::{Scope, Variable};
pub use self::simple::{Call, span_of};
pub use self::status::Status;
use crate::holes::Holes;
use crate::limits::{self, Fault};
use crate::syntax::Origin;
use crate::{Analysis, Command, Gap, Machine};

/// A jump that is under way.
#[derive(Clone, Copy, PartialEq)]
enum Jump {
    Break(usize),
    Continue(usize),
    Return,
    Exit,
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
    /// How much `read` has taken so far.
    bytes_read: usize,
    output: Output,
    pub background: bool,
    /// The command that is running the current script.
    host: Option<usize>,
    jump: Option<Jump>,
    traps: Vec<traps::Trap>,
    frames: Vec<functions::Frame>,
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
            bytes_read: 0,
            output: Output::default(),
            background: false,
            host: None,
            jump: None,
            traps: Vec::new(),
            frames: Vec::new(),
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
        self.leave();
        // Files that were not looked at matter only where something may be done to them.
        let mut unresolved = self.commands.iter().flat_map(|command| &command.unresolved);
        if self.disk.is_exhausted() && unresolved.any(|access| access.kind.writes()) {
            self.halt(Fault::TooManyFiles);
        }
        // Anything in the line may bear on the part that was not reached.
        self.gaps.extend(self.halted.map(|fault| fault.gap(self.line)));
        let effort = self.effort();
        let Self { commands, gaps, misses_folder, .. } = self;
        Analysis { commands, gaps, misses_folder, effort }
    }

    fn effort(&self) -> f64 {
        let share = |used: usize, limit: usize| used as f64 / limit as f64;
        let work = limits::work(self.line.len());
        share(work - self.work_left, work)
            .max(share(self.disk.entries_seen, limits::ENTRIES))
            .max(share(limits::QUERIES - self.queries_left, limits::QUERIES))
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
        let result = self.descend().then(|| run(self))?;
        self.ascend();
        Some(result)
    }

    /// The first half of [`Self::nested`]. If it succeeds, [`Self::ascend`] must follow.
    pub fn descend(&mut self) -> bool {
        if self.depth == limits::DEPTH {
            self.halt(Fault::TooDeep);
        }
        let goes_on = self.spend(0);
        self.depth += usize::from(goes_on);
        goes_on
    }

    pub fn ascend(&mut self) {
        self.depth -= 1;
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
        let scope = Scope { loops: 0, ..self.copy_scope() };
        let run = |shell: &mut Self| {
            let result = run(shell);
            shell.leave();
            result
        };
        self.with(|shell| &mut shell.scope, scope, |s| s.with(|s| &mut s.traps, Vec::new(), run))
    }

    fn copy_scope(&mut self) -> Scope {
        if self.spend(self.scope.weight()) { self.scope.clone() } else { Scope::default() }
    }
}
