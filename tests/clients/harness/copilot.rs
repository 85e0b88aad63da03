//! Copilot CLI, with the scripted model as its own provider.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use super::model::{Script, patch_text};
use super::{Client, Session, Step, chat};

pub const CLIENT: Client = Client {
    program: ".bin/copilot",
    launch,
    respond: |script, path, body| chat::respond(script, path, body, call),
};

fn launch(session: &Session<'_>, url: &str, command: &mut Command) {
    command.args(["--prompt", session.prompt]).envs([
        ("COPILOT_OFFLINE", "true"),
        ("COPILOT_AUTO_UPDATE", "false"),
        ("COPILOT_PROVIDER_BASE_URL", &format!("{url}/v1")),
        ("COPILOT_PROVIDER_API_KEY", "dummy"),
        ("COPILOT_MODEL", session.model.unwrap_or(chat::MODEL)),
        // Unlike the flag of that name, this trusts the project's hooks too.
        ("COPILOT_ALLOW_ALL", "true"),
    ]);
    command.args(session.withheld.map(|program| format!("--deny-tool=shell({program})")));
    // The first start unpacks 235 MB, so the tests share that.
    command.env("XDG_CACHE_HOME", Path::new(env!("CARGO_TARGET_TMPDIR")).join("copilot-cache"));
}

fn call(script: &Script, step: Step) -> Result<(&'static str, Value), String> {
    Ok(match step {
        Step::Say(text) => return Err(text),
        Step::Patch(sections) => ("apply_patch", patch_text(&sections).into()),
        Step::Shell(command) => ("bash", json!({ "command": command, "description": "Run" })),
        Step::Read(path) => ("view", json!({ "path": script.absolute(&path) })),
        Step::Write { path, content } => {
            ("create", json!({ "path": script.absolute(&path), "file_text": content }))
        }
        Step::Edit { path, old, new } => {
            ("edit", json!({ "path": script.absolute(&path), "old_str": old, "new_str": new }))
        }
    })
}
