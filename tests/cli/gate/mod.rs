//! `hookwright gate`.

mod files;
mod ranges;
mod rules;

use crate::support::{Done, PROGRAM, Project};

/// Made up, and in two parts so that scanners leave this file alone.
const TOKEN: &str = concat!("ghp_", "k3Jd8Zq1Xv7Lm2Np9Rt4Wy6Bc5Fg0Hs8Ua1E");

const RULES: &str = r#"
[rules.frozen]
verdict = "refuses"
when.writes = "migrations/**"
when.exists = true
gate = true
message = "{path} is frozen."

[rules.no-debugger]
verdict = "refuses"
why = "Breakpoints stay out of the code."
when.writes = "*.js"
when.content = '(?m)^\s*debugger;$'
gate = true

[rules.agents-only]
verdict = "refuses"
when.writes = "README.md"
"#;

fn project() -> Project {
    let project = Project::new().rules(RULES);
    project.write("migrations/001.sql", "create table a;\n");
    project.write("app.js", "start();\ndebugger;\nstop();\n");
    project.commit();
    project
}

fn leak() -> String {
    format!("token = \"{TOKEN}\"\n")
}

/// Stages everything, and gates it.
fn staged(project: &Project, options: &[&str]) -> Done {
    project.git(&["add", "-A"]);
    let done = project.hookwright(&[&["gate"], options].concat());
    assert!(!done.to_string().contains(&TOKEN[4..]), "{done}");
    done
}

/// Each finding as `FILE LINES RULE`.
fn findings(done: &Done) -> Vec<String> {
    let show = |it: &serde_json::Value| {
        let text = |key: &str| it[key].as_str().unwrap_or("-");
        format!("{} {} {}", text("file"), it["lines"], text("rule"))
    };
    done.json()["findings"].as_array().unwrap().iter().map(show).collect()
}

#[test]
fn each_refusal_names_its_place_and_never_the_credential() {
    let project = project();
    project.write("migrations/001.sql", "drop table a;\n");
    project.write("app.js", "debugger;\nstart();\ndebugger;\nstop();\n  debugger;\n");
    project.write("config.py", format!("import os\n{}", leak()));
    insta::assert_snapshot!(staged(&project, &["--staged"]));
}

#[test]
fn ordinary_work_passes() {
    let project = project();
    project.write("migrations/002.sql", "create table b;\n");
    project.write("app.js", "start(1);\ndebugger;\nstop();\n");
    project.write("README.md", "debugger;\n");
    assert_eq!(staged(&project, &[]).to_string(), "exit 0\nok: 3 staged files, 3 rules\n");
}

#[test]
fn the_index_is_judged_and_not_the_working_tree() {
    let project = project();
    project.write("config.py", leak());
    assert_eq!(project.hookwright(&["gate"]).code, 0);
    project.git(&["add", "config.py"]);
    project.write("config.py", "");
    assert_eq!(project.hookwright(&["gate"]).code, 1);
}

#[test]
fn the_off_switch_is_ignored() {
    let project = project();
    project.write("migrations/001.sql", leak());
    project.git(&["add", "-A"]);
    assert_eq!(project.hookwright(&["off"]).code, 0);
    assert_eq!(project.hookwright(&["off", "frozen"]).code, 0);
    let mut command = project.command(PROGRAM);
    let done = project.finish(command.args(["gate", "--json"]).env("HOOKWRIGHT", "off"), "");
    assert_eq!(findings(&done).len(), 2);
}

#[test]
fn as_a_git_hook_it_sees_what_each_form_of_commit_would_hold() {
    let project = project();
    project.write_executable(".git/hooks/pre-commit", &format!("#!/bin/sh\n'{PROGRAM}' gate\n"));
    project.write("app.js", leak());
    project.write("hookwright.toml", format!("{RULES}\n"));
    let commit = |what| project.finish(project.command("git").args(["commit", "-m.", what]), "");
    assert!(commit("--all").stderr.contains("app.js:1: secrets.write"));
    assert_eq!(commit("app.js").code, 1);
    assert_eq!(commit("hookwright.toml").code, 0);
}

#[test]
fn outside_git_nothing_can_be_verified() {
    let project = Project::new();
    std::fs::remove_dir_all(project.path(".git")).unwrap();
    let done = project.hookwright(&["gate"]);
    assert!(done.code == 3 && done.stdout.contains("not a git repository"), "{done}");
}
