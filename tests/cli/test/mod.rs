//! `hookwright test`.

mod agents;
mod reaching;
mod rules;
mod scripts;

use serde_json::json;

use crate::support::{Done, Project};

const SCRIPT: &str = ".claude/hooks/guard.sh";
const COMMAND: &str = "\"$CLAUDE_PROJECT_DIR\"/.claude/hooks/guard.sh";
const GUARD: &str = "grep -q deploy || exit 0; echo 'No deploys.' >&2; exit 2";
const BOTH_SIDES: &str = "verdict = 'refuses'\nmust_fire = ['make deploy']\nmust_pass = ['ls']";

/// A script with this `body`, registered with Claude Code for Bash and described by `keys`.
fn described(body: &str, keys: &str) -> Project {
    let project = Project::new().rules(&format!("[hooks.guard]\nregistered = 'guard.sh'\n{keys}"));
    project.write_executable(SCRIPT, &format!("#!/bin/sh\n{body}\n"));
    register(&project, "PreToolUse", "Bash", COMMAND);
    project
}

fn register(project: &Project, event: &str, matcher: &str, command: &str) {
    let handler = json!({ "type": "command", "command": command });
    project.write(".claude/settings.json", settings(event, matcher, handler));
}

fn settings(event: &str, matcher: &str, handler: serde_json::Value) -> String {
    json!({ "hooks": { event: [{ "matcher": matcher, "hooks": [handler] }] } }).to_string()
}

fn test(project: &Project) -> Done {
    project.hookwright(&["test", "--trust"])
}

#[track_caller]
fn assert_passes(project: &Project) {
    let done = test(project);
    assert_eq!(done.code, 0, "{done}");
}

/// Each check's result by its first letter: passed, failed or could not verify.
fn results(project: &Project) -> String {
    let report = project.hookwright(&["test", "--trust", "--json"]).json();
    let suites = report["suites"].as_array().unwrap().iter();
    let checks = suites.flat_map(|suite| suite["checks"].as_array().unwrap());
    checks.map(|check| &check["result"].as_str().unwrap()[..1]).collect()
}
