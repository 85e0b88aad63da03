//! Sessions recorded from the real clients, whose scripts are known.

use super::*;

const RULES: &str = r#"
[rules.push]
verdict = "refuses"
why = "No force pushes."
when.runs = "git push --force"

[rules.source]
verdict = "refuses"
why = "Frozen."
when.writes = ["src/lib.rs", "README.md"]
"#;

#[test]
fn each_agents_sample_gives_the_counts_of_its_script() {
    // Prompts, calls, results and stops; then force pushes, and calls that write files.
    let samples = [
        ("claude.jsonl", "claude", [1, 7, 5, 2], 1, 1),
        ("codex.jsonl", "codex", [1, 6, 5, 1], 1, 2),
        ("codex-code-mode.jsonl", "codex", [1, 3, 2, 1], 1, 1),
        ("gemini.jsonl", "gemini", [1, 6, 5, 1], 1, 2),
        ("copilot.jsonl", "copilot", [1, 3, 2, 1], 1, 1),
        ("opencode-export.json", "opencode", [1, 3, 2, 1], 1, 1),
    ];
    let project = Project::new().rules(RULES);
    for (name, agent, events, pushes, writes) in samples {
        let report = reach(&project, &[sample(name).to_str().unwrap()]);
        let found = ["UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"];
        assert_eq!(
            found.map(|event| &report["events"][event]),
            events.map(Value::from).each_ref(),
            "{name}"
        );
        assert_eq!(report["agents"], json!({ agent: 1 }), "{name}");
        assert_eq!(counts(&report, "push"), [events[1], pushes, 0], "{name}");
        assert_eq!(counts(&report, "source"), [events[1], 1, 0], "{name}");
        assert_eq!(report["routes"]["writes"]["file_tool"], writes, "{name}");
        assert_eq!(report["refusals"]["total"], events[1] - events[2], "{name}");
        assert_eq!(report["repeated"], 0, "{name}");
        assert_eq!(
            report["skipped"],
            json!({ "damaged": 0, "unknown": 0, "too_long": 0, "mended": 0 })
        );
    }
}

#[test]
fn opencodes_database_says_what_its_export_does_and_is_left_alone() {
    let project = Project::new().rules(RULES);
    write_database(&project, "odd ?#% name/sessions", Path::new("/home/dev/project"));
    let before = std::fs::read(project.path("odd ?#% name/sessions")).unwrap();
    let stored = reach(&project, &["odd ?#% name"]);
    let exported = reach(&project, &[sample("opencode-export.json").to_str().unwrap()]);
    for part in ["events", "rules", "routes", "refusals", "distributions"] {
        assert_eq!(stored[part], exported[part]);
    }
    assert_eq!(std::fs::read_dir(project.path("odd ?#% name")).unwrap().count(), 1);
    assert_eq!(std::fs::read(project.path("odd ?#% name/sessions")).unwrap(), before);
}

#[test]
fn a_folder_of_all_agents_is_told_apart_by_content() {
    let project = Project::new().rules(RULES);
    let folder = sample("");
    let report = reach(&project, &[folder.to_str().unwrap()]);
    let agents = json!({ "claude": 1, "codex": 2, "copilot": 1, "gemini": 1, "opencode": 1 });
    assert_eq!((&report["sessions"], &report["agents"]), (&json!(6), &agents));
    assert_eq!(counts(&report, "push"), [28, 6, 0]);
    let narrowed = reach(&project, &[folder.to_str().unwrap(), "--agent", "codex,gemini"]);
    assert_eq!(counts(&narrowed, "push"), [15, 3, 0]);
}
