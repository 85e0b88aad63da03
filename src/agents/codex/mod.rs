//! Codex CLI.

mod entry;
pub mod trust;

use std::path::Path;

use hookwright_rules::Event;
use hookwright_runtime::json;
use memchr::memmem;
use serde_json::{Value, json};

use super::Ability::*;
use super::answer::Answer;
use super::fields::{Fields, object};
use super::profile::{Leniency, NativeEvent, Profile, TimeUnit, on};
use super::settings::{Folder, Source};
use super::tools::{Field, WORKDIR, tool};
use super::{Scope, Shape, claude};
use crate::history;

pub(super) static PROFILE: Profile = Profile {
    name: "codex",
    title: "Codex",
    tested_version: Some("0.177.4"),
    programs: &["codex"],
    events: &[
        on("SessionStart", Event::SessionStart, &[Inform, Warn]),
        on("SessionEnd", Event::SessionEnd, &[]),
        on("UserPromptSubmit", Event::UserPromptSubmit, &[Refuse, Inform, Warn]),
        on("PreToolUse", Event::PreToolUse, &[Refuse, Rewrite, Inform, Warn]),
        on("PostToolUse", Event::PostToolUse, &[Mask, Inform, Warn]),
        on("PreCompact", Event::PreCompact, &[Warn]),
        on("PostCompact", Event::PostCompact, &[Warn]),
        on("Stop", Event::Stop, &[Refuse, Warn]),
        on("SubagentStart", Event::SubagentStart, &[Inform, Warn]),
        on("SubagentStop", Event::SubagentStop, &[Refuse, Warn]),
        on("PermissionRequest", Event::Notification, &[Warn]),
    ],
    narrow_events: &[],
    other_events: &["Interrupt"],
    time_unit: TimeUnit::Seconds,
    json: Leniency::NONE,
    merges_twins: false,
    advice: &[
        (
            Some(Scope::Project),
            "It loads this file only in a project that you have told it to trust.",
        ),
        (
            Some(Scope::Project),
            "Each teammate must approve the hooks in Codex, or run this command too.",
        ),
    ],
    folder: Folder::Movable { default: ".codex", variable: "CODEX_HOME" },
    sources: &[
        Source(Scope::User, "hooks.json", Shape::Groups),
        Source(Scope::User, "config.toml", Shape::TomlGroups),
        Source(Scope::Project, ".codex/hooks.json", Shape::Groups),
        Source(Scope::Project, ".codex/config.toml", Shape::TomlGroups),
    ],
    tools: &[
        tool("Bash", "Bash", &[]),
        // The shell's name in transcripts.
        tool(
            "exec_command",
            "Bash",
            &[Field::Renamed("cmd", "command"), Field::Renamed("workdir", WORKDIR)],
        ),
        tool("apply_patch", "apply_patch", &[Field::Bare("command")]),
        tool("view_image", "Read", &[Field::Renamed("path", "file_path")]),
        tool("spawn_agent", "Agent", SPAWN),
        tool("collaborationspawn_agent", "Agent", SPAWN),
    ],
    read,
    write,
};

const SPAWN: &[Field] =
    &[Field::Renamed("message", "prompt"), Field::Renamed("agent_type", "subagent_type")];

fn read(mut fields: Fields) -> Option<Fields> {
    match fields.event() {
        "PermissionRequest" => {
            let tool = fields.text("tool_name").unwrap_or("a tool");
            fields.set("message", format!("Codex needs your permission to use {tool}"));
            fields.set("notification_type", "permission_prompt");
        }
        "PostToolUse" if fields.text("tool_name") == Some("Bash") => {
            fields.set("is_error", command_failed(&fields));
        }
        _ => {}
    }
    Some(fields)
}

/// The payload has no exit code. The transcript has it, in one of its last lines.
fn command_failed(fields: &Fields) -> Option<bool> {
    let quoted_id = format!("\"{}\"", fields.text("tool_use_id")?);
    let call = memmem::Finder::new(&quoted_id);
    history::find_last(Path::new(fields.text("transcript_path")?), |line| {
        if call.find(line).is_none() {
            return memmem::find(line, br#""type":"turn_context""#).map(|_| false);
        }
        let record: Value = json::parse(line).ok()?;
        Some(record.pointer("/payload/item/exit_code")?.as_i64()? != 0)
    })
}

/// Codex drops a whole answer for one key that it does not expect.
fn write(event: &NativeEvent, mut answer: Answer) -> String {
    let (denial, block) = match answer.take_reason() {
        reason if event.event == Event::PreToolUse => (reason, None),
        reason => (None, reason.or(answer.take_output_text())),
    };
    let input = answer.input.map(|input| match input {
        Value::String(patch) => json!({ "command": patch }),
        input => input,
    });
    // A rewrite is void without `allow`, which here grants nothing: approval and sandbox still apply.
    let decision = denial.as_ref().map(|_| "deny").or(input.as_ref().map(|_| "allow"));
    let specific = object([
        ("permissionDecision", decision.into()),
        ("permissionDecisionReason", denial.into()),
        ("updatedInput", input.into()),
        ("additionalContext", answer.context.into()),
    ]);
    claude::envelope(event, block, specific, answer.warning)
}
