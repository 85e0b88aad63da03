//! Running the hooks of one event and merging their answers.

use std::borrow::Cow;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use super::builder::InProcess;
use super::select::{Chosen, Queue};
use super::{Builder, Loaded, context};
use crate::answer::{Reading, sentence, shapes};
use crate::launch::Payload;
use crate::process::{self, Cancel, Running};
use crate::{Answer, Decision, Event, EventRules, HookRun, Launcher, Matcher, Outcome, Status};

const TRUNCATED: &str = "The tool's input is too large for TOOL_INPUT, so its longest strings were \
    shortened there. Hooks that need all of it must read standard input.";

pub(super) fn run(
    setup: &Builder,
    loaded: &Loaded,
    event: &Event,
    cancel: Option<&Cancel>,
) -> Outcome {
    let Some(rules) = setup.dialect.event(event.name()) else { return Outcome::default() };
    let (mut queue, stand_ins) = Queue::new(setup, &loaded.settings, event, rules);
    let mut dispatch = Dispatch {
        launcher: &loaded.launcher,
        rules,
        cancel,
        event: Cow::Borrowed(event),
        outcome: Outcome::default(),
    };
    stand_ins.into_iter().for_each(|answer| dispatch.merge(answer));
    let at_once = if rules.sequential { 1 } else { usize::MAX };
    loop {
        let batch = std::iter::from_fn(|| queue.next(&dispatch.event)).take(at_once);
        let batch: Vec<_> = batch.collect();
        if batch.is_empty() || dispatch.is_cancelled() {
            break;
        }
        dispatch.run_side_by_side(&batch);
    }
    for hook in setup.in_process.iter().filter(|hook| hook.event == rules.name) {
        if !dispatch.is_cancelled() {
            dispatch.call(hook);
        }
    }
    dispatch.finish()
}

struct Dispatch<'a> {
    launcher: &'a Launcher,
    rules: &'a EventRules,
    cancel: Option<&'a Cancel>,
    /// With the rewrites so far, where those compose.
    event: Cow<'a, Event>,
    outcome: Outcome,
}

/// A hook that is over, or that nobody waits for.
struct Settled<'a> {
    chosen: &'a Chosen<'a>,
    answer: Answer,
    elapsed: Duration,
    /// `None` if it was never waited for.
    ended: Option<Instant>,
}

impl Dispatch<'_> {
    fn is_cancelled(&self) -> bool {
        self.cancel.is_some_and(Cancel::is_cancelled)
    }

    fn run_side_by_side(&mut self, batch: &[Chosen<'_>]) {
        let payload = self.launcher.payload(&self.event);
        if payload.truncated {
            self.outcome.warn(TRUNCATED.to_owned());
        }
        let mut started: Vec<_> = batch.iter().map(|it| self.start(it, &payload)).collect();
        let mut running: Vec<_> = started.iter_mut().flatten().flatten().collect();
        if let Err(error) = process::wait_all(&mut running, self.cancel) {
            for child in started.iter_mut().filter(|child| matches!(child, Ok(Some(_)))) {
                *child = Err(io::Error::new(error.kind(), error.to_string()));
            }
        }
        let mut settled: Vec<_> =
            batch.iter().zip(started).map(|(chosen, child)| self.settle(chosen, child)).collect();
        if self.launcher.dialect.table().finishing_order {
            settled.sort_by_key(|hook| hook.ended);
        }
        for Settled { chosen, answer, elapsed, .. } in settled {
            self.record(chosen.hook.to_string(), chosen.source, answer, elapsed);
        }
    }

    /// The child to wait for, or `None` for a detached one.
    fn start(&self, chosen: &Chosen<'_>, payload: &Payload) -> io::Result<Option<Running>> {
        if chosen.hook.detached {
            return self.launcher.detach(&chosen.hook, &self.event, payload).map(|()| None);
        }
        self.launcher.start(&chosen.hook, &self.event, payload, self.rules).map(Some)
    }

    fn settle<'c>(
        &self,
        chosen: &'c Chosen<'_>,
        child: io::Result<Option<Running>>,
    ) -> Settled<'c> {
        let (dialect, rules) = (self.launcher.dialect, self.rules);
        let reading = Reading { dialect, rules, hook: &chosen.hook, event: &self.event };
        let unwaited = |answer| Settled { chosen, answer, elapsed: Duration::ZERO, ended: None };
        match child {
            Ok(Some(running)) => {
                let ended = Some(running.ended());
                let finished = running.into_finished();
                let answer = reading.answer(&finished);
                Settled { chosen, answer, elapsed: finished.elapsed, ended }
            }
            Ok(None) => unwaited(Answer { status: Status::Detached, ..Answer::default() }),
            Err(error) => unwaited(reading.not_started(&error)),
        }
    }

    fn call(&mut self, hook: &InProcess) {
        let broken = |problem: &str| Answer::broken(sentence(&hook.name, problem), self.rules);
        let started = Instant::now();
        let answer = match Matcher::reaches(&hook.matcher, &self.event, self.launcher.dialect) {
            Ok(false) => return,
            Ok(true) => catch_unwind(AssertUnwindSafe(|| (hook.answer)(&self.event)))
                .unwrap_or_else(|_| broken("panicked.")),
            Err(error) => broken(&format!("is broken: {error}.")),
        };
        let answer = answer.fitted(&hook.name, self.rules);
        self.record(hook.name.clone(), "in-process", answer, started.elapsed());
    }

    fn record(&mut self, command: String, source: &str, mut answer: Answer, elapsed: Duration) {
        let ms = (elapsed.as_secs_f64() * 1e4).round() / 10.0;
        let (source, status) = (source.to_owned(), answer.status);
        self.outcome.hooks.push(HookRun { command, source, status, ms });
        if let Some(limit) = self.launcher.dialect.table().context_limit {
            context::shorten(&mut answer, limit);
        }
        self.merge(answer);
    }

    fn merge(&mut self, answer: Answer) {
        let rewrites =
            [("tool_input", &answer.updated_input), ("tool_response", &answer.updated_tool_output)];
        for (field, rewrite) in rewrites {
            if let Some(value) = rewrite.as_ref().filter(|_| self.rules.sequential) {
                self.event.to_mut().set(field, value.clone());
            }
        }
        self.outcome.merge(answer, self.launcher.dialect.table().finishing_order);
    }

    fn finish(mut self) -> Outcome {
        if self.rules.context_holds_turn && !self.outcome.proceed {
            (self.outcome.decision, self.outcome.reason) = (Decision::None, None);
        }
        if self.launcher.dialect.table().strict_answers
            && self.outcome.decision != Decision::Deny
            && let Some(input) = self.outcome.updated_input.as_ref()
            && let Some(name) = shapes::wrong_argument(input, &self.event)
        {
            self.outcome.updated_input = None;
            let reason =
                format!("A hook's `updatedInput` has no valid `{name}`, so the call fails.");
            self.outcome.merge(Answer::deny(reason), true);
        }
        self.outcome
    }
}
