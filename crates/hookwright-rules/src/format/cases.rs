//! The examples that a rule or described hook carries, for `hookwright test`.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::de::value::MapAccessDeserializer;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::List;

/// A shell command, or a table.
#[derive(Debug, Clone, PartialEq, JsonSchema)]
#[serde(untagged)]
pub enum Case {
    Shell(String),
    Table(Box<CaseTable>),
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct CaseTable {
    /// A shell command. It is never run.
    pub shell: Option<String>,
    /// A path that the Read tool reads.
    pub read: Option<String>,
    /// A path that the Write tool writes, with `content`.
    pub write: Option<String>,
    /// A path that the Edit tool edits, adding `content`.
    pub edit: Option<String>,
    pub content: Option<String>,
    /// A prompt that the person sends.
    pub prompt: Option<String>,
    /// Files that changed during the turn that now ends.
    pub changed: List,
    /// An event's name, or a whole event as Claude Code would send it.
    pub event: Option<Value>,
    /// The tool's result.
    pub output: Option<String>,
    /// The tool failed.
    pub failed: bool,
    /// The agent's last words.
    pub last_message: Option<String>,
    /// The shell call carries the tool's background flag.
    pub background: bool,
    /// The number of tokens in the context.
    pub context: Option<u64>,
    /// The rule's `run`, which a case never starts, fails.
    pub run_fails: bool,
    /// The rewritten command or input fields, or text that the rule's message must hold.
    pub expect: Option<Value>,
    /// Set-up for this case, on top of the rule's.
    pub given: Given,
}

/// The state that a case starts from, in a scratch project.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Given {
    /// Files with their text, left uncommitted. `~/` is the throw-away home.
    pub files: BTreeMap<String, String>,
    /// Files with their text, committed before `files` are written.
    pub committed: BTreeMap<String, String>,
    /// Files made of this many lines.
    pub lines: BTreeMap<String, u64>,
    /// Git commands run in the scratch project after the commit, such as `branch spike`.
    pub git: List,
    /// The branch that is checked out.
    pub branch: Option<String>,
    /// Markers that are set.
    pub marker: List,
    /// Variables of hookwright's environment.
    pub env: BTreeMap<String, String>,
}

// By hand, because an untagged enum would blur the message for a misspelt key.
impl<'de> Deserialize<'de> for Case {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(CaseVisitor)
    }
}

struct CaseVisitor;

impl<'de> Visitor<'de> for CaseVisitor {
    type Value = Case;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a shell command, or a table such as { read = \"README.md\" }")
    }

    fn visit_str<E>(self, command: &str) -> Result<Case, E> {
        Ok(Case::Shell(command.to_owned()))
    }

    fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<Case, A::Error> {
        Deserialize::deserialize(MapAccessDeserializer::new(table)).map(Case::Table)
    }
}
