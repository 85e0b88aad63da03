//! OpenCode, which has no command hooks: a small plugin hands its callbacks to hookwright.

use hookwright_rules::Event;
use serde_json::Value;

use super::Ability::*;
use super::answer::Answer;
use super::fields::{Fields, object};
use super::profile::{Leniency, NativeEvent, Profile, TimeUnit, on};
use super::settings::{Folder, Source};
use super::tools::{Field, WORKDIR, tool};
use super::{Scope, Shape};

pub(super) static PROFILE: Profile = Profile {
    name: "opencode",
    title: "OpenCode",
    tested_version: Some("1.19.5"),
    programs: &["opencode"],
    events: &[
        on("session.created", Event::SessionStart, &[InformLater, Warn]),
        on("dispose", Event::SessionEnd, &[]),
        on("chat.message", Event::UserPromptSubmit, &[Refuse, Inform, Warn]),
        on("tool.execute.before", Event::PreToolUse, &[Refuse, Rewrite, InformLater, Warn]),
        on("tool.execute.after", Event::PostToolUse, &[Mask, Inform, Warn]),
        on("message.part.updated", Event::PostToolUse, &[InformLater, Warn]),
        on("experimental.session.compacting", Event::PreCompact, &[Warn]),
        on("session.compacted", Event::PostCompact, &[Warn]),
        on("session.idle", Event::Stop, &[Refuse, Warn]),
        on("session.created", Event::SubagentStart, &[InformLater, Warn]),
        on("session.idle", Event::SubagentStop, &[Warn]),
        on("permission.asked", Event::Notification, &[Warn]),
    ],
    narrow_events: &[],
    other_events: &[],
    time_unit: TimeUnit::Milliseconds,
    json: Leniency::NONE,
    merges_twins: true,
    advice: &[],
    folder: Folder::Config("opencode"),
    sources: &[
        Source(Scope::User, "plugins/hookwright.js", Shape::Plugin),
        Source(Scope::Project, ".opencode/plugins/hookwright.js", Shape::Plugin),
    ],
    tools: &[
        tool("bash", "Bash", &[Field::Renamed("workdir", WORKDIR)]),
        tool("read", "Read", &[PATH]),
        tool("write", "Write", &[PATH]),
        tool(
            "edit",
            "Edit",
            &[
                PATH,
                Field::Renamed("oldString", "old_string"),
                Field::Renamed("newString", "new_string"),
                Field::Renamed("replaceAll", "replace_all"),
            ],
        ),
        tool("apply_patch", "apply_patch", &[Field::Renamed("patchText", "command")]),
        tool("grep", "Grep", &[Field::Renamed("include", "glob")]),
        tool("glob", "Glob", &[]),
        tool("webfetch", "WebFetch", &[]),
        tool("task", "Agent", &[]),
    ],
    read,
    write,
};

const PATH: Field = Field::Renamed("filePath", "file_path");

/// The plugin file, which hands each callback to the shell command `command`.
pub(super) fn plugin(command: &str) -> String {
    include_str!("plugin.js").replacen(
        "\"hookwright hook --agent opencode\"",
        &Value::from(command).to_string(),
        1,
    )
}

/// The command that a file made by [`plugin`] runs.
pub(super) fn command_in(source: &str) -> Option<String> {
    let literal = source.lines().find_map(|line| line.strip_prefix("const COMMAND = "))?;
    serde_json::from_str(literal.trim_end_matches(';')).ok()
}

/// The plugin sends a callback's two arguments as `input` and `output`, and beside them what only
/// it can know: `hook_event_name`, `cwd`, `parent_id` and `last_assistant_message`.
fn read(mut fields: Fields) -> Option<Fields> {
    let mut input = Fields::from(fields.take("input"));
    let mut output = Fields::from(fields.take("output"));
    let mut event = Fields::from(input.take("event"));
    if !event.is_empty() {
        fields.set("hook_event_name", event.take("type"));
        input = event.take("properties").into();
    }
    let mut info = Fields::from(input.take("info"));
    fields.set("session_id", input.take("sessionID"));
    fields.set("parent_id", info.take("parentID"));
    if fields.has("parent_id") {
        fields.rename("session_id", "agent_id");
        fields.rename("parent_id", "session_id");
        fields.set("agent_type", info.take("agent"));
    }
    match fields.event() {
        "session.created" => fields.set("source", "startup"),
        "chat.message" => fields.set("prompt", prompt(&output.take("parts"))?),
        "tool.execute.before" => set_call(&mut fields, &mut input, output.take("args")),
        "tool.execute.after" => {
            let arguments = input.take("args");
            set_call(&mut fields, &mut input, arguments);
            fields.set("is_error", output.take("metadata")["exit"].as_i64().map(|code| code != 0));
            // An MCP tool has `content` in place of `output`.
            output.rename("content", "output");
            fields.set("tool_response", output.take("output"));
        }
        "message.part.updated" => {
            let mut part = Fields::from(input.take("part"));
            let mut state = Fields::from(part.take("state"));
            fields.set("error", state.text("error")?);
            set_call(&mut fields, &mut part, state.take("input"));
        }
        "permission.asked" => {
            let permission = input.text("permission").unwrap_or("a tool");
            fields.set("message", format!("OpenCode needs your permission to use {permission}"));
            fields.set("notification_type", "permission_prompt");
        }
        _ => {}
    }
    Some(fields)
}

fn set_call(fields: &mut Fields, call: &mut Fields, arguments: Value) {
    fields.set("tool_name", call.take("tool"));
    fields.set("tool_use_id", call.take("callID"));
    fields.set("tool_input", arguments);
}

/// What the person typed, if the message holds any of that.
fn prompt(parts: &Value) -> Option<String> {
    let typed = parts.as_array()?.iter().filter(|part| part["synthetic"] != true);
    let text = typed.filter_map(|part| part["text"].as_str()).collect::<Vec<_>>().join("\n");
    Some(unquoted(text)).filter(|text| !text.is_empty())
}

/// `opencode run` puts quotes around a prompt that has a space in it.
pub fn unquoted(text: String) -> String {
    let quoted = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let quoted = quoted.filter(|inner| !inner.replace("\\\"", "").contains('"'));
    quoted.map(|inner| inner.replace("\\\"", "\"")).unwrap_or(text)
}

/// The plugin applies these fields and decides nothing.
fn write(_: &NativeEvent, mut answer: Answer) -> String {
    object([
        ("deny", answer.take_reason().into()),
        ("output", answer.take_output_text().into()),
        ("args", answer.input.into()),
        ("context", answer.context.into()),
        ("warning", answer.warning.into()),
    ])
    .line()
}
