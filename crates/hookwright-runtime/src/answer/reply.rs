//! The JSON object that a hook prints.

use serde_json::Value;

use crate::{Answer, Decision, Dialect, Event};

const PERMISSIONS: [(&str, Decision); 4] = [
    ("allow", Decision::Allow),
    ("ask", Decision::Ask),
    ("defer", Decision::Defer),
    ("deny", Decision::Deny),
];
const OLDER_DECISIONS: [(&str, Decision); 2] =
    [("block", Decision::Deny), ("approve", Decision::Allow)];
const BEHAVIOURS: [(&str, Decision); 2] = [("allow", Decision::Allow), ("deny", Decision::Deny)];

/// What the well-formed fields say, and what is wrong with the others.
pub(super) fn read(reply: &Value, event: &Event, dialect: Dialect) -> (Answer, Vec<String>) {
    let mut fields = Fields { strict: dialect.table().strict_answers, faults: Vec::new() };
    let mut answer = fields.common(reply);
    if let Some(specific) = fields.object(reply, "hookSpecificOutput") {
        fields.specific(specific, event, &mut answer);
    }
    (answer, fields.faults)
}

struct Fields {
    strict: bool,
    faults: Vec<String>,
}

impl Fields {
    fn common(&mut self, reply: &Value) -> Answer {
        let decisions = if self.strict { &OLDER_DECISIONS[..] } else { &OLDER_DECISIONS[..1] };
        self.flag(reply, "suppressOutput");
        self.text(reply, "terminalSequence");
        Answer {
            decision: self.choice(reply, "decision", decisions),
            reason: self.text(reply, "reason"),
            stop: self.flag(reply, "continue") == Some(false),
            stop_reason: self.text(reply, "stopReason"),
            message: self.text(reply, "systemMessage").filter(|text| !text.is_empty()),
            ..Answer::default()
        }
    }

    fn specific(&mut self, output: &Value, event: &Event, answer: &mut Answer) {
        if self.strict && output["hookEventName"] != event.name() {
            self.faults.push(format!("`hookEventName` must be \"{}\"", event.name()));
        }
        answer.context = self.text(output, "additionalContext");
        match event.name() {
            "PreToolUse" => self.permission(output, answer),
            "PermissionRequest" => self.permission_request(output, answer),
            "PostToolUse" => {
                let is_mcp = event.tool_name().is_some_and(|tool| tool.starts_with("mcp__"));
                let for_mcp = output.get("updatedMCPToolOutput").filter(|_| self.strict && is_mcp);
                let new = output.get("updatedToolOutput").or(for_mcp);
                answer.updated_tool_output = new.filter(|new| !new.is_null()).cloned();
            }
            _ => {}
        }
    }

    fn permission(&mut self, output: &Value, answer: &mut Answer) {
        let decision = self.choice(output, "permissionDecision", &PERMISSIONS);
        let mut reason = self.text(output, "permissionDecisionReason");
        if !self.strict {
            reason = self.text(output, "reason").filter(|text| !text.is_empty()).or(reason);
        }
        if decision >= answer.decision {
            answer.decision = decision;
            answer.reason = reason.or(answer.reason.take());
        }
        answer.updated_input = self.object(output, "updatedInput").cloned();
    }

    fn permission_request(&mut self, output: &Value, answer: &mut Answer) {
        let Some(decision) = self.object(output, "decision") else { return };
        answer.decision = self.choice(decision, "behavior", &BEHAVIOURS);
        answer.reason = self.text(decision, "message");
        answer.updated_input = self.object(decision, "updatedInput").cloned();
    }

    fn choice(&mut self, object: &Value, name: &str, choices: &[(&str, Decision)]) -> Decision {
        let words: Vec<_> = choices.iter().map(|(word, _)| format!("\"{word}\"")).collect();
        let chosen = |value: &Value| choices.iter().find(|(word, _)| value == word).map(|it| it.1);
        self.field(object, name, &words.join(" or "), chosen).unwrap_or_default()
    }

    fn text(&mut self, object: &Value, name: &str) -> Option<String> {
        self.field(object, name, "a string", Value::as_str).map(str::to_owned)
    }

    fn flag(&mut self, object: &Value, name: &str) -> Option<bool> {
        self.field(object, name, "true or false", Value::as_bool)
    }

    fn object<'a>(&mut self, object: &'a Value, name: &str) -> Option<&'a Value> {
        self.field(object, name, "an object", |value| value.is_object().then_some(value))
    }

    fn field<'a, T>(
        &mut self,
        object: &'a Value,
        name: &str,
        expected: &str,
        read: impl Fn(&'a Value) -> Option<T>,
    ) -> Option<T> {
        let value = read(object.get(name).filter(|value| self.strict || !value.is_null())?);
        if value.is_none() {
            self.faults.push(format!("`{name}` must be {expected}"));
        }
        value
    }
}
