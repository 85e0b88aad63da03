//! The key and the hash by which Codex knows a hook.

use std::path::Path;

use hookwright_runtime::edit::{Hook, Position};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::agents::fields::{Fields, object};

/// The longest time-out, in seconds, that Codex accepts as a session ends.
pub const PARTING_TIMEOUT: u64 = 3;

/// One handler, where Codex finds it.
#[derive(Debug, Clone, Copy)]
pub struct Entry<'a> {
    pub file: &'a Path,
    pub event: &'a str,
    pub position: Position,
    pub matcher: Option<&'a str>,
    pub handler: &'a Value,
}

impl<'a> Entry<'a> {
    /// `None` for a disabled hook, which Codex does not see.
    pub fn of(file: &'a Path, hook: &'a Hook) -> Option<Self> {
        let (event, matcher, handler) = (&hook.event, hook.matcher.as_deref(), &hook.handler);
        Some(Self { file, event, position: hook.position?, matcher, handler })
    }

    pub(super) fn key(&self) -> String {
        let Position { group, handler } = self.position;
        format!("{}:{}:{group}:{handler}", self.file.display(), snake_case(self.event))
    }

    /// The SHA-256 of the entry with Codex's defaults filled in, as compact JSON with sorted keys.
    pub(super) fn hash(&self) -> String {
        let field = |name: &str| self.handler[name].clone();
        let timeout = match (self.event, self.handler["timeout"].as_u64()) {
            ("SessionEnd" | "Interrupt", given) => given.unwrap_or(1).clamp(1, PARTING_TIMEOUT),
            (_, given) => given.unwrap_or(600).max(1),
        };
        let mut handler = object([
            ("type", field("type")),
            ("command", field("command")),
            ("timeout", timeout.into()),
            ("async", (self.handler["async"] == true).into()),
            ("statusMessage", field("statusMessage")),
        ]);
        handler.set("onFailure", self.handler["onFailure"].as_str().filter(|&way| way == "block"));
        let limit = self.handler["additionalContextLimit"].as_u64();
        handler.set("additionalContextLimit", limit.filter(|&tokens| tokens != 2500));

        let matcher = self.matcher.filter(|_| !matches!(self.event, "UserPromptSubmit" | "Stop"));
        let Fields(identity) = object([
            ("event_name", snake_case(self.event).into()),
            ("matcher", matcher.into()),
            ("hooks", json!([Value::from(handler)])),
        ]);
        let mut identity = Value::Object(identity);
        identity.sort_all_objects();
        format!("sha256:{:x}", Sha256::digest(identity.to_string()))
    }
}

fn snake_case(event: &str) -> String {
    let mut name = String::new();
    for letter in event.chars() {
        if letter.is_ascii_uppercase() && !name.is_empty() {
            name.push('_');
        }
        name.push(letter.to_ascii_lowercase());
    }
    name
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hash_is_the_one_that_codex_recorded() {
        let entry = Entry {
            file: "/home/dev/.codex/hooks.json".as_ref(),
            event: "PreToolUse",
            position: Position { group: 0, handler: 0 },
            matcher: None,
            handler: &json!({"type": "command", "command": "hookwright hook codex", "timeout": 10}),
        };
        assert_eq!(entry.key(), "/home/dev/.codex/hooks.json:pre_tool_use:0:0");
        assert_eq!(
            entry.hash(),
            "sha256:0981a9bab588a5b4ed925e3bfe25029af4bdb4ba5e7d03169c9d3cc3783b7a59"
        );
    }
}
