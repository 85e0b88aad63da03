//! GitHub Copilot CLI.

use hookwright_rules::Event;

use super::Ability::*;
use super::profile::{Profile, TimeUnit, on};
use super::settings::{Folder, Source};
use super::tools::{Field, tool};
use super::{Scope, Shape};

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
};

const PATH: Field = Field::Renamed("path", "file_path");
const PATHS: Field = Field::Renamed("paths", "path");
