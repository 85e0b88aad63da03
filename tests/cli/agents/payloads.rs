//! Decoding what the real clients send.

use std::fmt::Write;

use hookwright::agents::{Agent, decode};
use hookwright_rules::Action;
use serde_json::{Value, json};

use super::{all_captured, captured, send};
use crate::support::Project;

fn action(agent: Agent, payload: &Value) -> Option<Action> {
    decode(agent, payload.to_string().as_bytes()).unwrap().map(|request| request.action)
}

fn summary(action: &Action) -> String {
    let mut line = action.event.to_string();
    if let Some(call) = &action.tool {
        write!(line, " {} {}", call.name, call.input).unwrap();
    }
    if let Some(result) = action.tool.as_ref().and_then(|call| call.result.as_ref()) {
        write!(
            line,
            " {} {:.50}",
            if result.failed { "failed" } else { "gave" },
            result.value.to_string()
        )
        .unwrap();
    }
    if let Some(prompt) = &action.prompt {
        write!(
            line,
            " {} {:.30}",
            if action.synthetic { "made up" } else { "typed" },
            json!(prompt).to_string()
        )
        .unwrap();
    }
    line.extend(action.last_message.iter().map(|text| format!(" after {text:?}")));
    for field in ["source", "trigger", "notification_type", "agent_type"] {
        line.extend(action.fields.get(field).map(|value| format!(" {field}={value}")));
    }
    line
}

#[test]
fn every_captured_payload_decodes() {
    let mut table = String::new();
    for (name, agent, payload) in all_captured() {
        let action = action(agent, &payload);
        for action in action.iter() {
            assert!(action.cwd.starts_with("/home/dev/project"), "{name}: {action:?}");
            assert!(!action.session.is_empty(), "{name}: {action:?}");
        }
        writeln!(table, "{name}: {}", action.as_ref().map_or("-".into(), summary)).unwrap();
    }
    insta::assert_snapshot!(table);
}

#[test]
fn the_packs_have_nothing_to_say_about_ordinary_work() {
    let project = Project::new();
    project.write("src/lib.rs", "");
    project.commit();
    for (name, agent, _) in all_captured() {
        let done = send(&project, &name);
        let silence = if agent == Agent::Cursor { "{}\n" } else { "" };
        assert_eq!((done.code, &*done.stdout, &*done.stderr), (0, silence, ""), "{name}");
    }
}

#[test]
fn no_field_of_the_wrong_type_causes_a_panic() {
    fn pointers(value: &Value, at: String) -> Vec<String> {
        let fields = value.as_object().into_iter().flatten();
        let inner = fields.flat_map(|(name, value)| pointers(value, format!("{at}/{name}")));
        inner.chain([at.clone()]).collect()
    }
    let mut refused = 0;
    for (_, agent, payload) in all_captured() {
        for pointer in pointers(&payload, String::new()) {
            for wrong in [json!(null), json!(-1), json!("é"), json!([[]]), json!({})] {
                let mut payload = payload.clone();
                *payload.pointer_mut(&pointer).unwrap() = wrong;
                refused += usize::from(decode(agent, payload.to_string().as_bytes()).is_err());
            }
        }
    }
    assert!(refused > 0);
}

#[test]
fn a_command_runs_in_the_folder_that_its_call_names() {
    let (agent, mut payload) = captured("gemini/BeforeTool.shell");
    payload["tool_input"]["dir_path"] = json!("web");
    assert_eq!(action(agent, &payload).unwrap().cwd.to_str(), Some("/home/dev/project/web"));
}

#[test]
fn a_prompt_is_the_persons_own_words() {
    let (agent, mut payload) = captured("gemini/BeforeAgent");
    payload["prompt"] = json!("<hook_context>rules</hook_context>\n\ntidy up");
    assert_eq!(action(agent, &payload).unwrap().prompt.unwrap(), "tidy up");

    let (agent, mut payload) = captured("opencode/chat.message");
    for (sent, typed) in [(r#""say \"hi\"""#, r#"say "hi""#), (r#""a" or "b""#, r#""a" or "b""#)] {
        payload["output"]["parts"][0]["text"] = json!(sent);
        assert_eq!(action(agent, &payload).unwrap().prompt.unwrap(), typed);
    }
}

#[test]
fn a_turn_that_the_person_ended_is_not_judged_in_cursor() {
    let (agent, mut payload) = captured("cursor/stop");
    payload["status"] = json!("aborted");
    assert_eq!(action(agent, &payload), None);
}

#[test]
fn an_exit_code_that_codex_leaves_out_comes_from_its_transcript() {
    let project = Project::new();
    let (agent, mut payload) = captured("codex/PostToolUse.shell-failed");
    payload["transcript_path"] = json!(project.path("rollout.jsonl"));
    let ended = |id, code| json!({ "payload": { "item": { "id": id, "exit_code": code } } });
    for code in [0, 2] {
        project.write(
            "rollout.jsonl",
            format!("{}\n{}\n", ended("call_6", code), ended("call_60", 1)),
        );
        assert_eq!(
            action(agent, &payload).unwrap().tool.unwrap().result.unwrap().failed,
            code != 0
        );
    }
}
