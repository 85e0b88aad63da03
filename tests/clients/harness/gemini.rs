//! Gemini CLI, and as much of the generateContent API as it needs.

use std::process::Command;

use hookwright_runtime::edit::{HookFile, Shape};
use serde_json::{Value, json};

use super::model::{Reply, Script};
use super::{Client, Session, Step, say};

pub const CLIENT: Client = Client { program: ".bin/gemini", launch, respond };

fn launch(session: &Session<'_>, url: &str, command: &mut Command) {
    let project = session.project;
    let path = project.path("~/.gemini/settings.json");
    let mut settings = HookFile::open(path, Shape::Groups).unwrap();
    for (pointer, value) in [
        ("/security/auth/selectedType", json!("gemini-api-key")),
        ("/privacy/usageStatisticsEnabled", json!(false)),
        ("/general/enableAutoUpdate", json!(false)),
        ("/model/name", json!("gemini-2.5-pro")),
    ] {
        settings.edit(|document| document.set(pointer, &value)).unwrap();
    }
    settings.save().unwrap();
    let rule = "[[rule]]\ntoolName = \"run_shell_command\"\ndecision = \"deny\"\npriority = 999";
    let policy = session.withheld.map(|program| format!("{rule}\ncommandPrefix = {program:?}\n"));
    project.write("~/.gemini/policies/test.toml", policy.unwrap_or_default());
    command.args(["--approval-mode", "yolo", "--prompt", session.prompt]).envs([
        ("GEMINI_API_KEY", "dummy"),
        ("GOOGLE_GEMINI_BASE_URL", url),
        ("GEMINI_CLI_TRUST_WORKSPACE", "true"),
        ("GEMINI_CLI_NO_RELAUNCH", "true"),
    ]);
}

fn respond(script: &mut Script, path: &str, body: &Value) -> Reply {
    if path.contains(":countTokens") {
        return Reply::Json(json!({ "totalTokens": 1200 }));
    }
    let streamed = path.contains(":streamGenerateContent");
    let main_turn = streamed && !body["tools"][0]["functionDeclarations"][0].is_null();
    let step = if main_turn { script.next(&body["contents"]) } else { say("{}") };
    let reply = json!({
        "candidates": [{ "content": { "role": "model", "parts": [part(step)] }, "finishReason": "STOP" }],
        "usageMetadata": { "promptTokenCount": 1200, "candidatesTokenCount": 30, "totalTokenCount": 1230 },
    });
    if streamed { Reply::Stream(vec![reply]) } else { Reply::Json(reply) }
}

fn part(step: Step) -> Value {
    let (name, args) = match step {
        Step::Say(text) => return json!({ "text": text }),
        Step::Patch(_) => panic!("Gemini CLI takes no patches"),
        Step::Shell(command) => ("run_shell_command", json!({ "command": command })),
        Step::Read(path) => ("read_file", json!({ "file_path": path })),
        Step::Write { path, content } => {
            ("write_file", json!({ "file_path": path, "content": content }))
        }
        Step::Edit { path, old, new } => (
            "replace",
            json!({ "file_path": path, "instruction": "Edit.", "old_string": old, "new_string": new }),
        ),
    };
    json!({ "functionCall": { "name": name, "args": args } })
}
