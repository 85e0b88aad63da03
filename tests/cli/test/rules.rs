//! The cases of rules, and the reports.

use super::*;

const RULES: &str = r#"
[rules.frozen]
verdict = "refuses"
when.writes = "migrations/**"
when.exists = true
message = "{path} is frozen."
given.files = { "migrations/001.sql" = "" }
must_fire = [{ edit = "migrations/001.sql" }, "sed -i s/a/b/ migrations/001.sql"]
must_pass = [{ write = "migrations/002.sql" }, "cat migrations/001.sql"]

[rules.use-pnpm]
verdict = "rewrites"
replace = { "npm install" = "pnpm install" }
must_fire = [{ shell = "cd web && npm install", expect = "cd web && pnpm install" }]
must_pass = ["echo 'npm install'"]

[rules.green]
verdict = "refuses"
when.changed = "**/*.rs"
run = "touch ~/ran"
must_fire = [{ changed = "src/lib.rs", run_fails = true }]
must_pass = [{ changed = "README.md", run_fails = true }, { changed = "src/lib.rs" }]

[rules.careful]
verdict = "nudges"
message = "Ask first."
when = { runs = "git push", branch = "main", marker = "release" }
must_fire = [{ shell = "git push", given.marker = "release", expect = "Ask" }]
must_pass = ["git push", { shell = "git push", given = { marker = "release", branch = "work" } }]
"#;

const MISTAKES: &str = r#"
[rules.frozen]
verdict = "refuses"
when.writes = "migrations/**"
when.exists = true
must_fire = [{ edit = "migrations/001.sql" }, { prompt = "<edit> it & \u001b" }]

[rules.use-pnpm]
verdict = "rewrites"
replace = { "npm install" = "pnpm install" }
must_fire = [{ shell = "npm install", expect = "pnpm i" }]
must_pass = ["ls", { write = "a", given.files = { "../../b" = "" } }]

[rules.guard]
verdict = "refuses"
script = "./guard.sh"
must_fire = ["make deploy"]
must_pass = ["ls"]
"#;

#[test]
fn rules_that_hold_need_no_trust_and_run_nothing() {
    let project = Project::new().rules(RULES);
    insta::assert_snapshot!(project.hookwright(&["test", "--verbose"]));
    assert_passes(&project);
    assert!(!project.path("~/ran").exists() && !project.path("migrations").exists());
}

#[test]
fn each_failure_says_why() {
    insta::assert_snapshot!(Project::new().rules(MISTAKES).hookwright(&["test"]));
}

#[test]
fn junit_holds_the_same_results() {
    let project = Project::new().rules(MISTAKES);
    assert_eq!(project.hookwright(&["test", "--junit", "out/junit.xml"]).code, 1);
    let xml = project.read("out/junit.xml");
    let untimed: String = xml
        .split(" time=\"")
        .enumerate()
        .map(|(at, part)| if at == 0 { part } else { part.split_once('"').unwrap().1 })
        .collect();
    insta::assert_snapshot!(untimed);
}

#[test]
fn ids_choose_what_runs_and_a_misspelt_one_is_an_error() {
    let project = Project::new().rules(RULES);
    let done = project.hookwright(&["test", "use-*"]);
    assert_eq!(done.stdout, "ok   use-pnpm (2 cases)\n\nok: 2 passed\n");
    let done = project.hookwright(&["test", "frozn"]);
    assert!(done.code == 1 && done.stderr.contains("did you mean `frozen`?"), "{done}");
}

#[test]
fn having_nothing_to_run_is_not_a_pass() {
    assert_eq!(test(&Project::new()).code, 3);
    assert_eq!(test(&Project::new().rules("[rules.a]\nverdict = 'warns'\nwhy = 'A.'")).code, 3);
}

#[test]
fn a_rule_file_gives_the_same_results_however_it_was_saved() {
    let saved = format!("\u{feff}{}", RULES.replace('\n', "\r\n"));
    let (plain, odd) = (Project::new().rules(RULES), Project::named("my prójèct").rules(&saved));
    assert_eq!(test(&odd).to_string(), test(&plain).to_string());
}

#[test]
fn a_rules_script_is_run_and_judged_as_claude_code_would() {
    let with = |verdict: &str, body: &str| {
        let keys = BOTH_SIDES.replace("refuses", verdict);
        let project =
            Project::new().rules(&format!("[rules.r]\non = 'PreToolUse'\nscript = './g'\n{keys}"));
        project.write_executable("g", &format!("#!/bin/sh\n{body}"));
        results(&project)
    };
    let advice =
        r#"{"hookSpecificOutput":{"hookEventName":"PreToolUse","additionalContext":"Mind."}}"#;
    assert_eq!(with("refuses", GUARD), "pp");
    assert_eq!(with("refuses", &GUARD.replace("exit 2", "exit 1")), "fp");
    assert_eq!(with("refuses", "exit 2"), "pf");
    assert_eq!(with("nudges", &format!("grep -q deploy || exit 0; echo '{advice}'")), "pp");
    assert_eq!(with("nudges", "true"), "fp");
}

#[test]
fn after_a_shell_command_the_files_that_it_writes_are_there() {
    assert_passes(&Project::new().rules(
        "[rules.format]\nverdict = 'observes'\nwhen.writes = '*.py'\nrun = 'ruff format {files}'\n\
         must_fire = ['mkdir src && echo > src/a.py', 'sed -i s/a/b/ b.py']\nmust_pass = ['rm a.py']",
    ));
}
