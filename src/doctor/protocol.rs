//! What an agent sends to a hook that is not hookwright's: its tools, fields and variables.

use hookwright_rules::Event;

use super::among;
use crate::agents::Agent;

/// The kinds of event that differ in what a hook can do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Moment {
    BeforeTool,
    /// The agent is about to ask the person.
    Permission,
    AfterTool,
    Prompt,
    Stop,
    Other,
}

impl Moment {
    pub fn of(agent: Agent, event: &str) -> Self {
        if event.eq_ignore_ascii_case("PermissionRequest") {
            return Self::Permission;
        }
        if among("beforeShellExecution beforeMCPExecution beforeReadFile", event) {
            return Self::BeforeTool;
        }
        match agent.event_named(event).or(Agent::Claude.event_named(event)).map(|row| row.event) {
            Some(Event::PreToolUse) => Self::BeforeTool,
            Some(Event::PostToolUse) => Self::AfterTool,
            Some(Event::UserPromptSubmit) => Self::Prompt,
            Some(Event::Stop | Event::SubagentStop) => Self::Stop,
            _ => Self::Other,
        }
    }

    pub fn has_tool(self) -> bool {
        matches!(self, Self::BeforeTool | Self::Permission | Self::AfterTool)
    }

    /// Whether a hook here can keep something from happening.
    pub fn is_gate(self) -> bool {
        matches!(self, Self::BeforeTool | Self::Prompt | Self::Stop)
    }

    /// What happens when a hook here does not block.
    pub fn unblocked(self) -> &'static str {
        match self {
            Self::BeforeTool => "the call goes ahead",
            Self::Permission => "the person is asked as usual",
            Self::Prompt => "the prompt goes through",
            Self::Stop => "the turn ends",
            Self::AfterTool | Self::Other => "the session goes on without it",
        }
    }
}

/// A tool and the fields of its input. Those after `|` are optional.
#[derive(Debug, Clone, Copy)]
pub struct Tool {
    pub name: &'static str,
    fields: &'static str,
}

impl Tool {
    pub fn has(self, field: &str) -> bool {
        among(self.fields, field)
    }

    pub fn knows_fields(self) -> bool {
        !self.fields.is_empty()
    }

    pub fn required(self) -> impl Iterator<Item = &'static str> {
        self.fields.split_whitespace().take_while(|field| *field != "|")
    }
}

const CLAUDE_TOOLS: [(&str, &str); 10] = [
    ("Bash", "command | description timeout run_in_background dangerouslyDisableSandbox"),
    ("Read", "file_path | offset limit pages"),
    ("Write", "file_path content"),
    ("Edit", "file_path old_string new_string | replace_all"),
    ("MultiEdit", "file_path edits"),
    ("NotebookEdit", "notebook_path new_source | cell_id cell_type edit_mode"),
    ("WebFetch", "url prompt"),
    ("WebSearch", "query | allowed_domains blocked_domains"),
    ("Glob", "pattern | path"),
    ("Grep", "pattern | path glob type output_mode head_limit offset multiline context"),
];
const CLAUDE_OTHERS: &str = "Agent Task TodoWrite Skill ExitPlanMode EnterPlanMode AskUserQuestion \
    PowerShell LS LSP NotebookRead BashOutput KillShell SlashCommand TaskCreate TaskUpdate TaskGet \
    TaskList TaskOutput TaskStop ToolSearch SendMessage Monitor EnterWorktree ExitWorktree";
const CODEX_TOOLS: [(&str, &str); 2] =
    [("Bash", "command | description"), ("apply_patch", "command")];
const GEMINI_TOOLS: [(&str, &str); 4] = [
    ("run_shell_command", "command | dir_path description is_background"),
    ("read_file", "file_path | start_line end_line"),
    ("write_file", "file_path content"),
    ("replace", "file_path old_string new_string | instruction allow_multiple"),
];
const COPILOT_TOOLS: [(&str, &str); 4] = [
    ("bash", "command | description mode"),
    ("view", "path | view_range"),
    ("create", "path file_text"),
    ("edit", "path old_str new_str"),
];

/// The tools that the agent is known to have. It may have more.
pub fn tools(agent: Agent) -> Vec<Tool> {
    let described: &[_] = match agent {
        Agent::Claude => &CLAUDE_TOOLS,
        Agent::Codex => &CODEX_TOOLS,
        Agent::Gemini => &GEMINI_TOOLS,
        Agent::Copilot => &COPILOT_TOOLS,
        Agent::Cursor | Agent::OpenCode => &[],
    };
    let others = CLAUDE_OTHERS.split_whitespace().filter(|_| agent == Agent::Claude);
    let others = others.chain(agent.tool_names().map(|(native, _)| native));
    let others = others.filter(|name| described.iter().all(|(known, _)| known != name));
    let all = described.iter().copied().chain(others.map(|name| (name, "")));
    all.map(|(name, fields)| Tool { name, fields }).collect()
}

/// The agent's own name for a tool that some agent calls `name`.
pub fn counterpart(agent: Agent, name: &str) -> Option<&'static str> {
    let mut known = Agent::ALL.into_iter().flat_map(Agent::tool_names);
    let neutral = known.find(|(native, _)| *native == name).map_or(name, |(_, neutral)| neutral);
    let own = agent.tool_names().find(|(_, it)| *it == neutral).map(|(native, _)| native);
    own.or_else(|| tools(agent).into_iter().map(|tool| tool.name).find(|it| *it == neutral))
}

/// The names of the event's own fields.
#[derive(Debug, Clone, Copy)]
pub struct Spelling {
    pub tool: &'static str,
    pub input: &'static str,
    pub result: &'static str,
}

impl Spelling {
    /// Copilot CLI picks its spelling by that of the event's name.
    pub fn of(agent: Agent, event: &str) -> Self {
        let usual = Self { tool: "tool_name", input: "tool_input", result: "tool_response" };
        match agent {
            Agent::Copilot if event.starts_with(char::is_lowercase) => {
                Self { tool: "toolName", input: "toolArgs", result: "toolResult" }
            }
            Agent::Copilot => Self { result: "tool_result", ..usual },
            Agent::Cursor => Self { result: "tool_output", ..usual },
            _ => usual,
        }
    }
}

/// The variables that hold the project's folder, the agent's own first.
pub fn project_variables(agent: Agent) -> &'static [&'static str] {
    match agent {
        Agent::Claude => &["CLAUDE_PROJECT_DIR"],
        Agent::Gemini => &["GEMINI_PROJECT_DIR", "GEMINI_CWD", "CLAUDE_PROJECT_DIR"],
        Agent::Copilot => &["COPILOT_PROJECT_DIR", "CLAUDE_PROJECT_DIR"],
        Agent::Cursor => &["CURSOR_PROJECT_DIR", "CLAUDE_PROJECT_DIR"],
        Agent::Codex | Agent::OpenCode => &[],
    }
}

/// Whether people expect an agent to put the event, or a part of it, in the variable `name`.
pub fn seems_to_hold_event(name: &str) -> bool {
    let agents = ["CLAUDE_CODE_", "CLAUDE_", "GEMINI_", "CODEX_", "COPILOT_", "CURSOR_"];
    let prefixed = agents.iter().find_map(|prefix| name.strip_prefix(prefix));
    let rest = prefixed.unwrap_or(name).trim_start_matches("HOOK_");
    let parts = "TOOL_INPUT TOOL_NAME TOOL_ARG TOOL_PARAM TOOL_OUTPUT TOOL_RES TOOL_USE TOOL_CALL \
                 TOOL_COMMAND TOOL_FILE USER_PROMPT";
    let after_prefix = "FILE FILES FILE_PATH FILE_PATHS FILEPATH COMMAND BASH_COMMAND PROMPT INPUT \
                        EVENT EVENT_DATA PAYLOAD TOOL MODIFIED_FILES EDITED_FILE NOTIFICATION";
    parts.split_whitespace().any(|part| rest.starts_with(part))
        || prefixed.is_some() && among(after_prefix, rest)
}
