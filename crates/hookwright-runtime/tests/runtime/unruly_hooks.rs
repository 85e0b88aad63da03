//! Hooks and events that must not hang the runtime, grow its memory or change a decision.

use hookwright_runtime::{Decision, Event, Status};
use serde_json::{Value, json};

use crate::support::*;

fn write_of(bytes: usize) -> Event {
    Event::pre_tool_use("Write", json!({ "content": "é".repeat(bytes / 2), "file_path": "a.txt" }))
}

#[test]
fn stdin_is_whole_and_the_variable_stays_valid_json() {
    let record =
        r#"cat > stdin; printf %s "$TOOL_INPUT" > input; echo $TOOL_INPUT_TRUNCATED > flag"#;
    let project = Project::with("PreToolUse", &[command(record)]);
    for (bytes, flag) in [(131_000, "\n"), (131_060, "1\n"), (3_000_000, "1\n")] {
        let event = write_of(bytes);
        let outcome = project.waibee(&event);
        assert_eq!(Event::parse(project.read("stdin").as_bytes()).unwrap(), event);
        let input: Value = serde_json::from_str(&project.read("input")).unwrap();
        assert_eq!(input["file_path"], "a.txt");
        assert_eq!(project.read("flag"), flag);
        assert_eq!(outcome.warnings.len(), flag.trim().len());
    }
}

#[test]
fn fields_that_no_variable_can_hold_do_not_keep_a_hook_from_starting() {
    let project = Project::with("PreToolUse", &[command("true")]);
    let event = bash("a\0b").with("session_id", "s\0").with("cwd", "x".repeat(1 << 20));
    assert_eq!(project.waibee(&event).hooks[0].status, Status::Ok);
    assert_eq!(project.claude(&event).hooks[0].status, Status::Ok);
}

#[test]
fn a_hook_that_never_reads_a_huge_event_still_decides() {
    let outcome = Project::with("PreToolUse", &[command(DENY)]).waibee(&write_of(5_000_000));
    assert_eq!(outcome.reason.as_deref(), Some("no"));
}

#[test]
fn a_flood_of_output_is_bounded_and_keeps_the_decision() {
    let flood = "yes | head -c 20000000; yes | head -c 20000000 >&2; exit 2";
    let outcome = Project::with("PreToolUse", &[command(flood)]).waibee(&bash("ls"));
    assert_eq!(outcome.decision, Decision::Deny);
    assert!(outcome.reason.unwrap().len() < 20_000);
}

#[test]
fn a_rewrite_may_be_as_large_as_the_input() {
    let echo = r#"printf '{"hookSpecificOutput": {"updatedInput": '; cat; printf '}}'"#;
    let event = write_of(6_000_000);
    let outcome = Project::with("PreToolUse", &[command(echo)]).waibee(&event);
    assert!(outcome.updated_input.unwrap().get("tool_input") == event.tool_input());
}

#[test]
fn an_answer_too_long_to_read_is_never_taken_for_silence() {
    let endless = r#"printf '{"reason": "'; yes | tr -d '\n' | head -c 6000000; printf '"}'"#;
    let outcome = Project::with("PreToolUse", &[command(endless)]).waibee(&bash("ls"));
    assert_eq!((outcome.decision, outcome.hooks[0].status), (Decision::Deny, Status::Broken));
}

#[test]
fn an_answer_with_a_mark_and_stray_bytes_still_counts() {
    let reply = r#"printf '\357\273\277{"decision": "block", "reason": "a\377b \\ud83d"}\r\n'"#;
    let outcome = Project::with("PreToolUse", &[command(reply)]).waibee(&bash("ls"));
    assert_eq!(outcome.reason.as_deref(), Some("a\u{fffd}b \u{fffd}"));
}

#[test]
fn a_child_that_holds_the_pipes_is_not_waited_for() {
    let lingering = format!("(while [ -d \"$PWD\" ]; do sleep 0.1; done) & {DENY}");
    let outcome = Project::with("PreToolUse", &[command(&lingering)]).waibee(&bash("ls"));
    assert_eq!(outcome.reason.as_deref(), Some("no"));
}

#[test]
fn a_time_out_ends_the_whole_group_even_if_it_ignores_the_request() {
    let stubborn = "trap '' TERM; sleep 600 & echo $! > pid; wait";
    let project = Project::with("PreToolUse", &[command_with(stubborn, json!({ "timeout": 2 }))]);
    let outcome = project.waibee(&bash("ls"));
    assert!(outcome.reason.unwrap().contains("did not finish in 2 s"));
    eventually(|| process_state(&project, "pid").is_none_or(|state| state == 'Z'));
}

#[test]
fn a_detached_hook_leaves_no_zombie() {
    let detached = command_with("echo $$ > pid", json!({ "async": true }));
    let project = Project::with("Stop", &[detached]);
    assert_eq!(project.waibee(&Event::stop(false)).hooks[0].status, Status::Detached);
    eventually(|| project.read("pid").ends_with('\n') && process_state(&project, "pid").is_none());
}

#[test]
fn settings_that_never_end_or_nest_without_end_are_broken() {
    let project = Project::new();
    project.write(".waibee/settings.json", "[".repeat(100_000));
    assert_eq!(project.waibee(&bash("ls")).decision, Decision::Deny);
    std::fs::remove_file(project.path(".waibee/settings.json")).unwrap();
    std::os::unix::fs::symlink("/dev/zero", project.path(".waibee/settings.json")).unwrap();
    assert!(project.waibee(&bash("ls")).reason.unwrap().contains("must be a regular file"));
}
