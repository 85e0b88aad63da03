//! A long result is stored twice. Whichever copy is read, the counts are those of a short one.

use super::*;

fn long(last_line: &str) -> String {
    "a \"quoted\" line that ends in \\\n".repeat(200) + last_line
}

fn fired_on_output(project: &Project) -> [u64; 3] {
    counts(&reach(project, &["past", "--when", "output = 'needle'"]), "when")
}

fn with_claude_result(
    session: Session,
    shown: &str,
    is_error: bool,
    own: Option<Value>,
) -> Session {
    let id = session.next_id();
    let call =
        json!({ "type": "tool_use", "id": id, "name": "Bash", "input": { "command": "make" } });
    let block =
        json!({ "tool_use_id": id, "type": "tool_result", "content": shown, "is_error": is_error });
    let record = json!({ "type": "user", "message": { "content": [block] }, "toolUseResult": own });
    session.answer(call).record(record)
}

#[test]
fn what_claude_was_shown_counts_where_it_is_all_there_is() {
    let (hit, miss) = (long("needle"), long("hay"));
    for (shown, is_error, own, fired) in [
        (&miss, false, Some(json!({ "stdout": hit })), 1),
        (&hit, false, Some(json!({ "stdout": miss })), 0),
        (&hit, false, None, 1),
        (&hit, true, Some(json!("Error")), 1),
    ] {
        let project = Project::new();
        with_claude_result(Session::new("s"), shown, is_error, own).save(&project);
        assert_eq!(fired_on_output(&project), [1, fired, 0]);
    }
}

fn save_codex(project: &Project, payloads: &[Value]) {
    let header = json!({ "type": "session_meta", "payload": { "id": "s", "cwd": "/work" } });
    let record = |payload: &Value| {
        let kind = if payload["item"].is_null() { "response_item" } else { "event_msg" };
        format!("{}\n", json!({ "type": kind, "payload": payload }))
    };
    project.write(
        "past/s.jsonl",
        format!("{header}\n{}", payloads.iter().map(record).collect::<String>()),
    );
}

#[test]
fn a_codex_output_counts_unless_its_item_came_first() {
    let call = json!({ "type": "function_call", "call_id": "1", "name": "exec_command", "arguments": r#"{"cmd":"make"}"# });
    let done = json!({ "type": "CommandExecution", "id": "1", "aggregated_output": long("hay") });
    let item = json!({ "type": "item_completed", "item": done });
    let output =
        json!({ "type": "function_call_output", "call_id": "1", "output": long("needle") });
    let project = Project::new();
    save_codex(&project, &[call.clone(), output.clone()]);
    assert_eq!(fired_on_output(&project), [1, 1, 0]);
    save_codex(&project, &[call, item, output]);
    assert_eq!(fired_on_output(&project), [1, 0, 0]);
}

#[test]
fn a_refusal_counts_after_all_that_a_script_printed() {
    let code = r#"await tools.exec_command({ cmd: "git push" })"#;
    let script =
        json!({ "type": "custom_tool_call", "call_id": "1", "name": "exec", "input": code });
    let error = long("Script error:\nCommand blocked by PreToolUse hook: No.");
    let parts = ["Script failed\nOutput:\n", &error]
        .map(|text| json!({ "type": "input_text", "text": text }));
    let output = json!({ "type": "custom_tool_call_output", "call_id": "1", "output": parts });
    let project = Project::new();
    save_codex(&project, &[script, output]);
    assert_eq!(reach(&project, &["past"])["refusals"]["total"], 1);
}
