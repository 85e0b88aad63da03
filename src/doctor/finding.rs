//! One thing that is wrong, as data.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::Code;
use crate::discovery::Registration;

#[derive(Debug, Clone, PartialEq, serde::Serialize)]
pub struct Finding {
    pub code: Code,
    pub severity: Severity,
    #[serde(serialize_with = "lossy")]
    pub file: PathBuf,
    pub line: usize,
    /// The settings file and JSON pointer of each hook that it is about.
    #[serde(skip)]
    pub hooks: Vec<(PathBuf, String)>,
    /// What is wrong, and what the person will see happen.
    pub message: String,
    /// The repair, in words.
    pub fix: String,
    /// The repair that `--fix` makes, if one is certainly right.
    #[serde(rename = "fixable", serialize_with = "is_some")]
    pub repair: Option<Repair>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The hook does not do its job.
    Error,
    /// It fails in some circumstances, or probably does not do what was meant.
    Warning,
    Note,
}

/// An edit to the finding's file, in the order in which they must be made. Pointers are JSON's.
#[derive(Debug, Clone, PartialEq)]
pub enum Repair {
    DropByteOrderMark,
    DropTrailingCommas,
    Set {
        pointer: String,
        value: Value,
    },
    /// Replaces text within the string at `pointer`.
    Replace {
        pointer: String,
        from: String,
        to: String,
    },
    Rename {
        pointer: String,
        to: String,
    },
    UnixLineEnds,
    MakeExecutable,
}

impl Finding {
    /// An error, until [`severity`](Self::severity) says otherwise.
    pub fn new(code: Code, file: &Path, line: usize) -> Self {
        let (message, fix) = (String::new(), String::new());
        Self {
            code,
            severity: Severity::Error,
            file: file.into(),
            line,
            hooks: Vec::new(),
            message,
            fix,
            repair: None,
        }
    }

    pub fn about(mut self, entry: &Registration) -> Self {
        self.hooks.push((entry.source.path.clone(), entry.pointer()));
        self
    }

    /// Whether it is about this hook, or about the whole file that the hook stands in.
    pub fn concerns(&self, entry: &Registration) -> bool {
        let path = &entry.source.path;
        self.hooks.is_empty() && self.file == *path
            || self.hooks.contains(&(path.clone(), entry.pointer()))
    }

    pub fn says(self, message: impl Into<String>) -> Self {
        Self { message: message.into(), ..self }
    }

    pub fn fix(self, fix: impl Into<String>) -> Self {
        Self { fix: fix.into(), ..self }
    }

    pub fn severity(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }

    pub fn warning(self) -> Self {
        self.severity(Severity::Warning)
    }

    pub fn note(self) -> Self {
        self.severity(Severity::Note)
    }

    /// Edits by pointer are made in JSON files only.
    pub fn repair(self, repair: impl Into<Option<Repair>>) -> Self {
        let is_json = self.file.extension().is_some_and(|extension| extension == "json");
        let fits =
            |it: &Repair| is_json || matches!(it, Repair::UnixLineEnds | Repair::MakeExecutable);
        Self { repair: repair.into().filter(fits), ..self }
    }
}

pub(super) fn lossy<S: serde::Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&path.to_string_lossy())
}

fn is_some<S: serde::Serializer>(
    repair: &Option<Repair>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.serialize_bool(repair.is_some())
}
