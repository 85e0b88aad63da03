//! The parts of the `claude` dialect that the conformance cases leave out.

use hookwright_runtime::{Decision, Event, Status};
use serde_json::json;

use crate::support::*;

#[test]
fn a_comment_or_a_bad_guard_drops_the_file_and_another_bad_entry_only_itself() {
    let project = Project::new();
    let mut settings = settings("PreToolUse", &[command(DENY)]);
    let decide = |text: String| {
        project.write(".claude/settings.json", text);
        project.claude(&bash("ls")).decision
    };
    assert_eq!(decide(format!("// mine\n{settings}")), Decision::None);
    settings["hooks"]["PostToolUse"] = json!([{ "hooks": [{ "type": "comand" }] }]);
    assert_eq!(decide(settings.to_string()), Decision::Deny);
    settings["hooks"]["PermissionRequest"] = json!([{ "disabledHooks": [] }]);
    assert_eq!(decide(settings.to_string()), Decision::None);
}

#[test]
fn copies_are_distinct_by_condition_but_not_by_time_limit() {
    let copies = [
        command("true"),
        command_with("true", json!({ "timeout": 5 })),
        command_with("true", json!({ "if": "Bash" })),
        command("true "),
    ];
    assert_eq!(Project::with("PreToolUse", &copies).claude(&bash("ls")).hooks.len(), 3);
}

#[test]
fn a_condition_on_an_event_without_a_tool_never_holds() {
    let project = Project::with("Stop", &[command_with(DENY, json!({ "if": "Bash" }))]);
    assert_eq!(project.claude(&Event::stop(false)).hooks, []);
}

#[test]
fn on_failure_block_covers_void_output_but_not_half_an_object() {
    let cases = [
        ("echo '{note: x}'", Decision::Deny),
        (r#"echo '{"decision": "deny"}'"#, Decision::Deny),
        ("echo '{}'; exit 1", Decision::Deny),
        ("./missing", Decision::Deny),
        (r#"echo '{"a":'"#, Decision::None),
    ];
    for (script, decision) in cases {
        let hooks = [command_with(script, json!({ "onFailure": "block" }))];
        let outcome = Project::with("PreToolUse", &hooks).claude(&bash("ls"));
        assert_eq!(outcome.decision, decision, "{script}");
    }
}

#[test]
fn exit_2_prefers_the_json_reason_and_else_quotes_the_command() {
    let reason =
        |script| Project::with("Stop", &[command(script)]).claude(&Event::stop(false)).reason;
    assert_eq!(reason(DENY), Some(format!("[{DENY}]: no")));
    let both = format!("{}; {DENY}", printing(json!({ "decision": "block", "reason": "mine" })));
    assert_eq!(reason(&both), Some("mine".into()));
}

#[test]
fn a_first_line_can_detach_a_hook() {
    let script = r#"echo '{"async":true}'; while [ -d .claude ]; do sleep 0.1; done; exit 2"#;
    let outcome = Project::with("PreToolUse", &[command(script)]).claude(&bash("ls"));
    assert_eq!((outcome.decision, outcome.hooks[0].status), (Decision::None, Status::Detached));
}

#[test]
fn context_holds_a_turn_and_continue_false_ends_it() {
    let context = answering("Stop", json!({ "additionalContext": "more" }));
    let held = Project::with("Stop", std::slice::from_ref(&context)).claude(&Event::stop(false));
    assert_eq!((held.decision, held.additional_context), (Decision::Deny, vec!["more".into()]));
    let stop = command(&printing(json!({ "continue": false })));
    let ended = Project::with("Stop", &[context, command(DENY), stop]).claude(&Event::stop(false));
    assert_eq!((ended.decision, ended.proceed), (Decision::None, false));
}

#[test]
fn a_permission_request_is_decided_by_json_alone() {
    let event = Event::new("PermissionRequest").with("tool_name", "Bash");
    let decide = |hook| Project::with("PermissionRequest", &[hook]).claude(&event).decision;
    let allow = answering("PermissionRequest", json!({ "decision": { "behavior": "allow" } }));
    assert_eq!(decide(allow), Decision::Allow);
    assert_eq!(decide(command(DENY)), Decision::None);
}

#[test]
fn a_replacement_of_the_wrong_shape_is_not_used() {
    let bare = answering("PostToolUse", json!({ "updatedToolOutput": "masked" }));
    let project = Project::with("PostToolUse", &[bare]);
    let replaced = |tool| project.claude(&Event::post_tool_use(tool, json!({}), json!({})));
    assert_eq!(replaced("Bash").updated_tool_output, None);
    assert_warns(&replaced("Read"), "must have the shape");
    assert_eq!(replaced("mcp__notes__lookup").updated_tool_output, Some(json!("masked")));
}

#[test]
fn long_context_moves_to_a_file() {
    let project = Project::with("SessionStart", &[command("yes | head -c 10002")]);
    let context = project.claude(&Event::session_start("startup")).additional_context.remove(0);
    let path = context.split_once(" is in ").unwrap().1.split_once(". It begins").unwrap().0;
    assert!(context.len() < 2500);
    assert_eq!(std::fs::read_to_string(path).unwrap().len(), 10_001);
    std::fs::remove_file(path).unwrap();
}

#[test]
fn hooks_follow_the_agents_folder_and_get_the_clients_variables() {
    let project = Project::new();
    let script = r#"echo "$CLAUDECODE $CLAUDE_CODE_SESSION_ID $MINE $0 $1" > seen"#;
    let args = json!({ "args": ["-c", script, "${CLAUDE_PROJECT_DIR}", "$HOME"] });
    let mut settings = settings("PreToolUse", &[command_with("sh", args)]);
    settings["env"] = json!({ "MINE": "yes" });
    project.write(".claude/settings.json", settings);
    let event = bash("ls").with("session_id", "s1").with("cwd", json!(project.path(".claude")));
    let _ = project.claude(&event);
    let expected = format!("1 s1 yes {} $HOME\n", project.folders.project.display());
    assert_eq!(project.read(".claude/seen"), expected);
}

#[test]
fn from_a_subfolder_only_the_local_file_of_the_repository_is_found() {
    let mut project = Project::with("Stop", &[command(": shared")]);
    project.write(".claude/settings.local.json", settings("Stop", &[command(": local")]));
    project.write(".git/HEAD", "");
    project.write("src/lib.rs", "");
    project.folders.project.push("src");
    assert_eq!(commands(&project.claude(&Event::stop(false))), [": local"]);
}

#[test]
fn managed_hooks_outlast_other_files_and_can_shut_them_out() {
    let project = Project::with("Stop", &[command(": project")]);
    project.write("~/managed/managed-settings.d/a.json", settings("Stop", &[command(": managed")]));
    assert_eq!(project.claude(&Event::stop(false)).hooks.len(), 2);
    project.write("~/.claude/settings.json", json!({ "disableAllHooks": true }));
    assert_eq!(commands(&project.claude(&Event::stop(false))), [": managed"]);
    project.write("~/.claude/settings.json", json!({}));
    project.write("~/managed/managed-settings.json", json!({ "allowManagedHooksOnly": true }));
    assert_eq!(commands(&project.claude(&Event::stop(false))), [": managed"]);
}
