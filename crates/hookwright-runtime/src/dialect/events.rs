//! What each event lets a hook do. A new event is a new row.

use std::time::Duration;

use crate::Event;

/// How a dialect treats one event.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct EventRules {
    /// Its `hook_event_name`.
    pub name: &'static str,
    /// What a group's `matcher` is tested against.
    pub subject: Subject,
    /// Exit 2 and `decision: "block"` deny it.
    pub can_deny: bool,
    /// `continue: false` stops the agent.
    pub can_stop: bool,
    /// `additionalContext` reaches the model.
    pub takes_context: bool,
    /// Plain text on standard output is context too.
    pub takes_plain_text: bool,
    /// A denial here means "go on working", so `onFailure` never causes one.
    pub ends_turn: bool,
    /// Context holds the turn as a denial does, and `continue: false` overrides both.
    pub context_holds_turn: bool,
    /// A broken hook or settings file denies it.
    pub broken_denies: bool,
    /// Hooks run one after another, and each sees the rewrites before it.
    pub sequential: bool,
    /// For a hook without a `timeout` of its own.
    pub timeout: Duration,
}

/// The part of an event that matchers test.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    /// The matcher is ignored.
    Ignored,
    /// `tool_name`.
    Tool,
    /// This field.
    Field(&'static str),
    /// `tool_name` or this field.
    ToolOr(&'static str),
    /// The last part of `file_path`.
    FileName,
}

impl Subject {
    /// The names in `event` of which a matcher must match one.
    pub fn names(self, event: &Event) -> impl Iterator<Item = &str> {
        let names = match self {
            Self::Ignored => [None, None],
            Self::Tool => [event.tool_name(), None],
            Self::Field(field) => [event.text(field), None],
            Self::ToolOr(field) => [event.tool_name(), event.text(field)],
            Self::FileName => [event.text("file_path").and_then(|p| p.rsplit('/').next()), None],
        };
        names.into_iter().flatten().filter(|name| !name.is_empty())
    }
}

use Subject::{Field, FileName, Ignored, Tool, ToolOr};

const fn waibee(name: &'static str, subject: Subject) -> EventRules {
    EventRules {
        name,
        subject,
        can_deny: true,
        can_stop: true,
        takes_context: true,
        takes_plain_text: false,
        ends_turn: false,
        context_holds_turn: false,
        broken_denies: false,
        sequential: false,
        timeout: Duration::from_secs(60),
    }
}

pub(super) static WAIBEE: [EventRules; 11] = [
    waibee("SessionStart", Ignored),
    waibee("SessionEnd", Ignored),
    waibee("UserPromptSubmit", Ignored),
    EventRules { sequential: true, broken_denies: true, ..waibee("PreToolUse", Tool) },
    EventRules { sequential: true, ..waibee("PostToolUse", Tool) },
    waibee("PreCompact", Ignored),
    waibee("PostCompact", Ignored),
    EventRules { ends_turn: true, ..waibee("Stop", Ignored) },
    waibee("SubagentStart", Ignored),
    EventRules { ends_turn: true, ..waibee("SubagentStop", Ignored) },
    waibee("Notification", ToolOr("notification_type")),
];

/// An event of Claude Code that a hook can only watch.
const fn watched(name: &'static str, subject: Subject) -> EventRules {
    EventRules {
        can_deny: false,
        can_stop: false,
        takes_context: false,
        timeout: Duration::from_secs(600),
        ..waibee(name, subject)
    }
}

/// One that it can also give context on.
const fn informed(name: &'static str, subject: Subject) -> EventRules {
    EventRules { takes_context: true, ..watched(name, subject) }
}

/// One that it can deny.
const fn gated(name: &'static str, subject: Subject) -> EventRules {
    EventRules { can_deny: true, ..watched(name, subject) }
}

/// One that it can deny, stop the agent on and give context on.
const fn steered(name: &'static str, subject: Subject) -> EventRules {
    EventRules { can_stop: true, takes_context: true, ..gated(name, subject) }
}

const fn turn_end(name: &'static str, subject: Subject) -> EventRules {
    EventRules { ends_turn: true, context_holds_turn: true, ..steered(name, subject) }
}

pub(super) static CLAUDE: [EventRules; 35] = [
    steered("PreToolUse", Tool),
    watched("PermissionRequest", Tool),
    watched("PermissionDenied", Tool),
    steered("PostToolUse", Tool),
    EventRules { takes_context: true, ..gated("PostToolUseFailure", Tool) },
    steered("PostToolBatch", Ignored),
    EventRules {
        takes_plain_text: true,
        timeout: Duration::from_secs(30),
        ..steered("UserPromptSubmit", Ignored)
    },
    steered("UserPromptExpansion", Field("command_name")),
    turn_end("Stop", Ignored),
    watched("StopFailure", Field("error")),
    informed("SubagentStart", Field("agent_type")),
    turn_end("SubagentStop", Field("agent_type")),
    EventRules { takes_plain_text: true, ..informed("SessionStart", Field("source")) },
    EventRules { timeout: Duration::from_millis(1500), ..watched("SessionEnd", Field("reason")) },
    gated("PreCompact", Field("trigger")),
    watched("PostCompact", Field("trigger")),
    gated("ConfigChange", Field("source")),
    watched("Notification", Field("notification_type")),
    informed("Setup", Field("trigger")),
    watched("InstructionsLoaded", Field("load_reason")),
    watched("CwdChanged", Ignored),
    watched("FileChanged", FileName),
    watched("MessageDisplay", Ignored),
    watched("Interrupt", Ignored),
    gated("PreModelSwitch", Ignored),
    watched("PostModelSwitch", Ignored),
    gated("TeammateIdle", Ignored),
    gated("TaskCreated", Ignored),
    gated("TaskCompleted", Ignored),
    gated("Elicitation", Field("mcp_server_name")),
    gated("ElicitationResult", Field("mcp_server_name")),
    gated("WorktreeCreate", Ignored),
    watched("WorktreeRemove", Ignored),
    watched("DirectoryAdded", Ignored),
    gated("PreSkillShellCommand", Ignored),
];
