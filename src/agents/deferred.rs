//! Text for the model that one event cannot deliver waits in a file for the next one that can.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use hookwright_rules::{Decision, Refusal};

use super::Ability::{Inform, InformLater, Warn};
use super::{Request, answer};
use crate::{files, session, state};

/// Moves text between `decision` and the session's file under `state`.
pub fn carry_context(request: &Request, decision: &mut Decision, state: &Path) {
    let Request { agent, event, action, .. } = request;
    if !event.reaches_model() || !agent.profile().events.iter().any(|row| row.can(InformLater)) {
        return;
    }
    let reader = format!("{agent} {} {:?}", action.session, action.fields.get("agent_id"));
    let file = state.join(session::FOLDER).join(state::file_name(reader, "txt"));
    if event.can(Inform) {
        decision.context.splice(..0, collect(&file));
        return;
    }
    if !event.can(Warn) {
        decision.context.extend(answer::relayed(&mut decision.warnings));
    }
    match &mut decision.objection {
        // No result will follow, and the model reads the reason.
        Some(objection) if objection.refusal == Refusal::Deny && event.event.has_tool() => {
            objection.reason.extend(decision.context.drain(..).map(|text| format!("\n\n{text}")));
        }
        // What cannot be stored stays in the decision, and reaches the person instead.
        _ => decision.context.retain(|text| store(&file, text).is_err()),
    }
}

fn store(file: &Path, text: &str) -> io::Result<()> {
    files::append_private(file)?.write_all(format!("{text}\n\n").as_bytes())
}

fn collect(file: &Path) -> Option<String> {
    // Of two calls at once, only one gets the file.
    let mine = file.with_extension(std::process::id().to_string());
    fs::rename(file, &mine).ok()?;
    let text = fs::read_to_string(&mine);
    fs::remove_file(&mine).ok();
    Some(text.ok()?.trim_end().to_owned())
}
