//! Finding this project's sessions, and counting each event once.

use super::*;

/// One session of each agent, stored where that agent would store it.
fn store_sessions(project: &Project, name: &str, folder: &Path) {
    let dashed = folder.to_str().unwrap().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    let files = [
        ("claude.jsonl", format!("~/.claude/projects/{dashed}/s.jsonl")),
        ("codex.jsonl", format!("~/.codex/sessions/2027/01/02/rollout-{name}.jsonl")),
        ("gemini.jsonl", format!("~/.gemini/tmp/{name}/chats/session-1.jsonl")),
        ("copilot.jsonl", format!("~/.copilot/session-state/{name}/events.jsonl")),
    ];
    for (sample, path) in files {
        project.write(&path, sample_in(sample, folder));
    }
    project.write(&format!("~/.gemini/tmp/{name}/.project_root"), folder.to_str().unwrap());
    write_database(project, &format!("~/.local/share/opencode/{name}.db"), folder);
}

#[test]
fn sessions_that_started_in_the_project_are_found() {
    let project = Project::named("café app");
    store_sessions(&project, "opencode", &project.path("src"));
    let agents = json!({ "claude": 1, "codex": 1, "copilot": 1, "gemini": 1, "opencode": 1 });
    assert_eq!(reach(&project, &[])["agents"], agents);
    assert_eq!(reach(&project, &["--agent", "gemini"])["agents"], json!({ "gemini": 1 }));
}

#[test]
fn a_neighbour_with_a_longer_name_is_another_project() {
    let project = Project::new();
    store_sessions(&project, "opencode", &project.path("~/project-two"));
    assert_eq!(project.hookwright(&["reach"]).code, 3);
    assert_eq!(reach(&project, &["--all-projects"])["sessions"], 5);
}

#[test]
fn a_linked_worktree_is_the_same_project() {
    let project = Project::new();
    project.commit();
    project.git(&["worktree", "add", "-q", "../elsewhere"]);
    store_sessions(&project, "opencode", &project.path("~/elsewhere"));
    assert_eq!(reach(&project, &[])["sessions"], 5);
}

#[test]
fn copied_and_resumed_sessions_count_each_call_once() {
    let project = Project::new();
    let first = Session::new("first").prompt("go").shell("make").shell("make").say("done");
    first.save(&project);
    project.write("past/copy.jsonl", &first.text);
    let text = first.text.replace(r#""sessionId":"first""#, r#""sessionId":"fork""#);
    Session { id: "fork", text, ..first }.prompt("go").shell("make").save(&project);
    let report = reach(&project, &["past", "--when", "runs = 'make'"]);
    assert_eq!(counts(&report, "when"), [3, 3, 0]);
    assert_eq!(report["events"]["UserPromptSubmit"], 2);
    assert_eq!(report["sessions"], 2);
}

#[test]
fn short_call_ids_of_different_sessions_are_different_calls() {
    let project = Project::new();
    let text = sample_in("copilot.jsonl", &project.root);
    project.write("past/one.jsonl", &text);
    project
        .write("past/two.jsonl", text.replace(r#""id":""#, r#""id":"2"#).replace("b1d9c6f6", "2"));
    assert_eq!(reach(&project, &["past"])["events"]["PreToolUse"], 6);
}

#[test]
fn a_subagent_belongs_to_its_session_and_sees_its_markers() {
    let project = Project::new().rules(
        r#"
        [rules.arm]
        verdict = "arms"
        why = "Releases are careful."
        when.prompt = "release"
        marker = "careful"

        [rules.careful]
        verdict = "refuses"
        why = "Not during a release."
        when.marker = "careful"
        when.runs = "make"
        "#,
    );
    let main = Session::new("main").prompt("hello").shell("make").wait(100).prompt("release it");
    main.save(&project);
    let subagent = Session { subagent: true, ..Session::new("main") };
    subagent.clone().wait(50).prompt("early").shell("make").save(&project);
    subagent.wait(200).prompt("late").shell("make").say("made").save(&project);
    let report = reach(&project, &["past", "--rule", "careful"]);
    assert_eq!(counts(&report, "careful"), [3, 1, 0]);
    assert_eq!(report["rules"].as_array().unwrap().len(), 1);
    assert_eq!(report["sessions"], 1);
    let events =
        ["UserPromptSubmit", "SubagentStart", "SubagentStop"].map(|it| &report["events"][it]);
    assert_eq!(events, [2, 2, 1]);
}

#[test]
fn since_counts_only_later_events() {
    let project = Project::new();
    Session::new("s").shell("make").wait(10 * 86_400).shell("make").save(&project);
    assert_eq!(reach(&project, &["past", "--since", "2026-03-05"])["events"]["PreToolUse"], 1);
}
