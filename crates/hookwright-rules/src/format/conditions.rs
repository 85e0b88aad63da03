//! The keys of `when` and `unless`.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::List;

/// Conditions, judged per simple command and per path. A list means any of its items.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Conditions {
    /// The tool's name, as Claude Code calls it, matches this glob.
    pub tool: List,
    /// The agent's name matches this glob.
    pub agent: List,
    /// The checked-out branch matches this glob.
    pub branch: List,
    /// An `arms` rule has set a matching marker in this session.
    pub marker: List,
    /// The shell would run a command like this, such as `git push --force|-f`.
    pub runs: List,
    /// An argument of the command, or the text on its standard input, matches this regular expression.
    pub receives: List,
    /// The command runs, as code, the output of a command like this: `curl` in `curl URL | sh`.
    pub evaluates: List,
    /// A matching path would be read.
    pub reads: List,
    /// A matching path would be written or deleted.
    pub writes: List,
    /// A matching path would be deleted or moved away.
    pub deletes: List,
    /// The whole content of a matching path would be replaced, as by `>`, `cp` or Write.
    pub replaces: List,
    /// A matching path would be read, written or deleted.
    pub touches: List,
    /// The path is already there.
    pub exists: Option<bool>,
    /// The text that the file has now matches this regular expression.
    pub holds: List,
    /// The path was not named itself, but lies in a folder that was.
    pub within: Option<bool>,
    /// Git would track the path: it is in a repository and not ignored.
    pub tracked: Option<bool>,
    /// The values that the command reads, or else its output, would be shown, sent or put where git tracks them.
    pub reveals: Option<bool>,
    /// Something would be destroyed that git cannot bring back, or that cannot be ruled out.
    pub loses_work: Option<bool>,
    /// A push would reach a matching branch.
    pub pushes: List,
    /// The text being added matches this regular expression.
    pub content: List,
    /// The text being added, the prompt or the result holds a credential.
    pub secrets: Option<bool>,
    /// The prompt matches this regular expression, in any letter case.
    pub prompt: List,
    /// The prompt is shorter than this many characters.
    pub prompt_under: Option<u64>,
    /// The tool's result matches this regular expression.
    pub output: List,
    /// The tool failed.
    pub failed: Option<bool>,
    /// The agent's last words match this regular expression.
    pub last_message: List,
    /// A field of the tool's input matches this regular expression.
    #[serde(deserialize_with = "super::fields::read")]
    #[schemars(with = "BTreeMap<String, serde_json::Value>")]
    pub input: BTreeMap<String, List>,
    /// A field of the event matches this regular expression.
    #[serde(deserialize_with = "super::fields::read")]
    #[schemars(with = "BTreeMap<String, serde_json::Value>")]
    pub event: BTreeMap<String, List>,
    /// A variable of hookwright's own environment matches this regular expression.
    #[serde(deserialize_with = "super::fields::read")]
    #[schemars(with = "BTreeMap<String, serde_json::Value>")]
    pub env: BTreeMap<String, List>,
    /// A matching file that git does not ignore changed during this turn.
    pub changed: List,
    /// A read without its own limit would return more lines than this.
    pub lines_over: Option<u64>,
    /// The context holds more tokens than this.
    pub context_over: Option<u64>,
    /// The command is sent to the background, by `&` or by the tool's own flag.
    pub background: Option<bool>,
}
