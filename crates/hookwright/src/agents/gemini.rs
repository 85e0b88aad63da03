//! Gemini CLI.

use hookwright_rules::Event;

use super::Ability::*;
use super::profile::{Profile, TimeUnit, on};
use super::settings::{Folder, Source};
use super::tools::{Field, WORKDIR, tool};
use super::{Scope, Shape};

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
        on("BeforeTool", Event::PreToolUse, &[Refuse, Rewrite, Warn]),
        on("AfterTool", Event::PostToolUse, &[Mask, Inform, Warn]),
        on("PreCompress", Event::PreCompact, &[Warn]),
        on("AfterAgent", Event::Stop, &[Refuse, Warn]),
        on("Notification", Event::Notification, &[Warn]),
    ],
    other_events: &["BeforeModel", "AfterModel", "BeforeToolSelection"],
    time_unit: TimeUnit::Milliseconds,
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
};

const FOLDER: Field = Field::Renamed("dir_path", "path");
