//! What a transcript says, in one shape for every agent.

use std::sync::Arc;
use std::time::Duration;

use hookwright_rules::{Action, ToolResult};
use jiff::Timestamp;
use serde_json::Value;

/// One thing that happened in a session.
#[derive(Debug)]
pub struct Moment {
    /// The same wherever a resumed or copied session repeats this moment.
    pub key: u64,
    pub time: Option<Timestamp>,
    /// The branch that was checked out, if the agent records it as it changes.
    pub branch: Option<Arc<str>>,
    pub context_tokens: Option<u64>,
    pub occurrence: Occurrence,
}

#[derive(Debug)]
pub enum Occurrence {
    /// A start, a stop or a compaction.
    Event(Action),
    Prompt(Action, Route),
    /// A PreToolUse action, and what became of the call.
    Call(Action, Outcome),
    /// A hook ran for this long.
    Hook(Duration),
    /// A command that was sent to the background ended well.
    Background {
        command: String,
        took: Duration,
    },
}

/// How a prompt arrived.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Route {
    Typed,
    /// A slash command that becomes a prompt.
    Slash,
    /// A slash command that the agent handles itself, such as `/clear`. No hook sees it.
    BuiltIn,
    Headless,
    /// Typed or headless: the agent does not record which.
    Unrecorded,
}

#[derive(Debug)]
pub enum Outcome {
    Ran(ToolResult, FileFacts),
    /// A hook refused it, with this reason.
    Refused(String),
    /// The person or a permission rule declined it, or the transcript ends first.
    NotRun,
}

impl Outcome {
    pub(super) fn ran(value: impl Into<Value>, failed: bool, file: FileFacts) -> Self {
        Self::Ran(ToolResult { value: value.into(), failed }, file)
    }

    pub(super) fn failure(message: impl Into<Value>) -> Self {
        Self::ran(message, true, FileFacts::default())
    }
}

/// What a call's result tells about the file that it names.
#[derive(Debug, Clone, Copy, Default)]
pub struct FileFacts {
    pub existed: Option<bool>,
    pub lines_read: Option<u64>,
    pub total_lines: Option<u64>,
}

impl FileFacts {
    pub(super) fn existed(existed: Option<bool>) -> Self {
        Self { existed, ..Self::default() }
    }

    pub(super) fn read(lines_read: u64, total_lines: Option<u64>) -> Self {
        Self { existed: Some(true), lines_read: Some(lines_read), total_lines }
    }
}
