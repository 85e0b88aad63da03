//! The rules that an agent cannot carry out as they are written.

use std::collections::BTreeMap;

use hookwright_rules::{Event, Rule, Verdict, name_matches};

use super::Installation;
use crate::agents::{Ability, Agent};
use crate::doctor::{Code, Finding};
use crate::rulebook::{Entry, Rulebook};
use crate::terminal::count;

pub fn check(all: &[Installation], book: &Rulebook) -> Vec<Finding> {
    let mut findings = Vec::new();
    for agent in Agent::ALL {
        let Some(installation) = all.iter().find(|it| it.agent == agent) else { continue };
        for (shortfall, entries) in shortfalls(agent, book) {
            let written = entries.iter().find_map(|it| Some((it.file.as_ref()?, it.rule.line)));
            let finding = match written {
                Some((file, line)) => Finding::new(Code::Fallback, file, line),
                None => installation.finding(Code::Fallback),
            };
            let finding = finding.says(format!("{shortfall}. That concerns {}.", names(&entries)));
            findings.push(finding.fix("None is needed if that will do.").note());
        }
    }
    findings
}

/// Each thing that the agent cannot do, with the rules that ask for it.
fn shortfalls(agent: Agent, book: &Rulebook) -> BTreeMap<String, Vec<&Entry>> {
    let mut shortfalls = BTreeMap::<_, Vec<_>>::new();
    for entry in book.entries.iter().filter(|it| it.is_in_force() && acts_in(&it.rule, agent)) {
        for &event in entry.rule.on.iter() {
            if let Some(shortfall) = shortfall(agent, &entry.rule, event) {
                shortfalls.entry(shortfall).or_default().push(entry);
            }
        }
    }
    shortfalls
}

fn acts_in(rule: &Rule, agent: Agent) -> bool {
    let (when, unless) = (&rule.when.agent, &rule.unless.agent);
    (when.is_empty() || name_matches(when, agent.name())) && !name_matches(unless, agent.name())
}

fn shortfall(agent: Agent, rule: &Rule, event: Event) -> Option<String> {
    let title = agent.title();
    if agent.native_event(event).is_none() {
        return Some(format!("{title} has no {event}, so a rule never acts on it"));
    }
    let (ability, deed) = match (rule.verdict, event) {
        (Verdict::Refuses, Event::PreToolUse) if rule.ask => (Ability::Ask, "ask the person"),
        (Verdict::Refuses, _) => (Ability::Refuse, "refuse"),
        (Verdict::Rewrites, Event::PreToolUse) => (Ability::Rewrite, "rewrite a call"),
        (Verdict::Rewrites, _) => (Ability::Mask, "mask a result"),
        (Verdict::Injects | Verdict::Nudges, _) => (Ability::Inform, "inform the model"),
        (Verdict::Warns, _) => (Ability::Warn, "warn the person"),
        (Verdict::Observes | Verdict::Arms, _) => return None,
    };
    let instead = agent.fallback(event, ability)?;
    Some(format!("In {title} a rule cannot {deed} on {event}, so {instead}"))
}

fn names(entries: &[&Entry]) -> String {
    let (built_in, written): (Vec<&Entry>, Vec<_>) =
        entries.iter().partition(|it| it.file.is_none());
    let mut names: Vec<_> = written.iter().map(|it| format!("`{}`", it.rule.id)).collect();
    names.extend((!built_in.is_empty()).then(|| count(built_in.len(), "built-in rule")));
    names.join(", ")
}
