//! One event as a hook receives it, with its credentials masked before it is stored.

use std::env;

use hookwright_rules::secrets;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// How the names of the variables that agents set begin.
const PREFIXES: [&str; 9] =
    ["CLAUDE", "CODEX", "GEMINI", "COPILOT", "OPENCODE", "CURSOR", "WAIBEE", "HOOK_", "TOOL_"];

#[derive(Debug, Serialize, Deserialize)]
pub struct Arrival {
    pub time: Timestamp,
    /// By the agent's own name.
    pub event: String,
    /// Where the hook was started.
    pub folder: String,
    /// Names only, since agents hand their API keys to hooks.
    pub variables: Vec<String>,
    /// Standard input. Anything but JSON is one string.
    pub payload: Value,
}

impl Arrival {
    /// `event` is the one that the hook is registered for, which some payloads do not name.
    pub(super) fn new(event: &str, input: &[u8]) -> Self {
        let mut payload: Value = hookwright_runtime::json::parse(input)
            .unwrap_or_else(|_| String::from_utf8_lossy(input).into());
        mask("", &mut payload);
        let names = env::vars_os().filter_map(|(name, _)| name.into_string().ok());
        let mut variables: Vec<_> =
            names.filter(|name| PREFIXES.iter().any(|start| name.starts_with(start))).collect();
        variables.sort();
        Self {
            time: Timestamp::now(),
            event: payload["hook_event_name"].as_str().unwrap_or(event).to_owned(),
            folder: env::current_dir().unwrap_or_default().display().to_string(),
            variables,
            payload,
        }
    }
}

fn mask(key: &str, value: &mut Value) {
    match value {
        Value::String(text) => *text = masked(key, text),
        Value::Array(items) => items.iter_mut().for_each(|item| mask(key, item)),
        Value::Object(fields) => fields.iter_mut().for_each(|(key, field)| mask(key, field)),
        _ => {}
    }
}

/// Only its key gives away the value in `"password": "hunter2"`.
fn masked(key: &str, text: &str) -> String {
    let text = secrets::mask_command(text);
    let start = format!("{key}='");
    let assignment = format!("{start}{text}'");
    let assignment = secrets::mask_command(&assignment);
    let value = assignment.strip_prefix(&start).and_then(|rest| rest.strip_suffix('\''));
    value.unwrap_or(&text).to_owned()
}
