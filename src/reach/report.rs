//! The result of a replay. Its JSON form is a contract.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use hookwright_rules::{Event, Rule, Verdict, packs};
use jiff::Timestamp;
use serde::Serialize;

use super::distribution::Distribution;
use super::refusals::{Answer, Answers};
use super::tally::{Example, Routes, RuleTally, Tally};
use super::{Query, advice};
use crate::history::Skipped;
use crate::places::Places;

const WEEK_SECONDS: f64 = 7.0 * 24.0 * 3600.0;
const REASONS_KEPT: usize = 10;

#[derive(Debug, Serialize)]
pub struct Report {
    /// False for an empty window, which proves nothing.
    pub verified: bool,
    pub sessions: u64,
    /// Sessions, by agent.
    pub agents: BTreeMap<&'static str, u64>,
    pub since: Option<Timestamp>,
    pub first: Option<Timestamp>,
    pub last: Option<Timestamp>,
    pub events: BTreeMap<Event, u64>,
    pub rules: Vec<RuleReport>,
    pub routes: Routes,
    pub refusals: Refusals,
    pub distributions: Distributions,
    pub transcripts: u64,
    pub bytes: u64,
    /// Copies of events, which resumed and copied sessions hold.
    pub repeated: u64,
    pub skipped: Skipped,
    pub unreadable: Vec<Unreadable>,
}

#[derive(Debug, Serialize)]
pub struct RuleReport {
    pub id: String,
    pub verdict: Verdict,
    pub on: Vec<Event>,
    pub built_in: bool,
    /// The events that it would have seen.
    pub reached: u64,
    pub fired: u64,
    /// The firings that ask the person.
    pub asked: u64,
    /// The events whose outcome hangs on a fact that the past does not hold.
    pub unknown: u64,
    pub per_session: f64,
    pub per_week: f64,
    /// The firings, by tool.
    pub tools: BTreeMap<String, u64>,
    pub examples: Vec<Example>,
    pub unknown_examples: Vec<Example>,
    pub advice: Option<advice::Advice>,
}

/// Past refusals by any hook.
#[derive(Debug, Serialize)]
pub struct Refusals {
    #[serde(flatten)]
    pub answers: Answers,
    /// The most frequent.
    pub reasons: Vec<Reason>,
}

#[derive(Debug, Serialize)]
pub struct Reason {
    pub reason: String,
    #[serde(flatten)]
    pub answers: Answers,
}

#[derive(Debug, Serialize)]
pub struct Distributions {
    pub lines_per_read: Distribution,
    pub context_tokens: Distribution,
    pub background_ms: Distribution,
    pub hook_ms: Distribution,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Unreadable {
    pub path: String,
    pub reason: String,
}

impl Refusals {
    fn of(answered: Vec<(String, Answer)>) -> Self {
        let (mut answers, mut by_reason) = (Answers::default(), BTreeMap::<_, Answers>::new());
        for (reason, answer) in answered {
            answers.add(answer);
            by_reason.entry(reason).or_default().add(answer);
        }
        let mut reasons: Vec<_> =
            by_reason.into_iter().map(|(reason, answers)| Reason { reason, answers }).collect();
        reasons.sort_by_key(|it| Reverse(it.answers.total));
        reasons.truncate(REASONS_KEPT);
        Self { answers, reasons }
    }
}

impl Report {
    pub(super) fn new(mut tally: Tally, rules: &[Rule], query: &Query, places: &Places) -> Self {
        let agents: BTreeMap<_, _> = tally
            .sessions
            .iter()
            .map(|(agent, sessions)| (*agent, sessions.len() as u64))
            .collect();
        for event in [Event::UserPromptSubmit, Event::PreToolUse, Event::PostToolUse] {
            tally.events.entry(event).or_default();
        }
        let unreadable = tally.unreadable.into_iter();
        let mut unreadable: Vec<_> = unreadable
            .map(|(path, reason)| Unreadable { path: places.show(&path), reason })
            .collect();
        unreadable.sort();
        let mut report = Self {
            verified: !agents.is_empty(),
            sessions: agents.values().sum(),
            agents,
            since: query.since,
            first: tally.span.map(|span| span.0),
            last: tally.span.map(|span| span.1),
            events: tally.events,
            rules: Vec::new(),
            routes: tally.routes,
            refusals: Refusals::of(tally.answers),
            distributions: Distributions {
                lines_per_read: Distribution::of(tally.lines_per_read),
                context_tokens: Distribution::of(tally.context_tokens),
                background_ms: Distribution::of(
                    tally.background_ms.into_values().flatten().collect(),
                ),
                hook_ms: Distribution::of(tally.hook_ms),
            },
            transcripts: tally.transcripts,
            bytes: tally.bytes,
            repeated: tally.repeated,
            skipped: tally.skipped,
            unreadable,
        };
        let shown =
            rules.iter().filter(|rule| query.rules.is_empty() || query.rules.contains(&rule.id));
        let counted =
            shown.map(|rule| report.rule(rule, tally.rules.remove(&rule.id).unwrap_or_default()));
        report.rules = counted.collect();
        report
    }

    /// A shorter history counts as one week, so that no rate is more than what was seen.
    fn weeks(&self) -> f64 {
        let span = self.first.zip(self.last).map(|(first, last)| last.duration_since(first));
        (span.unwrap_or_default().as_secs_f64() / WEEK_SECONDS).max(1.0)
    }

    fn rule(&self, rule: &Rule, tally: RuleTally) -> RuleReport {
        let RuleTally { fired, asked, unknown, tools, examples, unknown_examples } = tally;
        let mut report = RuleReport {
            id: rule.id.clone(),
            verdict: rule.verdict,
            on: rule.on.to_vec(),
            built_in: packs::rules().iter().any(|built_in| built_in.id == rule.id),
            reached: rule.on.iter().filter_map(|event| self.events.get(event)).sum(),
            fired,
            asked,
            unknown,
            per_session: fired as f64 / self.sessions.max(1) as f64,
            per_week: fired as f64 / self.weeks(),
            tools,
            examples,
            unknown_examples,
            advice: None,
        };
        report.advice = advice::on(rule, &report, self).filter(|_| self.verified);
        report
    }
}
