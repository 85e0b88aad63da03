//! Claude Code's permission rules, as used in a handler's `if` and in `permissions.deny`.
//!
//! ```
//! use hookwright_runtime::Folders;
//! use hookwright_runtime::permission::{Call, PermissionRule};
//! use serde_json::json;
//!
//! let folders = Folders::new("/home/dev/app", "/home/dev");
//! let input = json!({ "file_path": "/home/dev/app/src/lib.rs" });
//! let call = Call { tool: "Write", input: &input, cwd: &folders.project, folders: &folders };
//! let rule = PermissionRule::parse("Edit(*.rs)").unwrap();
//! assert!(rule.covers(&call));
//! assert!(!rule.selects(&call), "in an `if`, Edit does not stand for Write");
//! ```

#[cfg(feature = "shell")]
mod parsed;
mod patterns;
#[cfg(not(feature = "shell"))]
mod unparsed;

use std::fmt;
use std::path::{Path, PathBuf};

#[cfg(feature = "shell")]
use parsed::read_line;
use serde_json::Value;
#[cfg(not(feature = "shell"))]
use unparsed::read_line;

use crate::{Dialect, Event, Folders, matcher, settings};

const READERS: [&str; 3] = ["Read", "Grep", "Glob"];
const EDITORS: [&str; 4] = ["Edit", "Write", "MultiEdit", "NotebookEdit"];

/// `Tool` or `Tool(specifier)`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PermissionRule {
    /// A tool's name, or `mcp__SERVER` for all tools of a server.
    pub tool: String,
    /// What stands between the brackets, unless that is nothing or `*`.
    pub specifier: Option<String>,
}

/// A tool call, and where it is made.
#[derive(Debug, Clone, Copy)]
pub struct Call<'a> {
    /// The tool, by Claude Code's name.
    pub tool: &'a str,
    /// Its arguments.
    pub input: &'a Value,
    /// The agent's working directory.
    pub cwd: &'a Path,
    /// What `/` and `~/` mean in a path pattern.
    pub folders: &'a Folders,
}

impl<'a> Call<'a> {
    /// The call that an event is about, if it is about one.
    pub fn of(event: &'a Event, folders: &'a Folders) -> Option<Self> {
        Some(Self {
            tool: event.tool_name()?,
            input: event.tool_input().unwrap_or(&Value::Null),
            cwd: event.cwd().unwrap_or(&folders.project),
            folders,
        })
    }

    fn text(&self, fields: &[&str]) -> Option<&'a str> {
        fields.iter().find_map(|field| self.input[field].as_str())
    }

    fn line(&self) -> Line {
        read_line(self.text(&["command"]).unwrap_or_default(), self)
    }
}

/// A shell command line, as far as Claude Code sees into it.
#[derive(Debug, Default)]
struct Line {
    /// Each simple command, with its words joined by spaces.
    commands: Vec<String>,
    /// The programs of the commands that have an argument of unknown value.
    open_ended: Vec<String>,
    /// It may run something that is not listed.
    opaque: bool,
    reads: Vec<PathBuf>,
    writes: Vec<PathBuf>,
}

impl PermissionRule {
    /// Reads one rule. `None` if it has neither form.
    pub fn parse(text: &str) -> Option<Self> {
        let (tool, specifier) = match text.split_once('(') {
            Some((tool, rest)) => (tool, rest.strip_suffix(')')?),
            None => (text, ""),
        };
        let is_name = !tool.is_empty() && !tool.contains([' ', '|', ',', ')']);
        is_name.then(|| Self {
            tool: tool.to_owned(),
            specifier: (!matches!(specifier, "" | "*"))
                .then(|| specifier.replace(r"\(", "(").replace(r"\)", ")")),
        })
    }

    /// Whether a handler with this rule as its `if` runs. It does when the command is unclear.
    pub fn selects(&self, call: &Call<'_>) -> bool {
        self.names(call.tool)
            && (!self.tool.contains('*') || self.tool.starts_with("mcp__"))
            && self.specifier.as_deref().is_none_or(|specifier| match call.tool {
                "Bash" => patterns::may_run(specifier, &call.line()),
                _ => patterns::fits_input(specifier, call),
            })
    }

    /// Whether this rule, in a `deny` or `ask` list, applies to the call. A path rule for `Read`
    /// or `Edit` stands for every tool of that kind and for shell commands that name the file.
    pub fn covers(&self, call: &Call<'_>) -> bool {
        let Some(specifier) = self.specifier.as_deref() else { return self.names(call.tool) };
        let any_path =
            |paths: Vec<PathBuf>| paths.iter().any(|it| patterns::fits_path(specifier, it, call));
        match (self.tool.as_str(), call.tool) {
            ("Bash", "Bash") => patterns::runs(specifier, &call.line()),
            ("Read", "Bash") => any_path(call.line().reads),
            ("Edit", "Bash") => any_path(call.line().writes),
            ("Read", tool) => READERS.contains(&tool) && patterns::fits_input(specifier, call),
            ("Edit", tool) => EDITORS.contains(&tool) && patterns::fits_input(specifier, call),
            (named, _) if READERS.contains(&named) || EDITORS.contains(&named) => false,
            (_, tool) => self.names(tool) && patterns::fits_input(specifier, call),
        }
    }

    fn names(&self, tool: &str) -> bool {
        let is_its_server = self.tool.starts_with("mcp__")
            && tool.strip_prefix(&self.tool).is_some_and(|rest| rest.starts_with("__"));
        is_its_server || matcher::spellings(tool).any(|name| patterns::wildcard(&self.tool, name))
    }
}

impl fmt::Display for PermissionRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.specifier {
            Some(specifier) => write!(f, "{}({specifier})", self.tool),
            None => f.write_str(&self.tool),
        }
    }
}

/// The `permissions.deny` rules of every settings file that Claude Code loads for a project.
pub fn deny_rules(folders: &Folders) -> Vec<PermissionRule> {
    let mut rules = Vec::new();
    for (path, _) in settings::files(folders, Dialect::Claude) {
        let settings = settings::read(&path, Dialect::Claude).unwrap_or_default();
        let listed = settings["permissions"]["deny"].as_array().into_iter().flatten();
        rules.extend(listed.filter_map(Value::as_str).filter_map(PermissionRule::parse));
    }
    rules
}
