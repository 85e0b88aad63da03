//! Rules that run something, and those that cannot be applied.

use super::*;

fn with_rule(keys: &str) -> Project {
    project().rules(&format!("[rules.r]\nverdict = 'refuses'\ngate = true\n{keys}"))
}

#[test]
fn a_rule_that_had_to_be_skipped_is_never_a_pass() {
    let project = project().rules(
        r#"
        rules.lint = { verdict = "refuses", gate = true, when.writes = "**", run = "touch ran" }
        rules.no-push = { verdict = "refuses", gate = true, when.runs = "git push" }
        rules.polite = { verdict = "refuses", gate = true, on = "UserPromptSubmit" }
        "#,
    );
    insta::assert_snapshot!(staged(&project, &[]));
    assert!(!project.path("ran").exists());
}

#[test]
fn a_trusted_stop_rule_runs_once_on_the_files_that_are_left() {
    let project = with_rule("when.changed = '*.js'\nrun = 'echo {files}; cat {files}; false'");
    assert_eq!(staged(&project, &["--trust"]).code, 0);
    project.git(&["rm", "app.js"]);
    project.write("a.js", "one\n");
    project.write("b.js", leak());
    let done = staged(&project, &["--trust", "--json"]);
    assert_eq!(findings(&done), ["b.js [1] secrets.write", "- [] r"]);
    assert!(done.json()["findings"][1]["message"].as_str().unwrap().contains("\na.js b.js\none\n"));
}

#[test]
fn a_command_is_given_new_files_too() {
    let project = with_rule("when.writes = '*.js'\nrun = '! grep alert {files}'");
    project.write("new.js", "alert();\n");
    assert_eq!(findings(&staged(&project, &["--trust", "--json"])), ["new.js [] r"]);
}

#[test]
fn a_script_gets_each_change_as_a_tool_call() {
    let project = with_rule("when.writes = '*.js'\nscript = '! grep -q Edit.*alert || exit 2'");
    project.write("app.js", "alert();\n");
    project.write("new.js", "quiet();\n");
    assert_eq!(findings(&staged(&project, &["--trust", "--json"])), ["app.js [] r"]);
}

#[test]
fn a_broken_command_could_not_verify() {
    for means in ["run = './missing.sh'", "script = 'exit 1'", "on = 'Stop'\nrun = './missing.sh'"]
    {
        let done = staged(&with_rule(means), &["--trust"]);
        assert!(done.code == 3 && done.stdout.starts_with("? r: "), "{done}");
    }
}

#[test]
fn holds_reads_the_file_as_it_was() {
    let project = with_rule("when.writes = '**'\nwhen.holds = 'create table'");
    project.write("migrations/001.sql", "");
    project.write("migrations/002.sql", "create table b;\n");
    let done = staged(&project, &["--trust", "--json"]);
    assert_eq!(findings(&done), ["migrations/001.sql [] r"]);
}

#[test]
fn a_broken_rule_file_could_not_verify_and_credentials_still_fail() {
    let project = project().rules("[rules.frozen");
    let done = staged(&project, &[]);
    assert!(done.code == 3 && done.stdout.contains("hookwright.toml:1"), "{done}");
    project.write("a.py", leak());
    assert_eq!(staged(&project, &[]).code, 1);
}
