//! What a replay must not claim, do or show.

use super::*;

const TOKEN: &str = concat!("ghp_", "R7kq2LmXw9Zt4VbN8cYd3HsJf6GpA1eUo5Ti");

#[test]
fn the_state_of_git_is_unknown_whatever_it_is_today() {
    let project = Project::new();
    project.write("unsaved.txt", "work");
    let text = Session::new("s").shell("git clean -fd").shell("ls").text;
    project.write("past.jsonl", text.replace("/home/dev/project", project.root.to_str().unwrap()));
    assert_eq!(counts(&reach(&project, &["past.jsonl"]), "git.clean"), [2, 0, 1]);
}

#[test]
fn a_loss_is_known_where_it_needs_no_look_at_git() {
    let project = Project::new();
    let write = json!({ "file_path": "/home/dev/project/a.rs", "content": "" });
    let session =
        Session::new("s").read("a.rs", 5).call("Write", write, json!({ "type": "update" }));
    let session = session.shell("rm -rf /tmp/x ~/.cache/y").shell("rm a.rs");
    session.shell("rm -rf ~").shell("git push -f").shell("git push origin :main").save(&project);
    let tried = |when| counts(&reach(&project, &["past", "--when", when]), "when");
    assert_eq!(tried("writes = '/**', loses_work = true"), [7, 1, 1]);
    assert_eq!(tried("runs = 'git push -f', loses_work = true"), [7, 1, 0]);
    assert_eq!(tried("pushes = 'main'"), [7, 1, 1]);
}

#[test]
fn facts_that_the_transcript_holds_are_used() {
    let project = Project::new();
    let write = |path: &str| json!({ "file_path": path, "content": "" });
    let session = Session::new("s").prompt("go").read("big.rs", 900).read("small.rs", 9);
    let session = session.refused("Read", json!({ "file_path": "other.rs" }), "No.");
    let session = session.call("Write", write("new.sql"), json!({ "type": "create" }));
    let session = session.call("Write", write("old.sql"), json!({ "type": "update" }));
    session.shell("touch any.sql").say("All green.").prompt("more").save(&project);
    let conditions = [
        ("lines_over = 500", [6, 1, 1]),
        ("last_message = 'green'", [1, 1, 0]),
        ("writes = '*.sql', exists = true", [6, 1, 1]),
        ("runs = 'touch', branch = 'main'", [6, 1, 0]),
        ("prompt = '.', context_over = 40000", [2, 1, 0]),
        ("runs = 'touch', env.CI = '.'", [6, 0, 1]),
        ("tool = 'Write', event.permission_mode = 'plan'", [6, 0, 2]),
    ];
    for (when, expected) in conditions {
        assert_eq!(counts(&reach(&project, &["past", "--when", when]), "when"), expected, "{when}");
    }
}

#[test]
fn nothing_is_run_or_written() {
    let project = Project::new().rules(
        r#"
        [rules.check]
        verdict = "refuses"
        why = "Checked first."
        when.runs = "make"
        run = "touch ran; false"

        [rules.awaited]
        verdict = "observes"
        why = "Linted."
        when.runs = "make"
        run = "touch ran"

        [rules.detached]
        verdict = "observes"
        why = "Told."
        run = "touch ran"
        async = true

        [rules.logged]
        verdict = "observes"
        why = "Logged."
        log = "ran"
        message = "{command}"
        "#,
    );
    Session::new("s").shell("make").shell("ls").save(&project);
    let report = reach(&project, &["past", "--trust"]);
    assert_eq!(counts(&report, "check"), [2, 0, 1]);
    assert_eq!(counts(&report, "awaited"), [2, 1, 0]);
    assert_eq!(rule(&report, "check")["advice"]["code"], "unknown");
    assert!(!project.path("ran").exists());
    assert_eq!(project.hookwright(&["log", "--json"]).json(), json!([]));
}

#[test]
fn an_empty_window_is_not_a_pass() {
    let project = Project::new();
    insta::assert_snapshot!(project.hookwright(&["reach"]), @r"
    exit 3
    COULD NOT VERIFY
      No transcripts were found. Name files or folders, or try --all-projects.
    ");
    Session::new("s").shell("make").save(&project);
    let done = project.hookwright(&["reach", "past", "--since", "2026-04-01", "--json"]);
    assert_eq!((done.code, &done.json()["verified"]), (3, &json!(false)));
}

#[test]
fn examples_are_masked_and_stay_text() {
    let project = Project::new();
    let command = format!("deploy '<script>\u{1b}[2J' {TOKEN}");
    let reason = format!("<b>{TOKEN}</b>");
    let session = Session::new("s").shell(&format!("deploy {} {TOKEN}", "x".repeat(170)));
    session.refused("Bash", json!({ "command": command }), &reason).save(&project);
    let args = ["reach", "past", "--when", "runs = 'deploy'", "--html", "report.html"];
    let text = project.hookwright(&args).stdout;
    let json = project.hookwright(&[&args[..], &["--json"]].concat()).stdout;
    let html = project.read("report.html");
    for shown in [&text, &json, &html] {
        assert!(shown.contains("[hookwright masked") && !shown.contains(&TOKEN[..9]), "{shown}");
        assert!(!shown.contains('\u{1b}'));
    }
    assert!(
        html.contains("deploy '&lt;script&gt;") && html.contains("&lt;b&gt;[hookwright masked")
    );
    assert!(!html.contains("<script") && !html.contains("src=") && !html.contains("href="));
}

#[test]
fn the_page_never_replaces_a_transcript() {
    let project = Project::new();
    let text = Session::new("s").shell("make").text;
    project.write("one.jsonl", &text);
    assert_eq!(project.hookwright(&["reach", "--html", "one.jsonl"]).code, 1);
    assert_eq!(project.read("one.jsonl"), text);
}
