//! Each recipe in a real call. Formatters, test runners and notifiers are stand-ins.

use serde_json::{Value, json};

use super::{EMPTY, Files, GO, NODE, PYTHON, RUST, add, project_of};
use crate::run::eventually;
use crate::support::{PROGRAM, Project, bash, tool};

const KEY: &str = concat!("AKIA", "Q7ZP2LX5VT4KW6RN");
const STAND_IN: &str = "#!/bin/sh\necho \"${0##*/} $*\" >> ~/calls\n[ ! -e ~/failing ]\n";
const TOOLS: &str = "rustfmt cargo gofmt go pnpm uv ruff make notify-send osascript";

fn with(files: Files, recipe: &str) -> Project {
    let project = project_of(files);
    TOOLS.split(' ').for_each(|name| project.write_executable(&format!("~/bin/{name}"), STAND_IN));
    project.write("~/calls", "");
    add(&project, &[recipe]);
    project.commit();
    project
}

fn send(project: &Project, event: Value) -> Value {
    let path = format!("{}:{}", project.path("~/bin").display(), std::env::var("PATH").unwrap());
    let mut command = project.command(PROGRAM);
    command.args(["hook", "--agent", "claude"]).env("PATH", path);
    project.finish(&mut command, project.payload(event)).json()
}

fn said(project: &Project, event: Value, field: &str) -> Value {
    send(project, event)["hookSpecificOutput"][field].take()
}

fn decision(project: &Project, event: Value) -> Value {
    said(project, event, "permissionDecision")
}

fn prompt(text: &str) -> Value {
    json!({ "hook_event_name": "UserPromptSubmit", "prompt": text })
}

fn stop() -> Value {
    json!({ "hook_event_name": "Stop" })
}

fn write(project: &Project, name: &str, content: &str) -> Value {
    tool("Write", json!({ "file_path": project.path(name), "content": content }))
}

fn holds(text: &Value, part: &str) -> bool {
    text.as_str().is_some_and(|text| text.contains(part))
}

#[test]
fn format_runs_the_projects_formatter_on_a_file_of_any_name() {
    for (files, extension, formatter) in [
        (RUST, "rs", "rustfmt --edition 2024"),
        (NODE, "tsx", "pnpm exec prettier --write --ignore-unknown"),
        (PYTHON, "py", "uv run ruff format --force-exclude"),
        (GO, "go", "gofmt -w"),
        (EMPTY, "go", "gofmt -w"),
        (EMPTY, "py", "ruff format --force-exclude"),
    ] {
        let project = with(files, "format");
        let name = format!("src/it's $(a) *.{extension}");
        project.write(&name, "");
        let mut event = write(&project, &name, "");
        event["hook_event_name"] = "PostToolUse".into();
        assert_eq!(send(&project, event), Value::Null);
        assert_eq!(project.read("~/calls"), format!("{formatter} {name}\n"));
    }
}

#[test]
fn done_gate_holds_a_turn_until_the_projects_tests_pass() {
    for (files, (name, text), command) in [
        (RUST, ("src/lib.rs", ""), "cargo test"),
        (NODE, ("src/app.ts", ""), "pnpm run test"),
        (PYTHON, ("app.py", ""), "uv run pytest -q"),
        (GO, ("main.go", ""), "go test ./..."),
        (EMPTY, ("go.mod", ""), "go test ./..."),
        (EMPTY, ("Makefile", "test:\n"), "make test"),
    ] {
        let project = with(files, "done-gate");
        project.write("~/failing", "");
        send(&project, prompt("Go on."));
        project.write("README.md", "Words.");
        assert_eq!(send(&project, stop()), Value::Null);
        project.write(name, text);
        assert_eq!(send(&project, stop())["decision"], "block", "{name}");
        std::fs::remove_file(project.path("~/failing")).unwrap();
        assert_eq!(send(&project, stop()), Value::Null);
        assert_eq!(project.read("~/calls"), format!("{command}\n").repeat(2));
    }
}

#[test]
fn done_gate_only_warns_while_there_are_no_tests() {
    let project = with(&[("package.json", "{}")], "done-gate");
    project.write("app.js", "");
    let answer = send(&project, stop());
    assert!(answer["decision"].is_null() && holds(&answer["systemMessage"], "no tests were found"));
}

#[test]
fn protect_paths_guards_what_the_project_has_and_lets_git_restore_a_lock_file() {
    let project = with(NODE, "protect-paths");
    project.write("pnpm-lock.yaml", "changed");
    project.git(&["add", "-A"]);
    assert_eq!(decision(&project, bash("sed -i s/1/2/ pnpm-lock.yaml")), "deny");
    assert_eq!(decision(&project, bash("echo >> db/migrations/001.sql")), "ask");
    for ordinary in ["git restore pnpm-lock.yaml", "pnpm add vite", "echo > db/migrations/002.sql"]
    {
        assert_eq!(send(&project, bash(ordinary)), Value::Null, "{ordinary}");
    }
    let project = with(GO, "protect-paths");
    assert_eq!(decision(&project, write(&project, "vendor/a.go", "")), "deny");
}

#[test]
fn package_manager_corrects_what_it_can_and_refuses_the_rest() {
    for (files, sent, run, refused) in [
        (NODE, "npm i -D vite", "pnpm install -D vite", "npm ci | tail"),
        (PYTHON, "pip3 install -e .", "uv pip install -e .", "python -m pip install rich"),
    ] {
        let project = with(files, "package-manager");
        let answer = send(&project, bash(sent))["hookSpecificOutput"].take();
        assert!(answer["updatedInput"]["command"] == run && answer["permissionDecision"].is_null());
        assert_eq!(decision(&project, bash(refused)), "deny");
    }
}

#[test]
fn package_manager_holds_to_the_first_lock_file_that_appears() {
    let project = with(EMPTY, "package-manager");
    assert_eq!(send(&project, bash("npm install")), Value::Null);
    project.write("web/pnpm-lock.yaml", "");
    let reason = said(&project, bash("npm install"), "permissionDecisionReason");
    assert!(holds(&reason, "web/pnpm-lock.yaml"), "{reason}");
    assert_eq!(send(&project, bash("pnpm install")), Value::Null);
}

#[test]
fn no_secrets_covers_ignored_files_too() {
    let project = with(&[(".gitignore", "notes.txt\n.env\n")], "no-secrets");
    assert_eq!(decision(&project, write(&project, "notes.txt", KEY)), "deny");
    assert_eq!(send(&project, write(&project, ".env", KEY)), Value::Null);
}

#[test]
fn context_reaches_the_model() {
    let start = json!({ "hook_event_name": "SessionStart", "source": "startup" });
    for (recipe, event, text) in [
        ("git-status", prompt("Go on."), "## main\n?? new.txt"),
        ("prompt-nudge", prompt("Saving is BROKEN"), "Reproduce the failure"),
        ("rules-page", start, "Our own page."),
    ] {
        let project = with(&[("docs/RULES.md", "Our own page.")], recipe);
        project.write("new.txt", "");
        assert!(holds(&said(&project, event, "additionalContext"), text), "{recipe}");
    }
}

#[test]
fn notify_reaches_the_desktop() {
    let project = with(EMPTY, "notify");
    assert!(send(&project, stop())["decision"].is_null());
    assert!(eventually(|| project.read("~/calls").contains("finished its turn")));
}

#[test]
fn the_command_log_is_masked_and_ignored_by_git() {
    let project = with(EMPTY, "command-log");
    assert_eq!(send(&project, bash(&format!("deploy {KEY}\nls"))), Value::Null);
    let log = project.read("agent-commands.log");
    assert!(log.contains(" deploy [") && log.lines().count() == 1 && !log.contains(KEY), "{log}");
    assert_eq!(project.git(&["status", "--short"]), "");
}

#[test]
fn foreground_checks_refuses_only_a_check_that_nobody_waits_for() {
    let project = with(NODE, "foreground-checks");
    let detached = tool("Bash", json!({ "command": "pnpm test", "run_in_background": true }));
    assert_eq!(decision(&project, detached), "deny");
    for ordinary in ["pnpm test", "pnpm run dev &", "tsc -w &", "tsc & pnpm test & wait"] {
        assert_eq!(send(&project, bash(ordinary)), Value::Null, "{ordinary}");
    }
}

#[test]
fn read_window_limits_only_a_read_without_a_limit() {
    let project = with(EMPTY, "read-window");
    project.write("long.txt", "line\n".repeat(501));
    let limited = json!({ "file_path": project.path("long.txt"), "limit": 501 });
    let whole = tool("Read", json!({ "file_path": project.path("long.txt") }));
    assert_eq!(said(&project, whole, "updatedInput")["limit"], 500);
    assert_eq!(send(&project, tool("Read", limited)), Value::Null);
}

#[test]
fn context_warning_tells_the_person_once() {
    let project = with(EMPTY, "context-warning");
    let usage = json!({ "content": [], "usage": { "input_tokens": 160_000 } });
    project.write("~/t.jsonl", json!({ "type": "assistant", "message": usage }).to_string() + "\n");
    let mut event = prompt("Go on.");
    event["transcript_path"] = json!(project.path("~/t.jsonl"));
    assert!(holds(&send(&project, event.clone())["systemMessage"], "The context is large."));
    assert_eq!(send(&project, event), Value::Null);
}
