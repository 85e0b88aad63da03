//! The verdict `refuses`, with the Stop gate that cannot become a trap.

use std::sync::LazyLock;

use super::firing::Acting;
use super::jobs::Ran;
use super::{Judge, signed};
use crate::patterns::{TextPattern, TextStyle};
use crate::placeholders::{self, Placeholder};
use crate::rule_set::Slot;
use crate::scene::Scene;
use crate::{Event, Fact, Memory, Refusal};

const MAX_REFUSALS: u32 = 3;

/// Stands in for `unless.last_message` where a Stop rule has none.
static WAITING: LazyLock<TextPattern> = LazyLock::new(|| {
    TextPattern::new(r"(waiting (for|on)|awaiting) (you|the user)", TextStyle::AnyCase)
});

impl Judge<'_> {
    /// `scenes` are the call as sent and, if it was, as rewritten.
    pub(super) fn refuse(&mut self, slot: &Slot, scenes: [Option<&Scene<'_>>; 2]) -> Fact<()> {
        let mut outcome = Ok(());
        for scene in scenes.into_iter().flatten() {
            match self.consider(slot, scene) {
                Ok(Some(acting)) => match self.refuse_unless_cleared(&acting) {
                    // A `run` gives the same answer for both, and may be slow.
                    Ok(refused) if refused || acting.rule.run.is_some() => return Ok(()),
                    Ok(_) => {}
                    Err(unknown) => outcome = Err(unknown),
                },
                Ok(None) => self.ask_on_a_guess(slot, scene),
                Err(unknown) => outcome = Err(unknown),
            }
        }
        outcome
    }

    fn refuse_unless_cleared(&mut self, acting: &Acting<'_>) -> Fact<bool> {
        let event = self.action.event;
        if event.is_stop() && !self.may_hold_turn(acting)? {
            return Ok(false);
        }
        let Some((refusal, reason)) = self.grounds(acting)? else { return Ok(false) };
        if event.is_stop() {
            self.hold_turn(acting, reason);
        } else {
            self.object(acting, if acting.rule.ask { Refusal::Ask } else { refusal }, reason);
        }
        Ok(true)
    }

    fn object(&mut self, acting: &Acting<'_>, refusal: Refusal, reason: String) {
        // Only a tool call can be left to the person.
        let refusal = if self.action.event == Event::PreToolUse { refusal } else { Refusal::Deny };
        self.decision.object(refusal, &signed(&acting.rule.id, &reason));
        self.record(acting, Some(refusal), Some(reason));
    }

    /// Why the rule refuses, or `None` if its command clears the action.
    fn grounds(&mut self, acting: &Acting<'_>) -> Fact<Option<(Refusal, String)>> {
        let rule = acting.rule;
        let finding = match (&rule.run, &rule.script) {
            (None, None) => return Ok(Some((Refusal::Deny, plain_reason(acting)))),
            // Nothing that it could say would change the answer.
            _ if self.action.event == Event::PreToolUse && self.decision.is_denied() => {
                return Ok(None);
            }
            (Some(run), _) => match acting.run(run)? {
                Ran::Well(_) | Ran::Skipped => Ok(None),
                Ran::Failed(failure) => {
                    let parts: Vec<_> = acting.message().into_iter().chain([failure]).collect();
                    Ok(Some((Refusal::Deny, parts.join("\n"))))
                }
                Ran::Broken(error) => Err(error),
            },
            (_, Some(script)) => acting.run_script(script)?.map(|answer| {
                self.relay(acting, answer).map(|objection| (objection.refusal, objection.reason))
            }),
        };
        Ok(finding.unwrap_or_else(|error| {
            self.broken(acting, &error, self.action.event == Event::PreToolUse);
            None
        }))
    }

    fn ask_on_a_guess(&mut self, slot: &Slot, scene: &Scene<'_>) {
        let Some((guess, scene)) = scene.guess() else { return };
        if guess.is_partial && self.decision.objection.is_none() {
            let reason = format!(
                "hookwright: this command is too large to check ({}). Split it up.",
                guess.reason
            );
            self.decision.object(Refusal::Ask, &reason);
        }
        let Ok(Some(mut acting)) = self.consider(slot, &scene) else { return };
        let is_asked = self.decision.fired.last().is_some_and(|firing| firing.rule == slot.id);
        if acting.rule.run.is_none() && acting.rule.script.is_none() && !is_asked {
            acting.hit.evidence.spans.clear();
            let doubt = format!(
                "This command could not be fully checked: {}. This may apply:",
                guess.reason
            );
            self.object(&acting, Refusal::Ask, format!("{doubt} {}", plain_reason(&acting)));
        }
    }

    fn may_hold_turn(&self, acting: &Acting<'_>) -> Fact<bool> {
        // Claude Code reports compaction as a subagent without a type.
        let is_compaction = self.action.event == Event::SubagentStop
            && self.action.fields.get("agent_type").is_some_and(|kind| kind == "");
        let rule = acting.rule;
        let is_waiting = rule.when.last_message.is_empty()
            && rule.unless.last_message.is_empty()
            && self.action.last_message.as_ref().is_some_and(|words| WAITING.matches(words));
        Ok(!is_compaction && !is_waiting && !self.world.changed()?.is_empty())
    }

    fn hold_turn(&mut self, acting: &Acting<'_>, reason: String) {
        let id = &acting.rule.id;
        let subagent = self.action.fields.get("agent_id").and_then(|id| id.as_str());
        let key = subagent.map_or_else(|| id.clone(), |subagent| format!("{id} {subagent}"));
        let limit = acting.rule.max_refusals.unwrap_or(MAX_REFUSALS) as usize;
        let reason = match self.session.times_held(&key) + 1 {
            attempt if attempt > limit => {
                let refusals = if limit == 1 { "refusal" } else { "refusals" };
                let message =
                    format!("The turn ends after {limit} {refusals}, with this unmet: {reason}");
                self.decision.warnings.push(signed(id, &message));
                return self.record(acting, None, Some(message));
            }
            1 => reason,
            attempt => format!(
                "Still not met (refusal {attempt} of {limit}). Try another way, or tell the person what stands in the way.\n{reason}"
            ),
        };
        let first_line = signed(id, reason.lines().next().unwrap_or_default());
        self.session.remember(Memory::HeldTurn { rule: key, reason: first_line });
        self.object(acting, Refusal::Deny, reason);
    }
}

/// The rule's message, with what would be lost if the message does not say so itself.
fn plain_reason(acting: &Acting<'_>) -> String {
    let message = acting.message().unwrap_or_else(|| "A rule forbids this.".to_owned());
    let names_loss =
        acting.rule.message.as_ref().is_some_and(|it| placeholders::uses(it, Placeholder::Loss));
    match names_loss || acting.hit.evidence.losses.is_empty() {
        true => message,
        false => format!("{message} This would lose {}.", acting.value(Placeholder::Loss)),
    }
}
