//! Judges one action: rewrites first, then every other rule in order.

mod firing;
mod jobs;
mod redact;
mod refuse;
mod replace;
mod rewrite;
mod session;
mod speak;

use std::cell::LazyCell;

pub(crate) use replace::replaced_program;

use self::firing::Acting;
use self::session::Session;
use crate::conditions::Hit;
use crate::format::OnError;
use crate::rule_set::{Compiled, Slot};
use crate::scene::Scene;
use crate::{Action, Decision, Event, Fact, Refusal, Rule, RuleSet, Unknown, Verdict, World};

/// Judges one action.
pub fn decide(rules: &RuleSet, action: &Action, world: &dyn World) -> Decision {
    decide_on(rules, &Scene::of(action, world))
}

/// Like [`decide`], for a caller that wants to look at the same steps afterwards.
pub fn decide_on(rules: &RuleSet, sent: &Scene<'_>) -> Decision {
    let Scene { action, world, .. } = *sent;
    let mut judge =
        Judge { action, world, decision: Decision::default(), session: Session::new(world) };
    if action.event == Event::UserPromptSubmit && !judge.session.start_turn(action) {
        return judge.decision;
    }
    let rules = || rules.on(action.event);
    let rewritten = judge.rewrite(rules().filter(|slot| slot.verdict == Verdict::Rewrites), sent);
    let rewritten = rewritten.as_ref().map(|call| Scene::new(action, Some(call), world));
    let scene = rewritten.as_ref().unwrap_or(sent);

    // Most calls can be read in one way only, and then most rules need no more than a glance.
    let has_one_reading = LazyCell::new(|| rewritten.is_none() && sent.is_certain());
    for slot in rules().filter(|slot| slot.has_clues_in(sent) || !*has_one_reading) {
        let outcome = match slot.verdict {
            Verdict::Rewrites => continue,
            Verdict::Refuses => judge.refuse(slot, [Some(sent), rewritten.as_ref()]),
            _ => {
                judge.consider(slot, scene).and_then(|it| it.map_or(Ok(()), |it| judge.speak(&it)))
            }
        };
        judge.note(slot, outcome);
    }
    judge.finish(scene)
}

/// Records that rules met an error of their own: those in `ids`, or else all for this event.
/// The person is told, and `on_error = "deny"` refuses.
pub fn fail(
    rules: &RuleSet,
    event: Event,
    ids: Option<&[String]>,
    error: &str,
    decision: &mut Decision,
) {
    let failed: Vec<_> = rules
        .on(event)
        .filter(|slot| ids.is_none_or(|ids| ids.iter().any(|id| *id == slot.id)))
        .collect();
    let names = ids.map_or("its rules".to_owned(), |ids| ids.join(", "));
    decision.warnings.push(format!("hookwright could not check {names}: {error}"));
    for slot in failed.into_iter().filter(|slot| slot.on_error == OnError::Deny) {
        deny_for_error(decision, event, &slot.id, error);
    }
}

/// Stop is never refused for an error, since the agent could do nothing to end the turn.
fn deny_for_error(decision: &mut Decision, event: Event, id: &str, error: &str) {
    if matches!(event, Event::PreToolUse | Event::UserPromptSubmit) {
        let message =
            format!("This rule could not be checked: {error}. Tell the person, who can repair it.");
        decision.object(Refusal::Deny, &signed(id, &message));
    }
}

/// A file tool that failed wrote nothing, which concerns only a rule that asks how it went.
fn awaits_a_write_that_failed(rule: &Rule, scene: &Scene<'_>) -> bool {
    let failed = scene.call.and_then(|call| call.result.as_ref()).is_some_and(|it| it.failed);
    let when = &rule.when;
    let awaits_write = !when.writes.is_empty() && when.failed.is_none() && when.output.is_empty();
    failed && awaits_write && scene.command_line().is_none()
}

fn signed(id: &str, message: &str) -> String {
    format!("hookwright ({id}): {message}")
}

/// The state of one decision while it is made.
struct Judge<'a> {
    action: &'a Action,
    world: &'a dyn World,
    decision: Decision,
    session: Session<'a>,
}

impl Judge<'_> {
    /// The rule, ready to act, if its conditions hold.
    fn consider<'s>(&self, slot: &'s Slot, scene: &Scene<'s>) -> Fact<Option<Acting<'s>>> {
        let as_meant = slot.judges_intent.then(|| scene.as_meant()).flatten();
        for scene in as_meant.iter().chain([scene]).filter(|scene| slot.is_triggered(scene)) {
            let Compiled { rule, matcher } = slot.compiled();
            if self.session.has_spoken(rule) || awaits_a_write_that_failed(rule, scene) {
                break;
            }
            // Every result is masked, and that needs no reading of the command that gave it.
            if rule.redact && rule.message.is_none() && matcher.always_holds() {
                return Ok(Some(Acting { rule, scene: scene.clone(), hit: Hit::default() }));
            }
            if let Some(hit) = matcher.find(scene, &|globs| self.session.has_marker(globs))? {
                return Ok(Some(Acting { rule, scene: scene.clone(), hit }));
            }
        }
        Ok(None)
    }

    fn note(&mut self, slot: &Slot, outcome: Fact<()>) {
        if outcome == Err(Unknown) {
            self.decision.unknown.push(slot.id.to_string());
        }
    }

    fn record(&mut self, acting: &Acting<'_>, refusal: Option<Refusal>, message: Option<String>) {
        self.session.note_spoken(acting.rule);
        self.decision.fired.push(acting.firing(refusal, message));
    }

    /// A rule's own error: the person is told, and the call goes ahead unless `denies`.
    fn broken(&mut self, acting: &Acting<'_>, error: &str, denies: bool) {
        let id = &acting.rule.id;
        self.decision.warnings.push(signed(id, &format!("This rule is broken: {error}")));
        if denies || acting.rule.on_error == OnError::Deny {
            deny_for_error(&mut self.decision, self.action.event, id, error);
            if self.decision.is_denied() {
                self.decision
                    .fired
                    .push(acting.firing(Some(Refusal::Deny), Some(error.to_owned())));
            }
        }
    }

    fn finish(mut self, scene: &Scene<'_>) -> Decision {
        if self.decision.is_denied() {
            self.decision.input = None;
            self.decision.withdraw_rewrites();
        } else if self.action.event == Event::PreToolUse {
            self.session.note_files(scene);
        }
        self.decision.effects.extend(self.session.into_effects());
        self.decision
    }
}
