//! The checks, one module for each family of findings.

mod answers;
mod entries;
mod exits;
mod files;
mod harm;
mod input;
mod matchers;
mod placement;
mod starting;
mod strays;
mod switches;

use super::hook::{self, Hook};
use super::script::Act;
use super::{Code, Finding};
use crate::discovery::{Discovery, Registration};
use crate::places::Places;

pub use harm::{approves, blanket_allow, registered_twice as of_all_hooks, stop_loop};
pub use switches::is_disabled_by_name;

pub fn is_in_force(entry: &Registration, found: &Discovery) -> bool {
    entries::is_known_event(entry) && !switches::is_disabled_by_name(entry, found)
}

/// The checks of settings files and their entries.
pub fn of_files(places: &Places, found: &Discovery) -> Vec<Finding> {
    let mut findings = files::check(found);
    findings.extend(strays::check(places, found));
    findings.extend(switches::check(places, found));
    for entry in found.active() {
        let mut own = entries::check(entry, found);
        if is_in_force(entry, found) {
            own.extend(matchers::check(entry));
            own.extend(harm::timeout_unit(entry));
            own.extend(not_a_command(entry));
        }
        findings.extend(own.into_iter().map(|finding| finding.about(entry)));
    }
    findings
}

/// The checks of what one command would do.
pub fn of_hook(hook: &Hook<'_>) -> Vec<Finding> {
    let mut findings = starting::check(hook);
    let starts = findings.is_empty();
    findings.extend(input::check(hook));
    findings.extend(of_verdicts(hook));
    findings.extend(exits::only_says_so(hook));
    findings.extend(placement::check(hook));
    findings.extend(harm::check(hook));
    findings.extend(unread(hook).filter(|_| starts));
    findings
}

/// The checks that hold for a real run as they do for a script's text.
pub fn of_verdicts(hook: &Hook<'_>) -> Vec<Finding> {
    [exits::check(hook), answers::check(hook)].concat()
}

fn not_a_command(entry: &Registration) -> Option<Finding> {
    let kind = entry.handler.kind();
    let is_unread = super::among("http mcp_tool prompt agent plugin", kind) && entry.ours.is_none();
    let line = if kind == "plugin" { 1 } else { entry.line };
    is_unread.then(|| {
        Finding::new(Code::CouldNotVerify, &entry.source.path, line)
            .says(format!(
                "This `{kind}` hook is registered correctly, but only {} can run it.",
                entry.source.reader()
            ))
            .fix("Try it in a session with a case that it must act on.")
            .note()
    })
}

/// A guard whose verdict comes from a program that cannot be read is as unknown as unread code.
fn unread(hook: &Hook<'_>) -> Option<Finding> {
    let has_verdict = hook.trace.has(|act| matches!(act, Act::Exit(..) | Act::Print(..)));
    let program = hook.trace.steps.iter().find_map(|step| match &step.act {
        Act::Run(program) if !has_verdict && hook.moment == super::protocol::Moment::BeforeTool => {
            Some(format!("what {} answers is not known", hook.places.show(program.as_ref())))
        }
        _ => None,
    });
    let reason = hook.trace.gaps.first().cloned().or(program)?;
    let message = format!("`{}` was not read in full: {reason}.", hook::name(hook.entry));
    let fix = "Run `hookwright doctor --live` to try it on sample events.";
    Some(hook.finding(Code::CouldNotVerify).says(message).fix(fix).note())
}

/// The one of `known` that `name` differs from only in letter case, or by a slip or two.
fn nearest<'k>(name: &str, known: impl IntoIterator<Item = &'k str>) -> Option<&'k str> {
    let plain = |name: &str| name.to_lowercase().replace(['_', '-'], "");
    let distance = |it: &&str| strsim::damerau_levenshtein(&plain(name), &plain(it));
    known.into_iter().min_by_key(distance).filter(|it| distance(it) <= name.len() / 4)
}
