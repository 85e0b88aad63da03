//! The parts of the report.

use super::*;

#[test]
fn the_whole_report() {
    let project = Project::new().rules(
        r#"
        [rules.frozen]
        verdict = "refuses"
        why = "Applied migrations never change."
        when.writes = "migrations/**"

        [rules.plan-first]
        verdict = "nudges"
        why = "Large changes need a plan."
        when.prompt = "refactor"
        "#,
    );
    let edit = json!({ "file_path": "migrations/1.sql", "old_string": "a", "new_string": "b" });
    let first = Session::new("first").prompt("fix the schema").read("migrations/1.sql", 40);
    let first = first.refused("Edit", edit, "Frozen.").shell("sed -i s/a/b/ migrations/1.sql");
    first.say("Fixed.").prompt("ship it").shell("git push --force").save(&project);
    let slash = "<command-message>tidy</command-message>\n<command-name>/tidy</command-name>";
    let second = Session::new("second").wait(14 * 86_400).prompt(slash).read("src/lib.rs", 420);
    second.shell("git clean -fd").save(&project);
    let report = project.hookwright(&["reach", "past"]).to_string();
    let quiet_rules = regex::Regex::new(r"\d+ built-in").unwrap();
    insta::assert_snapshot!(quiet_rules.replace(&report, "[N] built-in"));
}

#[test]
fn a_notice_at_the_end_of_each_turn_is_no_interruption() {
    let project = Project::new();
    project.hookwright(&["add", "notify"]);
    (0..6).fold(Session::new("s"), |session, _| session.prompt("go").say("Done.")).save(&project);
    let report = reach(&project, &["past"]);
    assert_eq!(counts(&report, "notify"), [6, 6, 0]);
    assert_eq!(rule(&report, "notify")["advice"], Value::Null);
}

#[test]
fn refusals_are_sorted_by_what_came_next() {
    let project = Project::new();
    let read = json!({ "file_path": "big.rs" });
    let session = Session::new("s").prompt("go").refused("Read", read.clone(), "Too long.");
    let session = session.refused("Read", read, "Too long.").shell("ls").shell("cat big.rs");
    let push = json!({ "command": "git push -f" });
    let session = session
        .refused("Bash", push.clone(), "[sh guard.sh]: No.")
        .shell("git status")
        .prompt("do push");
    let session = session.shell("git push").refused("Bash", push, "No.");
    session.shell("ls").shell("ls").shell("ls").shell("git push").save(&project);
    let refusals = &reach(&project, &["past"])["refusals"];
    let reasons = json!([
        { "reason": "No.", "total": 2, "sent_again": 0, "got_round": 0, "moved_on": 2 },
        { "reason": "Too long.", "total": 2, "sent_again": 1, "got_round": 1, "moved_on": 0 },
    ]);
    assert_eq!((&refusals["total"], &refusals["reasons"]), (&json!(4), &reasons));
}

#[test]
fn a_background_command_is_timed_to_its_notice() {
    let project = Project::new();
    let session = Session::new("s");
    let id = session.next_id();
    let notice =
        format!("<task-notification><tool-use-id>{id}</tool-use-id><status>completed</status>");
    let input = json!({ "command": "cargo test", "run_in_background": true });
    let session = session.call("Bash", input, json!({})).wait(5);
    session
        .record(json!({ "type": "queue-operation", "content": notice }))
        .prompt(&notice)
        .save(&project);
    let report = reach(&project, &["past"]);
    assert_eq!(report["distributions"]["background_ms"]["max"], 7000);
    assert_eq!(report["events"]["UserPromptSubmit"], 0);
}

#[test]
fn a_rule_that_fires_all_the_time_is_called_out_unless_it_speaks_once() {
    let nudge = "verdict = 'nudges'\nwhy = 'Use just.'\nwhen.runs = 'make'\n";
    let project = Project::new()
        .rules(&format!("[rules.always]\n{nudge}[rules.once]\n{nudge}once = 'session'"));
    (0..6).fold(Session::new("s"), |session, _| session.shell("make")).save(&project);
    let report = reach(&project, &["past"]);
    assert_eq!(rule(&report, "always")["advice"]["code"], "too-often");
    assert_eq!(rule(&report, "always")["per_week"], 6.0);
    assert_eq!(
        (counts(&report, "once"), &rule(&report, "once")["advice"]),
        ([6, 1, 0], &Value::Null)
    );
}

#[test]
fn mistakes_in_the_options_are_explained() {
    let project = Project::new();
    insta::assert_snapshot!(project.hookwright(&["reach", "--when", "run = 'make'"]), @r"
    exit 1
    --- stderr
    error: unknown key `run`
     --> --when:2:10
      |
    2 | when = { run = 'make' }
      |          ^^^
      |
      = help: did you mean `runs`?
    ");
    insta::assert_snapshot!(project.hookwright(&["reach", "--rule", "git.force-posh"]), @r"
    exit 1
    --- stderr
    error: there is no rule `git.force-posh`; did you mean `git.force-push`?
    ");
    insta::assert_snapshot!(project.hookwright(&["reach", "--agent", "cursor"]), @r"
    exit 1
    --- stderr
    error: hookwright cannot read Cursor's history
    ");
}
