//! From an agent's bytes to an [`Action`].

use std::env;
use std::path::PathBuf;

use hookwright_rules::{Action, Event, ToolResult};
use serde_json::Value;

use super::fields::Fields;
use super::{Agent, NativeEvent, borrowed};

/// One event from an agent, with what it takes to answer it.
#[derive(Debug)]
pub struct Request {
    /// Who sent it, which is not always the agent that hookwright was registered with.
    pub agent: Agent,
    pub event: &'static NativeEvent,
    pub action: Action,
    /// The session's own folder. A call may name another to run in.
    pub folder: PathBuf,
    /// The agent's name for the tool.
    pub(super) tool: String,
}

/// Input that is not an event of this agent.
#[derive(Debug)]
pub struct Unreadable {
    /// Who sent it, as far as that can be told.
    pub agent: Agent,
    pub problem: String,
}

/// Reads what was sent to the registration for `agent`. `None` is an event that no rule acts on.
pub fn decode(agent: Agent, bytes: &[u8]) -> Result<Option<Request>, Unreadable> {
    let fields = parse(bytes).map_err(|problem| Unreadable { agent, problem })?;
    let agent = borrowed::caller(agent, &fields);
    let Some(fields) = (agent.profile().read)(fields) else { return Ok(None) };
    find_event(agent, &fields)
        .and_then(|event| event.map(|event| Request::new(agent, event, fields)).transpose())
        .map_err(|problem| Unreadable { agent, problem })
}

fn parse(bytes: &[u8]) -> Result<Fields, String> {
    match hookwright_runtime::json::parse(bytes) {
        Ok(Value::Object(fields)) => Ok(Fields(fields)),
        Ok(_) => Err("it is not a JSON object".into()),
        Err(_) if bytes.trim_ascii().is_empty() => Err("it is empty".into()),
        Err(error) => Err(format!("it cannot be read as JSON: {error}")),
    }
}

fn find_event(agent: Agent, fields: &Fields) -> Result<Option<&'static NativeEvent>, String> {
    let name = fields.event();
    // Where a session's event and a subagent's share a name, the subagent's is listed last.
    let mut rows = agent.known_events().filter(|row| row.name == name);
    let row = if fields.has("agent_id") { rows.next_back() } else { rows.next() };
    if row.is_some() || agent.profile().other_events.contains(&name) {
        return Ok(row);
    }
    match Agent::ALL.into_iter().find(|other| other.event_named(name).is_some()) {
        Some(other) => Err(format!("`{name}` is an event of {}: check `--agent`", other.title())),
        None if name.is_empty() => Err("it names no event".into()),
        None => Ok(None),
    }
}

impl Request {
    fn new(agent: Agent, event: &'static NativeEvent, mut fields: Fields) -> Result<Self, String> {
        let cwd = PathBuf::from(fields.take_text("cwd").unwrap_or_default());
        let folder =
            if cwd.is_absolute() { cwd } else { env::current_dir().unwrap_or_default().join(cwd) };
        let mut action = Action::new(event.event, agent.name(), folder.clone());
        action.session = fields.take_text("session_id").unwrap_or_default();
        action.transcript =
            fields.take_text("transcript_path").filter(|path| !path.is_empty()).map(PathBuf::from);
        action.last_message = fields.take_text("last_assistant_message");
        if event.event == Event::UserPromptSubmit {
            let prompt = fields.take_text("prompt").ok_or("it has no prompt")?;
            action.synthetic = fields.has("agent_id") || prompt.starts_with("<task-notification>");
            action.prompt = Some(prompt);
        }
        let mut tool = String::new();
        if event.event.has_tool() {
            tool = fields.take_text("tool_name").ok_or("it names no tool")?;
            agent.set_tool_call(&mut action, &tool, fields.take("tool_input"));
            complete_call(&mut action, &mut fields)?;
        }
        fields.take("hook_event_name");
        action.fields = fields.0;
        Ok(Self { agent, event, action, folder, tool })
    }
}

fn complete_call(action: &mut Action, fields: &mut Fields) -> Result<(), String> {
    let Some(call) = &mut action.tool else { return Ok(()) };
    let needed = match call.name.as_str() {
        "Bash" | "apply_patch" => Some("command"),
        "Read" | "Write" | "Edit" | "Delete" => Some("file_path"),
        _ => None,
    };
    if action.event == Event::PostToolUse {
        call.result = Some(result(fields));
    } else if let Some(field) = needed.filter(|field| call.text(field).is_none()) {
        return Err(format!("its {} call has no `{field}`", call.name));
    }
    Ok(())
}

fn result(fields: &mut Fields) -> ToolResult {
    let error = fields.take("error");
    let value = fields.take("tool_response");
    let flagged = [&fields.take("is_error"), &value["is_error"], &value["isError"]];
    let failed = !error.is_null() || flagged.contains(&&Value::Bool(true));
    ToolResult { value: if value.is_null() { error } else { value }, failed }
}
