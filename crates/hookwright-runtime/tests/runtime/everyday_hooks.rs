//! The six set-ups in `examples/everyday`, through the example agent.

use serde_json::json;

use crate::agent::{Agent, Entry, Step};
use crate::everyday;
use crate::support::*;

/// Each stands in for a program that is slow or needs a desktop. It waits for `go`, so the agent
/// would never finish if it waited for the hook.
const STAND_INS: [&str; 3] = ["rustfmt", "notify-send", "osascript"];
const STAND_IN: &str = r#"#!/bin/sh
while [ -d hooks ] && [ ! -e go ]; do sleep 0.05; done
echo "$*" >>calls
"#;

/// Plays a session, and returns the project and all that the model saw.
fn play(steps: Vec<Step>) -> (Project, String) {
    let project = Project::new();
    everyday::install(&project.folders.project).unwrap();
    project.write("migrations/001.sql", "old");
    // A shell writes them: a file that this process has open for writing cannot be executed.
    let script = r#"mkdir bin; for name; do printf %s "$0" >"bin/$name"; done; chmod +x bin/*"#;
    let mut shell = hookwright_runtime::process::shell(script);
    shell.arg(STAND_IN).args(STAND_INS).current_dir(project.path("~/")).status().unwrap();
    let path = format!("{}:{}", project.path("~/bin").display(), std::env::var("PATH").unwrap());
    let mut agent = Agent::new(project.builder().env("PATH", path).load(), project.path(""));
    agent.session("Tidy up.", steps);
    project.write("go", "");
    let to_model = agent.log.into_iter().filter_map(|entry| match entry {
        Entry::ToModel(text) => Some(text + "\n"),
        _ => None,
    });
    (project, to_model.collect())
}

fn write(path: &str, content: &str) -> Step {
    Step::Call("Write", json!({ "content": content, "file_path": path }))
}

#[test]
fn an_edited_file_is_formatted_without_waiting() {
    let (project, _) = play(vec![write("my lib.rs", "fn  main(){}")]);
    eventually(|| project.read("calls").contains("-- my lib.rs\n"));
}

#[test]
fn a_protected_path_is_refused_even_behind_a_huge_content() {
    let huge = "x".repeat(1 << 20);
    let (project, model) = play(vec![write("migrations/001.sql", &huge), write("a.txt", &huge)]);
    assert!(model.contains("migrations/001.sql is protected."), "{model}");
    assert_eq!(project.read("migrations/001.sql"), "old");
    assert_eq!(project.read("a.txt").len(), huge.len());
}

#[test]
fn git_status_comes_with_the_prompt() {
    let (_, model) = play(Vec::new());
    assert!(model.starts_with("git status:\n## No commits yet on main\n"), "{model}");
    assert!(model.ends_with("?? migrations/\n\nTidy up.\n"), "{model}");
}

#[test]
fn the_desktop_hears_of_the_end_of_the_turn_without_waiting() {
    let (project, _) = play(Vec::new());
    eventually(|| project.read("calls").contains("The turn has ended."));
}

#[test]
fn every_shell_command_is_logged() {
    let shell = |line| Step::Call("Bash", json!({ "command": line }));
    let (project, _) = play(vec![shell("echo one"), write("a.txt", ""), shell("echo two")]);
    let log = project.read("commands.log");
    let lines: Vec<_> = log.lines().map(|line| line.split_once("Z example ").unwrap().1).collect();
    assert_eq!(lines, [r#"{"command":"echo one"}"#, r#"{"command":"echo two"}"#]);
}

#[test]
fn a_write_that_holds_a_key_is_refused_wherever_the_key_is() {
    let late_key = format!("{}AKIA{}", "x ".repeat(1 << 18), "Q".repeat(16));
    let (project, model) = play(vec![write("config.txt", &late_key)]);
    assert!(model.contains("That text holds a key."), "{model}");
    assert!(!project.path("config.txt").exists());
}
