//! One run of a registered command, and whether it is what a case asks for.

use std::time::Duration;

use hookwright_rules::format::OnError;
use hookwright_rules::{Decision, Verdict, secrets};
use hookwright_runtime::process::{End, Finished};
use hookwright_runtime::{Answer, Status};
use serde_json::Value;

use super::{delivery, reading};
use crate::agents::Agent;
use crate::cases::example::Example;
use crate::cases::reaction::{self, quoted};
use crate::doctor::hook::Hook;
use crate::doctor::live::run::{self, Start};
use crate::doctor::protocol::Moment;
use crate::scratch::Scratch;
use crate::world::jobs;

/// A hook without a time-out of its own is waited for this long.
const PATIENCE: Duration = Duration::from_secs(600);
const QUOTED_LINES: usize = 4;

pub fn start(
    hook: &Hook<'_>,
    example: &Example,
    (event, input): (&Value, &str),
    more: &[(String, String)],
    scratch: &Scratch,
) -> anyhow::Result<Finished> {
    let variables: Vec<_> = more.iter().cloned().chain(example.case.given.env.clone()).collect();
    let patience = run::timeout(hook).unwrap_or(PATIENCE);
    run::start(hook, &Start { event, input, variables: &variables, patience }, scratch)
        .map_err(|error| anyhow::anyhow!("it could not be started: {error}"))
}

pub struct Run<'a> {
    hook: &'a Hook<'a>,
    done: Finished,
    /// What the agent takes from it, by Claude Code's names.
    pub decision: Decision,
    status: Status,
    problems: Vec<String>,
    /// The files that it made, changed or deleted.
    pub changed: Vec<String>,
}

impl<'a> Run<'a> {
    pub fn new(hook: &'a Hook<'a>, event: &Value, done: Finished) -> anyhow::Result<Self> {
        let mut answer: Answer = reading::answer(hook, event, &done)?;
        let (status, problems) = (answer.status, std::mem::take(&mut answer.problems));
        if let Some(tool) =
            event[hook.spelling.tool].as_str().filter(|_| hook.agent != Agent::Claude)
        {
            answer.updated_input =
                answer.updated_input.map(|it| hook.agent.tool_call(tool, it).input);
        }
        answer.updated_input.take_if(|input| *input == event[hook.spelling.input]);
        let action = hookwright_rules::Action::new(delivery::shape(hook), hook.agent.name(), "");
        Ok(Self {
            hook,
            decision: jobs::decision(answer, &action),
            done,
            status,
            problems,
            changed: Vec::new(),
        })
    }

    pub fn having_changed(self, changed: Vec<String>) -> Self {
        Self { changed, ..self }
    }

    /// After the fact, an objection only speaks to the model.
    fn blocks(&self) -> bool {
        self.decision.objection.is_some() && self.hook.moment != Moment::AfterTool
    }

    /// Whether it did what `verdict` promises.
    pub fn acts(&self, verdict: Verdict) -> bool {
        let Decision { objection, input, output, context, warnings, .. } = &self.decision;
        let remarks = objection.is_some() && !self.blocks();
        match verdict {
            Verdict::Refuses => self.blocks(),
            Verdict::Rewrites => {
                input.is_some() || output.is_some() || remarks && self.hook.agent != Agent::Claude
            }
            Verdict::Injects | Verdict::Nudges => remarks || !context.is_empty(),
            Verdict::Warns => !warnings.is_empty() || self.complains(),
            Verdict::Observes => objection.is_some() || !context.is_empty() || !warnings.is_empty(),
            Verdict::Arms => self.leaves_traces(),
        }
    }

    /// Interpreters and linters write caches, whatever they find.
    pub fn leaves_traces(&self) -> bool {
        self.changed.iter().any(|name| !name.contains("cache") && !name.starts_with(".git/index"))
    }

    /// Claude Code shows the person the standard error of a hook that exits with 1.
    fn complains(&self) -> bool {
        self.hook.is_claude()
            && self.done.end == End::Exited(1)
            && !self.done.stderr.bytes.is_empty()
    }

    /// What is wrong with the run whatever the case asks for.
    pub fn fault(&self, verdict: Verdict) -> Option<String> {
        let is_answer = self.blocks() || verdict == Verdict::Warns && self.complains();
        let crashed_unseen = self.status == Status::Detached && !self.done.succeeded();
        let may_block = verdict == Verdict::Refuses
            || verdict == Verdict::Observes && self.hook.moment == Moment::Stop;
        if self.status == Status::Broken || !self.problems.is_empty() && !is_answer {
            let is_near_miss = verdict == Verdict::Refuses && self.done.end == End::Exited(1);
            Some(self.account(if is_near_miss {
                "it failed (to refuse, it must exit with 2)"
            } else {
                "it failed"
            }))
        } else if crashed_unseen && verdict != Verdict::Refuses {
            Some(self.account("it failed in the background"))
        } else {
            (self.blocks() && !may_block)
                .then(|| self.account(&format!("a hook that {verdict} must not block")))
        }
    }

    pub fn on_error(&self, promised: OnError) -> Option<String> {
        match (promised, self.blocks()) {
            _ if self.status == Status::Broken => Some(self.account("it failed")),
            (OnError::Allow, true) => Some(self.account("it blocked")),
            (OnError::Deny, false) => Some(self.account("it did not block")),
            _ => None,
        }
    }

    /// `headline`, what the agent does, and what the process did.
    pub fn account(&self, headline: &str) -> String {
        let Self { hook, done, .. } = self;
        let (reader, unblocked) = (hook.reader(), hook.moment.unblocked());
        let effect = match reaction::described(&self.decision) {
            _ if self.status == Status::Detached => {
                format!("{reader} does not wait for it, so {unblocked}")
            }
            Some(_) if self.decision.objection.is_some() && !self.blocks() => {
                format!("on {}, it can only speak after the fact", hook.entry.event)
            }
            Some(deed) => format!("in {reader}, it {deed}"),
            None => format!("in {reader}, {unblocked}"),
        };
        let problems =
            self.problems.iter().filter(|_| done.succeeded() || hook.agent != Agent::Claude);
        let lines =
            [format!("{headline}: {effect}")].into_iter().chain(problems.map(|it| quoted(it)));
        lines.chain(transcript(done)).collect::<Vec<_>>().join("\n")
    }
}

/// How it ended and what it printed.
pub fn transcript(done: &Finished) -> impl Iterator<Item = String> {
    let end = match done.end {
        End::Exited(code) => code.to_string(),
        End::Signalled(signal) => format!("killed by signal {signal}"),
        _ => "killed at its time-out".to_owned(),
    };
    let streams = [("stdout", &done.stdout), ("stderr", &done.stderr)];
    let streams = streams.map(|(name, stream)| excerpt(name, &stream.text()));
    [format!("  exit: {end}")].into_iter().chain(streams.into_iter().flatten())
}

/// The last lines, where a traceback names its cause.
fn excerpt(name: &str, text: &str) -> Vec<String> {
    let text = secrets::mask(text);
    let lines: Vec<_> = text.trim().lines().collect();
    let cut = lines.len().saturating_sub(QUOTED_LINES);
    let shown = (cut > 0).then_some("…").into_iter().chain(lines[cut..].iter().copied());
    let labels = [format!("{name}:")].into_iter().chain(std::iter::repeat(String::new()));
    labels.zip(shown).map(|(label, line)| format!("{label:7} {}", quoted(line))).collect()
}
