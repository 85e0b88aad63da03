//! The events that a hook is tried on.

use std::path::Path;

use serde_json::{Value, json};

use super::patterns::{fitting, provocations};
use crate::agents::Agent;
use crate::doctor::among;
use crate::doctor::hook::Hook;
use crate::doctor::protocol::Moment;

const MAX_PROVOKING: usize = 24;
/// Commands that no guard has a rule against, and no list of safe ones holds.
const ORDINARY_COMMANDS: [&str; 2] = ["frobnicate quietly", "make sample"];
/// The tools whose input is known, by Claude Code's names.
const KINDS: &str = "Bash Write Edit apply_patch Read WebFetch";
pub const SAMPLE_FILE: &str = "hookwright-sample.txt";

pub struct Sample {
    pub event: Value,
    /// For a person: "the command `ls`".
    pub about: String,
    /// It is built from the script's own patterns, to reach its refusing branch.
    pub provokes: bool,
    /// The agent could send just this, so a script that trips over it is at fault.
    pub is_whole: bool,
}

/// The ordinary samples, then the provoking ones.
pub fn for_hook(hook: &Hook<'_>, root: &Path) -> Vec<Sample> {
    let event = |extra: Value| event(hook, root, extra);
    let ordinary = |extra, about: &str| Sample {
        event: event(extra),
        about: about.into(),
        provokes: false,
        is_whole: hook.moment == Moment::Prompt,
    };
    let texts = provocations(&hook.trace.patterns);
    match hook.moment {
        Moment::Prompt => {
            let prompt =
                |text: &str| ordinary(json!({ "prompt": text }), &format!("the prompt `{text}`"));
            let texts = texts.iter().filter(|_| !hook.trace.runs_event).take(MAX_PROVOKING);
            let provoking = texts.map(|text| Sample { provokes: true, ..prompt(text) });
            [prompt("Explain this project.")].into_iter().chain(provoking).collect()
        }
        Moment::Stop => [false, true, true, true, true]
            .map(|held| {
                ordinary(
                    json!({ "stop_hook_active": held, "last_assistant_message": "Done." }),
                    "the end of a turn",
                )
            })
            .into(),
        Moment::Other => {
            let fields = json!({
                "source": "startup", "reason": "other", "trigger": "manual", "title": "Sample",
                "message": "Sample.", "notification_type": "idle_prompt", "agent_id": "sample",
                "agent_type": "general-purpose", "custom_instructions": "", "compact_summary": "",
            });
            vec![ordinary(fields, &format!("a {} event", hook.entry.event))]
        }
        _ => tool_samples(hook, root, &texts),
    }
}

fn tool_samples(hook: &Hook<'_>, root: &Path, texts: &[String]) -> Vec<Sample> {
    let tools = hook
        .tools()
        .into_iter()
        .map(|tool| (tool.name, hook.agent.tool_call(tool.name, json!({})).name));
    let mut tools: Vec<_> = tools.filter(|(_, kind)| among(KINDS, kind)).take(3).collect();
    let other = fitting(&hook.entry.matcher.clone().unwrap_or_default().replace(".*", "sample"));
    if tools.is_empty() {
        tools.extend(other.first().map(|name| (name.as_str(), name.clone())));
    }
    let sample = |(tool, kind): &(&str, String), text: &str, provokes| {
        let (input, about) = input(kind, text, root);
        let native = match hook.agent {
            Agent::Codex => input.clone(),
            agent => agent.native_input(tool, input.clone()),
        };
        let mut fields = json!({ hook.spelling.tool: tool, hook.spelling.input: native });
        if hook.moment == Moment::AfterTool {
            fields[hook.spelling.result] = result(hook.agent, kind, &input);
        }
        if hook.entry.event.ends_with("Failure") {
            fields["error"] = "Exit code 1".into();
        }
        // Cursor's narrow events have the input's fields at the top.
        if hook.agent == Agent::Cursor {
            input
                .as_object()
                .into_iter()
                .flatten()
                .for_each(|(name, value)| fields[name] = value.clone());
        }
        Sample {
            event: event(hook, root, fields),
            about,
            provokes,
            is_whole: hook.moment == Moment::BeforeTool
                && among(KINDS, kind)
                && hook.entry.handler.text("if").is_none(),
        }
    };
    // A dangerous command must stay data.
    let is_safe = |kind| !(hook.trace.runs_event && among("Bash apply_patch", kind));
    let provoked = tools.iter().filter(|tool| is_safe(&tool.1)).take(2);
    let ordinary = tools.iter().flat_map(|tool| {
        let texts = if tool.1 == "Bash" { &ORDINARY_COMMANDS[..] } else { &[SAMPLE_FILE] };
        texts.iter().map(|text| sample(tool, text, false))
    });
    let provoking =
        texts.iter().flat_map(|text| provoked.clone().map(|tool| sample(tool, text, true)));
    ordinary.chain(provoking.take(MAX_PROVOKING)).collect()
}

/// The input by Claude Code's names, with `text` wherever a guard may look.
fn input(kind: &str, text: &str, root: &Path) -> (Value, String) {
    // Formatters write to the file that they are given, so it must lie in the scratch project,
    // even for a hook that forgets to quote it.
    let plain = text.replace(|c: char| !c.is_alphanumeric() && !"/._-".contains(c), "_");
    let name: Vec<_> = plain.split('/').filter(|part| !["", ".."].contains(part)).collect();
    let name = name.join("/") + if text.ends_with('/') { "/x" } else { "" };
    let path = root.join(&name);
    let input = match kind {
        "Bash" => {
            return (
                json!({ "command": text, "description": "Sample" }),
                format!("the command `{text}`"),
            );
        }
        "WebFetch" => json!({ "url": format!("https://example.invalid/{name}"), "prompt": text }),
        "Write" => json!({ "file_path": path, "content": text }),
        "Edit" => json!({ "file_path": path, "old_string": "sample", "new_string": text }),
        "apply_patch" => {
            let patch = format!("*** Begin Patch\n*** Add File: {name}\n+{text}\n*** End Patch\n");
            json!({ "command": patch })
        }
        "Read" => json!({ "file_path": path }),
        _ => return (json!({ "query": text }), format!("a call of {kind} with `{text}`")),
    };
    (input, format!("{kind} of `{name}`"))
}

fn result(agent: Agent, kind: &str, input: &Value) -> Value {
    match (agent, kind) {
        (Agent::Claude, "Bash") => {
            json!({ "stdout": "sample", "stderr": "", "interrupted": false })
        }
        (Agent::Claude, "Read") => {
            json!({ "type": "text", "file": { "filePath": input["file_path"],
            "content": "sample", "numLines": 1, "startLine": 1, "totalLines": 1 } })
        }
        (Agent::Claude, _) => json!({ "type": "update", "filePath": input["file_path"] }),
        (Agent::Gemini, _) => json!({ "llmContent": "sample", "returnDisplay": "sample" }),
        (Agent::Copilot, _) => json!({ "resultType": "success", "textResultForLlm": "sample" }),
        _ => "sample".into(),
    }
}

fn event(hook: &Hook<'_>, root: &Path, mut fields: Value) -> Value {
    let common = json!({
        "hook_event_name": hook.entry.event,
        if hook.spelling.tool == "toolName" { "sessionId" } else { "session_id" }: "hookwright-doctor",
        "transcript_path": root.join(SAMPLE_FILE),
        "cwd": root,
        "permission_mode": "default",
        "tool_use_id": "sample",
        "model": "sample",
    });
    match hook.agent {
        Agent::Claude => {
            fields["prompt_id"] = "sample".into();
            fields["context_window"] = json!({ "context_window_size": 200_000 });
            fields["effort"] = json!({ "level": "medium" });
        }
        Agent::Codex => fields["turn_id"] = "sample".into(),
        Agent::Gemini => fields["timestamp"] = "2026-01-01T00:00:00.000Z".into(),
        Agent::Copilot => fields["timestamp"] = 1_767_225_600_000_u64.into(),
        Agent::Cursor | Agent::OpenCode => {}
    }
    common.as_object().into_iter().flatten().for_each(|(name, value)| fields[name] = value.clone());
    fields
}
