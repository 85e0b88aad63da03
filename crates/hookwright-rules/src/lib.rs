//! The hookwright rule format, its built-in packs, and the function that judges an agent's action.
//!
//! Nothing here does I/O: [`decide`] asks a [`World`] for facts and returns its effects.

mod action;
mod conditions;
mod decision;
pub mod format;
pub mod packs;
mod patterns;
mod placeholders;
pub mod recipes;
mod rule_set;
mod scene;
pub mod secrets;
mod verdicts;
mod world;

use std::path::Path;

pub use action::{Action, Event, ToolCall, ToolResult};
pub use decision::{Decision, Effect, Evidence, Firing, Objection, Refusal};
pub use format::{Rule, RuleFile, Verdict};
pub use patterns::name_matches;
pub use rule_set::{Origin, RuleSet};
pub use scene::{BranchChanges, Scene, file_accesses};
pub use verdicts::{decide, decide_on, fail};
pub use world::{Destruction, Fact, Job, JobResult, Loss, Memory, Unknown, World};

/// `path` as a person would type it: from the project root, or from `~`.
pub fn show_path(path: &Path, root: &Path, home: Option<&Path>) -> String {
    match (path.strip_prefix(root), home.map(|home| path.strip_prefix(home))) {
        (Ok(inside), _) if inside.as_os_str().is_empty() => ".".to_owned(),
        (Ok(inside), _) => inside.display().to_string(),
        (_, Some(Ok(inside))) => format!("~/{}", inside.display()),
        _ => path.display().to_string(),
    }
}

/// The candidate that `typed` is most likely a misspelling of.
pub fn nearest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let likeness = |name: &'a str| (strsim::jaro_winkler(&typed, &name.to_lowercase()), name);
    let close = candidates.into_iter().map(likeness).filter(|(likeness, _)| *likeness > 0.8);
    close.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, name)| name)
}
