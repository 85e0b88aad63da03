//! A case as one agent would send it to one registration, and whether the matcher lets it through.

use hookwright_rules::Event;
use hookwright_runtime::permission::{Call, PermissionRule};
use hookwright_runtime::{Folders, Matcher};
use serde_json::{Value, json};

use crate::agents::Agent;
use crate::cases::example::{Example, claude_event};
use crate::doctor::hook::{self, Hook};
use crate::doctor::protocol::{self, Moment};
use crate::scratch::Scratch;

/// An empty file, unless a case gives it text.
pub const TRANSCRIPT: &str = "~/transcript.jsonl";

/// The event whose fields the hook's own event has. One that rules do not know has none.
pub fn shape(hook: &Hook<'_>) -> Event {
    match hook.moment {
        Moment::BeforeTool | Moment::Permission => Event::PreToolUse,
        _ => known_event(hook).unwrap_or(Event::Notification),
    }
}

fn known_event(hook: &Hook<'_>) -> Option<Event> {
    let name = &hook.entry.event;
    hook.agent.event_named(name).map(|row| row.event).or_else(|| claude_event(name))
}

/// Whether the case stands for the event that the hook is registered on.
pub fn concerns(example: &Example, hook: &Hook<'_>) -> bool {
    let is_failure = |name: &str| name.ends_with("ToolUseFailure");
    let sets_failures_apart = hook.agent.event_names().any(is_failure);
    match example.event_name() {
        Some(name) if name == hook.entry.event => true,
        Some(name) if claude_event(name).is_none() || claude_event(name) != known_event(hook) => {
            false
        }
        _ if example.event() != shape(hook) => false,
        _ => !sets_failures_apart || example.fails() == is_failure(&hook.entry.event),
    }
}

pub fn event(example: &Example, hook: &Hook<'_>, scratch: &Scratch) -> anyhow::Result<Value> {
    let mut event = example.payload(scratch)?;
    let mut or_else = |name: &str, value: Value| {
        if event[name].is_null() || event[name] == "" {
            event[name] = value;
        }
    };
    or_else("transcript_path", json!(scratch.path(TRANSCRIPT)));
    or_else("permission_mode", "default".into());
    event["hook_event_name"] = hook.entry.event.as_str().into();
    if event["tool_name"].is_string() {
        translate_call(&mut event, example, hook);
    }
    if hook.spelling.tool == "toolName" {
        event["sessionId"] = take(&mut event, "session_id");
        take(&mut event, "hook_event_name");
    }
    Ok(event)
}

/// What keeps `event` from the hook before anything is started, as a clause.
pub fn barrier(
    event: &Value,
    hook: &Hook<'_>,
    scratch: &Scratch,
) -> anyhow::Result<Option<String>> {
    let matcher = hook.entry.matcher.as_deref().unwrap_or_default();
    let tool = event[hook.spelling.tool].as_str();
    let unmatched =
        Some(format!("the matcher `{matcher}` does not match {}", tool.unwrap_or("it")));
    if hook.agent != Agent::Claude {
        let subject = match hook.entry.event.as_str() {
            "beforeShellExecution" | "beforeReadFile" | "afterFileEdit"
                if !is_its_tool(event, hook) =>
            {
                return Ok(Some(format!("{} is not sent for it", hook.entry.event)));
            }
            "beforeShellExecution" => event["command"].as_str(),
            _ => tool.or(event["source"].as_str()),
        };
        return Ok(
            unmatched.filter(|_| subject.is_some_and(|it| !hook::matches(hook.agent, matcher, it)))
        );
    }
    let event = hookwright_runtime::Event::try_from(event.clone())?;
    if !Matcher::reaches(matcher, &event, hook::dialect(hook.entry))? {
        return Ok(unmatched);
    }
    let folders = Folders::new(&scratch.places.root, &scratch.places.home);
    let holds = |rule: &&str| {
        let pair = PermissionRule::parse(rule).zip(Call::of(&event, &folders));
        rule.is_empty() || pair.is_some_and(|(rule, call)| rule.selects(&call))
    };
    let unmet = hook.entry.handler.text("if").filter(|rule| !holds(rule));
    Ok(unmet.map(|rule| format!("its `if`, `{rule}`, does not hold")))
}

/// Cursor has events that come for one tool only.
fn is_its_tool(event: &Value, hook: &Hook<'_>) -> bool {
    let tools =
        [("beforeShellExecution", "Shell"), ("beforeReadFile", "Read"), ("afterFileEdit", "Write")];
    tools.iter().any(|&(name, tool)| name == hook.entry.event && event["tool_name"] == tool)
}

fn translate_call(event: &mut Value, example: &Example, hook: &Hook<'_>) {
    let (agent, spelling) = (hook.agent, hook.spelling);
    let name = take(event, "tool_name").as_str().unwrap_or_default().to_owned();
    let (input, result) = (take(event, "tool_input"), take(event, "tool_response"));
    let native = protocol::counterpart(agent, &name).unwrap_or(&name);
    let (tool, input) = match (agent, name.as_str()) {
        (Agent::Claude, _) => (name.as_str(), input),
        (Agent::Codex, "Read" | "Write" | "Edit") => in_codex(&name, &input),
        (Agent::Cursor, "Edit") => ("Write", input),
        // Under Claude Code's event names, Copilot CLI sends that agent's tools with its own fields.
        (Agent::Copilot, _) if spelling.tool == "tool_name" => {
            (&*name, agent.native_input(native, input))
        }
        _ => (native, agent.native_input(native, input)),
    };
    if agent == Agent::Cursor && !hook.entry.event.contains("ToolUse") {
        input.as_object().into_iter().flatten().for_each(|(key, value)| event[key] = value.clone());
    }
    event[spelling.tool] = tool.into();
    event[spelling.input] = input;
    event["tool_use_id"] = "hookwright-test".into();

    let output = example.case.output.as_deref().unwrap_or_default();
    match agent {
        _ if result.is_null() => {}
        _ if hook.entry.event.ends_with("Failure") => event["error"] = output.into(),
        Agent::Claude => event[spelling.result] = result,
        Agent::Gemini => event[spelling.result] = json!({ "llmContent": output }),
        Agent::Copilot if spelling.tool == "tool_name" => {
            event[spelling.result] = json!({ "text_result_for_llm": output });
        }
        Agent::Copilot => event[spelling.result] = json!({ "textResultForLlm": output }),
        _ => event[spelling.result] = output.into(),
    }
}

/// Codex reads through its shell, and writes through patches.
fn in_codex(tool: &str, input: &Value) -> (&'static str, Value) {
    let text = |field: &str| input[field].as_str().unwrap_or_default();
    let marked =
        |mark, field| -> String { text(field).lines().flat_map(|it| [mark, it, "\n"]).collect() };
    let (path, patch) =
        (text("file_path"), |body| format!("*** Begin Patch\n{body}*** End Patch\n"));
    let (tool, command) = match tool {
        "Read" => ("Bash", format!("cat {}", shlex::try_quote(path).unwrap_or_default())),
        "Write" => {
            ("apply_patch", patch(format!("*** Add File: {path}\n{}", marked("+", "content"))))
        }
        _ => {
            let lines = marked("-", "old_string") + &marked("+", "new_string");
            ("apply_patch", patch(format!("*** Update File: {path}\n@@\n{lines}")))
        }
    };
    (tool, json!({ "command": command }))
}

fn take(event: &mut Value, name: &str) -> Value {
    event.as_object_mut().and_then(|fields| fields.shift_remove(name)).unwrap_or_default()
}
