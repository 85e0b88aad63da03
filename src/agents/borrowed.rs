//! Copilot CLI and Cursor also run the hooks in Claude Code's settings, with payloads of their own.

use std::{env, fs};

use serde_json::Value;

use super::fields::Fields;
use super::{Agent, Ours, Request, Scope};
use crate::places::Places;

/// Who sent `payload` to the registration for `registered`.
pub(super) fn caller(registered: Agent, payload: &Fields) -> Agent {
    match registered {
        Agent::Claude if payload.has("cursor_version") => Agent::Cursor,
        Agent::Claude if is_copilots(payload) => Agent::Copilot,
        agent => agent,
    }
}

/// Claude Code sends no timestamp today. Should it start to, its transcript still tells it apart,
/// as `HOOK_EVENT` does Waibee.
fn is_copilots(payload: &Fields) -> bool {
    let set = |variable| env::var_os(variable).is_some();
    payload.has("timestamp")
        && (set("COPILOT_PROJECT_DIR") || !(payload.has("transcript_path") || set("HOOK_EVENT")))
}

/// Whether the caller is known to send this event to a registration of its own as well.
pub fn runs_natively(request: &Request, places: &Places) -> bool {
    let registered_in = |scope| is_registered(request, scope, places);
    registered_in(Scope::User)
        || (project_is_trusted(request, places) && registered_in(Scope::Project))
}

/// Agents skip the hooks of a project that the person has not trusted. This call shows that they
/// have, if it can only have come from the project's settings.
fn project_is_trusted(request: &Request, places: &Places) -> bool {
    let users = Agent::Claude.install_file(Scope::User, places).path;
    request.agent == Agent::Copilot
        || !fs::read_to_string(users).is_ok_and(|text| text.contains("hookwright"))
}

fn is_registered(request: &Request, scope: Scope, places: &Places) -> bool {
    let bytes = fs::read(request.agent.install_file(scope, places).path).unwrap_or_default();
    // An agent drops a file that is not strict JSON.
    let settings: Value = serde_json::from_slice(&bytes).unwrap_or_default();
    let handlers = settings["hooks"][request.event.name].as_array().into_iter().flatten();
    let mut ours = handlers
        .filter(|handler| handler["matcher"].is_null())
        .filter_map(|handler| Ours::in_command(handler["command"].as_str()?));
    settings["disableAllHooks"] != true
        && ours.any(|ours| ours.agent == request.agent && ours.program().is_some())
}
