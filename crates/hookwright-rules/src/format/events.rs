//! Which events a rule acts on, and whether it can act there.

use serde_json::Value;

use super::mistake::Fault;
use crate::Event::{self, *};
use crate::{Rule, Verdict};

const TOOLS: &[Event] = &[PreToolUse, PostToolUse];
const STOPS: &[Event] = &[Stop, SubagentStop];
const OTHERS: [Event; 7] =
    [Stop, SubagentStop, SubagentStart, Notification, PreCompact, PostCompact, SessionEnd];

/// The events on which a key has something to look at or act on. Other keys work on any.
fn needs(key: &str) -> Option<&'static [Event]> {
    Some(match key {
        "tool" | "runs" | "receives" | "evaluates" | "reads" | "writes" | "deletes" | "touches"
        | "exists" | "within" | "tracked" | "content" | "input" | "lines_over" | "background"
        | "pushes" | "replaces" | "holds" => TOOLS,
        "loses_work" | "reveals" | "replace" | "set" | "ask" => &[PreToolUse],
        "output" | "failed" | "redact" => &[PostToolUse],
        "secrets" => &[PreToolUse, PostToolUse, UserPromptSubmit],
        "prompt" | "prompt_under" => &[UserPromptSubmit],
        "last_message" | "max_refusals" => STOPS,
        "changed" => &[
            Stop,
            SubagentStop,
            PreToolUse,
            PostToolUse,
            Notification,
            PreCompact,
            PostCompact,
            SessionEnd,
        ],
        "event.source" => &[SessionStart],
        "event.notification_type" => &[Notification],
        "event.trigger" => &[PreCompact, PostCompact],
        _ => return None,
    })
}

/// The events that a key suggests, though it works on others too.
fn suggests(key: &str) -> Option<&'static [Event]> {
    match key {
        "changed" => Some(STOPS),
        "event.agent_type" => Some(&[SubagentStart, SubagentStop]),
        "event.reason" => Some(&[SessionEnd]),
        _ => None,
    }
}

/// The events that a verdict can act on, the likeliest first.
fn open_to(verdict: Verdict) -> Vec<Event> {
    let any = |first: [Event; 4]| first.into_iter().chain(OTHERS).collect();
    match verdict {
        Verdict::Refuses => vec![PreToolUse, UserPromptSubmit, Stop, SubagentStop],
        Verdict::Rewrites => TOOLS.to_vec(),
        Verdict::Injects => {
            vec![SessionStart, UserPromptSubmit, PreToolUse, PostToolUse, SubagentStart]
        }
        Verdict::Nudges => vec![UserPromptSubmit, PreToolUse, PostToolUse],
        Verdict::Observes => any([PostToolUse, PreToolUse, UserPromptSubmit, SessionStart]),
        Verdict::Warns => any([UserPromptSubmit, PreToolUse, PostToolUse, SessionStart]),
        Verdict::Arms => any([SessionStart, UserPromptSubmit, PreToolUse, PostToolUse]),
    }
}

/// A key of the rule that works on some events only.
struct Demand {
    /// As written: `when.runs`.
    key: String,
    /// As [`needs`] knows it: `runs`.
    name: String,
}

pub(super) fn of(rule: &Rule, keys: &Value) -> Result<Vec<Event>, Fault> {
    let open = open_to(rule.verdict);
    if let Some(&event) = rule.on.iter().find(|event| !open.contains(event)) {
        let message = format!("a rule that {} cannot act on {event}", rule.verdict);
        return Err(Fault::new("on", message)
            .item(event.name())
            .help(format!("it can act on {}", listed(&open))));
    }
    let required: Vec<_> =
        demands(keys, "").into_iter().chain(demands(&keys["when"], "when.")).collect();
    let vetoes = demands(&keys["unless"], "unless.");
    let events = match rule.on.is_empty() {
        true => vec![infer(&open, &required, &vetoes)],
        false => rule.on.to_vec(),
    };
    for &event in &events {
        let is_option = |demand: &&Demand| demand.key == demand.name;
        let mut conditions = required.iter().filter(|demand| !is_option(demand));
        if let Some(demand) = conditions.find(|demand| !demand.works_on(event)) {
            return Err(demand.fault("can never hold", &[event], &open, rule.verdict));
        }
    }
    let is_idle = |demand: &&Demand| !events.iter().any(|&event| demand.works_on(event));
    match required.iter().chain(&vetoes).find(is_idle) {
        Some(demand) => Err(demand.fault("has no effect", &events, &open, rule.verdict)),
        None => Ok(events),
    }
}

/// The first event that suits every key, or else as many as can be told, for the error to name.
fn infer(open: &[Event], required: &[Demand], vetoes: &[Demand]) -> Event {
    let all = || required.iter().chain(vetoes);
    let misfits = |event: &Event| {
        let unusual =
            |demand: &&Demand| suggests(&demand.name).is_some_and(|it| !it.contains(event));
        (all().filter(|demand| !demand.works_on(*event)).count(), all().filter(unusual).count())
    };
    open.iter().copied().min_by_key(misfits).unwrap_or(PreToolUse)
}

fn demands(table: &Value, prefix: &str) -> Vec<Demand> {
    let mut names = Vec::new();
    for (key, value) in table.as_object().into_iter().flatten() {
        match value.as_object().filter(|_| key == "event") {
            Some(fields) => names.extend(fields.keys().map(|field| format!("event.{field}"))),
            None if prefix.is_empty() && *value == false => {}
            None => names.push(key.clone()),
        }
    }
    names.into_iter().map(|name| Demand { key: format!("{prefix}{name}"), name }).collect()
}

impl Demand {
    fn works_on(&self, event: Event) -> bool {
        needs(&self.name).is_none_or(|events| events.contains(&event))
    }

    fn fault(&self, problem: &str, events: &[Event], open: &[Event], verdict: Verdict) -> Fault {
        let needed = needs(&self.name).unwrap_or_default();
        let mut help = format!("it works on {}", listed(needed));
        if !needed.iter().any(|event| open.contains(event)) {
            help += &format!(", where a rule that {verdict} cannot act");
        }
        Fault::new(&self.key, format!("`{}` {problem} on {}", self.key, listed(events))).help(help)
    }
}

fn listed(events: &[Event]) -> String {
    events.iter().map(|event| event.name()).collect::<Vec<_>>().join(", ")
}
