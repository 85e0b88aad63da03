//! What the manager must leave alone.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use super::*;
use crate::support::PROGRAM;

#[test]
fn it_trusts_what_it_writes_and_only_that() {
    let project = project();
    let stranger = column(&project, "id").remove(0);
    hooks(&project, &["disable", &stranger]);
    hooks(&project, &["enable", &stranger]);
    add(&project, "echo mine", &["--matcher", "Bash"]);
    let entries = project.hookwright(&["trust", "--list", "--json"]).json()["entries"].take();
    let trusted = entries.as_array().unwrap().iter().filter(|entry| entry["trusted"] == true);
    let names: Vec<_> = trusted.map(|entry| &entry["name"]).collect();
    assert_eq!(names, ["PreToolUse (Bash) runs echo mine"]);
}

#[test]
fn a_hook_that_changed_since_it_was_listed_is_left_alone() {
    let project = project();
    let ids = column(&project, "id");
    let theirs = SETTINGS.replace("echo first", "echo theirs").replace("large", "small");
    project.write(FILE, &theirs);
    assert!(refused(&project, &["remove", &ids[0]]).contains("it has changed since"));
    assert_eq!(project.read(FILE), theirs);
    hooks(&project, &["disable", &ids[1]]);
    hooks(&project, &["enable", &ids[1]]);
    assert_eq!(project.read(FILE), theirs);
}

#[test]
fn a_file_that_cannot_be_parsed_is_named_and_kept() {
    let project = Project::new();
    project.write(FILE, "{\n\"a\": 1\n\"b\": 2}");
    let message = refused(&project, &["add", "--event", "Stop", "--command", "true"]);
    assert!(message.contains("settings.json:2:"), "{message}");
    assert_eq!(project.read(FILE), "{\n\"a\": 1\n\"b\": 2}");
}

#[test]
fn read_only_hooks_give_their_reason() {
    let project = Project::new();
    let one = r#"{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "true"}]}]}}"#;
    project.write("~/.claude/settings.json", one);
    fs::set_permissions(project.path("~/.claude/settings.json"), PermissionsExt::from_mode(0o444))
        .unwrap();
    project.write(FILE, r#"{"hooks": {"Stop": [{"type": "command", "command": "true"}]}}"#);
    project.write(
        ".claude/skills/tidy/SKILL.md",
        "---\nhooks:\n  Stop:\n    - hooks:\n        - command: tidy\n---\n",
    );
    project.write("~/.gemini/extensions/lint/hooks/hooks.json", one);
    project.write(".opencode/plugins/mine.js", "'tool.execute.before'\n'tool.execute.after'");
    let mut reasons = Vec::new();
    for hook in listed(&project) {
        let reason = hook["readOnly"].as_str().unwrap().to_owned();
        for change in ["disable", "remove"] {
            assert!(refused(&project, &[change, hook["id"].as_str().unwrap()]).contains(&reason));
        }
        reasons.push(reason);
    }
    insta::assert_snapshot!(reasons.join("\n"));
}

#[test]
fn edits_at_the_same_time_all_arrive() {
    let project = project();
    std::thread::scope(|scope| {
        for number in 0..6 {
            let project = &project;
            scope.spawn(move || add(project, &format!("echo {number}"), &[]));
        }
    });
    assert_eq!(listed(&project).len(), 9);
}

#[test]
fn a_kill_at_any_moment_loses_no_hook_and_no_trust() {
    let project = codex::project();
    let (ids, text) = (column(&project, "id"), project.read(codex::FILE));
    let start = Instant::now();
    hooks(&project, &["disable", &ids[0]]);
    let whole = start.elapsed();
    for step in 1..=12 {
        hooks(&project, &["enable", &ids[0]]);
        assert_eq!(project.read(codex::FILE), text);
        let mut command = project.command(PROGRAM);
        let mut child =
            command.args(["hooks", "disable", &ids[0]]).stdout(Stdio::null()).spawn().unwrap();
        std::thread::sleep(whole * step / 12);
        child.kill().unwrap();
        child.wait().unwrap();
        assert_eq!(column(&project, "state")[1..], ["on", "untrusted", "on"]);
    }
}
