//! GitHub Copilot CLI.

use std::path::Path;
use std::thread;
use std::time::Duration;

use hookwright_rules::Event;
use hookwright_runtime::json;
use jiff::Timestamp;
use serde_json::{Value, json};

use super::Ability::*;
use super::answer::Answer;
use super::fields::{Fields, object};
use super::profile::{Leniency, NativeEvent, Profile, TimeUnit, on};
use super::settings::{Folder, Source};
use super::tools::{Field, tool};
use super::{Agent, Scope, Shape};
use crate::history;

pub(super) static PROFILE: Profile = Profile {
    name: "copilot",
    title: "Copilot CLI",
    tested_version: Some("1.0.102"),
    programs: &["copilot"],
    events: &[
        on("sessionStart", Event::SessionStart, &[Inform, Warn]),
        on("sessionEnd", Event::SessionEnd, &[]),
        on("userPromptSubmitted", Event::UserPromptSubmit, &[Refuse, Inform, Warn]),
        on("preToolUse", Event::PreToolUse, &[Refuse, Ask, Rewrite, Inform, Warn]),
        on("postToolUse", Event::PostToolUse, &[Mask, Inform, Warn]),
        on("postToolUseFailure", Event::PostToolUse, &[Inform, Warn]),
        on("preCompact", Event::PreCompact, &[Warn]),
        on("agentStop", Event::Stop, &[Refuse, Warn]),
        on("subagentStart", Event::SubagentStart, &[Inform, Warn]),
        on("subagentStop", Event::SubagentStop, &[Refuse, Warn]),
        on("notification", Event::Notification, &[]),
    ],
    narrow_events: &[],
    // Claude Code's spelling of a name selects payloads in Claude Code's style.
    other_events: &[
        "permissionRequest",
        "userPromptTransformed",
        "errorOccurred",
        "SessionStart",
        "SessionEnd",
        "UserPromptSubmit",
        "PreToolUse",
        "PostToolUse",
        "PostToolUseFailure",
        "PreCompact",
        "Stop",
        "SubagentStart",
        "SubagentStop",
        "Notification",
        "PermissionRequest",
        "ErrorOccurred",
    ],
    time_unit: TimeUnit::Seconds,
    json: Leniency::NONE,
    merges_twins: false,
    advice: &[(
        Some(Scope::Project),
        "It loads this file only in a folder that you have told it to trust.",
    )],
    folder: Folder::Movable { default: ".copilot", variable: "COPILOT_HOME" },
    sources: &[
        Source(Scope::User, "hooks/hookwright.json", Shape::Flat),
        Source(Scope::User, "hooks/*.json", Shape::Flat),
        Source(Scope::User, "settings.json", Shape::Flat),
        Source(Scope::Project, ".github/hooks/hookwright.json", Shape::Flat),
        Source(Scope::Project, ".github/hooks/*.json", Shape::Flat),
        Source(Scope::Project, ".github/copilot/settings.json", Shape::Flat),
        Source(Scope::Local, ".github/copilot/settings.local.json", Shape::Flat),
        Source(Scope::Managed, "/etc/github-copilot/policy.d/*.json", Shape::Flat),
    ],
    tools: &[
        tool("bash", "Bash", &[Field::Background("mode", "async")]),
        tool("view", "Read", &[PATH, Field::LinePair("view_range")]),
        tool("create", "Write", &[PATH, Field::Renamed("file_text", "content")]),
        tool(
            "edit",
            "Edit",
            &[
                PATH,
                Field::Renamed("old_str", "old_string"),
                Field::Renamed("new_str", "new_string"),
            ],
        ),
        tool("apply_patch", "apply_patch", &[Field::Bare("command")]),
        tool("grep", "Grep", &[PATHS]),
        tool("rg", "Grep", &[PATHS]),
        tool("glob", "Glob", &[PATHS]),
        tool("web_fetch", "WebFetch", &[]),
        tool("task", "Agent", &[Field::Renamed("agent_type", "subagent_type")]),
    ],
    read,
    write,
};

/// For the transcript, counted from the event.
const LONGEST_WAIT: Duration = Duration::from_secs(3);

const PATH: Field = Field::Renamed("path", "file_path");
const PATHS: Field = Field::Renamed("paths", "path");

/// Copilot's own payloads do not name their event. The first of these fields that is there does.
const TELLTALES: &[(&str, &str)] = &[
    ("hookName", "permissionRequest"),
    ("toolResult", "postToolUse"),
    ("errorContext", "errorOccurred"),
    ("error", "postToolUseFailure"),
    ("toolName", "preToolUse"),
    ("transformedPrompt", "userPromptTransformed"),
    ("prompt", "userPromptSubmitted"),
    ("response", "subagentStop"),
    ("stopReason", "agentStop"),
    ("agentName", "subagentStart"),
    ("trigger", "preCompact"),
    ("source", "sessionStart"),
    ("reason", "sessionEnd"),
];

const NAMES: &[(&str, &str)] = &[
    ("sessionId", "session_id"),
    ("transcriptPath", "transcript_path"),
    ("toolName", "tool_name"),
    ("toolArgs", "tool_input"),
    ("toolResult", "tool_result"),
    ("agentId", "agent_id"),
    ("agentType", "agent_type"),
    ("customInstructions", "custom_instructions"),
    ("response", "last_assistant_message"),
    // A subagent has a session id of its own here, and shares its parent's everywhere else.
    ("parentAgentId", "session_id"),
    ("parent_agent_id", "session_id"),
];

fn read(mut fields: Fields) -> Option<Fields> {
    fields.set("hook_event_name", own_event_name(&fields));
    NAMES.iter().for_each(|(from, to)| fields.rename(from, to));
    match fields.event() {
        // `subagentStop` follows.
        "agentStop" if fields.has("agent_id") => return None,
        "agentStop" => fields.set("last_assistant_message", last_message(&fields)),
        "sessionStart" if fields.text("source") == Some("new") => fields.set("source", "startup"),
        _ => {}
    }
    read_call(&mut fields);
    Some(fields)
}

fn own_event_name(fields: &Fields) -> Option<&'static str> {
    if !fields.has("hook_event_name") {
        return TELLTALES.iter().find(|(field, _)| fields.has(field)).map(|(_, event)| *event);
    }
    let claudes = Agent::Claude.event_named(fields.event())?;
    let mut rows = PROFILE.events.iter().filter(|row| row.event == claudes.event);
    let row = if fields.has("error") { rows.next_back() } else { rows.next() };
    row.map(|row| row.name)
}

fn read_call(fields: &mut Fields) {
    // Earlier versions send the arguments as JSON in a string.
    let quoted = fields.text("tool_input").filter(|text| text.starts_with('{'));
    fields.set("tool_input", quoted.and_then(|text| json::parse::<Value>(text.as_bytes()).ok()));

    // Claude Code's style has that agent's tool names, with Copilot's input.
    let own_name = match fields.text("tool_name") {
        Some("Edit") if fields.text("tool_input").is_some() => Some("apply_patch"),
        name => PROFILE.tools.iter().find(|tool| Some(tool.name) == name).map(|tool| tool.native),
    };
    fields.set("tool_name", own_name);

    let mut result = Fields::from(fields.take("tool_result"));
    result.rename("textResultForLlm", "text_result_for_llm");
    if fields.text("tool_name") == Some("bash") {
        fields.set("is_error", result.text("text_result_for_llm").and_then(command_failed));
    }
    fields.set("tool_response", result.take("text_result_for_llm"));
}

fn command_failed(output: &str) -> Option<bool> {
    let (_, code) = output.lines().next_back()?.rsplit_once("with exit code ")?;
    Some(code != "0>")
}

/// The payload lacks it, and the transcript is written in batches, about 0.1 s late.
fn last_message(fields: &Fields) -> Option<String> {
    let transcript = Path::new(fields.text("transcript_path")?);
    let sent = match fields.0.get("timestamp")? {
        Value::String(text) => text.parse().ok()?,
        number => Timestamp::from_millisecond(number.as_i64()?).ok()?,
    };
    let is_recent = || Timestamp::now().duration_since(sent).unsigned_abs() < LONGEST_WAIT;
    while is_recent() && !has_caught_up(transcript) {
        thread::sleep(Duration::from_millis(10));
    }
    history::find_last(transcript, |line| {
        let record: Value = json::parse(line).ok()?;
        let text = record.pointer("/data/content")?.as_str()?;
        (record["type"] == "assistant.message").then(|| text.to_owned())
    })
}

/// Whether the start of this very hook has been written, after the model's words.
fn has_caught_up(transcript: &Path) -> bool {
    let latest = history::find_last(transcript, |line| {
        let record: Value = json::parse(line).ok()?;
        (record["data"]["hookType"] == "agentStop" || record["type"] == "assistant.message")
            .then(|| record["type"] == "hook.start")
    });
    latest == Some(true)
}

fn write(event: &NativeEvent, mut answer: Answer) -> String {
    let result = answer.take_output_text();
    let result = result.map(|text| json!({ "resultType": "success", "textResultForLlm": text }));
    let (decision, reason) = answer.objection.map(|o| (o.refusal, o.reason)).unzip();
    let mut fields = if event.event == Event::PreToolUse {
        object([
            ("permissionDecision", json!(decision)),
            ("permissionDecisionReason", json!(reason)),
        ])
    } else {
        object([("decision", decision.map(|_| "block").into()), ("reason", reason.into())])
    };
    fields.set("modifiedArgs", answer.input);
    fields.set("modifiedResult", result);
    fields.set("additionalContext", answer.context);
    let progress = |text: String| object([("type", "progress".into()), ("message", text.into())]);
    answer.warning.map(progress).unwrap_or_default().line() + &fields.line()
}
