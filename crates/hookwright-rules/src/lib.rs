//! The hookwright rule format, its built-in packs, and the function that judges an agent's action.
//!
//! Nothing here does I/O: [`decide`] asks a [`World`] for facts and returns its effects.

mod action;
mod decision;
pub mod format;
mod rule_set;
pub mod secrets;
mod world;

pub use action::{Action, Event, ToolCall, ToolResult};
pub use decision::{Decision, Effect, Evidence, Firing, Objection, Refusal};
pub use format::{Rule, RuleFile, Verdict};
pub use rule_set::{Origin, RuleSet};
pub use world::{Destruction, Fact, Job, JobResult, Loss, Memory, Unknown, World};

/// Judges one action.
pub fn decide(_rules: &RuleSet, _action: &Action, _world: &dyn World) -> Decision {
    todo!()
}

/// `path` as a person would type it: from the project root, or from `~`.
pub fn show_path(
    path: &std::path::Path,
    root: &std::path::Path,
    home: Option<&std::path::Path>,
) -> String {
    match (path.strip_prefix(root), home.map(|home| path.strip_prefix(home))) {
        (Ok(inside), _) if inside.as_os_str().is_empty() => ".".to_owned(),
        (Ok(inside), _) => inside.display().to_string(),
        (_, Some(Ok(inside))) => format!("~/{}", inside.display()),
        _ => path.display().to_string(),
    }
}
