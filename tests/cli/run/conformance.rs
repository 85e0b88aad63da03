//! The cases in `tests/cases/runtime-*.jsonl`. Those of `claude` were measured on the real client.
//!
//! A case has `settings` (an object, or the file's exact text), an `event` and what to `expect`.
//! It may add `files` and `executable`, whose paths start with `project/` or `home/`.

use std::collections::BTreeMap;

use hookwright_runtime::json;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::eventually;
use crate::support::Project;

#[derive(Deserialize)]
struct Case {
    name: String,
    settings: Value,
    /// As text, since it may hold half a surrogate pair.
    event: Box<RawValue>,
    expect: Map<String, Value>,
    #[serde(default)]
    files: BTreeMap<String, String>,
    #[serde(default)]
    executable: Vec<String>,
}

#[test]
fn the_waibee_dialect_conforms() {
    check_all(include_str!("../../cases/runtime-waibee.jsonl"), "waibee");
}

#[test]
fn the_claude_dialect_conforms() {
    check_all(include_str!("../../cases/runtime-claude.jsonl"), "claude");
}

fn check_all(cases: &str, dialect: &str) {
    for line in cases.lines() {
        check(&serde_json::from_str(line).unwrap(), dialect);
    }
}

fn check(case: &Case, dialect: &str) {
    let project = lay_out(case);
    let session = serde_json::json!({ "session_id": "s1", "transcript_path": "/t.jsonl" });
    let (start, fields) = (project.payload(session), case.event.get());
    let event = format!("{},{}", &start[..start.len() - 1], &fields[1..]);
    let event = event.replace("@MEGABYTE@", &"x".repeat(1_000_000));
    let done = project.hookwright_with_input(&["run", "--trust", "--dialect", dialect], event);
    let outcome: Value = json::parse(done.stdout.as_bytes()).unwrap_or_default();
    for (key, want) in &case.expect {
        assert!(holds(key, want, &outcome, &project), "{}: {key} is not {want}: {done}", case.name);
    }
    assert_eq!(done.code, if outcome["decision"] == "deny" { 2 } else { 0 }, "{}", case.name);
}

fn lay_out(case: &Case) -> Project {
    let project = Project::new();
    let settings = &case.settings;
    let text = settings.as_str().map_or_else(|| settings.to_string(), str::to_owned);
    project.write(".claude/settings.json", text);
    for (name, text) in &case.files {
        if case.executable.contains(name) {
            project.write_executable(&from_home(name), text);
        } else {
            project.write(&from_home(name), text);
        }
    }
    project
}

fn from_home(name: &str) -> String {
    format!("~/{}", name.strip_prefix("home/").unwrap_or(name))
}

fn holds(key: &str, want: &Value, outcome: &Value, project: &Project) -> bool {
    let items = |field: &str| outcome[field].as_array().cloned().unwrap_or_default();
    let contains =
        |text: &Value| text.as_str().is_some_and(|it| it.contains(want.as_str().unwrap()));
    match key {
        "reason_contains" => contains(&outcome["reason"]),
        "context" => outcome["additionalContext"] == *want,
        "context_contains" => items("additionalContext").iter().any(contains),
        "context_empty" => *want == items("additionalContext").is_empty(),
        "stop" => *want == (outcome["continue"] == false),
        "warns" => *want != items("warnings").is_empty(),
        "ran" => *want == items("hooks").len(),
        "file_contains" => want.as_object().unwrap().iter().all(|(name, text)| {
            let read = || std::fs::read_to_string(project.path(&from_home(name)));
            eventually(|| read().is_ok_and(|found| found.contains(text.as_str().unwrap())))
        }),
        field => outcome.get(field) == Some(want),
    }
}
