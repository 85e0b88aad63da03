//! Transcripts as they are after crashes, editors and upgrades.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

#[test]
fn bad_records_are_skipped_or_mended_and_counted() {
    let project = Project::new();
    let text = Session::new("s").shell("make CUT").shell("make BYTE").shell("make").text;
    let mut bytes = b"of a line\"}}\n".to_vec();
    bytes.extend(
        text.replace("CUT", r"\ud83d").bytes().map(|byte| if byte == b'Y' { 0xff } else { byte }),
    );
    bytes.extend(b"\n{\"type\":\"from-the-future\"}\n{\"type\":\"user\",\"message\":7}\n");
    bytes.extend(&text.as_bytes()[..60]);
    project.write("session.txt", bytes);
    let report = reach(&project, &["session.txt", "--when", "runs = 'make'"]);
    assert_eq!(counts(&report, "when"), [3, 3, 0]);
    assert_eq!(
        report["skipped"],
        json!({ "damaged": 2, "unknown": 2, "too_long": 0, "mended": 2 })
    );
}

#[test]
fn a_thought_hides_no_call_and_no_damage() {
    let project = Project::new();
    let thought = json!({ "type": "thinking", "thinking": "So." });
    let call =
        json!({ "type": "tool_use", "id": "1", "name": "Bash", "input": { "command": "make" } });
    let both = json!({ "type": "assistant", "message": { "content": [thought, call] } });
    let whole = Session::new("s").answer(thought).text;
    let cut = &whole[..whole.len() - 20];
    let text = Session::new("s").record(both).text;
    project.write("session.jsonl", format!("{whole}{text}{cut}\n{cut}{text}"));
    let report = reach(&project, &["session.jsonl", "--when", "runs = 'make'"]);
    assert_eq!(counts(&report, "when"), [1, 1, 0]);
    assert_eq!(report["skipped"]["damaged"], 2);
}

#[test]
fn a_record_of_any_depth_is_only_skipped() {
    let project = Project::new();
    let deep = "[".repeat(500_000) + &"]".repeat(500_000);
    let records = ["toolUseResult", "content", "unheard"]
        .map(|field| format!("{{\"type\":\"user\",\"{field}\":{deep}}}\n"));
    project.write("session.jsonl", Session::new("s").shell("make").text + &records.concat());
    let report = reach(&project, &["session.jsonl", "--when", "runs = 'make'"]);
    assert_eq!(counts(&report, "when"), [1, 1, 0]);
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    let project = Project::new();
    for name in
        ["claude.jsonl", "codex.jsonl", "gemini.jsonl", "copilot.jsonl", "opencode-export.json"]
    {
        let text = sample_in(name, &project.root);
        project.write("clean", &text);
        project.write("saved", format!("\u{feff}{}", text.replace('\n', "\r\n")));
        let [clean, saved] = ["clean", "saved"].map(|file| reach(&project, &[file]));
        for part in ["events", "rules", "skipped"] {
            assert_eq!(clean[part], saved[part], "{name}");
        }
    }
}

#[test]
fn a_call_whose_result_is_missing_still_counts() {
    let project = Project::new();
    let text = Session::new("s").shell("make").text;
    project.write("cut.jsonl", &text[..text.len() - 9]);
    let events = &reach(&project, &["cut.jsonl"])["events"];
    assert_eq!([&events["PreToolUse"], &events["PostToolUse"]], [1, 0]);
}

#[test]
fn a_path_that_is_missing_or_no_transcript_is_named() {
    let project = Project::new();
    project.write("notes.json", "{\n\"a\": 1}");
    insta::assert_snapshot!(project.hookwright(&["reach", "notes.json"]), @r"
    exit 3
    COULD NOT VERIFY
      No transcripts were found. Name files or folders, or try --all-projects.
      Could not read notes.json: it is not a transcript of a known agent.
    ");
    insta::assert_snapshot!(project.hookwright(&["reach", "gone"]), @r"
    exit 1
    --- stderr
    error: cannot read gone: No such file or directory (os error 2)
    ");
}

proptest! {
    #![proptest_config(Config { cases: 12, rng_seed: RngSeed::Fixed(7), ..Config::default() })]

    #[test]
    fn no_damage_stops_a_replay_or_adds_a_call(holes in prop::collection::vec((0..18_000usize, 1..300usize), 1..20)) {
        let project = Project::new();
        for name in ["claude.jsonl", "codex.jsonl", "gemini.jsonl", "copilot.jsonl"] {
            let mut bytes = std::fs::read(sample(name)).unwrap();
            for &(start, length) in &holes {
                let start = start * bytes.len() / 18_000;
                bytes[start..].iter_mut().take(length).for_each(|byte| *byte = 0);
            }
            project.write(&format!("past/{name}"), bytes);
        }
        prop_assert!(reach(&project, &["past"])["events"]["PreToolUse"].as_u64() <= Some(22));
    }
}
