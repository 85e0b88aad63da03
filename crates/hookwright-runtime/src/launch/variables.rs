//! The environment variables that describe an event.

use super::{Launcher, tool_input};
use crate::Event;
use crate::dialect::Variables;

/// Linux refuses to start a program if one `NAME=value` and its final zero exceed 128 KiB.
const LONGEST_TOOL_INPUT: usize = (128 << 10) - "TOOL_INPUT=\0".len();
const LONGEST_FIELD: usize = 4096;

/// A variable with no value must be unset.
type Variable = (&'static str, Option<String>);

/// The variables, and whether `TOOL_INPUT` had to be shortened.
pub(super) fn describe(event: &Event, launcher: &Launcher) -> (Vec<Variable>, bool) {
    match launcher.dialect.table().variables {
        Variables::Event => of_event(event, &launcher.project.to_string_lossy()),
        Variables::Client => (of_client(event), false),
    }
}

fn of_event(event: &Event, project: &str) -> (Vec<Variable>, bool) {
    let field = |name| value(event.text(name).unwrap_or_default());
    let fitted = event.tool_input().map(|input| tool_input::fit(input, LONGEST_TOOL_INPUT));
    let (input, truncated) = fitted.unwrap_or_default();
    let variables = vec![
        ("HOOK_EVENT", value(event.name())),
        ("TOOL_NAME", field("tool_name")),
        ("TOOL_INPUT", Some(input)),
        ("TOOL_INPUT_TRUNCATED", truncated.then(|| "1".to_owned())),
        ("SESSION_ID", field("session_id")),
        ("TRANSCRIPT_PATH", field("transcript_path")),
        ("CWD", value(event.text("cwd").unwrap_or(project))),
        ("PROJECT_DIR", value(project)),
        ("TIMESTAMP", Some(format!("{:.3}", jiff::Timestamp::now()))),
    ];
    (variables, truncated)
}

fn of_client(event: &Event) -> Vec<Variable> {
    let effort = event.get("effort").and_then(|effort| effort["level"].as_str());
    vec![
        ("CLAUDECODE", value("1")),
        ("AI_AGENT", value("claude-code")),
        ("CLAUDE_PID", Some(std::process::id().to_string())),
        ("CLAUDE_CODE_SESSION_ID", event.text("session_id").and_then(value)),
        ("CLAUDE_EFFORT", effort.and_then(value)),
        // A host that wants the exports gives this variable a file of its own.
        ("CLAUDE_ENV_FILE", value("/dev/null").filter(|_| event.name() == "SessionStart")),
    ]
}

/// `text` as the system can pass it on: a zero byte or a huge value would keep every hook from
/// starting.
fn value(text: &str) -> Option<String> {
    Some(text[..text.floor_char_boundary(LONGEST_FIELD)].replace('\0', ""))
}
