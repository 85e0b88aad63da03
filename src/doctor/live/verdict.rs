//! Judges the runs of one hook.

use std::path::Path;
use std::time::Duration;

use hookwright_runtime::process::{End, Finished};

use super::failure;
use super::run::{self, PATIENCE};
use super::samples::Sample;
use crate::doctor::hook::{self, Hook, is_refusal};
use crate::doctor::protocol::Moment;
use crate::doctor::script::{self, Act, Branch, Condition, Fate, Sink, Spot, Step, Trace, Value};
use crate::doctor::{Code, Finding, checks};

/// A hook that every tool call or prompt waits for should be well under this.
const SLOW: Duration = Duration::from_millis(1500);

pub struct Run {
    pub sample: Sample,
    pub finished: Finished,
}

pub struct Runs<'a> {
    pub hook: &'a Hook<'a>,
    pub runs: &'a [Run],
    /// The project's scratch copy.
    pub root: &'a Path,
}

impl Runs<'_> {
    fn ordinary(&self) -> impl Iterator<Item = &Run> {
        self.runs.iter().filter(|run| !run.sample.provokes)
    }

    /// The time of the quickest ordinary run, which load on the machine has touched least.
    pub fn cost(&self) -> Option<Duration> {
        self.ordinary().map(|run| run.finished.elapsed).min()
    }

    pub fn refused(&self) -> usize {
        self.runs.iter().filter(|run| self.steps(run).iter().any(is_refusal)).count()
    }

    pub fn findings(&self) -> Vec<Finding> {
        let each = self.runs.iter().flat_map(|run| {
            let findings = failure::of(self, run).map_or_else(|| self.verdicts(run), |it| vec![it]);
            findings.into_iter().map(|it| Finding {
                message: format!("Tried on {}. {}", run.sample.about, it.message),
                ..it
            })
        });
        each.chain(
            [self.blanket_allow(), self.stop_loop(), self.slow(), self.unreached()]
                .into_iter()
                .flatten(),
        )
        .collect()
    }

    pub(super) fn spot(&self) -> Spot {
        Spot { file: self.hook.main_script(), line: 1 }
    }

    /// A run in the terms in which scripts are read, so that the same checks judge it.
    fn steps(&self, Run { sample, finished }: &Run) -> Vec<Step> {
        let (stdout, stderr) = (finished.stdout.text(), finished.stderr.text());
        let mut acts = vec![];
        for (sink, text) in [(Sink::Stdout, stdout.trim()), (Sink::Stderr, stderr.trim())] {
            let values = values_in(text);
            acts.extend(values.into_iter().map(|value| Act::Print(sink, value)));
        }
        if let End::Exited(code) = finished.end {
            acts.push(Act::Exit(Some(code.into()), Fate::Kept));
        }
        let stands_out = sample.provokes && self.ordinary().all(|run| run.finished.succeeded());
        let branches: Vec<_> = stands_out
            .then_some(Branch { id: 0, condition: Condition::Matched })
            .into_iter()
            .collect();
        acts.into_iter()
            .map(|act| Step { act, at: self.spot(), branches: branches.clone() })
            .collect()
    }

    fn verdicts(&self, run: &Run) -> Vec<Finding> {
        let Finished { stdout, stderr, end, .. } = &run.finished;
        // A script that blocks with exit 2 elsewhere means something else by another code.
        let knows_better = self.hook.refusals().any(|step| step.exit_code().is_some());
        let is_silent = stdout.bytes.is_empty() && stderr.bytes.is_empty();
        if !matches!(end, End::Exited(0 | 2)) && (is_silent || knows_better) {
            return Vec::new();
        }
        let text = self.hook.trace.text.clone();
        let trace = Trace { steps: self.steps(run), text, ..Trace::default() };
        let surroundings = self.hook.surroundings.clone();
        checks::of_verdicts(&Hook { trace, surroundings, ..*self.hook })
    }

    fn approves(&self, run: &Run) -> bool {
        self.steps(run).iter().any(|step| checks::approves(self.hook, step))
    }

    fn blanket_allow(&self) -> Option<Finding> {
        // A file in the project is one that a narrow rule may well approve.
        let mut commands =
            self.ordinary().filter(|run| run.sample.about.starts_with("the command")).peekable();
        let approves_all = commands.peek().is_some() && commands.all(|run| self.approves(run));
        checks::blanket_allow(self.hook, &self.spot()).filter(|_| approves_all)
    }

    /// Whether the runs answer what reading left open, or refute what it suspected.
    pub fn settles(&self, finding: &Finding) -> bool {
        let has_run =
            self.ordinary().next().is_some() && self.ordinary().all(|run| run.finished.succeeded());
        match finding.code {
            Code::CouldNotVerify => true,
            Code::BlanketAllow => has_run && !self.ordinary().any(|run| self.approves(run)),
            Code::StopLoop => (1..self.runs.len()).contains(&self.refused()),
            _ => false,
        }
    }

    fn stop_loop(&self) -> Option<Finding> {
        let never_yields = self.hook.moment == Moment::Stop
            && self.refused() == self.runs.len()
            && self.runs.len() > 1;
        (never_yields && !self.hook.trace.keeps_state())
            .then(|| checks::stop_loop(self.hook, &self.spot()))
    }

    fn slow(&self) -> Option<Finding> {
        let (hook, cost) = (self.hook, self.cost()?);
        let name = hook::name(hook.entry);
        let expired = self.ordinary().all(|run| run.finished.end == End::TimedOut);
        let finding = hook
            .finding(Code::SlowHook)
            .fix("Make it faster, narrow its matcher, or set \"async\": true if it never blocks.");
        match run::timeout(hook) {
            Some(limit) if expired && limit <= PATIENCE => Some(finding.says(format!(
                "`{name}` does not finish within its time-out, so it is killed and {}.",
                hook.moment.unblocked()
            ))),
            _ if cost > SLOW
                && hook.entry.handler.text("if").is_none()
                && matches!(
                    hook.moment,
                    Moment::BeforeTool | Moment::AfterTool | Moment::Prompt
                ) =>
            {
                let time =
                    format!("{}{:.1} s", if expired { "over " } else { "" }, cost.as_secs_f64());
                let effect =
                    format!("the agent waits for it on every matching {} event", hook.entry.event);
                Some(finding.says(format!("`{name}` takes {time}, and {effect}.")).warning())
            }
            _ => expired.then(|| {
                unverified(hook, &format!("it did not finish within {} s", PATIENCE.as_secs()))
            }),
        }
    }

    fn unreached(&self) -> Option<Finding> {
        let is_guard =
            self.hook.moment == Moment::BeforeTool && self.hook.refusals().next().is_some();
        if self.runs.is_empty() {
            return Some(unverified(self.hook, "it could not be started"));
        }
        (is_guard && self.refused() == 0)
            .then(|| unverified(self.hook, "no sample reached its refusing branch"))
    }
}

/// An answer, and whatever stands before or after it.
fn values_in(text: &str) -> Vec<Value> {
    let start = if text.starts_with('{') { Some(0) } else { text.find("\n{").map(|at| at + 1) };
    let (before, rest) = text.split_at(start.unwrap_or(text.len()));
    let mut stream = serde_json::Deserializer::from_str(rest).into_iter::<serde::de::IgnoredAny>();
    let (json, after) = rest.split_at(stream.next().map_or(0, |_| stream.byte_offset()));
    let parts = match script::json_in(json) {
        Some(answer) => vec![Value::text(before), Value::Object(answer), Value::text(after)],
        None => vec![Value::text(text)],
    };
    parts.into_iter().filter(|part| part.truth() != Some(false)).collect()
}

pub fn unverified(hook: &Hook<'_>, reason: &str) -> Finding {
    hook.finding(Code::CouldNotVerify)
        .says(format!("`{}` was not seen to act: {reason}.", hook::name(hook.entry)))
        .fix("Describe it under [hooks.ID] in hookwright.toml with cases of your own, and run `hookwright test`.")
        .note()
}
