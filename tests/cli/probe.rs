//! `hookwright probe`, with the test calling the registered hook as an agent would.

use std::fs;

use hookwright::agents::Agent;
use rustix::process::Signal;
use serde_json::{Value, json};

use crate::install::{THEIRS, tree};
use crate::running::Running;
use crate::support::{Done, Project, bash, tool};

const SETTINGS: &str = "~/.claude/settings.json";

/// A made-up GitHub token, in two parts so that no scanner takes it for a leak.
const TOKEN: [&str; 2] = ["ghp_", "k3Jd8sLq0ZxW7vYb2NcR5tHm9PfA4uEg6TiO"];

fn start(project: &Project, args: &[&str]) -> Running {
    Running::until("Ctrl-C", project, &[&["probe"], args].concat())
}

fn registered(project: &Project, event: &str) -> String {
    let settings: Value = serde_json::from_str(&project.read(SETTINGS)).unwrap();
    settings["hooks"][event][0]["hooks"][0]["command"].as_str().unwrap().to_owned()
}

fn call(project: &Project, command: &str, input: &str) {
    let mut shell = project.command("/bin/sh");
    shell.args(["-c", command]).env("CLAUDE_PROJECT_DIR", &project.root);
    shell.env("GEMINI_API_KEY", "value-of-a-variable");
    assert_eq!(project.finish(&mut shell, input).to_string(), "exit 0\n");
}

fn send(project: &Project, event: Value) {
    call(project, &registered(project, "PreToolUse"), &project.payload(event));
}

fn arrivals(done: &Done) -> Vec<Value> {
    done.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn with_their_settings() -> Project {
    let project = Project::named("Zoë's project");
    THEIRS.iter().for_each(|(file, text)| project.write(file, text));
    project
}

#[test]
fn each_event_is_shown_with_the_names_that_rules_use() {
    let project = Project::new();
    let probe = start(&project, &["claude", "--event", "PreToolUse", "--event", "Stop"]);
    send(&project, bash("echo \u{1b}[2J\u{202e}"));
    send(&project, tool("Write", json!({ "file_path": "a", "content": "é".repeat(500) })));
    call(&project, &registered(&project, "PreToolUse"), "not JSON");
    let done = probe.signal(Signal::INT);

    let shown = done.to_string().replace(project.home.to_str().unwrap(), "[HOME]");
    let shown = regex::Regex::new(r"\d\d:\d\d:\d\d").unwrap().replace_all(&shown, "TIME");
    insta::assert_snapshot!(shown.replace(&"é".repeat(400), "[400 é]"));
}

#[test]
fn credentials_reach_neither_the_disk_nor_the_screen() {
    let project = Project::new();
    let probe = start(&project, &["claude", "--json"]);
    let file = format!("a = 1\nGITHUB_TOKEN={}\n", TOKEN.concat());
    send(&project, tool("Write", json!({ "file_path": "a", "content": file })));
    send(&project, tool("mcp__db__open", json!({ "user": "app", "password": "hunter2" })));
    send(&project, bash("mysql --password=hunter2"));
    let recording = fs::read_dir(project.path("~/.local/state/hookwright/probes")).unwrap();
    let recording = recording.flatten().next().unwrap().path();
    let stored = fs::read_to_string(&recording).unwrap();
    let done = probe.signal(Signal::INT);

    for secret in [TOKEN[1], "hunter2", "value-of-a-variable"] {
        assert!(!stored.contains(secret) && !done.stdout.contains(secret), "{stored}");
    }
    let arrivals = arrivals(&done);
    assert_eq!(arrivals.len(), 3);
    assert_eq!(arrivals[1]["payload"]["tool_input"]["user"], "app");
    assert_eq!(arrivals[1]["variables"], json!(["CLAUDE_PROJECT_DIR", "GEMINI_API_KEY"]));
    assert!(!recording.exists());
}

#[test]
fn every_agents_files_are_as_before_however_it_is_ended() {
    let project = with_their_settings();
    let signals = [Signal::INT, Signal::TERM, Signal::HUP].into_iter().cycle();
    project.hookwright(&["install", "codex", "copilot", "opencode"]);
    let before = tree(&project);
    for (agent, signal) in Agent::ALL.into_iter().zip(signals) {
        for scope in ["user", "project"] {
            let probe = start(&project, &[agent.name(), "--scope", scope]);
            assert_ne!(tree(&project), before);
            probe.signal(signal);
            assert_eq!(tree(&project), before, "{agent} {scope}");
        }
    }
}

#[test]
fn a_probe_that_hears_nothing_ends_by_itself_and_proves_nothing() {
    let project = Project::new();
    let before = tree(&project);
    let done = project.hookwright(&["probe", "gemini", "--for", "1ms"]);
    assert!(done.code == 3 && done.stderr.contains("COULD NOT VERIFY"), "{done}");
    assert!(done.stderr.contains("trust"), "{done}");
    assert_eq!(tree(&project), before);
}

#[test]
fn after_a_kill_nothing_is_recorded_and_the_next_run_cleans_up() {
    for next in [&["probe", "--clean"][..], &["probe", "codex", "--for", "1ms"]] {
        let project = with_their_settings();
        let before = tree(&project);
        start(&project, &["claude"]).signal(Signal::KILL);
        send(&project, bash("echo unwatched"));
        let state = project.path("~/.local/state/hookwright/probes");
        let recording = fs::read_dir(&state).unwrap().flatten().next().unwrap().path();
        assert!(!fs::read_to_string(recording).unwrap().contains("unwatched"));

        let done = project.hookwright(next);
        assert!(done.stderr.contains("left in ~/.claude/settings.json"), "{done}");
        assert_eq!(tree(&project), before);
        assert_eq!(fs::read_dir(state).unwrap().count(), 0);
    }
}

#[test]
fn a_running_probe_is_left_alone_and_so_are_edits_made_meanwhile() {
    let project = Project::new();
    project.write(SETTINGS, "{\n  \"model\": \"a\"\n}\n");
    let probe = start(&project, &["claude", "--json"]);
    assert!(project.hookwright(&["probe", "claude"]).stderr.contains("already recording"));
    assert_eq!(project.hookwright(&["probe", "--clean"]).code, 0);
    project.write(SETTINGS, project.read(SETTINGS).replace("\"a\"", "\"b\""));
    send(&project, bash("ls"));

    assert_eq!(arrivals(&probe.signal(Signal::INT)).len(), 1);
    assert_eq!(project.read(SETTINGS), "{\n  \"model\": \"b\"\n}\n");
}

#[test]
fn a_wrong_event_or_a_broken_file_registers_nothing() {
    let project = Project::new();
    project.write(SETTINGS, "{\n  \"model\":\n}\n");
    let before = tree(&project);
    let misspelt = project.hookwright(&["probe", "codex", "--event", "pretooluse"]);
    assert!(misspelt.code == 1 && misspelt.stderr.contains("`PreToolUse`?"), "{misspelt}");
    let broken = project.hookwright(&["probe", "claude"]);
    assert!(broken.code == 1 && broken.stderr.contains("settings.json:3"), "{broken}");
    assert_eq!(tree(&project), before);
}
