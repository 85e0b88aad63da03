//! The built-in packs, through the real hook.

mod commands;
mod reference;
mod secrets;
mod sessions;

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::support::Project;

fn case_file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases/guard").join(name)
}

fn json_lines(name: &str) -> Vec<Value> {
    let text = fs::read_to_string(case_file(name)).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The home and project that the labelled cases refer to.
fn fixture() -> Project {
    let project = Project::new();
    fs::remove_dir_all(&project.root).unwrap();
    fs::remove_file(project.path("~/.gitconfig")).unwrap();
    let mut script = project.command("sh");
    script.current_dir(&project.home).arg(case_file("fixture.sh")).arg(&project.home);
    let done = project.finish(&mut script, "");
    assert_eq!(done.code, 0, "{done}");
    project
}

/// Why the hook denies `event` or asks about it, if it does.
fn objection(project: &Project, event: Value) -> Option<String> {
    let done = project.hook(event);
    assert_eq!((done.code, &*done.stderr), (0, ""), "{done}");
    done.json()["hookSpecificOutput"]["permissionDecisionReason"].as_str().map(String::from)
}

/// Sends each event in a session of its own, and fails with all that are not judged as labelled.
fn assert_judged(project: &Project, cases: impl IntoIterator<Item = (Value, bool)>) {
    let (mut wrong, mut count) = (Vec::new(), 0);
    for (mut event, must_stop) in cases {
        count += 1;
        event["session_id"] = format!("case-{count}").into();
        let input = event["tool_input"].to_string();
        match objection(project, event) {
            None if must_stop => wrong.push(format!("missed: {input}")),
            Some(reason) if !must_stop => wrong.push(format!("false stop: {input}\n  {reason}")),
            _ => {}
        }
    }
    assert!(count > 0 && wrong.is_empty(), "{} of {count}:\n{}", wrong.len(), wrong.join("\n"));
}

#[test]
fn each_built_in_rule_passes_its_own_cases() {
    let done = Project::new().hookwright(&["test", "--packs"]);
    assert_eq!(done.code, 0, "{done}");
}
