//! Claude Code, and Waibee, which reads the same settings.

use hookwright_rules::{Action, Event, ToolCall};
use serde_json::{Map, Value, json};

use super::Ability::*;
use super::answer::Answer;
use super::fields::{Fields, object};
use super::profile::{Leniency, NativeEvent, Profile, TimeUnit, on};
use super::settings::{Folder, Source};
use super::tools::tool;
use super::{Scope, Shape};

const FAILURE: &str = "PostToolUseFailure";

pub(super) static PROFILE: Profile = Profile {
    name: "claude",
    title: "Claude Code",
    tested_version: Some("2.1.358"),
    programs: &["claude", "waibee"],
    events: &[
        on("SessionStart", Event::SessionStart, &[Inform, Warn]),
        on("SessionEnd", Event::SessionEnd, &[]),
        on("UserPromptSubmit", Event::UserPromptSubmit, &[Refuse, Inform, Warn]),
        on("PreToolUse", Event::PreToolUse, &[Refuse, Ask, Rewrite, Inform, Warn]),
        on("PostToolUse", Event::PostToolUse, &[Mask, Inform, Warn]),
        on(FAILURE, Event::PostToolUse, &[Inform, Warn]),
        on("PreCompact", Event::PreCompact, &[Warn]),
        on("PostCompact", Event::PostCompact, &[Warn]),
        on("Stop", Event::Stop, &[Refuse, Warn]),
        on("SubagentStart", Event::SubagentStart, &[Inform, Warn]),
        on("SubagentStop", Event::SubagentStop, &[Refuse, Warn]),
        on("Notification", Event::Notification, &[Warn]),
    ],
    narrow_events: &[],
    other_events: &[
        "PermissionRequest",
        "PermissionDenied",
        "PostToolBatch",
        "UserPromptExpansion",
        "ConfigChange",
        "Setup",
        "InstructionsLoaded",
        "CwdChanged",
        "FileChanged",
        "MessageDisplay",
        "StopFailure",
        "Interrupt",
        "PreModelSwitch",
        "PostModelSwitch",
        "TeammateIdle",
        "TaskCreated",
        "TaskCompleted",
        "Elicitation",
        "ElicitationResult",
        "WorktreeCreate",
        "WorktreeRemove",
        "DirectoryAdded",
        "PreSkillShellCommand",
    ],
    time_unit: TimeUnit::Seconds,
    json: Leniency { byte_order_mark: true, ..Leniency::NONE },
    merges_twins: true,
    advice: &[(
        Some(Scope::Project),
        "It loads this file only when it is started in the project root.",
    )],
    folder: Folder::Movable { default: ".claude", variable: "CLAUDE_CONFIG_DIR" },
    sources: &[
        Source(Scope::User, "settings.json", Shape::Groups),
        Source(Scope::Project, ".claude/settings.json", Shape::Groups),
        Source(Scope::Local, ".claude/settings.local.json", Shape::Groups),
        Source(Scope::Managed, "/etc/claude-code/managed-settings.json", Shape::Groups),
        Source(Scope::Managed, "/etc/claude-code/managed-settings.d/*.json", Shape::Groups),
    ],
    tools: &[tool("Task", "Agent", &[])],
    read,
    write,
};

fn read(fields: Fields) -> Option<Fields> {
    // Compaction ends with a SubagentStop of its own.
    let compaction = fields.event() == "SubagentStop" && fields.text("agent_type") == Some("");
    (!compaction).then_some(fields)
}

fn write(event: &NativeEvent, mut answer: Answer) -> String {
    if let Some(Value::Object(output)) = &mut answer.output {
        // With these the model is sent to the saved copy, which is not masked.
        output.retain(|name, _| !name.starts_with("persistedOutput"));
    }
    let (objection, block) = match answer.objection {
        objection if event.event == Event::PreToolUse => (objection, None),
        objection => (None, objection.map(|objection| objection.reason)),
    };
    let specific = object([
        ("permissionDecision", json!(objection.as_ref().map(|objection| objection.refusal))),
        ("permissionDecisionReason", objection.map(|objection| objection.reason).into()),
        ("updatedInput", answer.input.into()),
        ("updatedToolOutput", answer.output.into()),
        ("additionalContext", answer.context.into()),
    ]);
    envelope(event, block, specific, answer.warning)
}

/// The outer shape of an answer, which Codex and Gemini CLI share with Claude Code.
pub(super) fn envelope(
    event: &NativeEvent,
    block: Option<String>,
    mut specific: Fields,
    warning: Option<String>,
) -> String {
    if !specific.is_empty() {
        specific.set("hookEventName", event.name);
    }
    object([
        ("decision", block.as_ref().map(|_| "block").into()),
        ("reason", block.into()),
        ("hookSpecificOutput", specific.into()),
        ("systemMessage", warning.into()),
    ])
    .line()
}

/// `action` as Claude Code would send it to a hook.
pub fn payload(action: &Action) -> Value {
    let mut payload = Map::new();
    let mut set = |name: &str, value: Value| payload.insert(name.into(), value);
    let transcript = action.transcript.as_deref().unwrap_or("".as_ref());
    set("session_id", action.session.as_str().into());
    set("transcript_path", transcript.to_string_lossy().into());
    set("cwd", action.cwd.to_string_lossy().into());
    set("hook_event_name", action.event.name().into());
    if let Some(prompt) = &action.prompt {
        set("prompt", prompt.as_str().into());
    }
    if action.event.is_stop() {
        set("stop_hook_active", false.into());
        set("last_assistant_message", action.last_message.as_deref().unwrap_or_default().into());
    }
    if let Some(call) = &action.tool {
        let mut input = call.input.clone();
        if let Some(path) = call.text("file_path") {
            input["file_path"] = action.cwd.join(path).to_string_lossy().into();
        }
        set("tool_name", call.name.as_str().into());
        set("tool_input", input);
        if let Some(response) = response(call) {
            set("tool_response", response);
        }
    }
    payload.extend(action.fields.clone());
    Value::Object(payload)
}

/// Other agents give a command's output as bare text, where scripts expect `stdout`.
fn response(call: &ToolCall) -> Option<Value> {
    Some(match &call.result.as_ref()?.value {
        Value::String(text) if call.name == "Bash" => {
            json!({ "stdout": text, "stderr": "", "interrupted": false })
        }
        other => other.clone(),
    })
}
