//! Claude Code, and Waibee, which reads the same settings.

use hookwright_rules::{Action, Event};
use serde_json::{Map, Value};

use super::Ability::*;
use super::profile::{Profile, TimeUnit, on};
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
    folder: Folder::Movable { default: ".claude", variable: "CLAUDE_CONFIG_DIR" },
    sources: &[
        Source(Scope::User, "settings.json", Shape::Groups),
        Source(Scope::Project, ".claude/settings.json", Shape::Groups),
        Source(Scope::Local, ".claude/settings.local.json", Shape::Groups),
        Source(Scope::Managed, "/etc/claude-code/managed-settings.json", Shape::Groups),
        Source(Scope::Managed, "/etc/claude-code/managed-settings.d/*.json", Shape::Groups),
    ],
    tools: &[tool("Task", "Agent", &[])],
};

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
        if let Some(result) = &call.result {
            set("tool_response", result.value.clone());
        }
    }
    payload.extend(action.fields.clone());
    Value::Object(payload)
}
