//! One script, as each agent would call it and judge it.

use std::fs;

use super::*;

/// The settings file, its event before a tool call, and its name for the shell.
const AGENTS: [(&str, &str, &str); 6] = [
    (".claude/settings.json", "PreToolUse", "Bash"),
    (".waibee/settings.json", "PreToolUse", "Bash"),
    (".codex/hooks.json", "PreToolUse", "Bash"),
    (".gemini/settings.json", "BeforeTool", "run_shell_command"),
    (".github/hooks/guard.json", "preToolUse", "bash"),
    (".cursor/hooks.json", "preToolUse", "Shell"),
];

fn add(project: &Project, (file, event, matcher): (&str, &str, &str)) {
    let handler = json!({ "type": "command", "command": SCRIPT });
    let flat = json!({ "version": 1, "hooks": { event: [{ "type": "command", "command": SCRIPT, "matcher": matcher }] } });
    let is_flat = event.starts_with(char::is_lowercase);
    project.write(file, if is_flat { flat.to_string() } else { settings(event, matcher, handler) });
}

fn only_in(agent: (&str, &str, &str), body: &str, keys: &str) -> Project {
    let project = described(body, keys);
    fs::remove_file(project.path(".claude/settings.json")).unwrap();
    add(&project, agent);
    project
}

#[test]
fn an_answer_refuses_only_in_the_agents_that_heed_it() {
    let nested = r#"{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"No."}}"#;
    let answers = [
        ("echo No. >&2; exit 2".to_owned(), "pppppp"),
        ("exit 2".to_owned(), "ppffpp"),
        ("echo No. >&2; exit 1".to_owned(), "ffffpf"),
        (format!("echo '{nested}'"), "pppfff"),
        (format!("echo '{}'", nested.replace("deny", "ask")), "ppffff"),
        (r#"echo '{"permissionDecision":"deny"}'"#.to_owned(), "ffffpf"),
        (r#"echo '{"permission":"deny"}'"#.to_owned(), "fffffp"),
    ];
    for (answer, expected) in answers {
        let keys = "verdict = 'refuses'\nmust_fire = ['ls']";
        let got = AGENTS.map(|agent| results(&only_in(agent, &answer, keys))).concat();
        assert_eq!(got, expected, "{answer}");
    }
}

#[test]
fn a_case_arrives_in_the_agents_own_terms() {
    let texts = [
        r#""tool_name":"Write","tool_input":{"content":"hi","file_path""#,
        r#""tool_name":"Write""#,
        r#""tool_name":"apply_patch","tool_input":{"command":".*Add File: .*/a.n+hi"#,
        r#""tool_name":"write_file""#,
        r#""toolName":"create","toolArgs":.*"file_text":"hi""#,
        r#""hook_event_name":"preToolUse".*"tool_name":"Write""#,
    ];
    for ((file, event, _), text) in AGENTS.into_iter().zip(texts) {
        let body = format!("grep -q '{text}' || exit 0; echo No. >&2; exit 2");
        let keys = "verdict = 'refuses'\nmust_fire = [{ write = 'a', content = 'hi' }]";
        assert_passes(&only_in((file, event, ""), &body, keys));
    }
}

#[test]
fn each_agent_that_has_the_script_is_tested_and_named() {
    let project = described(GUARD, BOTH_SIDES);
    add(&project, AGENTS[2]);
    add(&project, (".gemini/settings.json", "BeforeTool", "Bash"));
    insta::assert_snapshot!(project.hookwright(&["test", "--trust", "--verbose"]));
}
