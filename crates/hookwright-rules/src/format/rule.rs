//! The keys of `[rules.ID]` and `[hooks.ID]`.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Case, Conditions, Given, List};
use crate::Event;

/// What a rule does when its conditions hold.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// Denies, or asks the person.
    Refuses,
    /// Corrects the call, or masks credentials in its result.
    Rewrites,
    /// Gives the model context.
    Injects,
    /// Runs a command, and speaks only if that fails.
    Observes,
    /// Tells the person.
    Warns,
    /// Advises the model.
    Nudges,
    /// Sets a marker for another rule.
    Arms,
}

impl Verdict {
    pub const ALL: [Self; 7] = [
        Self::Refuses,
        Self::Rewrites,
        Self::Injects,
        Self::Observes,
        Self::Warns,
        Self::Nudges,
        Self::Arms,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Refuses => "refuses",
            Self::Rewrites => "rewrites",
            Self::Injects => "injects",
            Self::Observes => "observes",
            Self::Warns => "warns",
            Self::Nudges => "nudges",
            Self::Arms => "arms",
        }
    }
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(self.name())
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum OnError {
    #[default]
    Allow,
    Deny,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Once {
    Session,
    Turn,
}

/// One rule.
#[derive(Debug, Clone, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    #[serde(skip)]
    pub id: String,
    /// The line of its heading, from 1.
    #[serde(skip)]
    pub line: usize,
    /// Its keys without its cases, as JSON with sorted keys.
    #[serde(skip)]
    pub definition: String,
    #[serde(skip)]
    pub is_built_in: bool,
    pub verdict: Verdict,
    /// Why the rule exists, in one sentence.
    #[serde(default)]
    pub why: String,
    /// The events that it acts on. Left out, they follow from the verdict and the conditions.
    #[serde(default)]
    pub on: List<Event>,
    /// All of these must hold.
    #[serde(default)]
    pub when: Conditions,
    /// Any of these vetoes.
    #[serde(default)]
    pub unless: Conditions,
    /// What the model or the person is told.
    pub message: Option<String>,
    /// Ask the person instead of denying.
    #[serde(default)]
    pub ask: bool,
    /// A shell command to run.
    pub run: Option<String>,
    /// A Claude Code hook script to run, unchanged, under every agent.
    pub script: Option<String>,
    /// Where `run` starts, from the project root.
    pub cwd: Option<String>,
    /// Seconds that `run` or `script` may take: 30 by default, 300 on Stop.
    pub timeout: Option<u64>,
    /// Start `run` and do not wait for it.
    #[serde(default, rename = "async")]
    pub detached: bool,
    /// A file whose text is injected.
    pub file: Option<String>,
    /// A file to which `observes` appends `message`, with credentials masked.
    pub log: Option<String>,
    /// Words of a shell command, and what replaces them.
    #[serde(default)]
    pub replace: BTreeMap<String, String>,
    /// Fields to set in the tool's input.
    #[serde(default)]
    pub set: BTreeMap<String, Value>,
    /// Mask credentials in the tool's result.
    #[serde(default)]
    pub redact: bool,
    /// Show the warning on the desktop too.
    #[serde(default)]
    pub notify: bool,
    /// The marker that `arms` sets.
    pub marker: Option<String>,
    /// Act only once per session or turn.
    pub once: Option<Once>,
    /// How often a turn is held before it may end: 3 by default.
    pub max_refusals: Option<u32>,
    /// What happens to the call when the rule itself meets an error.
    #[serde(default)]
    pub on_error: OnError,
    /// `hookwright gate` applies the rule to commits too.
    #[serde(default)]
    pub gate: bool,
    /// Set-up for every case.
    #[serde(default)]
    pub given: Given,
    /// Cases on which the rule must act.
    #[serde(default)]
    pub must_fire: Vec<Case>,
    /// Cases that it must leave alone.
    #[serde(default)]
    pub must_pass: Vec<Case>,
}

impl Rule {
    /// The longest time-out, in seconds. `install` registers a longer one.
    pub const MAX_TIMEOUT: u64 = 1800;

    /// Whether it does more than refuse or warn, or runs or reads something.
    pub fn needs_trust(&self) -> bool {
        let only_tightens = matches!(self.verdict, Verdict::Refuses | Verdict::Warns);
        let reads_files = !self.when.holds.is_empty() || !self.unless.holds.is_empty();
        !only_tightens || reads_files || self.run.is_some() || self.script.is_some()
    }

    /// The keys of its `when` or `unless`, as they were written.
    pub fn written(&self, side: &str) -> serde_json::Map<String, Value> {
        let keys: Value = serde_json::from_str(&self.definition).unwrap_or_default();
        keys[side].as_object().cloned().unwrap_or_default()
    }
}

/// Describes and tests a script that is registered in an agent's own settings.
#[derive(Debug, Clone, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DescribedHook {
    #[serde(skip)]
    pub id: String,
    /// The line of its heading, from 1.
    #[serde(skip)]
    pub line: usize,
    /// Text that picks out its registration, usually the script's path.
    pub registered: String,
    pub verdict: Verdict,
    /// Why the hook exists, in one sentence.
    #[serde(default)]
    pub why: String,
    /// What it must do with malformed input.
    pub on_error: Option<OnError>,
    /// Set-up for every case.
    #[serde(default)]
    pub given: Given,
    /// Cases on which the script must act.
    #[serde(default)]
    pub must_fire: Vec<Case>,
    /// Cases that it must leave alone.
    #[serde(default)]
    pub must_pass: Vec<Case>,
    /// Cases that the matcher and any pre-filter must hand to the script.
    #[serde(default)]
    pub must_reach: Vec<Case>,
    /// Cases that they must keep from it.
    #[serde(default)]
    pub must_skip: Vec<Case>,
}
