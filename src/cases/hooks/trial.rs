//! The cases of one described hook, on its registrations with one agent.

use anyhow::Context;
use hookwright_rules::Verdict;
use hookwright_rules::format::{Case, CaseTable, DescribedHook, OnError};
use hookwright_runtime::process::End;
use serde_json::Value;

use super::decoy::{Decoy, Target};
use super::run::{self, Run};
use super::{MUST_REACH, MUST_SKIP, ON_ERROR, delivery};
use crate::cases::bench::Bench;
use crate::cases::example::Example;
use crate::cases::{MUST_FIRE, Outcome, reaction};
use crate::doctor::hook::Hook;
use crate::scratch::Scratch;

/// How an event is spoilt for `on_error`.
pub type Spoil = fn(&str) -> &str;

pub struct Trial<'a> {
    pub described: &'a DescribedHook,
    pub hooks: &'a [&'a Hook<'a>],
}

/// A run, or what kept the case from the hook.
type Attempt<T> = Result<T, String>;

impl<'a> Trial<'a> {
    pub fn case(
        &self,
        key: &'static str,
        case: &Case,
        bench: &mut Bench<'_>,
    ) -> anyhow::Result<Outcome> {
        let examples = self.hooks.iter().map(|&hook| (hook, self.example(key, case, hook)));
        let examples: Vec<_> =
            examples.filter(|(hook, example)| delivery::concerns(example, hook)).collect();
        if examples.is_empty() {
            let events: Vec<_> = self.hooks.iter().map(|hook| hook.entry.event.as_str()).collect();
            let complaint = format!(
                "it is registered on {}, and this case is another event",
                events.join(", ")
            );
            return Ok(Outcome::unless(
                [MUST_FIRE, MUST_REACH].contains(&key).then_some(complaint),
            ));
        }
        match key {
            MUST_REACH | MUST_SKIP => self.reach(key, &examples, bench),
            _ => self.act(key, &examples, bench),
        }
    }

    /// The matcher is not asked, since it never sees the spoilt text.
    pub fn malformed(
        &self,
        promised: OnError,
        spoil: Spoil,
        bench: &mut Bench<'_>,
    ) -> anyhow::Result<Outcome> {
        let DescribedHook { must_fire, must_reach, .. } = self.described;
        let blank = Case::Table(Box::<CaseTable>::default());
        let can_block = self.hooks.iter().any(|hook| hook.can_block());
        for hook in self.hooks.iter().filter(|hook| hook.can_block() || !can_block) {
            // A case that is meant for the script gets past a filter in the command line.
            let mut examples =
                must_fire.iter().chain(must_reach).map(|it| self.example(ON_ERROR, it, hook));
            let example = examples.find(|example| delivery::concerns(example, hook));
            let example = example.unwrap_or_else(|| self.example(ON_ERROR, &blank, hook));
            let (run, _) = bench.run(&example.case.given, |scratch| {
                let event = prepare(hook, &example, scratch)?;
                let done =
                    run::start(hook, &example, (&event, spoil(&event.to_string())), &[], scratch)?;
                Run::new(hook, &event, done)
            })?;
            if let Some(complaint) = run.on_error(promised) {
                return Ok(Outcome::Failed(complaint));
            }
        }
        Ok(Outcome::Passed)
    }

    fn example(&self, key: &'static str, case: &Case, hook: &Hook<'_>) -> Example {
        let mut example = Example::new(key, case, &self.described.given, &[delivery::shape(hook)]);
        example.case.given.files.entry(delivery::TRANSCRIPT.into()).or_default();
        example
    }

    fn act(
        &self,
        key: &str,
        examples: &[(&'a Hook<'a>, Example)],
        bench: &mut Bench<'_>,
    ) -> anyhow::Result<Outcome> {
        let (verdict, mut complaints) = (self.described.verdict, Vec::new());
        let mut has_fired = false;
        for (hook, example) in examples {
            let run = match attempt(hook, example, bench)? {
                Ok(run) => run,
                Err(barrier) => {
                    complaints.push(format!("it never gets the case: {barrier}"));
                    continue;
                }
            };
            if let Some(fault) = run.fault(verdict) {
                return Ok(Outcome::Failed(fault));
            }
            let observes = verdict == Verdict::Observes;
            if key != MUST_FIRE {
                let CaseTable { write, edit, changed, .. } = &example.case;
                let mut own_files = write.iter().chain(edit).chain(changed.iter());
                if run.acts(verdict) {
                    return Ok(Outcome::Failed(run.account("it fired")));
                } else if let Some(file) = own_files.find(|it| observes && run.changed.contains(it))
                {
                    return Ok(Outcome::Failed(format!("it changed {file}")));
                }
            } else if run.acts(verdict) || observes && run.leaves_traces() {
                let unmet =
                    example.case.expect.as_ref().and_then(|it| reaction::unmet(it, &run.decision));
                has_fired |= unmet.is_none();
                complaints.splice(..0, unmet);
            } else {
                complaints.insert(0, run.account(shortfall(verdict)));
            }
        }
        Ok(Outcome::unless(
            complaints.into_iter().next().filter(|_| key == MUST_FIRE && !has_fired),
        ))
    }

    fn reach(
        &self,
        key: &str,
        examples: &[(&'a Hook<'a>, Example)],
        bench: &mut Bench<'_>,
    ) -> anyhow::Result<Outcome> {
        let mut barriers = Vec::new();
        for (hook, example) in examples {
            let target = Target::of(&self.described.registered, hook);
            match bench
                .run(&example.case.given, |scratch| reaches(hook, example, &target, scratch))?
                .0
            {
                Ok(()) if matches!(target, Target::Unknown) => {
                    let reason = "the command line may filter it, and `registered` names no script or program there";
                    return Ok(Outcome::CouldNotVerify(reason.into()));
                }
                Ok(()) => {
                    return Ok(Outcome::unless(
                        (key == MUST_SKIP).then(|| "it reaches the script".into()),
                    ));
                }
                Err(barrier) => barriers.push(barrier),
            }
        }
        Ok(Outcome::unless((key == MUST_REACH).then(|| barriers.join("\n"))))
    }
}

/// Gives the home what the agent would have put there, and returns the event.
fn prepare(hook: &Hook<'_>, example: &Example, scratch: &Scratch) -> anyhow::Result<Value> {
    let folder = scratch.counterpart(&hook.agent.folder(hook.places));
    folder.map(std::fs::create_dir_all).transpose()?;
    delivery::event(example, hook, scratch)
}

fn attempt<'a>(
    hook: &'a Hook<'a>,
    example: &Example,
    bench: &mut Bench<'_>,
) -> anyhow::Result<Attempt<Run<'a>>> {
    let (run, changed) = bench.run(&example.case.given, |scratch| {
        let event = prepare(hook, example, scratch)?;
        if let Some(barrier) = delivery::barrier(&event, hook, scratch)? {
            return Ok(Err(barrier));
        }
        let done = run::start(hook, example, (&event, &event.to_string()), &[], scratch)?;
        Run::new(hook, &event, done).map(Ok)
    })?;
    Ok(run.map(|run| run.having_changed(changed)))
}

fn reaches(
    hook: &Hook<'_>,
    example: &Example,
    target: &Target,
    scratch: &Scratch,
) -> anyhow::Result<Attempt<()>> {
    let event = prepare(hook, example, scratch)?;
    let barrier = delivery::barrier(&event, hook, scratch)?;
    if barrier.is_some() || matches!(target, Target::Unknown) {
        return Ok(barrier.map_or(Ok(()), Err));
    }
    let decoy =
        Decoy::set(target, scratch).context("cannot put a stand-in in the script's place")?;
    let done =
        run::start(hook, example, (&event, &event.to_string()), &decoy.variables(), scratch)?;
    let is_found = !matches!(done.end, End::Exited(126 | 127));
    if decoy.was_started() || is_found && matches!(target, Target::WholeLine) {
        return Ok(Ok(()));
    }
    let headline = "the command line does not start the script".to_owned();
    Ok(Err([headline].into_iter().chain(run::transcript(&done)).collect::<Vec<_>>().join("\n")))
}

fn shortfall(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Refuses => "it did not refuse",
        Verdict::Rewrites => "it rewrote nothing",
        Verdict::Injects | Verdict::Nudges => "it told the model nothing",
        Verdict::Warns => "it told the person nothing",
        Verdict::Observes => "it said nothing and changed no file",
        Verdict::Arms => "it changed no file in the project, the home or $TMPDIR",
    }
}
