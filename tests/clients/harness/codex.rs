//! Codex, and as much of the Responses API as it needs. Its hook trust is never bypassed.

use std::process::Command;

use serde_json::{Value, json};

use super::model::{Reply, Script, patch_text};
use super::{Client, Session, Step, say};

pub const CLIENT: Client = Client { program: ".bin/codex", launch, respond };

/// Calls tools itself. Later models write JavaScript that calls them.
const DIRECT_MODEL: &str = "gpt-5.5";

fn launch(session: &Session<'_>, url: &str, command: &mut Command) {
    let rule = |program| format!("prefix_rule(pattern=[{program:?}], decision=\"prompt\")\n");
    session
        .project
        .write("~/.codex/rules/default.rules", session.withheld.map(rule).unwrap_or_default());
    let settings = [
        &format!("model={:?}", session.model.unwrap_or(DIRECT_MODEL)),
        "model_provider=\"scripted\"",
        &format!(
            "model_providers.scripted={{name=\"scripted\", base_url=\"{url}/v1\", env_key=\"KEY\"}}"
        ),
        "sandbox_mode=\"danger-full-access\"",
        "approval_policy=\"never\"",
        &format!("projects={{{}={{trust_level=\"trusted\"}}}}", json!(session.project.root)),
        "features.plugins=false",
        "analytics.enabled=false",
    ];
    command.arg("exec").args(settings.iter().flat_map(|setting| ["-c", setting]));
    command.arg(session.prompt).env("KEY", "dummy");
}

fn respond(script: &mut Script, path: &str, body: &Value) -> Reply {
    if !path.ends_with("/responses") {
        return Reply::Json(json!({ "models": [] }));
    }
    let step = if is_main_turn(body) { script.next(&body["input"]) } else { say("done") };
    let id = format!("id_{}", script.serial);
    let usage = json!({ "input_tokens": 1200, "output_tokens": 30, "total_tokens": 1230 });
    Reply::Stream(vec![
        json!({ "type": "response.created", "response": { "id": id } }),
        json!({ "type": "response.output_item.done", "item": item(step, &id, body["model"] != DIRECT_MODEL) }),
        json!({ "type": "response.completed", "response": { "id": id, "usage": usage } }),
    ])
}

fn is_main_turn(body: &Value) -> bool {
    let turn = body["client_metadata"]["x-codex-turn-metadata"].as_str().unwrap_or_default();
    let turn: Value = serde_json::from_str(turn).unwrap_or_default();
    turn["request_kind"] == "turn" && turn["thread_source"] == "user"
}

fn item(step: Step, id: &str, in_code: bool) -> Value {
    let free_form = |name: &str, input: String| json!({ "type": "custom_tool_call", "call_id": id, "name": name, "input": input });
    let call = |name: &str, input: Value| match input {
        input if in_code => free_form("exec", format!("text(await tools.{name}({input}));")),
        Value::String(text) => free_form(name, text),
        input => {
            json!({ "type": "function_call", "call_id": id, "name": name, "arguments": input.to_string() })
        }
    };
    let run = |command: String| call("exec_command", json!({ "cmd": command }));
    let patch = |sections: String| call("apply_patch", patch_text(&sections).into());
    match step {
        Step::Say(text) => {
            let content = json!([{ "type": "output_text", "text": text }]);
            json!({ "type": "message", "id": id, "role": "assistant", "content": content })
        }
        Step::Patch(sections) => patch(sections),
        Step::Shell(command) => run(command),
        Step::Read(path) => run(format!("cat {}", shlex::try_quote(&path).unwrap())),
        Step::Write { path, content } => {
            patch(format!("*** Add File: {path}\n{}", marked('+', &content)))
        }
        Step::Edit { path, old, new } => patch(format!(
            "*** Update File: {path}\n@@\n{}{}",
            marked('-', &old),
            marked('+', &new)
        )),
    }
}

fn marked(mark: char, text: &str) -> String {
    text.lines().map(|line| format!("{mark}{line}\n")).collect()
}
