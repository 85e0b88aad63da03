//! What `doctor` says about hookwright itself.

use std::fs;

use rustix::process::Signal;
use serde_json::{Value, json};

use super::doctor;
use crate::running::Running;
use crate::support::{PROGRAM, Project, bash};

const CLAUDE: &str = "~/.claude/settings.json";

fn installed(agents: &[&str]) -> Project {
    let project = Project::new();
    assert_eq!(project.hookwright(&[&["install"], agents].concat()).code, 0);
    project
}

fn report(project: &Project) -> Value {
    doctor(project, &["--json"]).json()
}

/// Each finding as `severity code`, but for the fallbacks.
fn findings(project: &Project) -> Vec<String> {
    let report = report(project);
    let all = report["findings"].as_array().unwrap().iter().filter(|it| it["code"] != "fallback");
    all.map(|it| format!("{} {}", it["severity"], it["code"]).replace('"', "")).collect()
}

#[test]
fn not_being_installed_is_a_note() {
    let project = Project::new();
    assert_eq!(findings(&project), ["note not-installed"]);
    project.write("~/.codex/config.toml", "");
    project.hookwright(&["install", "claude"]);
    let done = doctor(&project, &[]);
    assert!(done.code == 0 && done.stdout.contains("`hookwright install codex`"), "{done}");
}

#[test]
fn a_fresh_installation_in_every_agent_has_no_fault() {
    let project = installed(&["claude", "codex", "gemini", "copilot", "opencode", "cursor"]);
    assert_eq!(findings(&project), [""; 0]);
    project.hook(bash("ls"));
    let report = report(&project);
    let rows = report["hookwright"].as_array().unwrap();
    assert_eq!(rows.len(), 6);
    for row in rows {
        assert_eq!(row["build"], "this");
        assert_eq!(row["last_called"].is_string(), row["agent"] == "claude", "{row}");
    }
}

#[test]
fn the_registered_program_is_compared_and_never_run() {
    let project = Project::new();
    let program = project.path("~/my tools/hookwright");
    project.write_executable("~/my tools/hookwright", "#!/bin/sh\n: > ~/ran\n");
    let command = format!("'{}' hook --agent claude", program.display());
    let groups = json!([{ "hooks": [{ "type": "command", "command": command }] }]);
    project.write(
        CLAUDE,
        json!({ "hooks": { "PreToolUse": groups, "PostToolUse": groups } }).to_string(),
    );
    assert_eq!(findings(&project), ["warning other-program"]);
    assert!(!project.path("~/ran").exists());

    fs::copy(PROGRAM, &program).unwrap();
    assert_eq!(findings(&project), [""; 0]);
    fs::remove_file(&program).unwrap();
    assert_eq!(findings(&project), ["error other-program"]);
}

#[test]
fn a_copy_in_the_project_is_found_and_an_unknown_variable_is_no_verdict() {
    let project = Project::new();
    std::os::unix::fs::symlink(PROGRAM, project.path("hookwright")).unwrap();
    for (program, build) in [
        ("\"$CLAUDE_PROJECT_DIR\"/hookwright", "this"),
        ("./hookwright", "this"),
        ("$TOOLS/hookwright", "unknown"),
    ] {
        let handler =
            json!({ "type": "command", "command": format!("{program} hook --agent claude") });
        project.write(
            CLAUDE,
            json!({ "hooks": { "PreToolUse": [{ "hooks": [handler] }] } }).to_string(),
        );
        assert_eq!(report(&project)["hookwright"][0]["build"], build, "{program}");
    }
}

#[test]
fn an_entry_for_another_agent_or_too_few_events_is_found() {
    let project = installed(&["claude"]);
    let settings = project.read(CLAUDE);
    project.write(CLAUDE, settings.replace("--agent claude", "--agent gemini"));
    assert_eq!(findings(&project), ["error wrong-agent"]);

    let mut settings: Value = serde_json::from_str(&settings).unwrap();
    settings["hooks"].as_object_mut().unwrap().remove("Stop");
    project.write(CLAUDE, settings.to_string());
    assert_eq!(findings(&project), [""; 0]);
    project
        .write("hookwright.toml", "[rules.a]\nverdict = 'warns'\non = 'Stop'\nmessage = 'Done.'");
    assert_eq!(findings(&project), ["warning not-installed"]);
}

#[test]
fn codexs_trust_is_checked_and_install_restores_it() {
    let project = installed(&["codex"]);
    project.write(
        "~/.codex/hooks.json",
        project.read("~/.codex/hooks.json").replacen("1860", "60", 1),
    );
    let done = doctor(&project, &[]);
    assert!(done.code == 1 && done.stdout.contains("skips hookwright on SessionStart:"), "{done}");
    project.hookwright(&["install", "codex"]);
    assert_eq!(findings(&project), [""; 0]);

    project.hookwright(&["install", "codex", "--scope", "project"]);
    assert_eq!(findings(&project), ["warning not-trusted", "note registered-twice"]);
}

#[test]
fn the_off_switch_is_a_warning() {
    let project = installed(&["claude"]);
    project.hookwright(&["off", "git", "--for", "1h"]);
    assert_eq!(findings(&project), ["warning switched-off"]);
    project.hookwright(&["on"]);
    let done = project.finish(project.command(PROGRAM).arg("doctor").env("HOOKWRIGHT", "off"), "");
    assert!(done.code == 1 && done.stdout.contains("HOOKWRIGHT=off is set"), "{done}");
}

#[test]
fn rules_that_are_untrusted_or_do_not_load_are_found_at_their_line() {
    let project =
        installed(&["claude"]).rules("\n[rules.lint]\nverdict = 'observes'\nrun = 'make'");
    let first = |project| report(project)["findings"][0].take();
    assert_eq!(findings(&project), ["warning not-trusted"]);
    assert_eq!(first(&project)["line"], 2);
    assert_eq!(doctor(&project, &["--trust"]).code, 0);

    project.hookwright(&["trust", "--yes"]);
    project.write("hookwright.toml", "\n[rules.lint]\nverdict = 'observs'\nrun = 'make'");
    assert_eq!(findings(&project), ["error rule-file"]);
    assert_eq!(first(&project)["line"], 3);
}

#[test]
fn a_state_folder_that_cannot_be_written_is_found() {
    let project = installed(&["claude"]);
    project.write("~/.local/state/hookwright/journal", "");
    assert_eq!(findings(&project), ["warning state-folder"]);
}

#[test]
fn only_a_probe_that_was_killed_is_a_fault() {
    let project = installed(&["claude"]);
    let probe = Running::until("Ctrl-C", &project, &["probe", "claude"]);
    assert_eq!(findings(&project), [""; 0]);
    probe.signal(Signal::KILL);
    assert_eq!(findings(&project), ["warning probe-left"]);
}

#[test]
fn fallbacks_are_listed_for_the_agents_in_which_a_rule_acts() {
    let project = installed(&["claude", "gemini"]).rules(
        "[rules.deploy]\nverdict = 'refuses'\nask = true\nwhen.runs = 'deploy'\nmessage = 'Sure?'
[rules.compacted]\nverdict = 'warns'\non = 'PostCompact'\nmessage = 'Compacted.'
[rules.elsewhere]\nverdict = 'warns'\non = 'PostCompact'\nwhen.agent = 'claude'\nmessage = 'Too.'",
    );
    let text = doctor(&project, &[]).to_string();
    let varying = [
        (r"\d+\s+built-in\s+rules", "N built-in rules"),
        (r"program .* \(this version, .*\)", "program      PROGRAM (this version)"),
    ];
    let text = varying.iter().fold(text, |text, (pattern, fixed)| {
        regex::Regex::new(pattern).unwrap().replace_all(&text, *fixed).into()
    });
    insta::assert_snapshot!(text);
}
