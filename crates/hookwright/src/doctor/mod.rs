//! Finds hooks that do not do their job.
//!
//! [`examine`] runs nothing. It reads each agent's files through [`discovery`](crate::discovery),
//! follows each command with [`script`], and hands both to the [`checks`].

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

pub use checks::is_disabled_by_name;
pub use code::Code;
pub use finding::{Finding, Repair, Severity};

use crate::discovery::Discovery;
use crate::places::Places;
use hook::Hook;

/// What reading alone can find, the worst first. [`Finding::concerns`] ties each to its hooks.
pub fn examine(places: &Places, found: &Discovery) -> Vec<Finding> {
    let hooks = hooks(places, found);
    let mut findings = checks::of_files(places, found);
    findings.extend(hooks.iter().flat_map(checks::of_hook));
    findings.extend(checks::of_all_hooks(&hooks));
    tidy(findings)
}

/// The commands that are registered for an event that their agent has, hookwright's own aside.
fn hooks<'a>(places: &'a Places, found: &'a Discovery) -> Vec<Hook<'a>> {
    let entries =
        found.active().filter(|entry| entry.ours.is_none() && checks::is_in_force(entry, found));
    let entries = entries.filter(|it| !it.handler.command().is_some_and(crate::probe::is_probe));
    let mut hooks: Vec<_> = entries.filter_map(|entry| Hook::read(entry, found, places)).collect();
    let is_shared = |hook: &Hook<'_>| {
        let mut others = hooks
            .iter()
            .filter(|it| (it.agent, &it.entry.event) != (hook.agent, &hook.entry.event));
        others.any(|other| {
            hook.scripts().first().is_some_and(|it| other.scripts().first() == Some(it))
        })
    };
    let shared: Vec<_> = hooks.iter().map(is_shared).collect();
    hooks.iter_mut().zip(shared).for_each(|(hook, shared)| hook.is_shared = shared);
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
