//! JSON answers that the agent drops or misreads.

use crate::agents::Agent;
use crate::doctor::hook::{Hook, is_refusal};
use crate::doctor::protocol::Moment;
use crate::doctor::script::{Act, HOLE, Object, Sink, Step, Value};
use crate::doctor::{Code, Finding, among};

const SPECIFIC: &str = "hookSpecificOutput";
const TOP_FIELDS: &str =
    "continue stopReason systemMessage suppressOutput decision reason hookSpecificOutput";
const SPECIFIC_FIELDS: &str =
    "hookEventName permissionDecision permissionDecisionReason updatedInput additionalContext";
/// The fields that do something, and only inside `hookSpecificOutput`.
const INNER_FIELDS: &str = "permissionDecision updatedInput additionalContext updatedToolOutput";
/// Verdicts that people invent.
const INVENTED: &str =
    "approve approved allow allowed block blocked deny denied permission action behavior verdict";

/// A kind of finding, what is wrong, and the repair.
type Fault = (Code, String, String);

pub fn check(hook: &Hook<'_>) -> Vec<Finding> {
    let findings = hook.trace.with_history().filter_map(|(step, earlier)| {
        let Act::Print(sink, Value::Object(top)) = &step.act else { return None };
        let specific =
            if let Some(Value::Object(it)) = top.get(SPECIFIC) { Some(it) } else { None };
        let answer = Answer { hook, step, top, specific };
        let (code, cause, fix) = match sink {
            Sink::Stdout => answer.text_before(earlier).or_else(|| answer.fault())?,
            Sink::Stderr => answer.on_stderr()?,
            _ => return None,
        };
        let finding = hook.finding_at(code, &step.at).fix(fix);
        Some(match is_refusal(step) && !answer.also_exits() {
            true => finding
                .says(format!("{cause} The refusal is lost, and {}.", hook.moment.unblocked())),
            false => finding.says(cause),
        })
    });
    findings.collect()
}

struct Answer<'a> {
    hook: &'a Hook<'a>,
    step: &'a Step,
    top: &'a Object,
    specific: Option<&'a Object>,
}

/// The first value that `value` may have and that is none of `words`.
fn other_than<'v>(value: Option<&'v Value>, words: &str) -> Option<&'v str> {
    value?.options().into_iter().filter_map(Value::known).find(|word| !among(words, word))
}

fn has(object: &Object, key: &str) -> bool {
    object.get(key).is_some_and(|value| *value != Value::Nothing)
}

impl Answer<'_> {
    fn inner(&self, key: &str) -> Option<&Value> {
        self.specific?.get(key).filter(|value| **value != Value::Nothing)
    }

    fn decides(&self, word: &str) -> bool {
        self.inner("permissionDecision").is_some_and(|decision| decision.may_be(word))
    }

    fn also_exits(&self) -> bool {
        self.hook.trace.steps.iter().any(|it| it.exit_code() == Some(2) && it.goes_with(self.step))
    }

    fn is_answer(&self) -> bool {
        [SPECIFIC, "decision", "permissionDecision", "systemMessage", "continue"]
            .iter()
            .any(|key| has(self.top, key))
    }

    fn text_before(&self, earlier: &[Step]) -> Option<Fault> {
        let is_text = |value: &Value| match value {
            Value::Text(text) => {
                !text.trim().is_empty() && !text.trim_start().starts_with([HOLE, '{'])
            }
            _ => *value == Value::Match,
        };
        let mut prints = earlier.iter().filter(|it| it.leads_to(self.step));
        let text = prints
            .find(|it| matches!(&it.act, Act::Print(Sink::Stdout, value) if is_text(value)))?;
        let place = if text.at == self.step.at {
            "Other text".into()
        } else {
            format!("Line {}", text.at.line)
        };
        let cause = format!(
            "{place} also goes to stdout, so {} does not read this answer as JSON.",
            self.hook.reader()
        );
        (self.is_answer() && self.hook.agent != Agent::Copilot).then(|| {
            (Code::TextBeforeJson, cause, "Send everything but the answer to stderr.".into())
        })
    }

    fn on_stderr(&self) -> Option<Fault> {
        let is_decision = self.inner("permissionDecision").is_some()
            || self.top.get("decision").is_some_and(|it| it.may_be("block"));
        let has_other = self.hook.refusals().next().is_some();
        let cause = "This answer goes to stderr, where it is not read.".into();
        (is_decision && !has_other && self.hook.agent != Agent::Gemini)
            .then(|| (Code::MisplacedField, cause, "Print it to stdout.".into()))
    }

    fn fault(&self) -> Option<Fault> {
        let checks: &[fn(&Self) -> Option<Fault>] = match self.hook.agent {
            Agent::Claude if self.hook.is_waibee() => &[Self::misplaced, Self::partial_input],
            Agent::Claude => &[
                Self::misplaced,
                Self::wrong_event,
                Self::event_name,
                Self::invalid,
                Self::partial_input,
                Self::claude,
            ],
            Agent::Codex => {
                &[Self::misplaced, Self::wrong_event, Self::event_name, Self::invalid, Self::codex]
            }
            Agent::Gemini => &[Self::gemini],
            Agent::Copilot => &[Self::copilot],
            Agent::Cursor => &[Self::cursor],
            Agent::OpenCode => &[],
        };
        checks.iter().find_map(|check| check(self))
    }

    /// Whether the script also has an answer for which `test` holds, as one for several agents does.
    fn has_twin(&self, test: impl Fn(&Object) -> bool) -> bool {
        self.hook
            .trace
            .has(|act| matches!(act, Act::Print(Sink::Stdout, Value::Object(it)) if test(it)))
    }

    fn misplaced(&self) -> Option<Fault> {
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
        if let Some(key) = INNER_FIELDS.split(' ').find(|key| has(self.top, key) && !is_nested(key))
        {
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

    fn wrong_event(&self) -> Option<Fault> {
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

    fn serves_other_events(&self) -> bool {
        !self.step.branches.is_empty()
            && self.hook.trace.fields().any(|(_, path)| path == ["hook_event_name"])
    }

    fn event_name(&self) -> Option<Fault> {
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

    fn invalid(&self) -> Option<Fault> {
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

    fn partial_input(&self) -> Option<Fault> {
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

    fn unsupported(&self, what: &str, fix: &str) -> Option<Fault> {
        Some((Code::UnsupportedAnswer, format!("{} {what}.", self.hook.reader()), fix.into()))
    }

    fn claude(&self) -> Option<Fault> {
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

    fn codex(&self) -> Option<Fault> {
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

    fn gemini(&self) -> Option<Fault> {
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

    fn copilot(&self) -> Option<Fault> {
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

    fn cursor(&self) -> Option<Fault> {
        self.top
            .get("permission")
            .filter(|it| it.may_be("ask") && self.hook.entry.event == "preToolUse")?;
        self.unsupported(
            "does not enforce \"ask\" on preToolUse",
            "Answer \"deny\", or use beforeShellExecution.",
        )
    }
}
