//! The result of reading a command line.

use std::ops::Range;
use std::path::PathBuf;

/// What a command line would do.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Analysis {
    /// Every simple command that may run, in order. A wrapper and what it wraps are both listed.
    pub commands: Vec<Command>,
    /// The parts that could not be read. Empty means that `commands` is complete.
    pub gaps: Vec<Gap>,
    /// A `cd` goes to a folder that is not there, so part of the line may not run.
    pub misses_folder: bool,
    /// The share of its limits that the analysis used, from 0 to about 1. A caller that reads many
    /// lines for one answer can bound the sum.
    pub effort: f64,
}

/// One simple command, after expansion.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Command {
    /// The program, then its arguments. Empty for a bare redirection or assignment.
    pub words: Vec<Word>,
    /// `NAME=value` words in force for it: its own, and those exported earlier in the line.
    pub assignments: Vec<Word>,
    /// Where it stands in the line.
    pub span: Range<usize>,
    /// Its working directory, if known.
    pub cwd: Option<PathBuf>,
    /// What it does to files, through arguments and redirections.
    pub accesses: Vec<Access>,
    /// What it does to paths that cannot be worked out. `path` is as written: `$DIR/.env`.
    pub unresolved: Vec<Access>,
    /// The text on its standard input, where the line spells that out (a heredoc, `echo … |`).
    pub stdin: Option<String>,
    /// Indexes of the commands whose output it runs as code: `curl` in `curl … | sh`.
    pub evaluates: Vec<usize>,
    /// It is sent to the background.
    pub background: bool,
    /// Another command receives its output, through a pipe or a substitution.
    pub piped: bool,
    /// It runs in a container or on another host, so `accesses` has only what a mount shares.
    pub remote: bool,
}

impl Command {
    /// The program's base name, or the empty string.
    pub fn program(&self) -> &str {
        self.words.first().map_or("", Word::base_name)
    }

    /// The words after the program.
    pub fn args(&self) -> &[Word] {
        self.words.get(1..).unwrap_or_default()
    }
}

/// One word as the program receives it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Word {
    /// Unquoted and expanded. A part with an unknown value stays as it was written (`$DIR/x`).
    pub text: String,
    /// No part of the value is unknown.
    pub known: bool,
    /// The bytes of the line that it came from; inside a nested script, the nearest that can be told.
    pub span: Range<usize>,
    /// `span` holds this one word and nothing else, so that plain text put there replaces just it.
    pub editable: bool,
}

impl Word {
    pub(crate) fn base_name(&self) -> &str {
        crate::base_name(&self.text)
    }
}

/// One thing done to one path.
#[derive(Debug, Clone, PartialEq)]
pub struct Access {
    pub kind: AccessKind,
    /// Absolute, with `.` and `..` taken out. Symbolic links are not followed.
    pub path: PathBuf,
    /// If the path is a folder, everything in it is meant too.
    pub recursive: bool,
    /// The text that is written, where the line spells it out.
    pub content: Option<String>,
    /// The word that names the path.
    pub span: Range<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum AccessKind {
    /// The content is shown, sent or copied.
    Read,
    /// The content is searched and only matches come out (`grep -r` on a folder).
    Search,
    /// Added to, edited in place or created, keeping what is there (`>>`, `sed -i`, `touch`).
    Modify,
    /// The whole content is replaced (`>`, the target of `cp`).
    Replace,
    /// It leaves this path but lives on at another (the source of `mv`).
    MoveAway,
    Delete,
}

impl AccessKind {
    pub fn reads(self) -> bool {
        matches!(self, Self::Read | Self::Search)
    }

    /// Deleting is also writing.
    pub fn writes(self) -> bool {
        !self.reads()
    }

    pub fn deletes(self) -> bool {
        matches!(self, Self::Delete | Self::MoveAway)
    }

    /// The old content is gone afterwards.
    pub fn destroys(self) -> bool {
        matches!(self, Self::Delete | Self::Replace)
    }
}

/// Shell code that could not be read: a syntax error, or a limit passed.
#[derive(Debug, Clone, PartialEq)]
pub struct Gap {
    /// For a person: "it has a syntax error".
    pub reason: String,
    /// The code that was not read.
    pub text: String,
}
