//! `--live`: runs hooks on sample events in a scratch copy, and judges what they really do.

mod failure;
mod patterns;
pub mod run;
mod samples;
mod verdict;

use std::path::PathBuf;
use std::time::Duration;

use hookwright_rules::format::Given;
use hookwright_runtime::process::End;

use super::hook::{self, Hook};
use super::{Finding, Severity};
use crate::agents::Scope;
use crate::discovery::{Discovery, Registration};
use crate::places::Places;
use crate::scratch::Scratch;
use verdict::{Run, Runs, unverified};

/// A hook gets no more provoking samples once it has used this much time.
const BUDGET: Duration = Duration::from_secs(6);

/// The hooks that `--live` runs, and those that it may not.
pub struct Plan<'a> {
    places: &'a Places,
    hooks: Vec<Hook<'a>>,
    untrusted: Vec<Hook<'a>>,
    detached: Vec<Hook<'a>>,
}

/// How one hook fared.
#[derive(Debug, serde::Serialize)]
pub struct Trial {
    pub hook: String,
    pub event: String,
    #[serde(serialize_with = "super::finding::lossy")]
    pub file: PathBuf,
    pub line: usize,
    pub samples: usize,
    pub refused: usize,
    /// Its cost for an ordinary event.
    pub ms: Option<f64>,
}

impl<'a> Plan<'a> {
    /// `is_trusted` is asked about the project's hooks. Detached ones are left out.
    pub fn new(
        places: &'a Places,
        found: &'a Discovery,
        is_trusted: impl Fn(&Registration) -> bool,
    ) -> Self {
        let (detached, waited_for): (Vec<_>, Vec<_>) =
            super::hooks(places, found).into_iter().partition(is_detached);
        let is_own =
            |hook: &Hook<'_>| matches!(hook.entry.source.scope, Scope::User | Scope::Managed);
        let (hooks, untrusted) =
            waited_for.into_iter().partition(|hook| is_own(hook) || is_trusted(hook.entry));
        Self { places, hooks, untrusted, detached }
    }

    /// What will run and what will not, each under a heading.
    pub fn lists(&self) -> [(&str, Vec<&Registration>); 2] {
        [
            ("Running in a scratch copy", &self.hooks),
            ("Left out, because they run in the background", &self.detached),
        ]
        .map(|(heading, hooks)| (heading, hooks.iter().map(|hook| hook.entry).collect()))
    }

    /// Runs the hooks. `findings` holds what reading found, and gets what running adds to that.
    pub fn run(&self, findings: &mut Vec<Finding>) -> anyhow::Result<Vec<Trial>> {
        findings.extend(self.untrusted.iter().map(|hook| {
            unverified(hook, "it belongs to the project and is not trusted")
                .fix("Read its scripts, then add --trust.")
        }));
        if self.hooks.is_empty() {
            return Ok(Vec::new());
        }
        let belongings: Vec<_> = self.hooks.iter().flat_map(run::belongings).collect();
        let scratch = Scratch::copy_of(self.places, &belongings, &Given::default())?;
        scratch.write(samples::SAMPLE_FILE, "")?;
        Ok(self.hooks.iter().map(|hook| try_out(hook, &scratch, findings)).collect())
    }
}

fn is_detached(hook: &Hook<'_>) -> bool {
    let handler = &hook.entry.handler;
    let line = handler.command().unwrap_or_default();
    handler.is_detached()
        || line.trim_end().trim_end_matches(')').ends_with('&')
        || line.contains(" & ")
}

fn try_out(hook: &Hook<'_>, scratch: &Scratch, findings: &mut Vec<Finding>) -> Trial {
    let (mut runs, mut spent) = (Vec::<Run>::new(), Duration::ZERO);
    for sample in samples::for_hook(hook, &scratch.places.root) {
        let hangs = runs.last().is_some_and(|run| run.finished.end == End::TimedOut);
        let Ok(finished) = run::run(hook, &sample, scratch) else { break };
        spent += finished.elapsed;
        runs.push(Run { sample, finished });
        if hangs || spent > BUDGET {
            break;
        }
    }
    let runs = Runs { hook, runs: &runs, root: &scratch.places.root };
    let entry = hook.entry;
    let is_its = |it: &Finding| !it.hooks.is_empty() && it.concerns(entry);
    findings.retain(|it| !(is_its(it) && runs.settles(it)));
    // What follows from a fault that reading has found would only repeat it.
    let is_broken = findings.iter().any(|it| is_its(it) && it.severity == Severity::Error);
    for finding in runs.findings().into_iter().filter(|_| !is_broken) {
        if !findings.iter().any(|it| is_its(it) && it.code == finding.code) {
            findings.push(finding);
        }
    }
    Trial {
        hook: hook::name(entry),
        event: entry.event.clone(),
        file: entry.source.path.clone(),
        line: entry.line,
        samples: runs.runs.len(),
        refused: runs.refused(),
        ms: runs.cost().map(|cost| (cost.as_secs_f64() * 1e4).round() / 10.0),
    }
}
