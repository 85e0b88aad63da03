//! What the runtime hands back to the agent.

use serde::Serialize;
use serde_json::Value;

use crate::Answer;

/// What should become of the event. Later variants are stricter, and the strictest wins.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    /// No objection: the agent's own permissions decide.
    #[default]
    None,
    /// Skip the prompt. The agent's deny and ask rules still apply, to the rewritten input.
    Allow,
    /// Ask the person, whatever the permission mode.
    Ask,
    /// Neither run nor refuse the call: hold it for someone to decide.
    Defer,
    /// Refuse, and give the model the reason. On Stop it means "go on working".
    Deny,
}

/// How one hook fared.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// It ran, and did not deny.
    #[default]
    Ok,
    /// It denied the event.
    Denied,
    /// It exited with an error, or its answer was void.
    Failed,
    /// It could not be started, or it timed out.
    Broken,
    /// It was started and forgotten.
    Detached,
}

/// A hook that was started.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct HookRun {
    /// Its command, or the name of an in-process hook.
    pub command: String,
    /// Its settings file, or `in-process`.
    pub source: String,
    /// How it fared.
    pub status: Status,
    /// How many milliseconds were spent waiting for it.
    pub ms: f64,
}

/// The answers of all hooks to one event, merged. As JSON it is what `hookwright run` prints.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
#[must_use = "a denial only counts if the agent acts on it"]
pub struct Outcome {
    /// The strictest decision.
    pub decision: Decision,
    /// Why. A denial always has a reason.
    pub reason: Option<String>,
    /// Call the tool with these arguments instead.
    pub updated_input: Option<Value>,
    /// Show the model and the person this result instead.
    pub updated_tool_output: Option<Value>,
    /// Text for the model's next turn.
    pub additional_context: Vec<String>,
    /// When false, the agent must stop.
    #[serde(rename = "continue")]
    pub proceed: bool,
    /// Why it must stop, for the person.
    pub stop_reason: Option<String>,
    /// For the person, and not for the model.
    pub warnings: Vec<String>,
    /// The hooks that were started.
    pub hooks: Vec<HookRun>,
}

/// The outcome when no hook has anything to say.
impl Default for Outcome {
    fn default() -> Self {
        Self {
            decision: Decision::None,
            reason: None,
            updated_input: None,
            updated_tool_output: None,
            additional_context: Vec::new(),
            proceed: true,
            stop_reason: None,
            warnings: Vec::new(),
            hooks: Vec::new(),
        }
    }
}

impl Outcome {
    /// Takes in one more answer. Reasons for the same decision add up, unless `last_reason_only`.
    pub(crate) fn merge(&mut self, answer: Answer, last_reason_only: bool) {
        if answer.decision > self.decision {
            (self.decision, self.reason) = (answer.decision, None);
        }
        if answer.decision == self.decision && self.decision != Decision::None {
            self.reason = match (self.reason.take(), answer.reason) {
                (Some(old), Some(new)) if !last_reason_only && old != new => {
                    Some(format!("{old}\n{new}"))
                }
                (old, new) => new.or(old),
            };
        }
        self.updated_input = answer.updated_input.or(self.updated_input.take());
        self.updated_tool_output = answer.updated_tool_output.or(self.updated_tool_output.take());
        self.additional_context.extend(answer.context);
        if answer.stop {
            self.proceed = false;
            self.stop_reason = self.stop_reason.take().or(answer.stop_reason);
        }
        answer.problems.into_iter().chain(answer.message).for_each(|text| self.warn(text));
    }

    pub(crate) fn warn(&mut self, text: String) {
        if !self.warnings.contains(&text) {
            self.warnings.push(text);
        }
    }
}
