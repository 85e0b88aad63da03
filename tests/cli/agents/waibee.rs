//! Waibee's client cannot be run here, so `hookwright run`, which speaks its protocol, stands in.

use serde_json::{Value, json};

use crate::support::{Project, bash};

fn installed() -> Project {
    let project = Project::new();
    project
        .write("~/.config/hookwright/hookwright.toml", include_str!("../../clients/scenario.toml"));
    project.write_executable("guard.sh", include_str!("../../clients/guard.sh"));
    assert_eq!(project.hookwright(&["install", "waibee"]).code, 0);
    project
}

fn outcome(project: &Project, mut event: Value) -> Value {
    event["timestamp"] = json!("2027-01-01T00:00:00Z");
    project.hookwright_with_input(&["run", "--dialect", "waibee"], project.payload(event)).json()
}

#[test]
fn calls_are_refused_asked_about_and_rewritten_but_never_approved() {
    let project = installed();
    let before = |command| outcome(&project, bash(command));
    let denied = before("rm migrations/001.sql");
    assert_eq!(denied["decision"], "deny");
    assert!(denied["reason"].to_string().contains("FROZEN"), "{denied}");
    assert_eq!(before("touch deployed")["decision"], "ask");
    assert!(before("touch guarded")["reason"].to_string().contains("SCRIPT-REFUSED"));
    assert_eq!(before("ls")["decision"], "none");

    let rewritten = before("touch old-name");
    assert_eq!(rewritten["updatedInput"], json!({ "command": "touch new-name" }));
    assert_eq!(rewritten["decision"], "none");
}

#[test]
fn context_warnings_and_masks_arrive() {
    let project = installed();
    let started = outcome(&project, json!({ "hook_event_name": "SessionStart" }));
    assert!(started["additionalContext"].to_string().contains("INJECTED-AT-START"), "{started}");

    let advised = outcome(&project, bash("touch ordinary"));
    assert!(advised["additionalContext"].to_string().contains("NUDGED-ONCE-ARMED"), "{advised}");
    assert!(advised["warnings"].to_string().contains("WARNED"), "{advised}");

    let mut result = bash("cat build.log");
    result["hook_event_name"] = json!("PostToolUse");
    result["tool_response"] = json!(["ghp_", "k3Jd8sLq0ZxW7vYb2NcR5tHm9PfA4uEg6TiO"].concat());
    assert_eq!(outcome(&project, result)["updatedToolOutput"], "[hookwright masked GitHub token]");
}

#[test]
fn a_turn_is_held() {
    let project = installed();
    outcome(&project, json!({ "hook_event_name": "UserPromptSubmit", "prompt": "go" }));
    project.write("a.rs", "");
    let stop = || outcome(&project, json!({ "hook_event_name": "Stop" }));
    assert_eq!(stop()["decision"], "deny");
    project.write("fixed", "");
    assert_eq!(stop()["decision"], "none");
}
