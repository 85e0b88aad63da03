//! One action as rules see it. Each part is worked out on first use, once for all rules.

mod branches;
mod fields;
mod guess;
mod patch;
mod paths;
mod substitutions;
mod tools;

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;

use hookwright_shell::{Access, Analysis, Command, Entry};

pub use branches::BranchChanges;
pub use fields::TextSource;
pub use tools::file_accesses;

use crate::conditions::Clues;
use crate::patterns::name_matches;
use crate::{Action, ToolCall, World};

#[derive(Clone)]
pub struct Scene<'a> {
    pub action: &'a Action,
    /// The action's call, or what rewrites made of it.
    pub call: Option<&'a ToolCall>,
    pub world: &'a dyn World,
    known: Rc<Known>,
}

#[derive(Default)]
struct Known {
    steps: OnceCell<Analysis>,
    clues: OnceCell<Clues>,
    branch_changes: OnceCell<BranchChanges>,
    guess: OnceCell<Option<guess::Guess>>,
    as_meant: OnceCell<Rc<Known>>,
    folders: OnceCell<paths::Folders>,
    real_paths: OnceCell<HashMap<PathBuf, PathBuf>>,
    listings: RefCell<HashMap<PathBuf, Rc<[Entry]>>>,
    lowered: RefCell<Vec<(TextSource, Vec<u8>)>>,
}

impl<'a> Scene<'a> {
    pub fn of(action: &'a Action, world: &'a dyn World) -> Self {
        Self::new(action, action.tool.as_ref(), world)
    }

    pub(crate) fn new(
        action: &'a Action,
        call: Option<&'a ToolCall>,
        world: &'a dyn World,
    ) -> Self {
        Self { action, call, world, known: Rc::default() }
    }

    pub fn command_line(&self) -> Option<&'a str> {
        self.call?.command()
    }

    /// The simple commands of a shell call. Anything else is one step without words.
    pub fn steps(&self) -> &[Command] {
        &self.analysis().commands
    }

    /// Like [`Self::steps`], but empty for anything other than a shell call.
    pub fn commands(&self) -> &[Command] {
        if self.command_line().is_some() { self.steps() } else { &[] }
    }

    pub fn accesses(&self) -> impl Iterator<Item = &Access> {
        self.steps().iter().flat_map(|step| &step.accesses)
    }

    pub(crate) fn clues(&self) -> &Clues {
        self.known.clues.get_or_init(|| Clues::of(self.steps()))
    }

    pub(crate) fn branch_changes(&self) -> &BranchChanges {
        self.known.branch_changes.get_or_init(|| BranchChanges::of(self.steps(), self.world))
    }

    pub fn tool_matches(&self, globs: &[String]) -> bool {
        self.call.is_some_and(|call| {
            let stands_for = |access| name_matches(globs, tools::patch_tool(access));
            name_matches(globs, &call.name)
                || call.name == tools::PATCH && self.accesses().any(stands_for)
        })
    }

    /// There is neither a [guess](Self::guess) nor a scene [as meant](Self::as_meant).
    pub(crate) fn is_certain(&self) -> bool {
        !self.analysis().misses_folder && self.guess().is_none()
    }

    /// If a `cd` in the line fails, the scene in which it would not.
    pub fn as_meant(&self) -> Option<Self> {
        let line = self.command_line().filter(|_| self.analysis().misses_folder)?;
        let known = self.known.as_meant.get_or_init(|| {
            let steps =
                with_edits(hookwright_shell::analyse_as_meant(line, &self.action.cwd, self.world))
                    .into();
            Rc::new(Known { steps, ..Known::default() })
        });
        Some(Self { known: Rc::clone(known), ..*self })
    }

    /// A patch as the Write and Edit calls that Claude Code would make for it.
    pub fn patch_as_calls(&self) -> Option<Vec<ToolCall>> {
        let patch = self.call.filter(|call| call.name == tools::PATCH)?;
        let call = |access| ToolCall { result: patch.result.clone(), ..tools::as_call(access) };
        Some(self.accesses().map(call).collect())
    }

    fn analysis(&self) -> &Analysis {
        self.known.steps.get_or_init(|| {
            let cwd = &self.action.cwd;
            let mut analysis = match self.command_line() {
                Some(line) => with_edits(hookwright_shell::analyse(line, cwd, self.world)),
                None => Analysis::default(),
            };
            if analysis.commands.is_empty() {
                let home = || self.world.variable("HOME");
                let accesses =
                    self.call.map(|call| tools::accesses(call, cwd, &home)).unwrap_or_default();
                analysis.commands.push(Command { accesses, ..Command::default() });
            }
            analysis
        })
    }
}

/// Adds what patches and substitutions in the line would write.
fn with_edits(mut analysis: Analysis) -> Analysis {
    for command in &mut analysis.commands {
        patch::add_to_command(command);
        substitutions::add_to_command(command);
    }
    analysis
}

/// The shell reads such a file, and the agent sees nothing of it.
pub fn sources_a_file(command: &Command) -> bool {
    matches!(command.program(), "source" | ".")
}
