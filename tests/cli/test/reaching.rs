//! `must_reach` and `must_skip`.

use super::*;

const KEYS: &str = "verdict = 'observes'\nmust_reach = ['git commit']\nmust_skip = ['ls', { read = 'git commit' }]";

fn through(command: &str) -> String {
    let project = described("exit 1", KEYS);
    register(&project, "PreToolUse", "Bash", command);
    results(&project)
}

#[test]
fn a_filter_in_the_command_line_is_run_by_the_real_shell() {
    let lines = [
        (COMMAND.to_owned(), "pfp"),
        (format!("i=$(cat); case $i in *'git commit'*) echo \"$i\" | {COMMAND};; esac"), "ppp"),
        (format!("grep -q 'git commit' && sh {COMMAND} >/dev/null 2>&1 || true"), "ppp"),
        (format!("echo \"$CLAUDE_TOOL_INPUT\" | grep -q commit && {COMMAND} || true"), "fpp"),
    ];
    for (line, expected) in lines {
        assert_eq!(through(&line), expected, "{line}");
    }
}

#[test]
fn a_script_that_cannot_start_is_not_reached() {
    assert_eq!(through("./elsewhere/guard.sh"), "fpp");
    let project = described("", KEYS);
    std::fs::remove_file(project.path(SCRIPT)).unwrap();
    project.write(SCRIPT, "#!/bin/sh\n");
    assert_eq!(results(&project), "fpp");
}

#[test]
fn the_script_is_back_in_its_place_for_the_next_check() {
    let project =
        described("exit 2", "verdict = 'refuses'\nmust_reach = ['ls']\non_error = 'deny'");
    assert_eq!(results(&project), "ppp");
}

#[test]
fn a_handlers_if_counts() {
    let project = described("", KEYS);
    let program = "${CLAUDE_PROJECT_DIR}/.claude/hooks/guard.sh";
    let handler = json!({ "type": "command", "command": program, "args": [], "if": "Bash(git *)" });
    project.write(".claude/settings.json", settings("PreToolUse", "", handler));
    assert_passes(&project);
}

#[test]
fn a_hook_without_a_script_is_judged_as_far_as_it_can_be() {
    let lines = [
        ("a-linter", "grep -q commit && a-linter --fix", "ppp"),
        ("audit.log", "cat >> audit.log", "pfp"),
        ("audit.log", "grep -q commit && date >> audit.log", "ccp"),
    ];
    for (registered, line, expected) in lines {
        let project =
            Project::new().rules(&format!("[hooks.h]\nregistered = '{registered}'\n{KEYS}"));
        project.write("audit.log", "");
        register(&project, "PreToolUse", "Bash", line);
        assert_eq!(results(&project), expected, "{line}");
    }
}

#[test]
#[ignore = "needs python3 and node"]
fn scripts_in_other_languages_are_reached_too() {
    for (program, script) in [("python3", "g.py"), ("node", "g.mjs"), ("node", "g.cjs")] {
        let project = Project::new().rules(&format!("[hooks.h]\nregistered = '{script}'\n{KEYS}"));
        project.write(script, "");
        register(&project, "PreToolUse", "Bash", &format!("grep -q commit && {program} {script}"));
        assert_passes(&project);
    }
}
