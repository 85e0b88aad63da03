//! Gemini CLI.

use hookwright_rules::Event;
use serde_json::Value;

use super::Ability::*;
use super::answer::Answer;
use super::fields::{Fields, object};
use super::profile::{Leniency, NativeEvent, Profile, TimeUnit, on};
use super::settings::{Folder, Source};
use super::tools::{Field, WORKDIR, tool};
use super::{Scope, Shape, claude};

pub(super) static PROFILE: Profile = Profile {
    name: "gemini",
    title: "Gemini CLI",
    tested_version: Some("0.72.0"),
    programs: &["gemini"],
    events: &[
        on("SessionStart", Event::SessionStart, &[Inform, Warn]),
        on("SessionEnd", Event::SessionEnd, &[]),
        on("BeforeAgent", Event::UserPromptSubmit, &[Refuse, Inform, Warn]),
        // A headless session hangs on an ask, and the payload does not say that it is headless.
        on("BeforeTool", Event::PreToolUse, &[Refuse, Rewrite, InformLater, Warn]),
        on("AfterTool", Event::PostToolUse, &[Mask, Inform, Warn]),
        on("PreCompress", Event::PreCompact, &[Warn]),
        on("AfterAgent", Event::Stop, &[Refuse, Warn]),
        on("Notification", Event::Notification, &[Warn]),
    ],
    narrow_events: &[],
    other_events: &["BeforeModel", "AfterModel", "BeforeToolSelection"],
    time_unit: TimeUnit::Milliseconds,
    json: Leniency { comments: true, ..Leniency::NONE },
    merges_twins: true,
    advice: &[
        (None, "It runs no hooks in a folder that you have not told it to trust."),
        (Some(Scope::Project), "It loads this file only when it is started in the project root."),
    ],
    folder: Folder::Home(".gemini"),
    sources: &[
        Source(Scope::User, "settings.json", Shape::Groups),
        Source(Scope::Project, ".gemini/settings.json", Shape::Groups),
        Source(Scope::Managed, "/etc/gemini-cli/settings.json", Shape::Groups),
    ],
    tools: &[
        tool(
            "run_shell_command",
            "Bash",
            &[
                Field::Renamed("dir_path", WORKDIR),
                Field::Renamed("is_background", "run_in_background"),
            ],
        ),
        tool("read_file", "Read", &[Field::Lines("start_line", "end_line")]),
        tool("write_file", "Write", &[]),
        tool("replace", "Edit", &[Field::Renamed("allow_multiple", "replace_all")]),
        tool("grep_search", "Grep", &[FOLDER, Field::Renamed("include_pattern", "glob")]),
        tool("glob", "Glob", &[FOLDER]),
        tool("list_directory", "LS", &[FOLDER]),
        tool("web_fetch", "WebFetch", &[]),
        tool("google_web_search", "WebSearch", &[]),
        tool("invoke_agent", "Agent", &[Field::Renamed("agent_name", "subagent_type")]),
    ],
    read,
    write,
};

const FOLDER: Field = Field::Renamed("dir_path", "path");

fn read(mut fields: Fields) -> Option<Fields> {
    match fields.event() {
        // This one comes before every model request, whether or not anything is compressed.
        "PreCompress" if fields.text("trigger") == Some("auto") => return None,
        "BeforeAgent" => fields.set("prompt", fields.text("prompt").map(own_words)),
        "AfterTool" => read_result(&mut fields),
        "AfterAgent" => fields.rename("prompt_response", "last_assistant_message"),
        "Notification" if fields.text("notification_type") == Some("ToolPermission") => {
            fields.set("notification_type", "permission_prompt");
        }
        _ => {}
    }
    let mcp = fields.take("mcp_context");
    if let (Some(server), Some(tool)) = (mcp["server_name"].as_str(), mcp["tool_name"].as_str()) {
        fields.set("tool_name", format!("mcp__{server}__{tool}"));
    }
    Some(fields)
}

/// A headless session puts the context from its start in front of the first prompt.
fn own_words(prompt: &str) -> String {
    let after = prompt.strip_prefix("<hook_context>").and_then(|p| p.split_once("</hook_context>"));
    after.map_or(prompt, |(_, words)| words.trim_start()).to_owned()
}

/// Keeps the part of the result that the model reads.
fn read_result(fields: &mut Fields) {
    let mut response = Fields::from(fields.take("tool_response"));
    let exit_line = |text: &str| text.lines().rev().take(5).any(|l| l.starts_with("Exit Code: "));
    let command_failed = fields.text("tool_name") == Some("run_shell_command")
        && response.text("llmContent").is_some_and(exit_line);
    fields.set("is_error", command_failed || response.has("error"));
    fields.set("tool_response", response.take("llmContent"));
}

fn write(event: &NativeEvent, mut answer: Answer) -> String {
    let reason = answer.take_reason();
    if event.event == Event::PreToolUse {
        // The terminal shows nothing for a denied call.
        answer.add_warning(reason.clone());
    }
    let block = reason.or(answer.take_output_text());
    let specific = object([
        ("tool_input", Value::from(answer.input)),
        ("additionalContext", answer.context.into()),
    ]);
    claude::envelope(event, block, specific, answer.warning)
}
