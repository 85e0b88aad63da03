//! `doctor --live`.

use super::{cases, faults};
use crate::support::Project;

const LIVE: &[&str] = &["doctor", "--live", "--trust", "--json"];

/// A project whose hook runs `code`, with its output kept outside the scratch copy in `~/seen`.
fn witnessed(event: &str, code: &str) -> Project {
    let project = cases::project(&format!("on claude {event}\n--- hook.sh\n#!/bin/sh"));
    let seen = project.path("~/seen");
    let script = format!("#!/bin/sh\n{{\n{code}\n}} >> '{}'\n", seen.display());
    project.write_executable("hook.sh", &script);
    project
}

#[test]
fn without_live_nothing_runs() {
    let project = witnessed("SessionStart", "echo ran");
    for args in [&["doctor", "--trust"][..], &["doctor", "--trust", "--fix"]] {
        assert_eq!(project.hookwright(args).code, 0);
    }
    assert!(!project.path("~/seen").exists());
}

#[test]
fn a_projects_hook_runs_only_once_it_is_trusted() {
    let project = witnessed("SessionStart", "echo ran");
    let done = project.hookwright(&["doctor", "--live"]);
    assert!(done.code == 3 && done.stdout.contains("COULD NOT VERIFY"), "{done}");
    assert!(!project.path("~/seen").exists());

    project.hookwright(&["trust"]);
    assert_eq!(project.hookwright(&["doctor", "--live"]).code, 0);
    assert_eq!(project.read("~/seen"), "ran\n");

    let changed = project.read(".claude/settings.json").replace("hook.sh", "hook.sh again");
    project.write(".claude/settings.json", changed);
    assert_eq!(project.hookwright(&["doctor", "--live"]).code, 3);
    assert_eq!(project.read("~/seen"), "ran\n");
}

#[test]
fn it_lists_what_it_runs_and_leaves_out_detached_hooks() {
    let project = witnessed("SessionStart", "echo ran");
    project.write(
        ".claude/settings.json",
        r#"{"hooks": {"Stop": [{"hooks": [
            {"type": "command", "command": "true"},
            {"type": "command", "command": "\"$CLAUDE_PROJECT_DIR\"/hook.sh async", "async": true},
            {"type": "command", "command": "\"$CLAUDE_PROJECT_DIR\"/hook.sh &"}]}]}}"#,
    );
    insta::assert_snapshot!(project.hookwright(LIVE).stderr);
    assert!(!project.path("~/seen").exists());
}

#[test]
fn a_hook_gets_a_throw_away_home_and_a_copy_without_remotes() {
    let code = r#"touch "$HOME/made" made; cat notes.txt; git remote; ls -A "$HOME" | grep netrc
                  echo "token=${SECRET_TOKEN:-}""#;
    let project = witnessed("SessionStart", code);
    project.write("notes.txt", "copied\n");
    project.write("~/.netrc", "");
    project.git(&["remote", "add", "origin", "../elsewhere"]);
    let mut command = project.command(crate::support::PROGRAM);
    project.finish(command.args(LIVE).env("SECRET_TOKEN", "real"), "");
    assert_eq!(project.read("~/seen"), "copied\ntoken=\n");
    assert!(!project.path("made").exists() && !project.path("~/made").exists());
}

#[test]
fn a_guards_own_patterns_reach_its_refusing_branch() {
    let project = cases::project(
        r#"on claude PreToolUse Bash
--- guard.sh
#!/bin/sh
if grep -Eq 'zap +(cache|index)'; then
  echo '{"decision": "refuse"}' | sed s/refuse/deny/
fi"#,
    );
    assert!(faults(&project.hookwright(&["doctor", "--json"])).is_empty());
    let done = project.hookwright(LIVE);
    assert_eq!(faults(&done), ["invalid-answer"]);
    assert!(done.stdout.contains("Tried on the command `zap cache"), "{done}");
}

#[test]
fn a_branch_that_no_sample_reaches_is_not_verified() {
    let project = cases::project(
        "on claude PreToolUse Bash: if test -e /no/such/flag; then echo Frozen. >&2; exit 2; fi",
    );
    let done = project.hookwright(LIVE);
    assert!(done.code == 3 && done.stdout.contains("no sample reached"), "{done}");
}

#[test]
fn a_hook_that_may_run_the_command_is_given_only_ordinary_ones() {
    let project = witnessed("PreToolUse Bash", r#"cat; echo; eval "$UNSET"; : 'zap cache'"#);
    project.hookwright(LIVE);
    let seen = project.read("~/seen");
    assert_eq!(seen.matches("\"command\"").count(), 2, "{seen}");
}

#[test]
fn each_hook_has_its_cost_per_call() {
    let project = cases::project("on claude PreToolUse Read: sleep 0.2");
    let trial = &project.hookwright(LIVE).json()["live"][0];
    assert!(trial["ms"].as_f64().unwrap() >= 200.0, "{trial}");
}

#[test]
fn a_sample_path_stays_in_the_copy_even_without_quotes() {
    let code = r#"for word in $(sed 's/.*"file_path":"\([^"]*\)".*/\1/'); do echo "$word"; done
                  rules='cat /etc/passwd'; more='../../up'"#;
    let project = witnessed("PostToolUse Write", code);
    project.hookwright(LIVE);
    let seen = project.read("~/seen");
    assert!(seen.contains("passwd"), "{seen}");
    assert!(
        seen.lines().all(|path| path.contains("/project/") && !path.contains("/../")),
        "{seen}"
    );
}
