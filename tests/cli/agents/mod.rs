//! The agents' protocols, from their bytes and back to them.

mod answers;
mod borrowed;
mod matrix;
mod payloads;
mod waibee;

use hookwright::agents::Agent;
use serde_json::Value;

use crate::support::{Done, Project};

/// What each real client sent, with the home as `/home/dev`. Cursor's follow its documentation, and
/// OpenCode's have the fields that the plugin adds.
const CAPTURED: [(&str, Agent, &str); 7] = [
    ("claude", Agent::Claude, include_str!("../../payloads/claude.jsonl")),
    ("codex", Agent::Codex, include_str!("../../payloads/codex.jsonl")),
    ("gemini", Agent::Gemini, include_str!("../../payloads/gemini.jsonl")),
    ("copilot", Agent::Copilot, include_str!("../../payloads/copilot.jsonl")),
    ("claude-style", Agent::Copilot, include_str!("../../payloads/copilot-claude-style.jsonl")),
    ("opencode", Agent::OpenCode, include_str!("../../payloads/opencode.jsonl")),
    ("cursor", Agent::Cursor, include_str!("../../payloads/cursor.jsonl")),
];

/// Every payload, under a name such as `codex/PreToolUse.shell`.
fn all_captured() -> impl Iterator<Item = (String, Agent, Value)> {
    CAPTURED.into_iter().flat_map(|(set, agent, lines)| {
        lines.lines().map(move |line| {
            let mut record: Value = serde_json::from_str(line).unwrap();
            (format!("{set}/{}", record["name"].as_str().unwrap()), agent, record["payload"].take())
        })
    })
}

fn captured(name: &str) -> (Agent, Value) {
    let (_, agent, payload) = all_captured().find(|(known, ..)| known == name).expect(name);
    (agent, payload)
}

/// A captured payload, moved into `project`.
fn payload_in(project: &Project, name: &str) -> String {
    captured(name).1.to_string().replace("/home/dev", project.home.to_str().unwrap())
}

fn send(project: &Project, name: &str) -> Done {
    let agent = captured(name).0.name();
    project.hookwright_with_input(&["hook", "--agent", agent], payload_in(project, name))
}
