//! Copilot CLI and Cursor, calling the registration in Claude Code's settings.

use serde_json::json;

use super::{payload_in, send};
use crate::support::{Done, PROGRAM, Project};

const RULES: &str = "[rules.none]\nverdict = 'refuses'\nwhen.tool = '*'\nmessage = 'No.'
[rules.frozen]\nverdict = 'refuses'\nwhen.writes = '*.txt'\nmessage = 'Frozen.'";

fn borrowed(project: &Project, name: &str) -> Done {
    let mut command = project.command(PROGRAM);
    if name.starts_with("claude-style") {
        command.env("COPILOT_PROJECT_DIR", &project.root);
    }
    project.finish(command.args(["hook", "--agent", "claude"]), payload_in(project, name))
}

#[test]
fn the_caller_is_answered_in_its_own_protocol() {
    let project = Project::new().rules(RULES);
    for name in ["Write", "Edit", "Edit.apply_patch"] {
        let answer = borrowed(&project, &format!("claude-style/PreToolUse.{name}")).json();
        assert_eq!(answer["permissionDecision"], "deny", "{name}");
        assert!(answer.to_string().contains("Frozen."), "{name}: {answer}");
    }
    assert_eq!(borrowed(&project, "cursor/preToolUse.Shell").json()["permission"], "deny");
}

#[test]
fn it_stands_down_only_while_the_native_registration_would_run() {
    let project = Project::new().rules(RULES);
    for (agent, name, file) in [
        ("copilot", "claude-style/PreToolUse.Bash", "~/.copilot/hooks/hookwright.json"),
        ("cursor", "cursor/preToolUse.Shell", "~/.cursor/hooks.json"),
    ] {
        let judged = || borrowed(&project, name).stdout.contains("deny");
        project.hookwright(&["install", agent]);
        assert!(!judged() && send(&project, name).stdout.contains("deny"), "{agent}");

        let installed = project.read(file);
        let gone = json!({ "command": format!("/gone/hookwright hook --agent {agent}") });
        for broken in [
            installed.replace("\"preToolUse\"", "\"other\""),
            installed.replacen('{', "{ // comment", 1),
            json!({ "version": 1, "hooks": { "preToolUse": [gone] } }).to_string(),
        ] {
            project.write(file, &broken);
            assert!(judged(), "{broken}");
        }
    }
}

#[test]
fn a_project_that_cursor_may_not_trust_does_not_stand_in_for_the_users_registration() {
    let project = Project::new().rules(RULES);
    let judged = || borrowed(&project, "cursor/preToolUse.Shell").stdout.contains("deny");
    project.hookwright(&["install", "claude", "cursor", "--scope", "project"]);
    assert!(!judged());
    project.hookwright(&["install", "claude"]);
    assert!(judged());
}

#[test]
fn a_timestamp_alone_does_not_make_claude_code_copilot() {
    let project = Project::new().rules(RULES);
    let payload =
        payload_in(&project, "claude/PreToolUse.Bash").replacen('{', r#"{"timestamp":1,"#, 1);
    let answer = project.hookwright_with_input(&["hook", "--agent", "claude"], payload).json();
    assert_eq!(answer["hookSpecificOutput"]["permissionDecision"], "deny");
}
