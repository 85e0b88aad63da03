//! The text of a recipe while it is being fitted.

use serde_json::Value;

/// One recipe file. Every key that gets fitted stands there on one line, so comments and layout stay.
#[derive(Debug, Clone)]
pub struct Draft {
    lines: Vec<String>,
    basis: Basis,
    pub(super) companion: Option<Companion>,
}

/// How far a draft is fitted, with a sentence for the person.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Basis {
    /// It needs no fitting.
    General,
    Found(String),
    /// It works, with values that are not the project's own.
    Guessed(String),
}

/// What a rule needs outside the rule file.
#[derive(Debug, Clone)]
pub(super) enum Companion {
    /// A file to create if it is not there.
    File { name: &'static str, text: &'static str },
    /// Git must ignore the rule's `log`.
    IgnoredLog,
}

impl Draft {
    pub(super) fn new(text: &str) -> Self {
        let lines = text.lines().map(str::to_owned).collect();
        Self { lines, basis: Basis::General, companion: None }
    }

    pub(super) fn on(self, basis: Basis) -> Self {
        Self { basis, ..self }
    }

    pub(super) fn with(self, companion: Companion) -> Self {
        Self { companion: Some(companion), ..self }
    }

    pub(super) fn set(mut self, key: &str, value: impl Into<Value>) -> Self {
        let at = self.position(&format!("{key} = "));
        self.lines[at] = assignment(key, value.into());
        self
    }

    /// Replaces the comment above `key`.
    pub(super) fn explain(mut self, key: &str, comment: &str) -> Self {
        let at = self.position(&format!("{key} = "));
        self.lines[at - 1] = format!("# {comment}");
        self
    }

    /// Makes `run` start in a folder of the project, unless that is its root.
    pub(super) fn run_in(mut self, folder: &str) -> Self {
        if !folder.is_empty() {
            let at = self.position("run = ");
            self.lines.insert(at + 1, assignment("cwd", folder.into()));
        }
        self
    }

    /// Tells this copy of the rule from others: `format` becomes `format-rust`.
    pub(super) fn suffixed(mut self, suffix: &str) -> Self {
        let at = self.position("[rules.");
        self.lines[at] = self.lines[at].replace(']', &format!("-{suffix}]"));
        self
    }

    fn position(&self, start: &str) -> usize {
        let found = self.lines.iter().position(|line| line.starts_with(start));
        found.unwrap_or_else(|| panic!("the recipe has no line `{start}`"))
    }

    pub(super) fn is_grounded(&self) -> bool {
        matches!(self.basis, Basis::Found(_))
    }

    /// What it was fitted to, or why it was not.
    pub fn note(&self) -> Option<&str> {
        match &self.basis {
            Basis::General => None,
            Basis::Found(note) | Basis::Guessed(note) => Some(note),
        }
    }

    pub(super) fn text(&self) -> String {
        self.lines.iter().map(|line| format!("{line}\n")).collect()
    }

    pub(super) fn as_comment(&self) -> String {
        let commented = |line: &String| match line.as_str() {
            "" => "#\n".to_owned(),
            _ if line.starts_with('#') => format!("#{line}\n"),
            _ => format!("# {line}\n"),
        };
        self.lines.iter().map(commented).collect()
    }
}

fn assignment(key: &str, value: Value) -> String {
    let value = toml::Value::try_from(value).expect("fitted values hold no null");
    format!("{key} = {value}")
}
