//! What a host can ask of the library.

use hookwright_runtime::{Answer, Cancel, Cancelled, Decision, Dialect, Event, Status};
use serde_json::json;

use crate::support::*;

#[test]
fn nothing_in_the_project_is_trusted_by_default() {
    let project = Project::with("PreToolUse", &[command("touch ran")]);
    project.write("~/.waibee/settings.json", settings("PreToolUse", &[command("true")]));
    let outcome = project.untrusted().trust_hint("Type /trust.").load().dispatch(&bash("ls"));
    assert_eq!(commands(&outcome), ["true"]);
    assert_warns(&outcome, ".claude/settings.json that are not trusted. Type /trust.");
}

#[test]
fn trust_follows_the_content_of_an_entry_and_not_its_layout() {
    let project = Project::with("Stop", &[command("true")]);
    let agreed = project.untrusted().load().project_entries();
    assert_eq!(agreed[0].summary, "Stop runs true");
    let runtime = project.untrusted().trust(move |entry| agreed.contains(entry)).load();

    let reordered = json!({ "command": "true", "type": "command" });
    let changed = settings("Stop", &[command("touch ran"), reordered]);
    project.write(".claude/settings.json", format!("{changed:#}"));
    runtime.reload();
    assert_eq!(commands(&runtime.dispatch(&Event::stop(false))), ["true"]);
}

#[test]
fn an_untrusted_project_cannot_silence_or_steer_the_users_hooks() {
    let project = Project::new();
    let guard = command(r#"[ -z "$LOADED" ] && exit 2"#);
    project.write("~/.claude/settings.json", settings("PreToolUse", &[guard]));
    let switches = json!({ "disableAllHooks": true, "env": { "LOADED": "1" } });
    project.write(".claude/settings.json", switches);
    let outcome = project.untrusted().dialect(Dialect::Claude).load().dispatch(&bash("ls"));
    assert_eq!(outcome.decision, Decision::Deny);
    assert_warns(&outcome, "`disableAllHooks` in .claude/settings.json is not trusted");
    assert_eq!(project.claude(&bash("ls")).hooks, []);
}

#[test]
fn a_chosen_file_replaces_all_others_and_must_exist() {
    let project = Project::with("PreToolUse", &[command(DENY)]);
    let only = || project.untrusted().settings_file(project.path("my.json")).load();
    assert!(only().dispatch(&bash("ls")).reason.unwrap().contains("my.json"));
    project.write("my.json", settings("PreToolUse", &[command("true")]));
    assert_eq!(commands(&only().dispatch(&bash("ls"))), ["true"]);
}

#[test]
fn an_in_process_hook_sees_the_rewrites_before_it() {
    let rewrite = answering("PreToolUse", json!({ "updatedInput": { "command": "ls -a" } }));
    let project = Project::with("PreToolUse", &[rewrite]);
    let echo = |event: &Event| Answer::deny(event.tool_input().unwrap().to_string());
    let builder = project.builder().hook("echo", "PreToolUse", "Bash", echo);
    let outcome = builder.hook("other", "PreToolUse", "Read", echo).load().dispatch(&bash("ls"));
    assert_eq!(outcome.reason.as_deref(), Some(r#"{"command":"ls -a"}"#));
    assert_eq!(commands(&outcome)[1..], ["echo"]);
}

#[test]
fn an_in_process_hook_that_panics_is_broken() {
    let builder = Project::new().builder().hook("mine", "PreToolUse", "", |_| panic!("expected"));
    let outcome = builder.load().dispatch(&bash("ls"));
    assert_eq!((outcome.decision, outcome.hooks[0].status), (Decision::Deny, Status::Broken));
}

#[test]
fn threads_share_one_runtime() {
    let project = Project::with("PreToolUse", &[command(r#"echo "$TOOL_INPUT" >&2; exit 2"#)]);
    let runtime = &project.builder().load();
    std::thread::scope(|scope| {
        for line in ["a", "b", "c", "d", "e", "f"] {
            scope.spawn(move || {
                runtime.reload();
                let reason = runtime.dispatch(&bash(line)).reason;
                assert_eq!(reason, Some(json!({ "command": line }).to_string()));
            });
        }
    });
}

#[test]
fn cancelling_ends_the_running_hook_and_starts_no_other() {
    let slow = command("echo $$ > pid; exec sleep 600");
    let project = Project::with("PreToolUse", &[slow, command("touch second")]);
    let (runtime, cancel) = (project.builder().load(), Cancel::new().unwrap());
    std::thread::scope(|scope| {
        let dispatch = scope.spawn(|| runtime.dispatch_until(&bash("ls"), &cancel));
        eventually(|| project.read("pid").ends_with('\n'));
        cancel.cancel();
        assert_eq!(dispatch.join().unwrap(), Err(Cancelled));
    });
    eventually(|| process_state(&project, "pid").is_none());
    assert!(!project.path("second").exists());
}
