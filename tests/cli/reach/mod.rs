//! `hookwright reach`.

mod damage;
mod finding;
mod honesty;
mod long_results;
mod recorded;
mod reports;

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::support::Project;

/// A session recorded from a real client.
fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/transcripts").join(name)
}

/// The sample as if it had been recorded in `folder`.
fn sample_in(name: &str, folder: &Path) -> String {
    let text = std::fs::read_to_string(sample(name)).unwrap();
    text.replace("/home/dev/project", folder.to_str().unwrap())
}

fn write_database(project: &Project, name: &str, folder: &Path) {
    std::fs::create_dir_all(project.path(name).parent().unwrap()).unwrap();
    let database = rusqlite::Connection::open(project.path(name)).unwrap();
    database.execute_batch("PRAGMA foreign_keys = OFF; PRAGMA journal_mode = WAL;").unwrap();
    database.execute_batch(&sample_in("opencode.sql", folder)).unwrap();
}

fn reach(project: &Project, args: &[&str]) -> Value {
    let done = project.hookwright(&[&["reach", "--json"], args].concat());
    assert_eq!(done.code, 0, "{done}");
    done.json()
}

fn rule<'a>(report: &'a Value, id: &str) -> &'a Value {
    let rules = report["rules"].as_array().unwrap();
    rules.iter().find(|rule| rule["id"] == id).unwrap_or_else(|| panic!("no {id} in {report}"))
}

/// Reached, fired and unknown.
fn counts(report: &Value, id: &str) -> [u64; 3] {
    ["reached", "fired", "unknown"].map(|count| rule(report, id)[count].as_u64().unwrap())
}

/// Writes a session in Claude Code's format, a second at a time.
#[derive(Clone)]
pub struct Session {
    id: &'static str,
    time: jiff::Timestamp,
    subagent: bool,
    pub text: String,
}

impl Session {
    pub fn new(id: &'static str) -> Self {
        Self {
            id,
            time: "2026-03-02T12:00:00Z".parse().unwrap(),
            subagent: false,
            text: String::new(),
        }
    }

    fn wait(mut self, seconds: i64) -> Self {
        self.time += jiff::SignedDuration::from_secs(seconds);
        self
    }

    fn record(mut self, mut record: Value) -> Self {
        let common = json!({
            "uuid": self.next_id(), "timestamp": self.time, "sessionId": self.id, "entrypoint": "cli",
            "cwd": "/home/dev/project", "gitBranch": "main", "isSidechain": self.subagent,
        });
        record.as_object_mut().unwrap().extend(common.as_object().unwrap().clone());
        self.text += &format!("{record}\n");
        self.wait(1)
    }

    fn next_id(&self) -> String {
        format!("{}-{}", self.id, self.time)
    }

    pub fn prompt(self, text: &str) -> Self {
        self.record(json!({ "type": "user", "message": { "content": text } }))
    }

    fn answer(self, block: Value) -> Self {
        let usage = json!({ "input_tokens": 50_000 });
        self.record(
            json!({ "type": "assistant", "message": { "content": [block], "usage": usage } }),
        )
    }

    fn say(self, text: &str) -> Self {
        self.answer(json!({ "type": "text", "text": text }))
    }

    /// A result that is a string is an error.
    fn call(self, name: &str, input: Value, result: Value) -> Self {
        let id = self.next_id();
        let block = json!({ "type": "tool_result", "tool_use_id": id, "is_error": result.is_string(), "content": result });
        self.answer(json!({ "type": "tool_use", "id": id, "name": name, "input": input })).record(
            json!({ "type": "user", "message": { "content": [block] }, "toolUseResult": result }),
        )
    }

    fn shell(self, command: &str) -> Self {
        self.call("Bash", json!({ "command": command }), json!({ "stdout": "" }))
    }

    pub fn read(self, path: &str, lines: u64) -> Self {
        let file = json!({ "file": { "numLines": lines, "totalLines": lines } });
        self.call("Read", json!({ "file_path": path }), file)
    }

    pub fn in_background(self, command: &str, seconds: i64) -> Self {
        let (id, status) = (self.next_id(), "<status>completed</status>");
        let notice = format!("<task-notification><tool-use-id>{id}</tool-use-id>{status}");
        let input = json!({ "command": command, "run_in_background": true });
        let ended = self.call("Bash", input, json!({})).wait(seconds);
        ended.record(json!({ "type": "queue-operation", "content": notice }))
    }

    fn refused(self, name: &str, input: Value, reason: &str) -> Self {
        self.call(name, input, format!("PreToolUse:{name} hook error: {reason}").into())
    }

    fn save(&self, project: &Project) {
        project.write(&format!("past/{}-{}.jsonl", self.id, self.text.len()), &self.text);
    }
}
