//! The parts of the `waibee` dialect that the conformance cases leave out.

use hookwright_runtime::{Decision, Event, Status};
use serde_json::json;

use crate::support::*;

#[test]
fn files_add_up_in_order() {
    let project = Project::new();
    let files = [
        "~/.claude/settings.json",
        "~/.waibee/settings.json",
        ".claude/settings.json",
        ".claude/settings.local.json",
        ".waibee/settings.json",
        "~/.claude/skills/p/hooks/hooks.json",
    ];
    project.write("~/.claude/skills/p/.claude-plugin/plugin.json", json!({ "name": "p" }));
    for file in files {
        project.write(file, settings("Stop", &[command(&format!(": '{file}'"))]));
    }
    let outcome = project.waibee(&Event::stop(false));
    assert_eq!(outcome.hooks.iter().map(|hook| &hook.source).collect::<Vec<_>>(), files);
}

#[test]
fn an_identical_command_runs_once_and_blocks_if_any_copy_does() {
    let copies = [command_with(DENY, json!({ "async": true })), command(DENY)];
    let outcome = Project::with("PreToolUse", &copies).waibee(&bash("ls"));
    assert_eq!((outcome.decision, outcome.hooks.len()), (Decision::Deny, 1));
}

#[test]
fn the_strictest_decision_wins_with_all_of_its_reasons() {
    let deciding = |decision, reason| {
        answering("PreToolUse", json!({ "permissionDecision": decision, "reason": reason }))
    };
    let hooks = [deciding("defer", "one"), deciding("ask", "lost"), deciding("defer", "two")];
    let outcome = Project::with("PreToolUse", &hooks).waibee(&bash("ls"));
    assert_eq!((outcome.decision, outcome.reason.unwrap()), (Decision::Defer, "one\ntwo".into()));
}

#[test]
fn a_condition_and_the_variable_see_the_rewritten_call() {
    let rewrite = answering("PreToolUse", json!({ "updatedInput": { "command": "rm x" } }));
    let guard = command_with(r#"echo "$TOOL_INPUT" >&2; exit 2"#, json!({ "if": "Bash(rm *)" }));
    let skipped = command_with("true", json!({ "if": "Bash(ls *)" }));
    let outcome = Project::with("PreToolUse", &[rewrite, guard, skipped]).waibee(&bash("ls"));
    assert_eq!(outcome.reason.as_deref(), Some(r#"{"command":"rm x"}"#));
    assert_eq!(outcome.hooks.len(), 2);
}

#[test]
fn replacements_of_a_result_compose() {
    let first = answering("PostToolUse", json!({ "updatedToolOutput": "" }));
    let second = command(r#"grep -q '"tool_response":""' || exit 2"#);
    let event = Event::post_tool_use("Bash", json!({}), json!("secret"));
    let outcome = Project::with("PostToolUse", &[first, second]).waibee(&event);
    assert_eq!((outcome.decision, outcome.updated_tool_output), (Decision::None, Some(json!(""))));
}

#[test]
fn json_counts_only_after_exit_0() {
    let failing = format!("{}; exit 1", printing(json!({ "decision": "block" })));
    let outcome = Project::with("PreToolUse", &[command(&failing)]).waibee(&bash("ls"));
    assert_eq!((outcome.decision, outcome.hooks[0].status), (Decision::None, Status::Failed));
}

#[test]
fn a_wrong_field_is_named_and_the_others_still_count() {
    let reply = printing(json!({ "decision": "block", "continue": "no", "reason": null }));
    let outcome = Project::with("Stop", &[command(&reply)]).waibee(&Event::stop(false));
    assert!(outcome.decision == Decision::Deny && outcome.proceed);
    assert_warns(&outcome, "`continue` must be true or false");
}

#[test]
fn a_silent_denial_names_its_hook() {
    let outcome = Project::with("PreToolUse", &[command("exit 2")]).waibee(&bash("ls"));
    assert_eq!(outcome.reason.unwrap(), "The hook `exit 2` denied this and gave no reason.");
}

#[test]
fn on_failure_block_denies_but_never_holds_a_turn() {
    let failing = [command_with("exit 1", json!({ "onFailure": "block" }))];
    assert_eq!(Project::with("PreToolUse", &failing).waibee(&bash("ls")).decision, Decision::Deny);
    let stop = Project::with("Stop", &failing).waibee(&Event::stop(false));
    assert_eq!(stop.decision, Decision::None);
}

#[test]
fn a_malformed_guard_is_broken_only_for_the_calls_that_it_would_get() {
    let groups = [
        json!({ "matcher": "Bash", "command": "./guard.sh" }),
        json!({ "matcher": "Bash", "hooks": [{ "comand": "./guard.sh" }] }),
        json!({ "matcher": "Bash", "hooks": [{ "command": "true", "timeout": "5" }] }),
        json!({ "matcher": "Bash", "hooks": [{ "command": "true", "if": "Bash(ls" }] }),
        json!({ "matcher": "Bash", "hooks": [{ "command": "./missing", "args": [] }] }),
    ];
    for group in groups {
        let project = Project::new();
        project.write(".waibee/settings.json", json!({ "hooks": { "PreToolUse": [group] } }));
        assert_eq!(project.waibee(&bash("ls")).decision, Decision::Deny, "{group}");
        let read = Event::pre_tool_use("Read", json!({}));
        assert_eq!(project.waibee(&read).decision, Decision::None, "{group}");
    }
}

#[test]
fn other_types_of_handler_are_reported_as_not_run() {
    let project = Project::with("PreToolUse", &[json!({ "type": "prompt", "prompt": "Safe?" })]);
    for outcome in [project.waibee(&bash("ls")), project.claude(&bash("ls"))] {
        assert_eq!((outcome.decision, outcome.hooks.len()), (Decision::None, 0));
        assert_warns(&outcome, "a `prompt` handler was not run");
    }
}

#[test]
fn a_broken_file_only_warns_on_other_events_and_an_empty_one_is_fine() {
    let project = Project::new();
    project.write(".waibee/settings.json", "");
    assert_eq!(project.waibee(&bash("ls")), Default::default());
    project.write(".waibee/settings.json", "{\n\"hooks\" {}}");
    let outcome = project.waibee(&Event::stop(false));
    assert_eq!(outcome.decision, Decision::None);
    assert_warns(&outcome, "line 2");
}

#[test]
fn hooks_start_in_the_project_wherever_the_agent_is() {
    let project = Project::with("Stop", &[command(r#"echo "$CWD" > seen"#)]);
    let _ = project.waibee(&Event::stop(false).with("cwd", "/"));
    assert_eq!(project.read("seen"), "/\n");
}
