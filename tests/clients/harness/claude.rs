//! Claude Code, and as much of the Messages API as it needs.

use std::process::Command;

use serde_json::{Value, json};

use super::model::{Reply, Script};
use super::{Client, Session, Step, say};

pub const CLIENT: Client =
    Client { program: "@anthropic-ai/claude-code-linux-x64/claude", launch, respond };

fn launch(session: &Session<'_>, url: &str, command: &mut Command) {
    // Without an allow rule for the shell, any command that writes needs the person's approval.
    let allowed = if session.withheld.is_some() { "Read" } else { "Bash,Read,Write,Edit" };
    command.args(["-p", session.prompt, "--permission-mode", "default", "--allowedTools", allowed]);
    command.args(["--output-format", "stream-json", "--verbose"]).envs([
        ("ANTHROPIC_BASE_URL", url),
        ("ANTHROPIC_API_KEY", "dummy"),
        ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"),
        ("DISABLE_AUTOUPDATER", "1"),
    ]);
}

fn respond(script: &mut Script, path: &str, body: &Value) -> Reply {
    if path.split('?').next() != Some("/v1/messages") {
        return Reply::Json(json!({ "input_tokens": 1000 }));
    }
    // A request on the side, for a title say, offers no tools.
    let step = if body["tools"][0].is_null() { say("ok") } else { script.next(&body["messages"]) };
    let (start, delta, stop_reason) = match call(script, step) {
        Ok((name, input)) => (
            json!({ "type": "tool_use", "id": format!("toolu_{}", script.serial), "name": name, "input": {} }),
            json!({ "type": "input_json_delta", "partial_json": input.to_string() }),
            "tool_use",
        ),
        Err(text) => (
            json!({ "type": "text", "text": "" }),
            json!({ "type": "text_delta", "text": text }),
            "end_turn",
        ),
    };
    let usage = json!({ "input_tokens": 1200, "output_tokens": 40 });
    let message = json!({
        "id": format!("msg_{}", script.serial), "type": "message", "role": "assistant",
        "model": body["model"], "content": [], "usage": usage,
    });
    Reply::Stream(vec![
        json!({ "type": "message_start", "message": message }),
        json!({ "type": "content_block_start", "index": 0, "content_block": start }),
        json!({ "type": "content_block_delta", "index": 0, "delta": delta }),
        json!({ "type": "content_block_stop", "index": 0 }),
        json!({ "type": "message_delta", "delta": { "stop_reason": stop_reason }, "usage": usage }),
        json!({ "type": "message_stop" }),
    ])
}

/// The tool and its input, or else the words to say.
fn call(script: &Script, step: Step) -> Result<(&'static str, Value), String> {
    Ok(match step {
        Step::Say(text) => return Err(text),
        Step::Patch(_) => panic!("Claude Code takes no patches"),
        Step::Shell(command) => ("Bash", json!({ "command": command })),
        Step::Read(path) => ("Read", json!({ "file_path": script.absolute(&path) })),
        Step::Write { path, content } => {
            ("Write", json!({ "file_path": script.absolute(&path), "content": content }))
        }
        Step::Edit { path, old, new } => (
            "Edit",
            json!({ "file_path": script.absolute(&path), "old_string": old, "new_string": new }),
        ),
    })
}
