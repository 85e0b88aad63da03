//! Hooks that act, and do harm.

use crate::agents::{Agent, TimeUnit};
use crate::discovery::{Registration, SourceKind};
use crate::doctor::hook::{self, Hook};
use crate::doctor::protocol::Moment;
use crate::doctor::script::{Act, Condition, Sink, Spot, Step, Value};
use crate::doctor::{Code, Finding, Repair, among, mentions};

/// Fewer milliseconds than this were meant as seconds.
const FEWEST_MILLISECONDS: f64 = 400.0;

pub fn check(hook: &Hook<'_>) -> Vec<Finding> {
    let approval =
        hook.trace.with_history().find(|(step, earlier)| approves_the_rest(hook, step, earlier));
    let approval = approval.and_then(|(step, _)| blanket_allow(hook, &step.at));
    approval.into_iter().chain(endless_stop(hook).map(|step| stop_loop(hook, &step.at))).collect()
}

/// Whether `step` prints an approval that every call gets which fits none of the script's patterns.
fn approves_the_rest(hook: &Hook<'_>, step: &Step, earlier: &[Step]) -> bool {
    if !approves(hook, step) {
        return false;
    }
    let is_narrowed = step.stands_in(|it| !matches!(it, Condition::Unmatched | Condition::Routine));
    let leaves = earlier.iter().filter(|it| matches!(it.act, Act::Exit(..) | Act::Leave));
    let spares =
        |it: Condition| !matches!(it, Condition::Matched | Condition::Routine | Condition::Rescue);
    // A handler for errors that come after the input was parsed may be a test of that input.
    let has_input = |it: &Step| matches!(&it.act, Act::ReadField(path) if path.len() > 1);
    let mut later = earlier.iter().skip_while(|it| !has_input(it));
    let spares_some = leaves.into_iter().any(|it| it.stands_in(spares))
        || later.any(|it| {
            matches!(it.act, Act::Exit(..) | Act::Leave)
                && it.stands_in(|it| it == Condition::Rescue)
        });
    !is_narrowed && !spares_some && hook.trace.gaps.is_empty()
}

pub fn approves(hook: &Hook<'_>, step: &Step) -> bool {
    let Act::Print(Sink::Stdout, Value::Object(answer)) = &step.act else { return false };
    let is = |keys: &[&str], word: &str| {
        let found = keys[1..].iter().fold(answer.get(keys[0]), |value, key| match value {
            Some(Value::Object(object)) => object.get(key),
            _ => None,
        });
        found.is_some_and(|value| value.when_unmatched().known() == Some(word))
    };
    match hook.agent {
        Agent::Copilot => is(&["permissionDecision"], "allow"),
        _ => {
            is(&["hookSpecificOutput", "decision", "behavior"], "allow")
                || hook.agent == Agent::Claude
                    && (is(&["hookSpecificOutput", "permissionDecision"], "allow")
                        || is(&["decision"], "approve"))
        }
    }
}

/// Approving everything is a fault where the hook sees tools that change things, with no `if`.
pub fn blanket_allow(hook: &Hook<'_>, at: &Spot) -> Option<Finding> {
    let is_deciding = matches!(hook.moment, Moment::BeforeTool | Moment::Permission);
    let tools = hook.tools().into_iter().map(|tool| tool.name);
    let tool = tools
        .into_iter()
        .find(|name| among("Bash bash Write Edit create edit apply_patch", name))?;
    (is_deciding && hook.entry.handler.text("if").is_none()).then(|| {
        hook.finding_at(Code::BlanketAllow, at)
            .says(format!("This approves every {tool} call that it has no rule against, \
                 so the person is no longer asked about any of them."))
            .fix("Print nothing when there is no objection. Answer \"allow\" only for calls known to be safe.")
            .warning()
    })
}

fn endless_stop<'h>(hook: &'h Hook<'_>) -> Option<&'h Step> {
    let informs = |step: &&Step| {
        let Act::Print(Sink::Stdout, Value::Object(answer)) = &step.act else { return false };
        matches!(answer.get("hookSpecificOutput"), Some(Value::Object(it)) if it.get("additionalContext").is_some())
    };
    let holds =
        hook.refusals().chain(hook.trace.steps.iter().filter(informs).filter(|_| hook.is_claude()));
    let step = holds.into_iter().find(|step| !step.stands_in(|it| it == Condition::Rescue))?;
    let reads_flag =
        hook.trace.fields().any(|(_, path)| among("stop_hook_active loop_count", &path[0]))
            || hook.trace.patterns.iter().any(|pattern| mentions(pattern, "stop_hook_active"))
            || hook.trace.text.lines().any(|line| line.contains("\"stop_hook_active\":"));
    let remembers = hook.trace.keeps_state();
    let is_bounded = hook.agent == Agent::Cursor
        || hook.entry.handler.flag("once") == Some(true)
            && hook.entry.source.kind == SourceKind::Skill;
    let may_loop =
        hook.moment == Moment::Stop && !hook.entry.handler.is_detached() && !hook.is_shared;
    (may_loop && !reads_flag && !remembers && !is_bounded && hook.trace.gaps.is_empty())
        .then_some(step)
}

pub fn stop_loop(hook: &Hook<'_>, at: &Spot) -> Finding {
    hook.finding_at(Code::StopLoop, at)
        .says(
            "This holds the turn without looking at `stop_hook_active`. \
             While its condition lasts, the agent is sent back again and again.",
        )
        .fix("Exit with 0 at once when the event's `stop_hook_active` is true.")
        .warning()
}

pub fn timeout_unit(entry: &Registration) -> Option<Finding> {
    let (field, timeout, source) =
        (entry.handler.timeout_field()?, entry.handler.timeout()?, &entry.source);
    let finding = Finding::new(Code::TimeoutUnit, &source.path, field.line);
    match source.agent.profile().time_unit {
        TimeUnit::Milliseconds if timeout < FEWEST_MILLISECONDS => {
            let meant = (timeout * 1000.0) as u64;
            let pointer = format!("{}/{}", entry.pointer(), field.key);
            let finding = finding.says(format!(
                "{} counts milliseconds, so it kills the hook after {timeout} ms and carries on.",
                source.reader()
            ));
            Some(
                finding
                    .fix(format!("Write {meant}."))
                    .repair(Repair::Set { pointer, value: meant.into() }),
            )
        }
        // Long limits in seconds are whole minutes or hours, and few of those are round thousands.
        TimeUnit::Seconds if timeout >= 1000.0 && timeout % 500.0 == 0.0 && timeout != 1500.0 => {
            let minutes = (timeout / 60.0).round();
            let finding = finding.says(format!(
                "{} counts seconds, so a hook that hangs holds the session for {minutes} minutes.",
                source.reader()
            ));
            Some(
                finding
                    .fix(format!("Write {} if milliseconds were meant.", timeout / 1000.0))
                    .warning(),
            )
        }
        _ => None,
    }
}

pub fn registered_twice(hooks: &[Hook<'_>]) -> Vec<Finding> {
    let seconds = hooks.iter().enumerate().filter_map(|(at, hook)| {
        let first = hooks[..at].iter().find(|first| runs_beside(first, hook))?.entry;
        let place = format!("{}:{}", hook.places.show(&first.source.path), first.line);
        let message = format!(
            "`{}` is also registered at {place}, so it runs twice for one {} event.",
            hook::name(hook.entry),
            first.event
        );
        Some(
            hook.finding(Code::RegisteredTwice)
                .says(message)
                .fix("Remove one of the two.")
                .warning(),
        )
    });
    seconds.collect()
}

fn runs_beside(first: &Hook<'_>, second: &Hook<'_>) -> bool {
    let (a, b) = (first.entry, second.entry);
    let is_lasting =
        |it: &Registration| matches!(it.source.kind, SourceKind::Settings | SourceKind::Plugin);
    let is_same = || {
        let commands = [a, b].map(|it| it.handler.command().unwrap_or_default());
        if commands[0].trim() != commands[1].trim()
            || a.handler.args() != b.handler.args()
            || a.source.plugin_root != b.source.plugin_root
        {
            return !first.trace.launches.is_empty()
                && first.trace.launches == second.trace.launches;
        }
        // These two run identical commands once.
        commands[0] != commands[1] || !matches!(first.agent, Agent::Claude | Agent::Gemini)
    };
    let overlaps = || {
        let tools = second.tools();
        a.matcher == b.matcher
            || first.tools().iter().any(|it| tools.iter().any(|tool| tool.name == it.name))
    };
    (first.agent, &a.event, a.handler.text("if")) == (second.agent, &b.event, b.handler.text("if"))
        && is_lasting(a)
        && is_lasting(b)
        && is_same()
        && overlaps()
}
