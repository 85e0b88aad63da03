//! OpenCode, with the scripted model as a local provider.

use std::process::Command;

use serde_json::{Value, json};

use super::model::{Script, patch_text};
use super::{Client, Session, Step, chat};

pub const CLIENT: Client = Client {
    program: "opencode-linux-x64/bin/opencode",
    launch,
    respond: |script, path, body| chat::respond(script, path, body, call),
};

fn launch(session: &Session<'_>, url: &str, command: &mut Command) {
    let model = session.model.unwrap_or(chat::MODEL);
    let provider = json!({
        "npm": "@ai-sdk/openai-compatible",
        "options": { "baseURL": format!("{url}/v1"), "apiKey": "dummy" },
        "models": { model: { "limit": { "context": 200_000, "output": 8_000 } } },
    });
    let mut config =
        json!({ "provider": { "local": provider }, "model": format!("local/{model}") });
    if let Some(program) = session.withheld {
        config["permission"] = json!({ "bash": { "*": "allow", format!("{program} *"): "deny" } });
    }
    command.args(["run", session.prompt, "--auto"]).envs([
        ("OPENCODE_CONFIG_CONTENT", config.to_string().as_str()),
        ("OPENCODE_DISABLE_AUTOUPDATE", "true"),
        ("OPENCODE_DISABLE_MODELS_FETCH", "true"),
        ("OPENCODE_DISABLE_LSP_DOWNLOAD", "true"),
        // So that its attempt to install the types for plugins fails at once.
        ("npm_config_offline", "true"),
    ]);
}

fn call(script: &Script, step: Step) -> Result<(&'static str, Value), String> {
    Ok(match step {
        Step::Say(text) => return Err(text),
        Step::Patch(sections) => ("apply_patch", json!({ "patchText": patch_text(&sections) })),
        Step::Shell(command) => ("bash", json!({ "command": command })),
        Step::Read(path) => ("read", json!({ "filePath": script.absolute(&path) })),
        Step::Write { path, content } => {
            ("write", json!({ "filePath": script.absolute(&path), "content": content }))
        }
        Step::Edit { path, old, new } => (
            "edit",
            json!({ "filePath": script.absolute(&path), "oldString": old, "newString": new }),
        ),
    })
}
