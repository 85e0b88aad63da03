//! Codex CLI.

use hookwright_rules::Event;

use super::Ability::*;
use super::profile::{Profile, TimeUnit, on};
use super::settings::{Folder, Source};
use super::tools::{Field, WORKDIR, tool};
use super::{Scope, Shape};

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
    other_events: &["Interrupt"],
    time_unit: TimeUnit::Seconds,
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
};

const SPAWN: &[Field] =
    &[Field::Renamed("message", "prompt"), Field::Renamed("agent_type", "subagent_type")];
