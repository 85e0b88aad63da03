//! The shape of a row in the table of programs that take files.

mod meaning;

use crate::AccessKind;

/// Lists of options are written as for [`crate::Options`].
#[derive(Default)]
pub struct Row {
    valued: &'static str,
    /// What happens to the operands.
    operands: Option<AccessKind>,
    /// Options that change that. The last entry that applies wins.
    switches: Vec<(&'static str, Option<AccessKind>)>,
    /// Options whose value is a file.
    files: Vec<(&'static str, AccessKind)>,
    /// Options with which those files are left alone.
    no_files: &'static str,
    /// Those files are words of their own, so `-cover` does not hold `-o ver`.
    has_long_options_with_one_dash: bool,
    /// Operands of the form `KEY=file`, as `dd` has them.
    keys: Vec<(&'static str, AccessKind)>,
    first: First,
    /// What happens to the last of several operands, if that differs.
    last: Option<AccessKind>,
    /// The options that make it go into folders.
    recursive: &'static str,
    always_recursive: bool,
    /// It searches folders, and by default the working directory.
    searches: bool,
    /// It expands globs by itself.
    globs: bool,
    /// `host:path` is on another machine.
    has_hosts: bool,
    passes_input: bool,
    makes_folders: bool,
    makes_other_files: bool,
    silent: bool,
}

/// What the first operand is.
#[derive(Default)]
enum First {
    #[default]
    LikeTheRest,
    /// So many are a pattern, script or mode, unless one of these options gives that.
    NoFile(usize, &'static str),
    File(AccessKind),
}

impl Row {
    pub fn operands(kind: AccessKind) -> Self {
        Self { operands: Some(kind), ..Self::default() }
    }

    pub fn valued(self, valued: &'static str) -> Self {
        Self { valued, ..self }
    }

    pub fn with(mut self, options: &'static str, kind: AccessKind) -> Self {
        self.switches.push((options, Some(kind)));
        self
    }

    /// With these options, nothing is done to the operands and nothing of them is shown.
    pub fn idle_with(mut self, options: &'static str) -> Self {
        self.switches.push((options, None));
        self
    }

    pub fn file(mut self, options: &'static str, kind: AccessKind) -> Self {
        self.files.push((options, kind));
        self
    }

    pub fn no_files_with(self, no_files: &'static str) -> Self {
        Self { no_files, ..self }
    }

    pub fn with_one_dash(self) -> Self {
        Self { has_long_options_with_one_dash: true, ..self }
    }

    pub fn key(mut self, key: &'static str, kind: AccessKind) -> Self {
        self.keys.push((key, kind));
        self
    }

    pub fn after_script(self, unless: &'static str) -> Self {
        Self { first: First::NoFile(1, unless), ..self }
    }

    pub fn after_scripts(self, count: usize) -> Self {
        Self { first: First::NoFile(count, ""), ..self }
    }

    pub fn first(self, kind: AccessKind) -> Self {
        Self { first: First::File(kind), ..self }
    }

    pub fn last(self, kind: AccessKind) -> Self {
        Self { last: Some(kind), ..self }
    }

    pub fn recursive_with(self, recursive: &'static str) -> Self {
        Self { recursive, ..self }
    }

    pub fn recursive(self) -> Self {
        Self { always_recursive: true, ..self }
    }

    pub fn searching(self) -> Self {
        Self { searches: true, ..self }
    }

    pub fn globbing(self) -> Self {
        Self { globs: true, ..self }
    }

    pub fn with_hosts(self) -> Self {
        Self { has_hosts: true, ..self }
    }

    pub fn passing_input(self) -> Self {
        Self { passes_input: true, ..self }
    }

    pub fn making_folders(self) -> Self {
        Self { makes_folders: true, ..self }
    }

    pub fn making_other_files(self) -> Self {
        Self { makes_other_files: true, ..self }
    }

    pub fn silent(self) -> Self {
        Self { silent: true, ..self }
    }
}
