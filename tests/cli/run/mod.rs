//! `hookwright run`.

mod conformance;

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use crate::support::{PROGRAM, Project, bash};

const SETTINGS: &str = ".waibee/settings.json";

fn settings(event: &str, handlers: Value) -> String {
    json!({ "hooks": { event: [{ "hooks": handlers }] } }).to_string()
}

fn guard(script: &str) -> String {
    settings("PreToolUse", json!([{ "command": script }]))
}

fn run(project: &Project, options: &[&str]) -> crate::support::Done {
    project.hookwright_with_input(&[&["run"], options].concat(), project.payload(bash("ls")))
}

fn start(project: &Project, options: &[&str]) -> Child {
    let mut command = project.command(PROGRAM);
    command.arg("run").args(options).stdin(Stdio::piped()).stdout(Stdio::piped());
    command.stderr(Stdio::null()).spawn().unwrap()
}

pub fn eventually(holds: impl Fn() -> bool) -> bool {
    let started = Instant::now();
    while !holds() && started.elapsed() < Duration::from_secs(30) {
        std::thread::sleep(Duration::from_millis(10));
    }
    holds()
}

#[test]
fn the_outcome_has_every_field() {
    let project = Project::new();
    project.write(SETTINGS, guard("echo 'Not today.' >&2; exit 2"));
    let done = run(&project, &["--trust"]);
    let mut outcome = done.json();
    assert!(outcome["hooks"][0]["ms"].take().is_f64());
    let hook = json!({
        "command": "echo 'Not today.' >&2; exit 2", "source": SETTINGS, "status": "denied", "ms": null,
    });
    let expected = json!({
        "decision": "deny", "reason": "Not today.", "updatedInput": null, "updatedToolOutput": null,
        "additionalContext": [], "continue": true, "stopReason": null, "warnings": [], "hooks": [hook],
    });
    assert_eq!((done.code, outcome), (2, expected));
}

#[test]
fn input_that_is_no_event_exits_1() {
    let project = Project::new();
    for input in ["", "{", "[]", r#"{"tool_name": "Bash"}"#, r#"{"hook_event_name": 1}"#] {
        let done = project.hookwright_with_input(&["run"], input);
        assert_eq!((done.code, done.stdout.as_str()), (1, ""), "{input}");
        assert!(done.stderr.starts_with("error: the event "), "{done}");
    }
}

#[test]
fn the_project_is_found_from_a_subfolder_or_named() {
    let project = Project::new();
    project.write(SETTINGS, guard("exit 2"));
    project.write("src/lib.rs", "");
    let from = |folder: &str, options: &[&str]| {
        let mut command = project.command(PROGRAM);
        command.current_dir(project.path(folder)).args(["run", "--trust"]).args(options);
        project.finish(&mut command, bash("ls").to_string()).code
    };
    assert_eq!(from("src", &[]), 2);
    assert_eq!(from("~/", &[]), 0);
    assert_eq!(from("~/", &["--project=project"]), 2);
}

#[test]
fn a_named_settings_file_is_the_only_one_and_needs_no_trust() {
    let project = Project::new();
    project.write("~/.waibee/settings.json", guard("exit 2"));
    project.write("mine.json", guard("touch ran"));
    assert_eq!(run(&project, &["--settings", "mine.json"]).code, 0);
    assert!(project.path("ran").exists());
}

#[test]
fn hooks_of_other_events_run_side_by_side() {
    let meeting = |mine, other| json!({ "command": format!("touch {mine}; until [ -e {other} ]; do sleep 0.02; done") });
    let project = Project::new();
    project.write(SETTINGS, settings("Stop", json!([meeting("a", "b"), meeting("b", "a")])));
    let done = project.hookwright_with_input(&["run", "--trust"], r#"{"hook_event_name": "Stop"}"#);
    assert_eq!(done.json()["warnings"], json!([]));
}

#[test]
fn a_detached_hook_outlives_the_run_and_holds_none_of_its_pipes() {
    let project = Project::new();
    let script = "while [ -d .git ] && [ ! -e go ]; do sleep 0.02; done; cat > seen";
    project.write(SETTINGS, settings("PreToolUse", json!([{ "command": script, "async": true }])));
    assert_eq!(run(&project, &["--trust"]).json()["hooks"][0]["status"], "detached");
    project.write("go", "");
    assert!(eventually(|| project.path("seen").exists() && project.read("seen").contains("Bash")));
}

#[test]
fn a_stream_answers_each_line_and_picks_up_changed_settings_and_trust() {
    let project = Project::new();
    let mut child = start(&project, &["--stream"]);
    let mut input = child.stdin.take().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut ask = |line: String| -> Value {
        write!(input, "\n{line}\r\n").unwrap();
        serde_json::from_str(&lines.next().unwrap().unwrap()).unwrap()
    };
    assert_eq!(ask(bash("ls").to_string())["decision"], "none");
    assert!(ask("{".into())["error"].is_string());
    project.write(SETTINGS, guard("exit 2"));
    assert!(ask(bash("ls").to_string())["warnings"][0].as_str().unwrap().contains("not trusted"));
    project.hookwright(&["trust"]);
    assert_eq!(ask(bash("ls").to_string())["decision"], "deny");
    project.write(SETTINGS, guard("exit 2 # changed"));
    assert_eq!(ask(bash("ls").to_string())["decision"], "none");
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
#[ignore = "needs python"]
fn the_python_example_makes_the_rewritten_call() {
    let project = Project::new();
    let answer = json!({ "hookSpecificOutput": { "updatedInput": { "command": "echo new" } } });
    project.write(SETTINGS, guard(&format!("echo '{answer}'")));
    project
        .write("stream.py", include_str!("../../../crates/hookwright-runtime/examples/stream.py"));
    let mut python = project.command("sh");
    python.args(["-c", r#"PATH="${0%/*}:$PATH" python3 stream.py 'echo old' --trust"#, PROGRAM]);
    assert_eq!(project.finish(&mut python, "").to_string(), "exit 0\n model | new\n");
}

#[test]
fn a_signal_to_the_run_ends_its_hooks() {
    let project = Project::new();
    project.write(SETTINGS, guard("trap 'touch ended' TERM; sleep 600 & touch started; wait"));
    let mut child = start(&project, &["--trust"]);
    write!(child.stdin.take().unwrap(), "{}", bash("ls")).unwrap();
    assert!(eventually(|| project.path("started").exists()));
    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(1));
    assert!(eventually(|| project.path("ended").exists()));
}
