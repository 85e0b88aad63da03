//! The whole path of a real call: the off switch, the rules, their effects and the journal.

mod effects;
mod notices;
mod start;

use std::panic::{self, AssertUnwindSafe};
use std::time::Instant;

use hookwright_rules::{Action, Decision, RuleSet, World, decide, fail};

use crate::journal;
use crate::places::Places;
use crate::rulebook::InForce;
use crate::switch::{self, Switches};
use crate::world::Live;

/// Judges `action` and carries out what follows from it.
pub fn judge(action: &Action, places: &Places, trusts_all: bool) -> Decision {
    if switch::is_off_by_environment() {
        return notices::off(
            action,
            ["hookwright is off, because HOOKWRIGHT=off is set.".to_owned()],
        );
    }
    let started = Instant::now();
    let respelt = start::without_links(action, places);
    let action = respelt.as_ref().unwrap_or(action);
    let switches = Switches::load(places);
    let mut decision = Decision::default();
    if !switches.is_all_off() {
        let mut in_force = InForce::load(places, trusts_all);
        in_force.rules.retain(|id| !switches.names(id));
        let as_begun =
            in_force.rules.follows_calls().then(|| start::recover(action, places)).flatten();
        let action = as_begun.as_ref().unwrap_or(action);
        let world = Live::new(places, action);
        decision = decide_in_any_case(&in_force.rules, action, &world);
        notices::add(&mut decision, &in_force, action, &world);
        effects::apply(&mut decision, action, places, in_force.rules.watches_changes());
        // The process is about to end, which frees them faster.
        std::mem::forget(in_force);
    }
    let reminders =
        switches.off.iter().map(|switch| format!("{switch}. `hookwright on` ends that."));
    decision.warnings.extend(notices::off(action, reminders).warnings);
    // A journal that cannot be written is for `doctor` to report, not for every call.
    _ = journal::append(places, &journal::Entry::new(places, action, &decision, started.elapsed()));
    decision
}

/// A panic, or a fact that this machine would not give, is an error of the rules concerned.
fn decide_in_any_case(rules: &RuleSet, action: &Action, world: &dyn World) -> Decision {
    match panic::catch_unwind(AssertUnwindSafe(|| decide(rules, action, world))) {
        Ok(mut decision) => {
            let unknown = std::mem::take(&mut decision.unknown);
            if !unknown.is_empty() {
                fail(
                    rules,
                    action.event,
                    Some(&unknown),
                    "git or the file system gave no answer",
                    &mut decision,
                );
            }
            decision
        }
        Err(_) => {
            let mut decision = Decision::default();
            fail(rules, action.event, None, "it met a bug of its own", &mut decision);
            decision
        }
    }
}
