//! Answers that one agent takes and another does not.

use super::schema::TOP_FIELDS;
use super::{Answer, Fault, SPECIFIC, has};
use crate::doctor::hook::is_refusal;
use crate::doctor::protocol::Moment;
use crate::doctor::script::Value;
use crate::doctor::{Code, among};

impl Answer<'_> {
    fn unsupported(&self, what: &str, fix: &str) -> Option<Fault> {
        Some((Code::UnsupportedAnswer, format!("{} {what}.", self.hook.reader()), fix.into()))
    }

    pub(super) fn claude(&self) -> Option<Fault> {
        let only_stops =
            self.top.get("continue") == Some(&Value::Bool(false)) && !is_refusal(self.step);
        if only_stops && self.hook.moment == Moment::BeforeTool && !self.also_exits() {
            return self.unsupported(
                "still runs the tool after `continue: false`, and only then ends the turn",
                "Add \"permissionDecision\": \"deny\".",
            );
        }
        let is_bare = matches!(self.inner("updatedToolOutput"), Some(Value::Text(_)))
            && !self.hook.tools().is_empty();
        self.unsupported(
            "ignores an `updatedToolOutput` that is a bare string",
            "Give it the shape of `tool_response`.",
        )
        .filter(|_| is_bare)
    }

    pub(super) fn codex(&self) -> Option<Fault> {
        let (rewrites, is_whole) =
            (self.inner("updatedInput").is_some(), self.specific.is_some_and(|it| !it.open));
        let unknown = self.top.members.iter().find(|(key, _)| !among(TOP_FIELDS, key));
        if self.decides("ask") {
            self.unsupported(
                "cannot ask: it takes \"ask\" as a failed hook",
                "Answer \"deny\" with a reason that tells the model to ask the person.",
            )
        } else if self.decides("deny")
            && is_whole
            && self.inner("permissionDecisionReason").is_none()
        {
            self.unsupported("rejects a denial without a reason", "Add `permissionDecisionReason`.")
        } else if self.top.get("decision").is_some_and(|it| it.may_be("block"))
            && !self.top.open
            && !has(self.top, "reason")
        {
            self.unsupported("rejects a block without a reason", "Add `reason`.")
        } else if rewrites && is_whole && self.inner("permissionDecision").is_none() {
            self.unsupported(
                "rejects `updatedInput` unless the decision is \"allow\"",
                "Add \"permissionDecision\": \"allow\". In Codex that approves nothing.",
            )
        } else if self.decides("allow") && is_whole && !rewrites {
            self.unsupported(
                "reports \"allow\" without `updatedInput` as a failed hook",
                "To raise no objection, print nothing.",
            )
        } else if self.specific.is_some() && self.hook.moment == Moment::Stop {
            self.unsupported(
                "rejects `hookSpecificOutput` on Stop",
                r#"Answer {"decision": "block", "reason": …}."#,
            )
        } else {
            let key = &unknown.filter(|_| self.is_answer() && !self.hook.is_shared)?.0;
            self.unsupported(
                &format!("rejects a whole answer that has the unknown key `{key}`"),
                "Remove that key.",
            )
        }
    }

    pub(super) fn gemini(&self) -> Option<Fault> {
        let has_own = self.has_twin(|it| has(it, "decision")) || self.also_exits();
        if (self.inner("permissionDecision").is_some() || has(self.top, "permissionDecision"))
            && !has_own
        {
            self.unsupported(
                "ignores Claude Code's `permissionDecision`",
                r#"Answer {"decision": "deny", "reason": …}."#,
            )
        } else if self.inner("updatedInput").is_some() && self.inner("tool_input").is_none() {
            self.unsupported(
                "ignores `updatedInput`",
                "Call it `tool_input`, and send every argument.",
            )
        } else {
            let is_dropped = self.hook.moment == Moment::BeforeTool && !self.hook.is_shared;
            self.inner("additionalContext").filter(|_| is_dropped)?;
            self.unsupported(
                "drops `additionalContext` on BeforeTool",
                "Give it on AfterTool or BeforeAgent.",
            )
        }
    }

    pub(super) fn copilot(&self) -> Option<Fault> {
        let is_flat = self.has_twin(|it| {
            has(it, "permissionDecision") || has(it, "additionalContext") || has(it, "modifiedArgs")
        });
        if is_flat || self.also_exits() {
            None
        } else if self.specific.is_some() && self.hook.entry.event != "PreToolUse" {
            let cause =
                format!("Copilot CLI does not read `{SPECIFIC}` on {}.", self.hook.entry.event);
            Some((Code::MisplacedField, cause, "Move its fields to the top of the answer.".into()))
        } else {
            let is_lost = self.hook.moment == Moment::BeforeTool
                && has(self.top, "decision")
                && is_refusal(self.step);
            self.unsupported(
                "ignores `decision` before a tool call",
                r#"Answer {"permissionDecision": "deny", "permissionDecisionReason": …}."#,
            )
            .filter(|_| is_lost)
        }
    }

    pub(super) fn cursor(&self) -> Option<Fault> {
        self.top
            .get("permission")
            .filter(|it| it.may_be("ask") && self.hook.entry.event == "preToolUse")?;
        self.unsupported(
            "does not enforce \"ask\" on preToolUse",
            "Answer \"deny\", or use beforeShellExecution.",
        )
    }
}
