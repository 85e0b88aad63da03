//! Judges an action as a real call would be judged, but runs, stores and changes nothing.

mod excerpt;
mod show;

use hookwright_rules::{Action, Decision, Event, Rule, RuleSet, ToolCall, ToolResult, decide};
use serde_json::{Value, json};

use crate::journal::Outcome;
use crate::places::Places;
use crate::rulebook::{Entry, Rulebook, Standing};
use crate::switch::{self, Switches};
use crate::world::Live;

pub struct Trial {
    action: Action,
    places: Places,
    book: Rulebook,
    pub decision: Decision,
    /// What the project's untrusted rules would make of it, if that differs.
    once_trusted: Option<Decision>,
    /// The rules that would act once the call has been made.
    afterwards: Vec<String>,
    is_switched_off: bool,
}

impl Trial {
    pub fn run(mut action: Action, places: &Places, trusts_all: bool) -> anyhow::Result<Self> {
        action.session = "hookwright try".to_owned();
        let book = Rulebook::load_whole(places, trusts_all)?;
        let world = Live::running_nothing(places, &action);
        let decision = decide(&book.rule_set(), &action, &world);

        // An untrusted rule does not get to read a file, even to show it.
        let is_waiting =
            |entry: &Entry| entry.standing == Standing::Untrusted && entry.rule.file.is_none();
        let with_trust =
            book.entries.iter().filter(|entry| entry.is_in_force() || is_waiting(entry));
        let once_trusted = (book.entries.iter().any(is_waiting))
            .then(|| decide(&RuleSet::new(with_trust.map(|entry| &entry.rule)), &action, &world))
            .filter(|trusted| *trusted != decision);

        let afterwards = acting_afterwards(&book, &action, &decision, &world);
        let is_switched_off =
            switch::is_off_by_environment() || Switches::load(places).is_all_off();
        Ok(Self {
            places: places.clone(),
            book,
            decision,
            once_trusted,
            afterwards,
            is_switched_off,
            action,
        })
    }

    pub fn to_json(&self) -> Value {
        let mut report = describe(&self.decision);
        report["untrusted"] = self.book.untrusted().into_iter().map(|item| item.name).collect();
        report["onceTrusted"] = self.once_trusted.as_ref().map(describe).into();
        report["afterwards"] = self.afterwards.clone().into();
        report["off"] = self.is_switched_off.into();
        report
    }

    fn entry(&self, id: &str) -> Option<&Entry> {
        self.book.entries.iter().rfind(|entry| entry.rule.id == id)
    }

    fn rule(&self, id: &str) -> Option<&Rule> {
        self.entry(id).map(|entry| &entry.rule)
    }
}

fn acting_afterwards(
    book: &Rulebook,
    action: &Action,
    before: &Decision,
    world: &Live,
) -> Vec<String> {
    let Some(call) = action.tool.as_ref().filter(|_| !before.is_denied()) else {
        return Vec::new();
    };
    let call = ToolCall {
        name: call.name.clone(),
        input: before.input.as_ref().unwrap_or(&call.input).clone(),
        result: Some(ToolResult { value: Value::Null, failed: false }),
    };
    let action = Action { event: Event::PostToolUse, tool: Some(call), ..action.clone() };
    // Without its placeholders, a `run` does not wait for files that only the call will make.
    let without_files =
        |rule: &Rule| Rule { run: rule.run.as_ref().map(|_| String::new()), ..rule.clone() };
    let rules: Vec<_> =
        book.in_force().filter(|rule| rule.on.contains(&action.event)).map(without_files).collect();
    let decision = decide(&RuleSet::new(&rules), &action, world);
    decision.fired.into_iter().map(|firing| firing.rule).chain(decision.unknown).collect()
}

fn describe(decision: &Decision) -> Value {
    json!({
        "decision": Outcome::of(decision),
        "reason": decision.objection.as_ref().map(|objection| &objection.reason),
        "rules": decision.fired,
        "updatedInput": decision.input,
        "additionalContext": decision.context,
        "warnings": decision.warnings,
        "undecided": decision.unknown,
    })
}
