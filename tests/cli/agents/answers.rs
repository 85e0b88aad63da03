//! Each kind of decision in each agent's words, with its fallback where the agent lacks one.

use std::fmt::Write;

use hookwright::agents::{decode, encode};
use hookwright_rules::{Decision, Objection, Refusal};
use serde_json::{Value, json};

use super::{captured, send};
use crate::support::Project;

const BEFORE: [&str; 6] = [
    "claude/PreToolUse.Bash",
    "codex/PreToolUse.shell",
    "gemini/BeforeTool.shell",
    "copilot/preToolUse.bash",
    "opencode/tool.execute.before.bash",
    "cursor/preToolUse.Shell",
];

const AFTER: [&str; 7] = [
    "claude/PostToolUse.Bash",
    "claude/PostToolUseFailure.Bash",
    "codex/PostToolUse.shell",
    "gemini/AfterTool.shell",
    "copilot/postToolUse.bash",
    "opencode/tool.execute.after.bash",
    "cursor/postToolUse.Shell",
];

fn answer(name: &str, decision: Decision) -> String {
    let (agent, payload) = captured(name);
    encode(&decode(agent, payload.to_string().as_bytes()).unwrap().unwrap(), decision)
}

fn answers(names: &[&str], decision: &Decision) -> String {
    names.iter().fold(String::new(), |mut all, name| {
        write!(all, "# {name}\n{}", answer(name, decision.clone())).unwrap();
        all
    })
}

fn refusal(refusal: Refusal) -> Decision {
    Decision { objection: Some(Objection { refusal, reason: "No.".into() }), ..Decision::default() }
}

fn rewrite(input: Value) -> Decision {
    Decision { input: Some(input), ..Decision::default() }
}

#[test]
fn a_denial_carries_no_rewrite() {
    let decision = Decision { input: Some(json!({ "command": "ls" })), ..refusal(Refusal::Deny) };
    insta::assert_snapshot!(answers(&BEFORE, &decision));
}

#[test]
fn an_ask_becomes_a_denial_where_nobody_can_be_asked() {
    insta::assert_snapshot!(answers(&BEFORE, &refusal(Refusal::Ask)));
}

#[test]
fn a_rewrite_approves_nothing() {
    let names = [&BEFORE[..], &["cursor/beforeShellExecution"]].concat();
    insta::assert_snapshot!(answers(&names, &rewrite(json!({ "command": "ls" }))));
}

#[test]
fn a_rewrite_goes_back_in_the_agents_own_fields() {
    let reads =
        ["gemini/BeforeTool.read", "copilot/preToolUse.view", "opencode/tool.execute.before.read"];
    let patches = [
        "codex/PreToolUse.write",
        "copilot/preToolUse.apply_patch",
        "opencode/tool.execute.before.apply_patch",
    ];
    insta::assert_snapshot!(
        answers(&reads, &rewrite(json!({ "file_path": "a", "offset": 11, "limit": 20 })))
            + &answers(&patches, &rewrite(json!({ "command": "PATCH" })))
    );
}

#[test]
fn a_credential_that_cannot_be_masked_is_reported() {
    let output = json!({ "stdout": "masked", "persistedOutputPath": "/tmp/unmasked" });
    insta::assert_snapshot!(answers(
        &AFTER,
        &Decision { output: Some(output), ..Decision::default() }
    ));
}

#[test]
fn text_reaches_the_model_and_the_person() {
    let (context, warnings) = (vec!["To the model.".into()], vec!["To the person.".into()]);
    insta::assert_snapshot!(answers(
        &AFTER,
        &Decision { context, warnings, ..Decision::default() }
    ));
}

#[test]
fn a_prompt_or_the_end_of_a_turn_is_refused() {
    let names = [
        "claude/UserPromptSubmit",
        "claude/Stop",
        "codex/UserPromptSubmit",
        "codex/Stop",
        "gemini/BeforeAgent",
        "gemini/AfterAgent",
        "copilot/userPromptSubmitted",
        "copilot/agentStop",
        "opencode/chat.message",
        "opencode/event.session.idle",
        "cursor/beforeSubmitPrompt",
        "cursor/stop",
    ];
    insta::assert_snapshot!(answers(&names, &refusal(Refusal::Deny)));
}

#[test]
fn context_never_makes_a_finished_turn_go_on() {
    let decision = Decision { context: vec!["Hello.".into()], ..Decision::default() };
    assert_eq!(answer("claude/Stop", decision), "{\"systemMessage\":\"Hello.\"}\n");
}

#[test]
fn advice_that_cannot_come_before_a_call_comes_once_after_it() {
    let rules = "[rules.a]\nverdict = 'nudges'\non = 'PreToolUse'\nmessage = 'ADVICE'";
    let project = Project::new();
    project.write("~/.config/hookwright/hookwright.toml", rules);
    for (before, after) in [(BEFORE[2], AFTER[3]), (BEFORE[4], AFTER[5]), (BEFORE[5], AFTER[6])] {
        let advised =
            [before, after, after].map(|name| send(&project, name).stdout.contains("ADVICE"));
        assert_eq!(advised, [false, true, false], "{before}");
    }
}
