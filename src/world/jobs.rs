//! Runs the commands and scripts of rules.

use std::io;
use std::process::Command;
use std::time::Duration;

use hookwright_rules::{Action, Decision, Job, JobResult, Objection, Refusal};
use hookwright_runtime::process::{self, End, Finished, Keep, Options};
use hookwright_runtime::{Answer, Decision as Said, Dialect, Event, Hook};

use crate::agents::claude;
use crate::places::Places;

const KEPT_OUTPUT: usize = 32 << 10;

/// Waits for `job`, which gets the event on its standard input.
pub fn run(job: &Job, action: &Action, places: &Places, timeout: Duration) -> JobResult {
    let input = claude::payload(action).to_string();
    let keep = Keep::Tail(KEPT_OUTPUT);
    let options = Options {
        input: input.as_bytes(),
        timeout,
        keep,
        merge_output: true,
        ..Options::default()
    };
    finish(command(job, places), job, places, &options).map_or_else(JobResult::Broken, |done| {
        JobResult::Finished { success: done.succeeded(), output: done.stdout.text().into_owned() }
    })
}

/// Runs a Claude Code hook script and reads its answer as that agent would, but for its `allow`.
pub fn run_script(
    job: &Job,
    action: &Action,
    places: &Places,
    timeout: Duration,
) -> Result<Decision, String> {
    ask_script(command(job, places), job, action, places, timeout).map(|it| decision(it, action))
}

/// The answer of a script that `command` starts.
pub fn ask_script(
    command: Command,
    job: &Job,
    action: &Action,
    places: &Places,
    timeout: Duration,
) -> Result<Answer, String> {
    let payload = claude::payload(action);
    let options =
        Options { input: &payload.to_string().into_bytes(), timeout, ..Options::default() };
    let done = finish(command, job, places, &options)?;
    let event = Event::try_from(payload).map_err(|error| error.to_string())?;
    Ok(Answer::read(Dialect::Claude, &Hook::shell(&job.script), &event, &done))
}

/// A script's answer in the terms of rules.
pub fn decision(answer: Answer, action: &Action) -> Decision {
    let refusal = match answer.decision {
        Said::Deny => Some(Refusal::Deny),
        Said::Ask | Said::Defer => Some(Refusal::Ask),
        Said::Allow | Said::None => {
            (answer.stop && !action.event.is_stop()).then_some(Refusal::Deny)
        }
    };
    let reason = answer.reason.or(answer.stop_reason).unwrap_or_default();
    Decision {
        objection: refusal.map(|refusal| Objection { refusal, reason }),
        input: answer.updated_input,
        output: answer.updated_tool_output,
        context: answer.context.into_iter().collect(),
        warnings: answer.message.into_iter().chain(answer.problems).collect(),
        ..Decision::default()
    }
}

/// The error completes a sentence about the command.
fn finish(
    command: Command,
    job: &Job,
    places: &Places,
    options: &Options<'_>,
) -> Result<Finished, String> {
    let done = process::run(command, options)
        .map_err(|error| format!("could not start in {}: {error}", places.show(&job.cwd)))?;
    match done.end {
        End::TimedOut => {
            Err(format!("did not end within its `timeout` of {} s", job.timeout.as_secs()))
        }
        End::Exited(126 | 127) => {
            let said = done.stdout.text() + done.stderr.text();
            Err(format!("could not start ({})", said.lines().last().unwrap_or("not found")))
        }
        _ => Ok(done),
    }
}

pub fn detach(job: &Job, action: &Action, places: &Places) -> io::Result<()> {
    process::detach(command(job, places), claude::payload(action).to_string().as_bytes())
}

pub fn command(job: &Job, places: &Places) -> Command {
    let mut command = process::shell(&job.script);
    command.arg("sh").args(&job.args).envs(job.env.iter().cloned()).current_dir(&job.cwd);
    command.env("CLAUDE_PROJECT_DIR", &places.root);
    command
}
