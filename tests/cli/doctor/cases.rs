//! Reads the set-ups in `tests/cases`.
//!
//! In `setups/*.txt`, a case looks like this:
//!
//! ```text
//! === what it shows => exit-does-not-block     or `healthy`, or `live CODE` if it takes a run
//! on claude PreToolUse Bash: COMMAND           a registration; the matcher is optional
//! --- .claude/hooks/guard.sh                   a file, executable if it starts with #!
//! ```
//!
//! Without a command, the registration starts the case's first file. `␍` is a carriage return.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::Project;

/// The codes for the labels of `setups.jsonl` that are spelt otherwise.
const LABELS: [(&str, &str); 13] = [
    ("handler-without-type", "invalid-entry"),
    ("invalid-json", "invalid-file"),
    ("disabled-key-ignored", "ignored-key"),
    ("input-from-env-var", "input-not-from-stdin"),
    ("matcher-wrong-case", "matcher-case"),
    ("exit-1-does-not-block", "exit-does-not-block"),
    ("reason-on-stdout", "reason-lost"),
    ("unquoted-project-dir", "unquoted-path"),
    ("all-hooks-disabled", "hooks-switched-off"),
    ("decision-misplaced", "misplaced-field"),
    ("missing-hook-event-name", "missing-event-name"),
    ("plugin-wrong-root-variable", "wrong-path-variable"),
    ("unsupported-decision", "unsupported-answer"),
];

#[derive(Debug, Default)]
pub struct Case {
    pub name: String,
    /// The codes of the errors and warnings that it must get, sorted.
    pub codes: Vec<String>,
    pub needs_live: bool,
    /// The files that a finding may point to. If there are none, any will do.
    pub places: Vec<String>,
    /// Each file's text, and whether it is executable.
    files: BTreeMap<String, (String, bool)>,
}

impl Case {
    pub fn project(&self) -> Project {
        let project = Project::new();
        for (name, (text, is_executable)) in &self.files {
            match is_executable {
                true => project.write_executable(name, text),
                false => project.write(name, text),
            }
        }
        project
    }
}

pub fn all() -> Vec<Case> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases");
    let labelled = ["setups.jsonl", "setups-blind.jsonl"]
        .map(|name| fs::read_to_string(folder.join(name)).unwrap());
    let mut cases: Vec<_> = labelled.concat().lines().map(from_json).collect();
    for file in fs::read_dir(folder.join("setups")).unwrap() {
        let text = fs::read_to_string(file.unwrap().path()).unwrap();
        cases.extend(format!("\n{text}").split("\n=== ").skip(1).map(from_text));
    }
    cases
}

fn from_json(line: &str) -> Case {
    let case: Value = serde_json::from_str(line).unwrap();
    let path =
        |name: &str| name.strip_prefix("home/").map_or(format!("~/{name}"), |it| format!("~/{it}"));
    let files = case["files"].as_object().unwrap().iter().map(|(name, text)| {
        let is_executable = case["executable"].as_array().unwrap().contains(&json!(name));
        (path(name), (text.as_str().unwrap().into(), is_executable))
    });
    let code = |label| LABELS.iter().find(|it| it.0 == label).map_or(label, |it| it.1).into();
    let places = case["where"].as_array().unwrap().iter();
    Case {
        name: case["name"].as_str().unwrap().into(),
        codes: case["fault"].as_str().map(code).into_iter().collect(),
        // Reading finds the other faults that are labelled as needing a run.
        needs_live: case["needs_live"] == true && case["fault"] == "crash",
        places: places.map(|it| path(it.as_str().unwrap())).collect(),
        files: files.collect(),
    }
}

/// The project of a case that is written as in `setups/*.txt`, without its first line.
pub fn project(text: &str) -> Project {
    from_text(&format!("a test => healthy\n{text}")).project()
}

fn from_text(text: &str) -> Case {
    let mut parts = text.split("\n--- ");
    let mut head = parts.next().unwrap().lines().filter(|line| !line.is_empty());
    let (name, expected) = head.next().unwrap().rsplit_once(" => ").unwrap();
    let codes = expected.split(' ').filter(|word| !["healthy", "live"].contains(word));
    let mut case = Case {
        name: name.into(),
        codes: codes.map(str::to_owned).collect(),
        needs_live: expected.starts_with("live "),
        ..Case::default()
    };
    case.codes.sort();
    let files: Vec<_> = parts.map(|part| part.split_once('\n').unwrap_or((part, ""))).collect();
    for (name, text) in &files {
        let text = format!("{}\n", text.trim_end()).replace('␍', "\r");
        let is_executable = text.starts_with("#!");
        case.files.insert((*name).into(), (text, is_executable));
    }
    head.for_each(|line| register(&mut case, line, files.first().map_or("", |it| it.0)));
    case
}

fn register(case: &mut Case, line: &str, script: &str) {
    let (head, command) = line.split_once(": ").unwrap_or((line, ""));
    let words: Vec<_> = head.splitn(4, ' ').collect();
    let (agent, event) = (words[1], words[2]);
    let command = match (command, script.strip_prefix("~/")) {
        ("", Some(script)) => format!("\"$HOME\"/{script}"),
        ("", None) => format!("\"$CLAUDE_PROJECT_DIR\"/{script}"),
        _ => command.into(),
    };
    let file = match agent {
        "claude" => ".claude/settings.json",
        "gemini" => ".gemini/settings.json",
        "codex" => "~/.codex/hooks.json",
        "copilot" => "~/.copilot/hooks/own.json",
        "cursor" => ".cursor/hooks.json",
        _ => panic!("{line}"),
    };
    let is_flat = ["copilot", "cursor"].contains(&agent);
    let handler = json!({ "type": "command", "command": command });
    let mut item = if is_flat { handler } else { json!({ "hooks": [handler] }) };
    words.get(3).inspect(|matcher| item["matcher"] = json!(matcher));
    let empty = if is_flat { r#"{"version": 1}"# } else { "{}" };
    let (text, _) = case.files.entry(file.into()).or_insert((empty.into(), false));
    let mut settings: Value = serde_json::from_str(text).unwrap();
    let list = &mut settings["hooks"][event];
    *list = list.as_array().into_iter().flatten().cloned().chain([item]).collect();
    *text = format!("{settings:#}\n");
}
