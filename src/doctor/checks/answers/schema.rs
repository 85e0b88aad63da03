//! Answers that break the schema which Claude Code and Codex share.

use super::{Answer, Fault, SPECIFIC, has};
use crate::doctor::protocol::Moment;
use crate::doctor::script::{Object, Value};
use crate::doctor::{Code, among};

pub const TOP_FIELDS: &str =
    "continue stopReason systemMessage suppressOutput decision reason hookSpecificOutput";
const SPECIFIC_FIELDS: &str =
    "hookEventName permissionDecision permissionDecisionReason updatedInput additionalContext";
/// The fields that do something, and only inside `hookSpecificOutput`.
const INNER_FIELDS: &str = "permissionDecision updatedInput additionalContext updatedToolOutput";
/// Fields, and the other names that people give them.
const MISNAMED: [(&str, &str); 4] = [
    (SPECIFIC, "hook_specific_output hookOutput"),
    ("permissionDecision", "permission_decision"),
    ("updatedInput", "updated_input modifiedInput modifiedArgs modifiedToolInput updatedToolInput"),
    ("additionalContext", "additional_context context"),
];
/// Verdicts that people invent.
const INVENTED: &str =
    "approve approved allow allowed block blocked deny denied permission action behavior verdict";

impl Answer<'_> {
    pub(super) fn misplaced(&self) -> Option<Fault> {
        let (reader, event) = (self.hook.reader(), &self.hook.entry.event);
        let nest = |key: &str| {
            format!(
                r#"Answer {{"hookSpecificOutput": {{"hookEventName": "{event}", "{key}": …}}}}."#
            )
        };
        let is_nested = |key: &str| {
            self.has_twin(|it| matches!(it.get(SPECIFIC), Some(Value::Object(it)) if has(it, key)))
        };
        let blocks =
            self.top.get("decision").is_some_and(|it| it.may_be("block")) || self.also_exits();
        if self.top.open || blocks {
            return None;
        }
        let behavior =
            matches!(self.top.get("decision"), Some(Value::Object(_))).then_some("decision");
        let mut inner = INNER_FIELDS.split(' ').chain(behavior);
        if let Some(key) = inner.find(|key| has(self.top, key) && !is_nested(key)) {
            return Some((
                Code::MisplacedField,
                format!("{reader} reads `{key}` only inside `{SPECIFIC}`."),
                nest(key),
            ));
        }
        let outer = ["decision", "continue", "systemMessage"].into_iter();
        let mut outer =
            outer.filter(|key| self.hook.moment != Moment::Permission || *key != "decision");
        if let Some(key) = outer
            .find(|key| self.inner(key).is_some() && self.inner("permissionDecision").is_none())
        {
            let cause = format!("{reader} does not read `{key}` inside `{SPECIFIC}`.");
            return Some((Code::MisplacedField, cause, "Move it to the top of the answer.".into()));
        }
        let invented = INVENTED.split(' ').find(|key| has(self.top, key))?;
        let is_lone = !self.has_twin(|it| has(it, SPECIFIC) || has(it, "decision"))
            && self.hook.refusals().all(|it| it.exit_code().is_none());
        let cause =
            format!("`{invented}` means nothing to {reader}, so this answer decides nothing.");
        (is_lone && self.hook.moment == Moment::BeforeTool)
            .then(|| (Code::UnsupportedAnswer, cause, nest("permissionDecision")))
    }

    pub(super) fn wrong_event(&self) -> Option<Fault> {
        self.inner("permissionDecision").filter(|_| !self.serves_other_events())?;
        let event = &self.hook.entry.event;
        let (code, fix) = match self.hook.moment {
            Moment::BeforeTool => return None,
            Moment::AfterTool => (Code::GuardTooLate, "Register the hook for PreToolUse."),
            Moment::Permission => (
                Code::UnsupportedAnswer,
                r#"Answer with "decision": {"behavior": …} in its place."#,
            ),
            _ => (Code::UnsupportedAnswer, r#"Answer {"decision": "block", "reason": …}."#),
        };
        Some((
            code,
            format!(
                "`permissionDecision` counts only on PreToolUse, and this hook runs on {event}."
            ),
            fix.into(),
        ))
    }

    pub(super) fn misnamed(&self) -> Option<Fault> {
        let event = &self.hook.entry.event;
        if self.inner("updatedInput").is_some() && self.hook.moment == Moment::AfterTool {
            let cause =
                format!("`updatedInput` changes nothing on {event}, when the tool has run.");
            return Some((
                Code::UnsupportedAnswer,
                cause,
                "Register the hook for PreToolUse.".into(),
            ));
        }
        let objects = [Some(self.top), self.specific].into_iter().flatten();
        let mut keys = objects.flat_map(|it| &it.members).map(|(key, _)| key);
        let is_there = |right: &str| {
            self.has_twin(|it| {
                has(it, right)
                    || matches!(it.get(SPECIFIC), Some(Value::Object(it)) if has(it, right))
            })
        };
        let (key, right) = keys.find_map(|key| {
            Some((
                key,
                MISNAMED.iter().find(|(right, names)| among(names, key) && !is_there(right))?.0,
            ))
        })?;
        let cause = format!(
            "`{key}` means nothing to {}, so this answer has no effect.",
            self.hook.reader()
        );
        Some((Code::UnsupportedAnswer, cause, format!("The field is called `{right}`.")))
    }

    fn serves_other_events(&self) -> bool {
        !self.step.branches.is_empty()
            && self.hook.trace.fields().any(|(_, path)| path == ["hook_event_name"])
    }

    pub(super) fn event_name(&self) -> Option<Fault> {
        let (specific, event) = (self.specific?, &self.hook.entry.event);
        let cause = match specific.get("hookEventName") {
            None if !specific.open => format!("`{SPECIFIC}` has no `hookEventName`"),
            name if self.serves_other_events() || name?.may_be(event) => return None,
            name => format!(
                "`hookEventName` is \"{}\", but the hook runs on {event}",
                other_than(name, event)?
            ),
        };
        let cause = format!("{cause}, so {} rejects the whole answer.", self.hook.reader());
        Some((Code::MissingEventName, cause, format!("Put \"hookEventName\": \"{event}\" in it.")))
    }

    pub(super) fn invalid(&self) -> Option<Fault> {
        let void = |fault: String, fix: &str| {
            let cause = format!("{fault}, so {} rejects the whole answer.", self.hook.reader());
            Some((Code::InvalidAnswer, cause, fix.into()))
        };
        let nulls = TOP_FIELDS.split(' ').map(|key| (key, self.top.get(key)));
        let mut nulls = nulls.chain(SPECIFIC_FIELDS.split(' ').map(|key| (key, self.inner(key))));
        if let Some((key, _)) =
            nulls.find(|(_, value)| self.hook.is_claude() && *value == Some(&Value::Null))
        {
            return void(format!("`{key}` is null"), "Leave the field out when it has no value.");
        }
        let texts = ["reason", "systemMessage"].map(|key| (key, self.top.get(key)));
        let inner =
            ["additionalContext", "permissionDecisionReason"].map(|key| (key, self.inner(key)));
        if let Some((key, _)) = texts.iter().chain(&inner).find(|it| it.1 == Some(&Value::List)) {
            return void(format!("`{key}` is a list"), "Join its items into one string.");
        }
        if let Some(word) = other_than(self.top.get("decision"), "approve block") {
            return void(
                format!("`decision` cannot be \"{word}\""),
                "To refuse, write \"block\". To raise no objection, print nothing.",
            );
        }
        let word = other_than(self.inner("permissionDecision"), "allow deny ask defer")?;
        void(
            format!("`permissionDecision` cannot be \"{word}\""),
            "Use \"deny\", \"ask\" or \"allow\".",
        )
    }

    pub(super) fn partial_input(&self) -> Option<Fault> {
        let Some(Value::Object(input @ Object { open: false, .. })) = self.inner("updatedInput")
        else {
            return None;
        };
        let tools = self.hook.tools().into_iter();
        let meant = tools.filter(|tool| input.members.iter().any(|(key, _)| tool.has(key)));
        let missing =
            meant.map(|tool| tool.required().filter(|it| !has(input, it)).collect::<Vec<_>>());
        let missing =
            missing.min_by_key(Vec::len).filter(|fields| !fields.is_empty())?.join("`, `");
        let cause = format!(
            "`updatedInput` replaces the whole input, and this one lacks `{missing}`, so the call fails."
        );
        Some((
            Code::PartialUpdatedInput,
            cause,
            "Start from a copy of `tool_input`, and change fields in that.".into(),
        ))
    }
}

/// The first value that `value` may have and that is none of `words`.
fn other_than<'v>(value: Option<&'v Value>, words: &str) -> Option<&'v str> {
    value?.options().into_iter().filter_map(Value::known).find(|word| !among(words, word))
}
