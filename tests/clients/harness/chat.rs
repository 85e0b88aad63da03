//! The chat-completions API, which Copilot CLI and OpenCode speak.

use serde_json::{Value, json};

use super::model::{Reply, Script};
use super::{Step, say};

pub const MODEL: &str = "scripted";

/// The tool and its input, or else the words to say.
pub type Call = fn(&Script, Step) -> Result<(&'static str, Value), String>;

pub fn respond(script: &mut Script, path: &str, body: &Value, call: Call) -> Reply {
    if !path.ends_with("/chat/completions") {
        return Reply::Json(
            json!({ "object": "list", "data": [{ "id": MODEL, "object": "model" }] }),
        );
    }
    let on_the_side = body["tools"][0].is_null() || body["tool_choice"] == "none";
    let step = if on_the_side { say("A title") } else { script.next(&body["messages"]) };
    let id = format!("id_{}", script.serial);
    let (message, finish) = match call(script, step) {
        Ok((name, input)) => {
            let (kind, spec) = match input {
                Value::String(text) => ("custom", json!({ "name": name, "input": text })),
                input => ("function", json!({ "name": name, "arguments": input.to_string() })),
            };
            let call = json!({ "index": 0, "id": id, "type": kind, kind: spec });
            (json!({ "role": "assistant", "content": null, "tool_calls": [call] }), "tool_calls")
        }
        Err(text) => (json!({ "role": "assistant", "content": text }), "stop"),
    };
    let reply = |object: &str, choice: Value| {
        let usage = json!({ "prompt_tokens": 1200, "completion_tokens": 30, "total_tokens": 1230 });
        json!({ "id": id, "object": object, "created": 0, "model": MODEL, "choices": [choice], "usage": usage })
    };
    if body["stream"] != true {
        let choice = json!({ "index": 0, "message": message, "finish_reason": finish });
        return Reply::Json(reply("chat.completion", choice));
    }
    Reply::Stream(vec![
        reply(
            "chat.completion.chunk",
            json!({ "index": 0, "delta": message, "finish_reason": null }),
        ),
        reply("chat.completion.chunk", json!({ "index": 0, "delta": {}, "finish_reason": finish })),
        json!("[DONE]"),
    ])
}
