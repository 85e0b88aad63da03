//! What a hook may do, in the order in which it would, whatever its languages.

use std::path::PathBuf;

use super::value::{Condition, Value};

#[derive(Debug, Default)]
pub struct Trace {
    pub steps: Vec<Step>,
    /// The text of the command line and of each script that was read.
    pub text: String,
    /// The scripts that it starts, each with its arguments and what the hook sets before it.
    pub launches: Vec<Launch>,
    /// The strings and regular expressions that it may compare the event with.
    pub patterns: Vec<String>,
    /// The parts that could not be followed, for a person: "guard.rb is not shell, Python or Node".
    pub gaps: Vec<String>,
    /// It may run a part of the event as a command.
    pub runs_event: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Launch {
    /// Its whole text, so that two copies of one script are equal.
    pub source: String,
    pub arguments: Vec<Value>,
    pub variables: Vec<String>,
}

#[derive(Debug, Clone)]
pub struct Step {
    pub act: Act,
    pub at: Spot,
    /// The branches that it stands in, from the outermost.
    pub branches: Vec<Branch>,
}

/// A line of a script. Without a file, it is the registered command itself.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Spot {
    pub file: Option<PathBuf>,
    pub line: usize,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Branch {
    pub id: usize,
    pub condition: Condition,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Act {
    /// Reads the hook's standard input to its end.
    ReadStdin,
    /// Throws standard input away.
    DrainStdin,
    ReadField(Vec<String>),
    /// Compares a field of the event with this text.
    Compare(Vec<String>, String),
    /// Reads a variable that neither the agent nor the script sets.
    ReadUnset(String),
    /// Reads an argument that it was not given.
    ReadMissingArgument,
    /// Reads standard input, which holds the script itself and not the event.
    ReadOwnSource,
    ReadFile,
    WriteFile,
    /// Runs a program whose insides are not known.
    Run(String),
    Print(Sink, Value),
    Exit(Option<i64>, Fate),
    /// Returns from a function, or skips the rest of a loop's body.
    Leave,
    Stumble(Stumble, Fate),
}

/// Where output ends up.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sink {
    Stdout,
    Stderr,
    /// A pipe or a substitution.
    Captured,
    Discarded,
    File,
}

/// What becomes of a failing status on its way to the agent.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Kept,
    /// As by `|| exit 2`.
    Becomes(i64),
    /// As by `|| true`, or by a later command.
    Swallowed,
    /// Nothing waits for it.
    Detached,
    /// The script looks at it.
    Examined,
}

/// Why something cannot start, or will not always.
#[derive(Debug, Clone, PartialEq)]
pub enum Stumble {
    MissingProgram(String),
    /// With the interpreter that was to read it, if it is not started directly.
    MissingScript {
        path: PathBuf,
        interpreter: Option<String>,
    },
    MissingInterpreter {
        script: PathBuf,
        interpreter: String,
    },
    NotExecutable(PathBuf),
    CarriageReturns(PathBuf),
    /// Python or JavaScript that is started directly, and so is read by the shell.
    NoShebang(PathBuf),
    Relative {
        word: String,
        path: String,
    },
    Unquoted {
        word: String,
        variable: String,
        splits_here: bool,
    },
    UnsetInPath(String),
    /// `~` or `$NAME` where nothing expands it.
    Unexpanded(String),
    /// Syntax that `/bin/sh` does not have here.
    Bashism(&'static str),
    Syntax,
    /// A Python module that is used and not imported.
    NotImported(String),
}

impl Step {
    /// Whether `self` has surely happened by the time that the later step does.
    pub fn leads_to(&self, later: &Self) -> bool {
        later.branches.starts_with(&self.branches)
    }

    /// Whether one run can hold both.
    pub fn goes_with(&self, other: &Self) -> bool {
        self.leads_to(other) || other.leads_to(self)
    }

    pub fn stands_in(&self, test: impl Fn(Condition) -> bool) -> bool {
        self.branches.iter().any(|branch| test(branch.condition))
    }

    /// The text that its own branch has printed, among the `earlier` steps.
    pub fn message(&self, earlier: &[Self]) -> String {
        let own = earlier.iter().filter(|it| self.leads_to(it));
        let texts = own.filter_map(|it| {
            if let Act::Print(_, value) = &it.act { Some(value.spelt()) } else { None }
        });
        texts.collect::<Vec<_>>().join("\n")
    }

    /// The exit code that the agent gets from this step.
    pub fn exit_code(&self) -> Option<i64> {
        match self.act {
            Act::Exit(Some(0), Fate::Kept) => Some(0),
            Act::Exit(Some(0), _) => None,
            Act::Exit(code, Fate::Kept) => code,
            Act::Exit(_, Fate::Becomes(code)) => Some(code),
            _ => None,
        }
    }
}

impl Trace {
    /// Each step, with those before it.
    pub fn with_history(&self) -> impl Iterator<Item = (&Step, &[Step])> {
        self.steps.iter().enumerate().map(|(at, step)| (step, &self.steps[..at]))
    }

    pub fn has(&self, test: impl Fn(&Act) -> bool) -> bool {
        self.steps.iter().any(|step| test(&step.act))
    }

    /// Whether it can remember something from one run to the next.
    pub fn keeps_state(&self) -> bool {
        self.has(|act| *act == Act::WriteFile) && self.has(|act| *act == Act::ReadFile)
    }

    pub fn fields(&self) -> impl Iterator<Item = (&Step, &[String])> {
        self.steps.iter().filter_map(|step| match &step.act {
            Act::ReadField(path) => Some((step, path.as_slice())),
            _ => None,
        })
    }
}
