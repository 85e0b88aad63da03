//! OpenCode, which has no command hooks: a small plugin hands its callbacks to hookwright.

use hookwright_rules::Event;

use super::Ability::*;
use super::profile::{Profile, TimeUnit, on};
use super::settings::{Folder, Source};
use super::tools::{Field, WORKDIR, tool};
use super::{Scope, Shape};

pub(super) static PROFILE: Profile = Profile {
    name: "opencode",
    title: "OpenCode",
    tested_version: Some("1.19.5"),
    programs: &["opencode"],
    events: &[
        on("session.created", Event::SessionStart, &[Inform, Warn]),
        on("dispose", Event::SessionEnd, &[]),
        on("chat.message", Event::UserPromptSubmit, &[Refuse, Inform, Warn]),
        on("tool.execute.before", Event::PreToolUse, &[Refuse, Rewrite, Inform, Warn]),
        on("tool.execute.after", Event::PostToolUse, &[Mask, Inform, Warn]),
        on("message.part.updated", Event::PostToolUse, &[Warn]),
        on("experimental.session.compacting", Event::PreCompact, &[Warn]),
        on("session.compacted", Event::PostCompact, &[Warn]),
        on("session.idle", Event::Stop, &[Refuse, Warn]),
        on("session.created", Event::SubagentStart, &[Inform, Warn]),
        on("session.idle", Event::SubagentStop, &[Warn]),
        on("permission.asked", Event::Notification, &[Warn]),
    ],
    other_events: &[],
    time_unit: TimeUnit::Milliseconds,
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
};

const PATH: Field = Field::Renamed("filePath", "file_path");
