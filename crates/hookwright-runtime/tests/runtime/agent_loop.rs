//! The example agent fires every event and honours every field.

use hookwright_runtime::Dialect;
use serde_json::{Value, json};

use crate::agent::Entry::{Held, ToModel, ToPerson};
use crate::agent::{Agent, Entry, Step};
use crate::support::*;

fn agent(project: &Project) -> Agent {
    Agent::new(project.builder().load(), project.path(""))
}

fn echo() -> Step {
    Step::Call("Bash", json!({ "command": "echo ran" }))
}

/// What follows the prompt in a session of one shell call, with one hook.
fn log_with(event: &str, handler: Value, set_up: fn(&mut Agent)) -> Vec<Entry> {
    let project = Project::with(event, &[handler]);
    let mut agent = agent(&project);
    set_up(&mut agent);
    agent.session("go", vec![echo()]);
    agent.log.retain(|entry| *entry != ToModel("go".into()));
    agent.log
}

fn deciding(decision: &str) -> Value {
    answering("PreToolUse", json!({ "permissionDecision": decision, "reason": "Because." }))
}

fn allow_bash(agent: &mut Agent) {
    agent.allowed.push("Bash");
}

#[test]
fn all_eleven_events_fire_in_order() {
    let project = Project::new();
    let group = json!([{ "hooks": [command("echo $HOOK_EVENT >> events")] }]);
    let events = Dialect::Waibee.events().iter().map(|rules| (rules.name, group.clone()));
    project.write(".waibee/settings.json", json!({ "hooks": events.collect::<Value>() }));
    agent(&project).session("go", vec![Step::Delegate(vec![echo()]), Step::Compact]);
    let expected = "SessionStart UserPromptSubmit SubagentStart PreToolUse Notification \
        PostToolUse SubagentStop PreCompact PostCompact Stop SessionEnd ";
    assert_eq!(project.read("events").replace('\n', " "), expected);
}

#[test]
fn each_decision_has_its_effect() {
    let ran = || ToModel("ran".into());
    assert_eq!(log_with("PreToolUse", deciding("allow"), |_| {}), [ran()]);
    assert_eq!(log_with("PreToolUse", deciding("deny"), allow_bash), [ToModel("Because.".into())]);
    let asked = [ToPerson("Allow Bash? Because.".into()), ran()];
    assert_eq!(log_with("PreToolUse", deciding("ask"), allow_bash), asked);
    let held = [Held(r#"Bash {"command":"echo ran"}"#.into())];
    assert_eq!(log_with("PreToolUse", deciding("defer"), allow_bash), held);
}

#[test]
fn allow_does_not_beat_the_agents_own_deny_rule() {
    let log = log_with("PreToolUse", deciding("allow"), |agent| agent.forbidden.push("Bash"));
    assert_eq!(log, [ToModel("Bash was refused.".into())]);
}

#[test]
fn rewrites_and_context_reach_the_model() {
    let input = answering("PreToolUse", json!({ "updatedInput": { "command": "echo other" } }));
    assert_eq!(log_with("PreToolUse", input, allow_bash), [ToModel("other".into())]);
    let output = json!({ "updatedToolOutput": "masked", "additionalContext": "note" });
    let log = log_with("PostToolUse", answering("PostToolUse", output), allow_bash);
    assert_eq!(log, [ToModel("note".into()), ToModel("masked".into())]);
}

#[test]
fn a_hook_can_warn_the_person_and_stop_the_agent() {
    let reply = json!({ "continue": false, "stopReason": "Enough.", "systemMessage": "Careful." });
    let log = log_with("PreToolUse", command(&printing(reply)), allow_bash);
    assert_eq!(log, [ToPerson("Careful.".into()), ToPerson("Enough.".into())]);
}

#[test]
fn a_denied_prompt_never_reaches_the_model() {
    let project = Project::with("UserPromptSubmit", &[command(DENY)]);
    let mut agent = agent(&project);
    agent.session("go", vec![echo()]);
    assert_eq!(agent.log, [ToPerson("no".into())]);
}

#[test]
fn a_stop_hook_holds_the_turn_until_it_is_content() {
    let once = command(&format!("grep -q '\"stop_hook_active\":true' || {{ {DENY}; }}"));
    assert_eq!(log_with("Stop", once, allow_bash), [ToModel("ran".into()), ToModel("no".into())]);
}
