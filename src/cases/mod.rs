//! Runs the cases that rules and described hooks carry.

mod bench;
mod example;
mod hooks;
pub mod junit;
mod reaction;
pub mod report;
mod rules;
mod world;

use std::time::{Duration, Instant};

use serde::Serialize;

pub use hooks::trust_entries;

use self::example::Example;
use crate::places::Places;
use crate::rulebook::{Described, Entry};
use crate::trust::Trust;

const MUST_FIRE: &str = "must_fire";
const MUST_PASS: &str = "must_pass";

/// Plain rules are judged in parallel. Scripts run one at a time, in one copy of the project.
pub fn run(rules: &[&Entry], hooks: &[&Described], places: &Places, trust: &Trust) -> Vec<Suite> {
    let mut suites = rules::test(rules, places);
    suites.extend(hooks::test(hooks, places, trust));
    suites
}

/// The checks of one rule or described hook.
#[derive(Debug, Serialize)]
pub struct Suite {
    pub id: String,
    pub kind: SuiteKind,
    /// The rule file; `None` for a built-in rule.
    pub file: Option<String>,
    pub line: usize,
    pub checks: Vec<Check>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum SuiteKind {
    Rule,
    Hook,
}

#[derive(Debug, Serialize)]
pub struct Check {
    /// The key of the rule file that asks for it.
    pub key: &'static str,
    /// The case, as it would be written there.
    pub case: String,
    #[serde(flatten)]
    pub outcome: Outcome,
    #[serde(skip)]
    pub time: Duration,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(tag = "result", content = "reason", rename_all = "snake_case")]
pub enum Outcome {
    Passed,
    Failed(String),
    CouldNotVerify(String),
}

#[derive(Debug, Default, Clone, Copy, Serialize)]
pub struct Tally {
    pub passed: usize,
    pub failed: usize,
    pub could_not_verify: usize,
}

impl Check {
    /// A check of the entry itself rather than of one case.
    fn of_entry(key: &'static str, outcome: Outcome) -> Self {
        Self { key, case: String::new(), outcome, time: Duration::ZERO }
    }

    /// A case that cannot be set up fails.
    fn of(example: &Example, judge: impl FnOnce() -> anyhow::Result<Outcome>) -> Self {
        Self::titled(example.key, example.title.clone(), judge)
    }

    fn titled(
        key: &'static str,
        case: String,
        judge: impl FnOnce() -> anyhow::Result<Outcome>,
    ) -> Self {
        let start = Instant::now();
        let outcome = judge().unwrap_or_else(|error| Outcome::Failed(format!("{error:#}")));
        Self { key, case, outcome, time: start.elapsed() }
    }

    fn title(&self) -> String {
        format!("{} {}", self.key, self.case).trim_end().to_owned()
    }
}

impl Outcome {
    fn untrusted(deed: &str) -> Self {
        Self::CouldNotVerify(format!("it {deed}, so it needs `hookwright trust` or `--trust`"))
    }

    /// A failure if there is something to complain of.
    fn unless(complaint: Option<String>) -> Self {
        complaint.map_or(Self::Passed, Self::Failed)
    }
}

impl Tally {
    pub fn of<'a>(suites: impl IntoIterator<Item = &'a Suite>) -> Self {
        let mut tally = Self::default();
        for check in suites.into_iter().flat_map(|suite| &suite.checks) {
            match check.outcome {
                Outcome::Passed => tally.passed += 1,
                Outcome::Failed(_) => tally.failed += 1,
                Outcome::CouldNotVerify(_) => tally.could_not_verify += 1,
            }
        }
        tally
    }

    pub fn total(self) -> usize {
        self.passed + self.failed + self.could_not_verify
    }
}

/// What a refusal lacks if it is tested from one side only, or not at all.
fn missing_sides<T>(must_fire: &[T], must_pass: &[T]) -> Vec<Check> {
    let sides = [
        (MUST_FIRE, must_fire, "is missing: nothing shows that it ever refuses"),
        (MUST_PASS, must_pass, "is missing: nothing shows that it lets ordinary work through"),
    ];
    let missing = sides.into_iter().filter(|(_, cases, _)| cases.is_empty());
    missing.map(|(key, _, why)| Check::of_entry(key, Outcome::Failed(why.into()))).collect()
}
