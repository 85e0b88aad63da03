//! Judges the runs of one hook.

use std::time::Duration;

use hookwright_runtime::process::{End, Finished};

use super::run::{self, PATIENCE};
use super::samples::Sample;
use crate::doctor::hook::{self, Hook, is_refusal};
use crate::doctor::protocol::Moment;
use crate::doctor::script::{self, Act, Branch, Condition, Fate, Sink, Spot, Step, Trace, Value};
use crate::doctor::{Code, Finding, checks, mentions};
use crate::terminal::shortened;

/// A hook that every tool call or prompt waits for should be well under this.
const SLOW: Duration = Duration::from_millis(1500);
const QUOTE_WIDTH: usize = 160;
/// Errors that are the script's own, and not for want of something in the scratch copy.
const BUGS: &str = "nameerror|keyerror|typeerror|attributeerror|syntaxerror|indentationerror|indexerror|\
    jsondecodeerror|unboundlocalerror|re.error|patternerror|referenceerror|unbound variable|parameter not set|\
    syntax error|jq: error|bad substitution|illegal option|err_require_esm";
const WANTS: &str = "not found|no such file|modulenotfounderror|cannot find module|traceback";

pub struct Run {
    pub sample: Sample,
    pub finished: Finished,
}

pub struct Runs<'a> {
    pub hook: &'a Hook<'a>,
    pub runs: &'a [Run],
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
            let findings = self.failure(run).map_or_else(|| self.verdicts(run), |it| vec![it]);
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

    fn spot(&self) -> Spot {
        Spot { file: self.hook.scripts().first().map(|&script| script.into()), line: 1 }
    }

    /// A run in the terms in which scripts are read, so that the same checks judge it.
    fn steps(&self, Run { sample, finished }: &Run) -> Vec<Step> {
        let (stdout, stderr) = (finished.stdout.text(), finished.stderr.text());
        let mut acts = vec![];
        for (sink, text) in [(Sink::Stdout, stdout.trim()), (Sink::Stderr, stderr.trim())] {
            let json =
                script::json_in(text).map(|whole| vec![Value::Object(whole)]).or_else(|| {
                    let line = text.lines().find_map(script::json_in)?;
                    Some(vec![Value::text("other text"), Value::Object(line)])
                });
            let values = json.unwrap_or_else(|| {
                [text].into_iter().filter(|it| !it.is_empty()).map(Value::text).collect()
            });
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
        let is_silent =
            run.finished.stdout.bytes.is_empty() && run.finished.stderr.bytes.is_empty();
        let is_stray = is_silent && run.finished.end != End::Exited(2)
            || self.hook.moment == Moment::AfterTool
                && !run.finished.succeeded()
                && run.finished.end != End::Exited(2);
        let trace = Trace {
            steps: self.steps(run),
            text: self.hook.trace.text.clone(),
            ..Trace::default()
        };
        let surroundings = self.hook.surroundings.clone();
        if is_stray {
            Vec::new()
        } else {
            checks::of_verdicts(&Hook { trace, surroundings, ..*self.hook })
        }
    }

    fn failure(&self, Run { sample, finished }: &Run) -> Option<Finding> {
        let (hook, stderr) = (self.hook, finished.stderr.text());
        let said = stderr
            .lines()
            .find(|line| mentions(line, BUGS))
            .or(stderr.lines().last())
            .unwrap_or_default();
        let said = shortened(hookwright_rules::secrets::mask(said).trim(), QUOTE_WIDTH);
        let at = |code| hook.finding_at(code, &self.spot());
        let code = match finished.end {
            End::Exited(code) if code != 0 && !said.is_empty() => code,
            _ => return None,
        };
        if mentions(&stderr, BUGS)
            && (code != 2 || !sample.provokes && hook.moment == Moment::BeforeTool)
        {
            let outcome =
                if hook.blocks_with(code.into()) { "it blocks" } else { hook.moment.unblocked() };
            return Some(
                at(Code::Crash)
                    .says(format!("It crashed, so {outcome}: {said}"))
                    .fix("Run it by hand on this event, and correct the error."),
            );
        }
        let is_wanting = mentions(&stderr, WANTS)
            || !sample.provokes && code != 2 && !mentions(&stderr, "block");
        let finding = at(
            if mentions(&stderr, "modulenotfounderror|cannot find module")
                && hook.moment == Moment::BeforeTool
            {
                Code::Crash
            } else {
                Code::CouldNotVerify
            },
        );
        let finding = finding.says(format!("It failed with exit {code}: {said}"));
        let finding = finding.fix("Check that what it needs is installed. The scratch copy lacks your home and what git ignores.");
        (is_wanting && code != 2)
            .then(|| if finding.code == Code::Crash { finding.warning() } else { finding.note() })
    }

    fn blanket_allow(&self) -> Option<Finding> {
        let approves = |run: &Run| {
            let mut steps = self.steps(run).into_iter();
            steps.any(|it| matches!(&it.act, Act::Print(Sink::Stdout, Value::Object(answer)) if checks::approves(self.hook, answer)))
        };
        // A file in the project is one that a narrow rule may well approve.
        let mut commands =
            self.ordinary().filter(|run| run.sample.about.starts_with("the command")).peekable();
        (commands.peek().is_some() && commands.all(approves))
            .then(|| checks::blanket_allow(self.hook, &self.spot()))?
    }

    fn stop_loop(&self) -> Option<Finding> {
        let counts = self.hook.trace.has(|act| *act == Act::WriteFile)
            && self.hook.trace.has(|act| *act == Act::ReadFile);
        let never_yields = self.hook.moment == Moment::Stop
            && self.refused() == self.runs.len()
            && self.runs.len() > 1;
        (never_yields && !counts).then(|| checks::stop_loop(self.hook, &self.spot()))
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
                && matches!(
                    hook.moment,
                    Moment::BeforeTool | Moment::AfterTool | Moment::Prompt
                ) =>
            {
                let time =
                    format!("{}{:.1} s", if expired { "over " } else { "" }, cost.as_secs_f64());
                Some(finding.says(format!("`{name}` takes {time}, and the agent waits for it on every matching {} event.", hook.entry.event)).warning())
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
            return Some(unverified(self.hook, "there is no sample for the tools that it matches"));
        }
        (is_guard && self.refused() == 0)
            .then(|| unverified(self.hook, "no sample reached its refusing branch"))
    }
}

pub fn unverified(hook: &Hook<'_>, reason: &str) -> Finding {
    hook.finding(Code::CouldNotVerify)
        .says(format!("`{}` was not seen to act: {reason}.", hook::name(hook.entry)))
        .fix("Describe it under [hooks.ID] in hookwright.toml with cases of your own, and run `hookwright test`.")
        .note()
}
