//! Finds hooks that do not do their job.
//!
//! [`examine`] runs nothing. It reads each agent's files through `discovery`,
//! follows each command with `script`, and hands both to the `checks`.

mod checks;
mod code;
mod finding;
pub mod fix;
pub mod hook;
pub mod live;
pub mod own;
pub mod protocol;
pub mod report;
mod script;

use std::collections::{HashMap, HashSet};

pub use checks::is_disabled_by_name;
pub use code::Code;
pub use finding::{Finding, Repair, Severity};

use crate::discovery::{Discovery, Fault};
use crate::places::Places;
use hook::Hook;

/// What reading alone can find, the worst first. [`Finding::concerns`] ties each to its hooks.
pub fn examine(places: &Places, found: &Discovery) -> Vec<Finding> {
    let hooks = hooks(places, found);
    let mut findings = checks::of_files(places, found);
    findings.extend(hooks.iter().flat_map(checks::of_hook));
    findings.extend(checks::of_all_hooks(&hooks));
    // Where a key stands twice, a pointer does not say which one to edit.
    for problem in found.problems.iter().filter(|it| matches!(it.fault, Fault::DuplicateKey { .. }))
    {
        findings
            .iter_mut()
            .filter(|it| it.file == problem.source.path)
            .for_each(|it| it.repair = None);
    }
    tidy(findings)
}

/// The commands that are registered for an event that their agent has, hookwright's own aside.
fn hooks<'a>(places: &'a Places, found: &'a Discovery) -> Vec<Hook<'a>> {
    let entries =
        found.active().filter(|entry| entry.ours.is_none() && checks::is_in_force(entry, found));
    let entries = entries.filter(|it| !it.handler.command().is_some_and(crate::probe::is_probe));
    let mut hooks: Vec<_> = entries.filter_map(|entry| Hook::read(entry, found, places)).collect();
    let mut uses = HashMap::<_, HashSet<_>>::new();
    for hook in &hooks {
        uses.entry(hook.main_script()).or_default().insert((hook.agent.name(), &hook.entry.event));
    }
    for hook in &mut hooks {
        let script = hook.main_script();
        hook.is_shared = script.is_some() && uses[&script].len() > 1;
    }
    hooks
}

/// Sorts findings, and merges those that say the same.
pub fn tidy(mut findings: Vec<Finding>) -> Vec<Finding> {
    let key =
        |it: &Finding| (it.severity, it.file.clone(), it.line, it.code.name(), it.message.clone());
    findings.sort_by_cached_key(key);
    findings.dedup_by(|later, first| {
        let is_same = key(later) == key(first);
        if is_same {
            first.hooks.append(&mut later.hooks);
        }
        is_same
    });
    findings
}

/// Whether `name` is one of the words of `names`.
fn among(names: &str, name: &str) -> bool {
    names.split_whitespace().any(|known| known == name)
}

/// Whether `text` holds any of the `|`-separated `phrases`, in any letter case.
fn mentions(text: &str, phrases: &str) -> bool {
    let text = text.to_lowercase();
    phrases.split('|').any(|phrase| text.contains(phrase))
}
