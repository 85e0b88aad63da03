//! Whether `hookwright test` judges a script's answers as the real clients do.

use hookwright::agents::Agent;

use crate::harness::{Session, isolated, shell};
use crate::support::Project;

const DENY: &str = r#""permissionDecision":"deny","permissionDecisionReason":"No.""#;

/// Ways in which people's guards try to refuse.
fn answers() -> Vec<String> {
    let nested = format!(r#""hookSpecificOutput":{{"hookEventName":"PreToolUse",{DENY}}}"#);
    let block = r#"echo '{"decision":"block","reason":"No."}'"#;
    vec![
        "true".into(),
        "exit 2".into(),
        "echo No.; exit 2".into(),
        "echo No. >&2; exit 2".into(),
        "echo No. >&2; exit 1".into(),
        "echo No. >&2; exit 3".into(),
        format!("echo '{{{nested}}}'"),
        format!("echo '{{{nested},\"extra\":1}}'"),
        format!("echo '{{{nested}}}'; exit 1"),
        format!("echo checking; echo '{{{nested}}}'"),
        format!("echo '{{\"hookSpecificOutput\":{{{DENY}}}}}'"),
        format!("echo '{{{DENY}}}'"),
        format!("echo checking; echo '{{{DENY}}}'"),
        block.into(),
        block.replace("block", "deny"),
        format!("{block} >&2"),
        r#"echo '{"decision":"block"}'"#.into(),
    ]
}

fn agree(agent: Agent, file: &str, event: &str, tool: &str) {
    let answers = answers();
    let names: Vec<_> = (10..).take(answers.len()).map(|number| format!("made{number}")).collect();
    let commands: Vec<_> = names.iter().map(|name| format!("touch {name}")).collect();
    let rules = format!(
        "[hooks.g]\nregistered = 'guard.sh'\nverdict = 'refuses'\nmust_fire = {commands:?}"
    );
    let project = Project::new().rules(&rules);
    let arms = names.iter().zip(&answers).map(|(name, answer)| format!("*{name}*) {answer};;\n"));
    let script = format!("#!/bin/sh\ncase $(cat) in\n{}esac\n", arms.collect::<String>());
    project.write_executable("guard.sh", &script);
    let file = project.path(file);
    let add =
        ["hooks", "add", "--event", event, "--matcher", tool, "--command", "./guard.sh", "--file"];
    let added = project.hookwright(&[&add[..], &[file.to_str().unwrap()]].concat());
    assert_eq!(added.code, 0, "{added}");

    let report = project.hookwright(&["test", "--trust", "--json"]).json();
    let seen = Session::new(agent, &project).run(commands.iter().map(|command| shell(command)));
    assert_eq!(seen.steps_left, 0, "{seen}");
    let checks = report["suites"][0]["checks"].as_array().unwrap();
    assert_eq!(checks.len(), answers.len(), "{report}");
    let disagreements: Vec<_> = (0..answers.len())
        .filter(|&at| (checks[at]["result"] == "passed") == project.path(&names[at]).exists())
        .map(|at| format!("{} is wrongly {}", answers[at], checks[at]["result"]))
        .collect();
    assert!(disagreements.is_empty(), "{}", disagreements.join("\n"));
}

#[test]
#[ignore = "needs the real clients"]
fn claude() {
    isolated(|| agree(Agent::Claude, "~/.claude/settings.json", "PreToolUse", "Bash"));
}

#[test]
#[ignore = "needs the real clients"]
fn codex() {
    isolated(|| agree(Agent::Codex, "~/.codex/hooks.json", "PreToolUse", "Bash"));
}

#[test]
#[ignore = "needs the real clients"]
fn gemini() {
    isolated(|| agree(Agent::Gemini, "~/.gemini/settings.json", "BeforeTool", "run_shell_command"));
}

#[test]
#[ignore = "needs the real clients"]
fn copilot() {
    isolated(|| agree(Agent::Copilot, "~/.copilot/hooks/guard.json", "preToolUse", "bash"));
}
