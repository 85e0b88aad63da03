//! The verdict `rewrites`. Each rule sees what those before it made of the call.

use super::firing::Acting;
use super::{Judge, redact, replace, signed};
use crate::rule_set::Slot;
use crate::scene::Scene;
use crate::{Decision, Event, Fact, ToolCall, ToolResult, Verdict};

/// A changed call, and a sentence for the model on what changed.
type Rewritten = Option<(ToolCall, String)>;

impl Judge<'_> {
    /// The call after all rewrites, if any changed it.
    pub(super) fn rewrite<'s>(
        &mut self,
        slots: impl Iterator<Item = &'s Slot>,
        sent: &Scene<'_>,
    ) -> Option<ToolCall> {
        let mut latest: Option<ToolCall> = None;
        for slot in slots {
            let rewritten =
                latest.as_ref().map(|call| Scene::new(self.action, Some(call), self.world));
            let outcome = self.rewrite_once(slot, rewritten.as_ref().unwrap_or(sent));
            drop(rewritten);
            let outcome = outcome.map(|call| latest = call.or(latest.take()));
            self.note(slot, outcome);
        }
        let call = latest?;
        match &call.result {
            Some(result) => self.decision.output = Some(result.value.clone()),
            None => self.decision.input = Some(call.input.clone()),
        }
        Some(call)
    }

    fn rewrite_once(&mut self, slot: &Slot, scene: &Scene<'_>) -> Fact<Option<ToolCall>> {
        let (Some(acting), Some(call)) = (self.consider(slot, scene)?, scene.call) else {
            return Ok(None);
        };
        let rewritten = match (&acting.rule.script, self.action.event) {
            (Some(script), _) => self.by_script(&acting, script, call)?,
            (None, Event::PreToolUse) => edit_input(&acting, call),
            (None, _) => mask_result(&acting, call),
        };
        // The agent checks its own deny rules on the rewritten call only.
        let is_allowed = |_: &_| call.result.is_some() || !self.world.agent_denies(call);
        let Some((call, change)) = rewritten.filter(is_allowed) else { return Ok(None) };
        let message =
            [Some(change), acting.message()].into_iter().flatten().collect::<Vec<_>>().join(" ");
        self.decision.context.push(signed(&slot.id, &message));
        self.record(&acting, None, Some(message));
        Ok(Some(call))
    }

    fn by_script(&mut self, acting: &Acting<'_>, script: &str, call: &ToolCall) -> Fact<Rewritten> {
        let mut answer = match acting.run_script(script)? {
            Ok(answer) => answer,
            Err(error) => {
                self.broken(acting, &error, false);
                return Ok(None);
            }
        };
        let (input, output) = (answer.input.take(), answer.output.take());
        if let Some(objection) = self.relay(acting, answer).filter(|_| call.result.is_none()) {
            self.decision.object(objection.refusal, &signed(&acting.rule.id, &objection.reason));
            self.record(acting, Some(objection.refusal), Some(objection.reason));
        }
        let mut changed = call.clone();
        let change = match (&mut changed.result, input, output) {
            (Some(result), _, Some(output)) => {
                result.value = output;
                "The result was rewritten."
            }
            (None, Some(input), _) => {
                changed.input = input;
                "The input was rewritten."
            }
            _ => return Ok(None),
        };
        let change =
            changed.command().filter(|_| call.result.is_none()).map_or(change.to_owned(), now_runs);
        Ok((changed != *call).then_some((changed, change)))
    }
}

impl Decision {
    /// Takes back what was said of changes that will not be made.
    pub fn withdraw_rewrites(&mut self) {
        let is_rewrite =
            |it: &mut crate::Firing| it.verdict == Verdict::Rewrites && it.refusal.is_none();
        for firing in self.fired.extract_if(.., is_rewrite) {
            let note = signed(&firing.rule, &firing.message.unwrap_or_default());
            self.context.retain(|text| *text != note);
        }
    }
}

fn now_runs(command: &str) -> String {
    format!("The command was changed to `{}`.", crate::secrets::mask(command))
}

fn edit_input(acting: &Acting<'_>, call: &ToolCall) -> Rewritten {
    let mut input = call.input.as_object()?.clone();
    let mut changes = Vec::new();
    if let Some((line, replaced)) = replace::apply(acting) {
        changes.extend(replaced.iter().map(|(old, new)| match new.trim() {
            "" => format!("`{old}` was left out."),
            new => format!("`{old}` was changed to `{new}`."),
        }));
        input.insert("command".to_owned(), line.into());
    }
    for (field, value) in &acting.rule.set {
        if input.insert(field.clone(), value.clone()).as_ref() != Some(value) {
            changes.push(format!("`{field}` was set to {value}."));
        }
    }
    (!changes.is_empty()).then(|| (ToolCall::new(&call.name, input.into()), changes.join(" ")))
}

fn mask_result(acting: &Acting<'_>, call: &ToolCall) -> Rewritten {
    let result = call.result.as_ref().filter(|_| acting.rule.redact)?;
    let result = Some(ToolResult { value: redact::masked(&result.value)?, failed: result.failed });
    let call = ToolCall { name: call.name.clone(), input: call.input.clone(), result };
    Some((call, "Credentials in this result were masked.".to_owned()))
}
