//! Cursor, from its documentation alone.

use hookwright_rules::Event;
use hookwright_runtime::json;
use serde_json::{Value, json};

use super::Ability::*;
use super::answer::Answer;
use super::fields::{Fields, object};
use super::profile::{Leniency, NativeEvent, Profile, TimeUnit, on};
use super::settings::{Folder, Source};
use super::tools::{Field, WORKDIR, tool};
use super::{Scope, Shape};

pub(super) static PROFILE: Profile = Profile {
    name: "cursor",
    title: "Cursor",
    tested_version: None,
    programs: &["cursor", "cursor-agent"],
    events: &[
        on("sessionStart", Event::SessionStart, &[Inform]),
        on("sessionEnd", Event::SessionEnd, &[]),
        on("beforeSubmitPrompt", Event::UserPromptSubmit, &[Refuse, InformLater]),
        // An ask is accepted here, and not enforced.
        on("preToolUse", Event::PreToolUse, &[Refuse, Rewrite, InformLater]),
        on("postToolUse", Event::PostToolUse, &[Inform]),
        on("postToolUseFailure", Event::PostToolUse, &[InformLater]),
        on("preCompact", Event::PreCompact, &[Warn]),
        on("stop", Event::Stop, &[Refuse]),
        on("subagentStart", Event::SubagentStart, &[]),
        on("subagentStop", Event::SubagentStop, &[Refuse]),
    ],
    narrow_events: &[
        on("beforeShellExecution", Event::PreToolUse, &[Refuse, Ask]),
        on("beforeReadFile", Event::PreToolUse, &[Refuse]),
        on("afterFileEdit", Event::PostToolUse, &[]),
    ],
    other_events: &[
        "afterShellExecution",
        "beforeMCPExecution",
        "afterMCPExecution",
        "afterAgentResponse",
        "afterAgentThought",
        "beforeTabFileRead",
        "afterTabFileEdit",
        "workspaceOpen",
    ],
    time_unit: TimeUnit::Seconds,
    json: Leniency::NONE,
    merges_twins: true,
    advice: &[
        (
            None,
            "Support is written from its documentation: check that `hookwright log` shows its calls.",
        ),
        (
            Some(Scope::Project),
            "It loads this file only in a workspace that you have told it to trust.",
        ),
    ],
    folder: Folder::Home(".cursor"),
    sources: &[
        Source(Scope::User, "hooks.json", Shape::Flat),
        Source(Scope::Project, ".cursor/hooks.json", Shape::Flat),
        Source(Scope::Managed, "/etc/cursor/hooks.json", Shape::Flat),
    ],
    tools: &[
        tool("Shell", "Bash", &[Field::Renamed("working_directory", WORKDIR)]),
        tool("Read", "Read", &[]),
        tool("Write", "Write", &[]),
        tool("Delete", "Delete", &[]),
        tool("Grep", "Grep", &[]),
        tool("Task", "Agent", &[]),
    ],
    read,
    write,
};

fn read(mut fields: Fields) -> Option<Fields> {
    let roots = fields.take("workspace_roots");
    if fields.text("cwd").is_none_or(str::is_empty) {
        fields.set("cwd", roots[0].as_str());
    }
    fields.take("user_email");
    fields.rename("conversation_id", "session_id");
    fields.rename("subagent_type", "agent_type");
    fields.rename("summary", "last_assistant_message");
    fields.rename("error_message", "error");
    match fields.event() {
        "sessionStart" => fields.set("source", "startup"),
        // The person ended the turn, or it broke off. Holding it would start it again.
        "stop" if fields.text("status").is_some_and(|status| status != "completed") => return None,
        "postToolUse" => read_result(&mut fields),
        "beforeShellExecution" => gather_call(&mut fields, "Shell", &["command"]),
        "beforeReadFile" => gather_call(&mut fields, "Read", &["file_path"]),
        "afterFileEdit" => gather_call(&mut fields, "MultiEdit", &["file_path", "edits"]),
        _ => {}
    }
    Some(fields)
}

fn read_result(fields: &mut Fields) {
    let output = fields.take("tool_output");
    let inner = output.as_str().and_then(|text| json::parse::<Value>(text.as_bytes()).ok());
    let output = inner.unwrap_or(output);
    fields.set("is_error", output["exitCode"].as_i64().map(|code| code != 0));
    fields.set("tool_response", output);
}

/// A narrow event has the call's input among its own fields.
fn gather_call(fields: &mut Fields, tool: &str, names: &[&str]) {
    let input: Value = names.iter().map(|name| (*name, fields.take(name))).collect();
    fields.set("tool_name", tool);
    fields.set("tool_input", input);
}

fn write(event: &NativeEvent, answer: Answer) -> String {
    let mut fields = match (answer.objection, event.event) {
        (None, _) => object([("user_message", answer.warning.into())]),
        (Some(objection), Event::PreToolUse) => object([
            ("permission", json!(objection.refusal)),
            ("agent_message", objection.reason.as_str().into()),
            ("user_message", objection.reason.into()),
        ]),
        (Some(objection), Event::UserPromptSubmit) => {
            object([("continue", false.into()), ("user_message", objection.reason.into())])
        }
        (Some(objection), _) => object([("followup_message", objection.reason.into())]),
    };
    fields.set("updated_input", answer.input);
    fields.set("additional_context", answer.context);
    // Cursor may take empty output for a failure.
    if fields.is_empty() { "{}\n".into() } else { fields.line() }
}
