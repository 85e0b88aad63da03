//! What an agent hands to the runtime.

use std::path::Path;

use serde::Serialize;
use serde_json::{Map, Value};

use crate::json;

/// One moment of a session: a JSON object with a `hook_event_name`.
///
/// Hooks receive every field, whether or not the runtime knows it.
///
/// ```
/// use hookwright_runtime::Event;
/// use serde_json::json;
///
/// let event = Event::pre_tool_use("Bash", json!({ "command": "ls" })).with("session_id", "s1");
/// assert_eq!(event.name(), "PreToolUse");
/// assert_eq!(event.text("session_id"), Some("s1"));
/// ```
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Event(Map<String, Value>);

/// Why some input is not an [`Event`].
#[derive(Debug, thiserror::Error)]
pub enum EventError {
    /// It is not JSON.
    #[error("the event is not valid JSON: {0}")]
    Syntax(serde_json::Error),
    /// It is JSON of another shape.
    #[error("the event must be a JSON object with a string `hook_event_name`")]
    Shape,
}

const NAME: &str = "hook_event_name";

impl Event {
    /// An event with this name and no other field.
    pub fn new(name: &str) -> Self {
        Self(Map::new()).with(NAME, name)
    }

    /// Reads an event, mending what [`json::parse`] mends.
    pub fn parse(bytes: &[u8]) -> Result<Self, EventError> {
        json::parse::<Value>(bytes).map_err(EventError::Syntax)?.try_into()
    }

    /// A session starts. `source` is `startup`, `resume` or `clear`.
    pub fn session_start(source: &str) -> Self {
        Self::new("SessionStart").with("source", source)
    }

    /// A session is closed, reset or left.
    pub fn session_end(reason: &str) -> Self {
        Self::new("SessionEnd").with("reason", reason)
    }

    /// The person sent a prompt, and the model has not seen it yet.
    pub fn user_prompt_submit(prompt: &str) -> Self {
        Self::new("UserPromptSubmit").with("prompt", prompt)
    }

    /// A tool is about to be called.
    pub fn pre_tool_use(tool: &str, input: Value) -> Self {
        Self::new("PreToolUse").with("tool_name", tool).with("tool_input", input)
    }

    /// A tool returned, with a result or with an error.
    pub fn post_tool_use(tool: &str, input: Value, response: Value) -> Self {
        Self::pre_tool_use(tool, input).with(NAME, "PostToolUse").with("tool_response", response)
    }

    /// The context is about to be compacted. `trigger` is `manual` or `auto`.
    pub fn pre_compact(trigger: &str) -> Self {
        Self::new("PreCompact").with("trigger", trigger)
    }

    /// The context was compacted.
    pub fn post_compact(trigger: &str) -> Self {
        Self::new("PostCompact").with("trigger", trigger)
    }

    /// The model ended its turn. `held` says that a Stop hook has already made this turn go on.
    pub fn stop(held: bool) -> Self {
        Self::new("Stop").with("stop_hook_active", held)
    }

    /// A subagent is about to start.
    pub fn subagent_start(agent_type: &str) -> Self {
        Self::new("SubagentStart").with("agent_type", agent_type)
    }

    /// A subagent ended its turn.
    pub fn subagent_stop(agent_type: &str) -> Self {
        Self::new("SubagentStop").with("agent_type", agent_type)
    }

    /// The person is asked to confirm something (`permission_prompt`), or gets another notice.
    pub fn notification(kind: &str, message: &str) -> Self {
        Self::new("Notification").with("notification_type", kind).with("message", message)
    }

    /// Sets a field, such as `session_id`, `cwd` or `transcript_path`.
    #[must_use]
    pub fn with(mut self, field: &str, value: impl Into<Value>) -> Self {
        self.set(field, value.into());
        self
    }

    pub(crate) fn set(&mut self, field: &str, value: Value) {
        self.0.insert(field.to_owned(), value);
    }

    /// Its `hook_event_name`.
    pub fn name(&self) -> &str {
        self.text(NAME).unwrap_or_default()
    }

    /// Any field.
    pub fn get(&self, field: &str) -> Option<&Value> {
        self.0.get(field)
    }

    /// A field that holds a string.
    pub fn text(&self, field: &str) -> Option<&str> {
        self.get(field)?.as_str()
    }

    /// The tool that it is about.
    pub fn tool_name(&self) -> Option<&str> {
        self.text("tool_name")
    }

    /// That tool's arguments.
    pub fn tool_input(&self) -> Option<&Value> {
        self.get("tool_input")
    }

    /// The agent's working directory.
    pub fn cwd(&self) -> Option<&Path> {
        self.text("cwd").filter(|cwd| !cwd.is_empty()).map(Path::new)
    }

    /// What a hook reads on its standard input: one line of compact JSON.
    pub(crate) fn to_line(&self) -> Vec<u8> {
        let mut line = serde_json::to_vec(self).expect("a JSON value can be written to memory");
        line.push(b'\n');
        line
    }
}

impl TryFrom<Value> for Event {
    type Error = EventError;

    fn try_from(value: Value) -> Result<Self, EventError> {
        match value {
            Value::Object(fields) if fields.get(NAME).is_some_and(Value::is_string) => {
                Ok(Self(fields))
            }
            _ => Err(EventError::Shape),
        }
    }
}
