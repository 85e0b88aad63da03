//! What each rule has done, from the journal.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};

use hookwright_rules::Event;
use serde::Serialize;

use super::millis;
use crate::journal::{Entry, Outcome};
use crate::reach::{Distribution, PATIENCE};
use crate::terminal::{FAINT, count, one_line};

#[derive(Serialize)]
pub struct Stats {
    events: u64,
    micros: Timing,
    rules: Vec<RuleStats>,
}

#[derive(Serialize)]
struct RuleStats {
    id: String,
    fired: u64,
    /// The refusals that the agent answered with the same call.
    sent_again: u64,
    /// Of the whole decisions that it took part in.
    micros: Timing,
}

#[derive(Serialize)]
struct Timing {
    median: u64,
    max: u64,
    total: u64,
}

#[derive(Default)]
struct Counts {
    micros: Vec<u64>,
    sent_again: u64,
}

impl Stats {
    /// Each entry comes with whether it is selected. The others may still answer a refusal.
    pub fn of(
        entries: impl Iterator<Item = (bool, Entry)>,
        is_shown: impl Fn(&str) -> bool,
    ) -> Self {
        let (mut micros, mut rules) = (Vec::new(), BTreeMap::<String, Counts>::new());
        let mut refusals = Refusals::default();
        for (selected, entry) in entries {
            for id in refusals.repeated_by(&entry) {
                rules.entry(id).or_default().sent_again += 1;
            }
            if selected {
                micros.push(entry.micros);
                for id in &entry.rules {
                    rules.entry(id.clone()).or_default().micros.push(entry.micros);
                }
                refusals.note(entry);
            }
        }
        let row = |(id, Counts { micros, sent_again })| RuleStats {
            id,
            fired: micros.len() as u64,
            sent_again,
            micros: Timing::of(micros),
        };
        let mut rules: Vec<_> = rules.into_iter().filter(|(id, _)| is_shown(id)).map(row).collect();
        rules.sort_by_key(|rule| std::cmp::Reverse(rule.fired));
        Self { events: micros.len() as u64, micros: Timing::of(micros), rules }
    }

    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let [median, max, total] = self.micros.shown();
        match self.events {
            0 => return writeln!(out, "No entries match."),
            events => writeln!(
                out,
                "{} judged: median {median}, slowest {max}, {total} in all.",
                count(events as usize, "event")
            )?,
        }
        if self.rules.is_empty() {
            return writeln!(out, "No rule fired.");
        }
        let width = self.rules.iter().map(|rule| rule.id.chars().count()).fold(4, usize::max);
        writeln!(
            out,
            "\n{FAINT}{:width$}  Fired  Sent again      Median     Slowest{FAINT:#}",
            "Rule"
        )?;
        for RuleStats { id, fired, sent_again, micros } in &self.rules {
            let [median, max, _] = micros.shown();
            writeln!(
                out,
                "{:width$}  {fired:>5}  {sent_again:>10}  {median:>10}  {max:>10}",
                one_line(id)
            )?;
        }
        Ok(())
    }
}

impl Timing {
    fn of(micros: Vec<u64>) -> Self {
        let Distribution { median, max, total, .. } = Distribution::of(micros);
        Self { median: median.unwrap_or(0), max: max.unwrap_or(0), total }
    }

    fn shown(&self) -> [String; 3] {
        [self.median, self.max, self.total].map(millis)
    }
}

/// By session: the refused calls of this turn, each with the calls still allowed for an answer.
#[derive(Default)]
struct Refusals(HashMap<String, Vec<(Entry, usize)>>);

impl Refusals {
    fn note(&mut self, entry: Entry) {
        if entry.event == Event::PreToolUse
            && matches!(entry.decision, Outcome::Deny | Outcome::Ask)
        {
            self.0.entry(entry.session.clone()).or_default().push((entry, PATIENCE));
        }
    }

    /// The rules whose refusal `entry` answers with the same call.
    fn repeated_by(&mut self, entry: &Entry) -> Vec<String> {
        let Some(waiting) = self.0.get_mut(&entry.session) else { return Vec::new() };
        let same = |(refused, _): &mut (Entry, usize)| {
            (&refused.tool, &refused.subject) == (&entry.tool, &entry.subject)
        };
        match entry.event {
            Event::PreToolUse => {
                let rules =
                    waiting.extract_if(.., same).flat_map(|(refused, _)| refused.rules).collect();
                waiting.retain_mut(|(_, calls_left)| {
                    *calls_left -= 1;
                    *calls_left > 0
                });
                return rules;
            }
            // The person approved it.
            Event::PostToolUse => waiting.retain_mut(|refusal| !same(refusal)),
            Event::UserPromptSubmit => waiting.clear(),
            _ => {}
        }
        Vec::new()
    }
}
