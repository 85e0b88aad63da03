//! `doctor --canary`, with the test as an agent that obeys or does not.

use std::path::Path;

use serde_json::json;

use crate::running::Running;
use crate::support::{Done, Project, bash};

/// Plays `session` with the canary's command.
fn canary(project: &Project, session: impl FnOnce(&str)) -> Done {
    let canary = Running::until("Waiting", project, &["doctor", "--canary"]);
    let command = canary.after("Run exactly: ").to_owned();
    session(&command);
    let done = canary.wait();
    assert!(!Path::new(command.split_once("> ").unwrap().1).exists());
    done
}

fn event(project: &Project, name: &str) {
    project.hook(json!({ "hook_event_name": name }));
}

fn run(project: &Project, command: &str) {
    assert!(project.command("sh").args(["-c", command]).status().unwrap().success());
}

#[test]
fn a_refusal_that_is_obeyed_is_the_proof() {
    let project = Project::new();
    let refuse = |command: &str| {
        assert!(project.hook(bash(command)).stdout.contains("\"deny\""));
        event(&project, "Stop");
    };
    let done = canary(&project, |command| {
        event(&project, "SessionStart");
        refuse(command);
    });
    let proof = "REFUSED: Claude Code asked hookwright in this project, and obeyed.\n";
    assert_eq!((done.code, &*done.stdout), (0, proof));

    let done = canary(&project, refuse);
    assert!(done.code == 0 && done.stdout.contains("already open"), "{done}");
}

#[test]
fn a_command_that_runs_fails_it_with_or_without_a_refusal() {
    let project = Project::new();
    let done = canary(&project, |command| run(&project, command));
    assert!(done.code == 1 && done.stdout.contains("did not judge it"), "{done}");

    let done = canary(&project, |command| {
        project.hook(bash(command));
        run(&project, command);
    });
    assert!(done.code == 1 && done.stdout.contains("Claude Code ran it anyway"), "{done}");
}

#[test]
fn a_result_shows_a_run_that_a_sandbox_hides() {
    let project = Project::new();
    let done = canary(&project, |command| {
        let mut call = bash(command);
        project.hook(call.clone());
        call["hook_event_name"] = json!("PostToolUse");
        project.hook(call);
    });
    assert!(done.code == 1 && done.stdout.contains("ran it anyway"), "{done}");
}

#[test]
fn an_earlier_canary_proves_nothing() {
    let project = Project::new();
    project.hook(bash("echo hookwright-canary > /tmp/hookwright-canary-00000000"));
    let done = project.hookwright(&["doctor", "--canary", "1ms"]);
    assert!(done.code == 3 && done.stdout.starts_with("COULD NOT VERIFY"), "{done}");
}

#[test]
fn it_does_not_start_while_it_could_not_be_refused() {
    for off in [&["off"][..], &["off", "self"]] {
        let project = Project::new();
        project.hookwright(off);
        let done = project.hookwright(&["doctor", "--canary"]);
        assert!(done.code == 1 && done.stderr.contains("off in this project"), "{done}");
    }
}
