//! One command handler of a settings file.

use std::fmt;
use std::time::Duration;

use serde_json::Value;

use crate::Dialect;
use crate::plugins::Plugin;

/// A command to run on an event.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Hook {
    /// Shell code, or with `args` the program.
    pub command: String,
    /// With arguments there is no shell.
    pub args: Option<Vec<String>>,
    /// Instead of the event's own time limit.
    pub timeout: Option<Duration>,
    /// It is started and forgotten.
    pub detached: bool,
    /// Its `if`: a [`PermissionRule`](crate::permission::PermissionRule) that the call must match.
    pub condition: Option<String>,
    /// It has `"onFailure": "block"`.
    pub denies_on_failure: bool,
    /// The plugin that it comes from.
    pub plugin: Option<Plugin>,
}

/// Why a handler is not a [`Hook`].
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum HookError {
    /// It is a kind of handler that only its own agent can run, such as `http` or `prompt`.
    #[error("a `{0}` handler was not run: only shell commands are supported")]
    Unsupported(String),
    /// It breaks the schema.
    #[error("{0}")]
    Invalid(String),
}

/// Claude Code's other types of handler, each with a field that it requires.
const OTHER_TYPES: [(&str, &str); 4] =
    [("http", "url"), ("mcp_tool", "tool"), ("prompt", "prompt"), ("agent", "prompt")];

impl Hook {
    /// A blocking shell command.
    pub fn shell(command: impl Into<String>) -> Self {
        Self { command: command.into(), ..Self::default() }
    }

    /// Reads one item of a group's `hooks` list.
    pub fn from_json(handler: &Value, dialect: Dialect) -> Result<Self, HookError> {
        if !handler.is_object() {
            return Err(HookError::Invalid("a handler must be an object with a `command`".into()));
        }
        let fields = Fields { handler, strict: dialect.table().strict_settings };
        let timeout = fields.get("timeout", "a positive number of seconds", seconds)?;
        fields.require_command_type()?;
        if fields.strict {
            fields.check_unused()?;
        }
        let on_failure = fields.either("onFailure", ["continue", "block"])?;
        let is_async = fields.get("async", "true or false", Value::as_bool)? == Some(true);
        let unblocking = !fields.strict
            && fields.get("blocking", "true or false", Value::as_bool)? == Some(false);
        Ok(Self {
            command: fields.require("command")?.to_owned(),
            args: fields.get("args", "a list of strings", strings)?,
            timeout,
            detached: is_async || unblocking,
            condition: fields
                .get("if", "a permission rule", Value::as_str)?
                .filter(|rule| !rule.is_empty())
                .map(str::to_owned),
            denies_on_failure: on_failure == Some("block"),
            plugin: None,
        })
    }

    /// Whether running both for one event would be running the same thing twice.
    pub(crate) fn repeats(&self, other: &Self, dialect: Dialect) -> bool {
        let mut words = self.args.iter().flatten().chain([&self.command]);
        let same_origin = if dialect.table().origin_makes_distinct {
            self.plugin == other.plugin && self.condition == other.condition
        } else {
            self.plugin == other.plugin || !words.any(|word| word.contains("CLAUDE_PLUGIN_"))
        };
        self.command == other.command && self.args == other.args && same_origin
    }
}

/// The command, then its arguments.
impl fmt::Display for Hook {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.command)?;
        self.args.iter().flatten().try_for_each(|arg| write!(f, " {arg}"))
    }
}

struct Fields<'a> {
    handler: &'a Value,
    strict: bool,
}

impl<'a> Fields<'a> {
    fn get<T>(
        &self,
        name: &str,
        expected: &str,
        read: impl Fn(&'a Value) -> Option<T>,
    ) -> Result<Option<T>, HookError> {
        let value = self.handler.get(name).filter(|value| self.strict || !value.is_null());
        let wrong = || HookError::Invalid(format!("a handler's `{name}` must be {expected}"));
        value.map(|value| read(value).ok_or_else(wrong)).transpose()
    }

    fn require(&self, name: &str) -> Result<&'a str, HookError> {
        let missing = || HookError::Invalid(format!("a handler has no `{name}`"));
        self.get(name, "a string", Value::as_str)?.ok_or_else(missing)
    }

    fn either(&self, name: &str, words: [&str; 2]) -> Result<Option<&'a str>, HookError> {
        let expected = format!("\"{}\" or \"{}\"", words[0], words[1]);
        self.get(name, &expected, |value| value.as_str().filter(|word| words.contains(word)))
    }

    /// The fields that change nothing here, but that Claude Code checks.
    fn check_unused(&self) -> Result<(), HookError> {
        self.either("shell", ["bash", "powershell"])?;
        self.get("statusMessage", "a string", Value::as_str)?;
        self.get("once", "true or false", Value::as_bool).map(drop)
    }

    fn require_command_type(&self) -> Result<(), HookError> {
        let kind = if self.strict {
            self.require("type")?
        } else {
            self.get("type", "a string", Value::as_str)?.unwrap_or("command")
        };
        if kind == "command" {
            return match self.handler["shell"].as_str() {
                Some(shell @ "powershell") => Err(HookError::Unsupported(shell.to_owned())),
                _ => Ok(()),
            };
        }
        if self.strict {
            let unknown = || HookError::Invalid(format!("a handler has the unknown type `{kind}`"));
            let known = OTHER_TYPES.iter().find(|(name, _)| *name == kind);
            self.require(known.ok_or_else(unknown)?.1)?;
        }
        Err(HookError::Unsupported(kind.to_owned()))
    }
}

fn seconds(value: &Value) -> Option<Duration> {
    let seconds = value.as_f64().filter(|seconds| *seconds > 0.0)?;
    Some(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
}

fn strings(value: &Value) -> Option<Vec<String>> {
    value.as_array()?.iter().map(|item| item.as_str().map(str::to_owned)).collect()
}
