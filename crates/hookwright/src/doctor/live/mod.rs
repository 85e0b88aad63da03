//! `--live`: runs hooks on sample events in a scratch copy, and judges what they really do.

pub mod run;
mod samples;
mod verdict;

use std::path::PathBuf;
use std::time::Duration;

use hookwright_rules::format::Given;
use hookwright_runtime::process::End;

use super::hook::{self, Hook};
use super::{Code, Finding, Severity};
use crate::agents::Scope;
use crate::discovery::Discovery;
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
        is_trusted: impl Fn(&crate::discovery::Registration) -> bool,
    ) -> Self {
        let waited_for = super::hooks(places, found).into_iter().filter(|hook| {
            !hook.entry.handler.is_detached()
                && !hook.entry.handler.command().is_some_and(|it| it.trim_end().ends_with('&'))
        });
        let is_own =
            |hook: &Hook<'_>| matches!(hook.entry.source.scope, Scope::User | Scope::Managed);
        let (hooks, untrusted) =
            waited_for.partition(|hook| is_own(hook) || is_trusted(hook.entry));
        Self { places, hooks, untrusted }
    }

    /// The event and the command line of each hook that will run.
    pub fn commands(&self) -> impl Iterator<Item = (&str, String)> {
        self.hooks.iter().map(|hook| (hook.entry.event.as_str(), hook.entry.handler.summary()))
    }

    /// Runs the hooks. `findings` holds what reading found, and gets what running adds to that.
    pub fn run(&self, findings: &mut Vec<Finding>) -> anyhow::Result<Vec<Trial>> {
        findings.extend(self.untrusted.iter().map(|hook| {
            unverified(hook, "it belongs to the project and is not trusted")
                .fix("Read it, then add --trust.")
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
    let runs = Runs { hook, runs: &runs };
    let entry = hook.entry;
    let is_its = |it: &Finding| it.concerns(entry);
    findings
        .retain(|it| !(is_its(it) && it.code == Code::CouldNotVerify && it.fix.contains("--live")));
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
