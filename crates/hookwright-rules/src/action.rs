//! What an agent is doing, in one shape for every agent.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// A moment in an agent's session, by Claude Code's name for it.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
pub enum Event {
    SessionStart,
    SessionEnd,
    UserPromptSubmit,
    PreToolUse,
    PostToolUse,
    PreCompact,
    PostCompact,
    Stop,
    SubagentStart,
    SubagentStop,
    Notification,
}

impl Event {
    pub const ALL: [Self; 11] = [
        Self::SessionStart,
        Self::SessionEnd,
        Self::UserPromptSubmit,
        Self::PreToolUse,
        Self::PostToolUse,
        Self::PreCompact,
        Self::PostCompact,
        Self::Stop,
        Self::SubagentStart,
        Self::SubagentStop,
        Self::Notification,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::SessionStart => "SessionStart",
            Self::SessionEnd => "SessionEnd",
            Self::UserPromptSubmit => "UserPromptSubmit",
            Self::PreToolUse => "PreToolUse",
            Self::PostToolUse => "PostToolUse",
            Self::PreCompact => "PreCompact",
            Self::PostCompact => "PostCompact",
            Self::Stop => "Stop",
            Self::SubagentStart => "SubagentStart",
            Self::SubagentStop => "SubagentStop",
            Self::Notification => "Notification",
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|event| event.name() == name)
    }

    pub fn has_tool(self) -> bool {
        matches!(self, Self::PreToolUse | Self::PostToolUse)
    }

    pub fn is_stop(self) -> bool {
        matches!(self, Self::Stop | Self::SubagentStop)
    }
}

impl std::fmt::Display for Event {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(self.name())
    }
}

/// One event of one session.
#[derive(Debug, Clone, PartialEq)]
pub struct Action {
    pub event: Event,
    /// `claude`, `codex`, `gemini`, `copilot`, `opencode` or `cursor`.
    pub agent: &'static str,
    pub session: String,
    /// Where the tool call would run; relative paths start here.
    pub cwd: PathBuf,
    pub transcript: Option<PathBuf>,
    pub tool: Option<ToolCall>,
    pub prompt: Option<String>,
    /// The agent made this prompt itself: a notice, or a subagent's task. It starts no turn.
    pub synthetic: bool,
    /// The agent's last words, on Stop.
    pub last_message: Option<String>,
    /// The event's other fields, by Claude Code's names: `source`, `agent_type`, `tool_use_id`.
    pub fields: Map<String, Value>,
}

impl Action {
    pub fn new(event: Event, agent: &'static str, cwd: impl Into<PathBuf>) -> Self {
        Self {
            event,
            agent,
            session: String::new(),
            cwd: cwd.into(),
            transcript: None,
            tool: None,
            prompt: None,
            synthetic: false,
            last_message: None,
            fields: Map::new(),
        }
    }
}

/// A tool call, with Claude Code's names for the tool and its input fields.
///
/// Two tools that Claude Code lacks have names of their own: `apply_patch`, with the patch text in
/// `command`, and `Delete`, with a `file_path`.
#[derive(Debug, Clone, PartialEq)]
pub struct ToolCall {
    pub name: String,
    pub input: Value,
    /// Present on PostToolUse.
    pub result: Option<ToolResult>,
}

impl ToolCall {
    pub fn new(name: impl Into<String>, input: Value) -> Self {
        Self { name: name.into(), input, result: None }
    }

    pub fn shell(command: &str) -> Self {
        Self::new("Bash", serde_json::json!({ "command": command }))
    }

    /// A text field of the input.
    pub fn text(&self, field: &str) -> Option<&str> {
        self.input.get(field)?.as_str()
    }

    /// The command line, if this is a shell call.
    pub fn command(&self) -> Option<&str> {
        (self.name == "Bash").then(|| self.text("command"))?
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct ToolResult {
    /// In the agent's own shape. Rules see every string in it, and masking keeps the shape.
    pub value: Value,
    pub failed: bool,
}
