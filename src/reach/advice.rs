//! What the counts say about a rule.

use hookwright_rules::{Event, Rule, Verdict};
use serde::Serialize;

use super::report::{Report, RuleReport};

/// Fewer firings say nothing about a rate.
const ENOUGH_FIRINGS: u64 = 5;
const MOST_PER_SESSION: f64 = 1.0;
const MOST_OF_EVENTS: f64 = 0.2;

#[derive(Debug, Serialize)]
pub struct Advice {
    pub code: Code,
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Code {
    NotRecorded,
    NeverReached,
    NeverFires,
    Unknown,
    TooOften,
}

pub fn on(rule: &Rule, counts: &RuleReport, report: &Report) -> Option<Advice> {
    let (code, message) = if interrupts_too_often(rule, counts) {
        (Code::TooOften, too_often(rule, counts))
    } else if counts.fired > 0 || counts.built_in {
        // A guard against disaster is meant to be quiet.
        return None;
    } else if counts.unknown > 0 {
        (Code::Unknown, unknown(rule).to_owned())
    } else if counts.reached > 0 {
        (Code::NeverFires, never_fires(rule, report))
    } else if rule.on.iter().all(|event| matches!(event, Event::SessionEnd | Event::Notification)) {
        (
            Code::NotRecorded,
            "Transcripts do not record its event. `hookwright log` shows it act.".to_owned(),
        )
    } else {
        (
            Code::NeverReached,
            "Its event never happened. Is another event where the decision is made?".to_owned(),
        )
    };
    Some(Advice { code, message })
}

fn interrupts_too_often(rule: &Rule, counts: &RuleReport) -> bool {
    let is_frequent = counts.per_session > MOST_PER_SESSION
        || counts.fired as f64 > counts.reached as f64 * MOST_OF_EVENTS;
    let is_pause = |event: &Event| matches!(event, Event::Stop | Event::Notification);
    let interrupts = match rule.verdict {
        Verdict::Refuses | Verdict::Nudges => true,
        Verdict::Warns => !rule.notify || !rule.on.iter().all(is_pause),
        _ => false,
    };
    interrupts && counts.fired >= ENOUGH_FIRINGS && is_frequent
}

fn too_often(rule: &Rule, counts: &RuleReport) -> String {
    let remedy = match rule.verdict {
        _ if counts.built_in => "If the examples are ordinary work here, list it under `off`.",
        Verdict::Refuses => {
            "Narrow it with `unless`, or rewrite the call if the right input is known."
        }
        _ => "Narrow it with `unless`, or set `once = \"session\"`.",
    };
    format!("Would interrupt too often. {remedy}")
}

fn unknown(rule: &Rule) -> &'static str {
    if rule.run.is_some() || rule.script.is_some() {
        "Its outcome hangs on a command, and replay runs none. `hookwright test` does."
    } else {
        "Its outcome hangs on facts that the past does not hold. `hookwright test` can set them up."
    }
}

fn never_fires(rule: &Rule, report: &Report) -> String {
    let prompts = &report.routes.prompts;
    let untyped = prompts.headless + prompts.slash_command;
    if !rule.when.prompt.is_empty() && untyped > prompts.typed + prompts.unrecorded {
        "Never fires, and most prompts here are not typed. A rule on a tool call may see more."
            .to_owned()
    } else if rule.verdict == Verdict::Refuses {
        "Never fires. That suits a guard against rare harm; else try a wider condition with `--when`.".to_owned()
    } else {
        "Never fires. Try a wider condition with `--when`.".to_owned()
    }
}
