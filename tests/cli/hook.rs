//! `hookwright hook`: whatever it is given, it answers in the agent's words and exits with 0.

use hookwright::agents::Agent;
use serde_json::json;

use crate::support::{Done, PROGRAM, Project, bash, tool};

const FROZEN: &str = "[rules.frozen]\nverdict = 'refuses'\nwhen.writes = 'db/**'\nmessage = 'No.'";

fn decision(done: &Done) -> String {
    assert_eq!((done.code, &*done.stderr), (0, ""), "{done}");
    done.json()["hookSpecificOutput"]["permissionDecision"].as_str().unwrap_or("none").into()
}

#[test]
fn input_that_is_no_event_is_named_to_the_person() {
    let project = Project::new();
    let inputs = [
        String::new(),
        "hello".into(),
        "[]".into(),
        "{}".into(),
        "[".repeat(100_000),
        json!({ "hook_event_name": "PreToolUse", "tool_name": 5 }).to_string(),
        json!({ "hook_event_name": "UserPromptSubmit" }).to_string(),
        json!({ "hook_event_name": "BeforeTool" }).to_string(),
        tool("Bash", json!({ "command": ["ls"] })).to_string(),
    ];
    let answer =
        |input| project.hookwright_with_input(&["hook", "--agent", "claude"], input).to_string();
    insta::assert_snapshot!(inputs.map(answer).concat());
}

#[test]
fn each_agent_gets_that_notice_in_its_own_words() {
    let project = Project::new();
    let answer = |agent: Agent| {
        format!("{agent}: {}", project.hookwright(&["hook", "--agent", agent.name()]))
    };
    insta::assert_snapshot!(Agent::ALL.map(answer).concat());
}

#[test]
fn an_event_from_a_later_version_is_passed_over() {
    let done = Project::new().hook(json!({ "hook_event_name": "SomethingNew" }));
    assert_eq!(done.to_string(), "exit 0\n");
}

#[test]
fn a_usage_error_locks_no_session() {
    let project = Project::new();
    for args in [
        &["hook"][..],
        &["hook", "--agent"],
        &["--json", "hook", "--agent=clod"],
        &["hook", "codex"],
        &["--quiet", "hook"],
        &["hook", "--project"],
    ] {
        let done = project.hookwright_with_input(args, project.payload(bash("ls")));
        assert_eq!(decision(&done), "none");
        assert!(done.json()["systemMessage"].to_string().contains("needs `--agent`"), "{done}");
    }
    assert!(project.hookwright(&["hook", "--help"]).stdout.contains("Usage: hookwright hook"));
}

#[test]
fn an_unknown_option_disarms_nothing() {
    let project = Project::new().rules(FROZEN);
    for (args, ignored) in [
        (&["hook", "--new", "--agent=claude"][..], "--new"),
        (&["--agent", "claude", "-v", "hook"], "-v"),
        (&["hook", "--agent=claude", "--project", "gone"], "--project gone"),
    ] {
        let done = project.hookwright_with_input(args, project.payload(bash("touch db/a")));
        assert_eq!(decision(&done), "deny");
        let notice = format!("hookwright ignores `{ignored}` in its registration.");
        assert_eq!(done.json()["systemMessage"], notice);
    }
}

#[test]
fn damaged_text_is_still_judged() {
    let project = Project::new().rules(FROZEN);
    let payload = project.payload(bash("touch db/a # CUT")).replace("CUT", r"\ud83d");
    let done = project
        .hookwright_with_input(&["hook", "--agent", "claude"], format!("\u{feff}{payload}\r\n"));
    assert_eq!(decision(&done), "deny");
}

#[test]
fn a_write_of_20_mb_is_judged() {
    let project = Project::new().rules(FROZEN);
    let content = "one line of the file\n".repeat(1_000_000);
    let done = project.hook(tool("Write", json!({ "file_path": "db/big", "content": content })));
    assert_eq!(decision(&done), "deny");
}

#[test]
fn the_rules_stay_with_a_session_that_leaves_its_project() {
    let project = Project::new().rules(FROZEN);
    let mut event = bash("touch project/db/a");
    event["cwd"] = json!(project.home);
    let mut command = project.command(PROGRAM);
    command.args(["hook", "--agent", "claude"]).env("CLAUDE_PROJECT_DIR", &project.root);
    assert_eq!(decision(&project.finish(&mut command, project.payload(event))), "deny");

    let mut event = tool(
        "run_shell_command",
        json!({ "command": "touch project/db/a", "dir_path": project.home }),
    );
    event["hook_event_name"] = json!("BeforeTool");
    let done =
        project.hookwright_with_input(&["hook", "--agent", "gemini"], project.payload(event));
    assert_eq!(done.json()["decision"], "block");
}

#[test]
fn the_guard_guards_without_a_home_or_a_state_folder() {
    let project = Project::new().rules(FROZEN);
    project.write("not-a-folder", "");
    let mut command = project.command(PROGRAM);
    command.args(["hook", "--agent", "claude"]).env_remove("HOME");
    // Without `HOME` the system's own record of it would be used, so every folder is named.
    for variable in ["XDG_STATE_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"] {
        command.env(variable, project.path("not-a-folder"));
    }
    assert_eq!(
        decision(&project.finish(&mut command, project.payload(bash("touch db/a")))),
        "deny"
    );
}
