//! Cursor, from its documentation alone.

use hookwright_rules::Event;

use super::Ability::*;
use super::profile::{Profile, TimeUnit, on};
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
        on("beforeSubmitPrompt", Event::UserPromptSubmit, &[Refuse]),
        // An ask is accepted here, and not enforced.
        on("preToolUse", Event::PreToolUse, &[Refuse, Rewrite]),
        on("postToolUse", Event::PostToolUse, &[Inform]),
        on("postToolUseFailure", Event::PostToolUse, &[]),
        on("preCompact", Event::PreCompact, &[Warn]),
        on("stop", Event::Stop, &[Refuse]),
        on("subagentStart", Event::SubagentStart, &[]),
        on("subagentStop", Event::SubagentStop, &[Refuse]),
    ],
    other_events: &[
        "beforeShellExecution",
        "afterShellExecution",
        "beforeMCPExecution",
        "afterMCPExecution",
        "beforeReadFile",
        "afterFileEdit",
        "afterAgentResponse",
        "afterAgentThought",
        "beforeTabFileRead",
        "afterTabFileEdit",
        "workspaceOpen",
    ],
    time_unit: TimeUnit::Seconds,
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
};
