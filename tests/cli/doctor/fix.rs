//! `doctor --fix`.

use std::fs;
use std::os::unix::fs::{MetadataExt, symlink};

use super::{cases, doctor, faults};
use crate::killing::{CHANGING_CALLS, was_killed};
use crate::support::Project;

const SETTINGS: &str = ".claude/settings.json";
const MENDABLE: &str = r#"{
	"permissions": {"allow": ["Bash(ls)",]},
	"hooks": {
		"PreToolUSe": [
			{"matcher": "bash", "hooks": [{"command": ".claude/guard.sh"}]},
			{"matcher": "mcp__db", "hooks": [{"type": "command", "command": "sh $CLAUDE_PROJECT_DIR/log.sh"}]}
		]
	}
}
"#;

fn mendable(settings: &str) -> Project {
    let project = Project::new();
    project.write(SETTINGS, settings);
    project.write(".claude/guard.sh", "#!/bin/sh\r\nexit 0\r\n");
    project.write("log.sh", "exit 0\n");
    project
}

#[test]
fn repairs_are_shown_as_a_diff_and_leave_no_fault() {
    let project = mendable(MENDABLE);
    insta::assert_snapshot!(doctor(&project, &["--fix"]));
    assert_eq!(project.read(".claude/guard.sh"), "#!/bin/sh\nexit 0\n");
    assert_eq!(doctor(&project, &["--fix", "--json"]).json().get("fixed"), None);
}

#[test]
fn a_file_keeps_its_line_ends_and_its_byte_order_mark() {
    let as_saved = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let (plain, saved) = (mendable(MENDABLE), mendable(&as_saved(MENDABLE)));
    for project in [&plain, &saved] {
        assert_eq!(doctor(project, &["--fix"]).code, 0);
    }
    assert_eq!(saved.read(SETTINGS), as_saved(&plain.read(SETTINGS)));
}

#[test]
fn a_linked_file_is_replaced_in_one_step_and_stays_linked() {
    let project = mendable(MENDABLE);
    let original = project.path("~/dotfiles.json");
    fs::rename(project.path(SETTINGS), &original).unwrap();
    symlink(&original, project.path(SETTINGS)).unwrap();
    let before = fs::metadata(&original).unwrap();
    assert_eq!(doctor(&project, &["--fix"]).code, 0);
    let after = fs::metadata(&original).unwrap();
    assert!(project.path(SETTINGS).is_symlink());
    assert_eq!(after.mode(), before.mode());
    assert_ne!(after.ino(), before.ino(), "it was rewritten in place");
}

#[test]
fn geminis_file_loses_its_byte_order_mark_and_keeps_its_comments() {
    let settings = |timeout| {
        let handler = format!(r#"{{"type": "command", "command": "true", "timeout": {timeout}}}"#);
        format!("// Mine.\n{{\"hooks\": {{\"AfterTool\": [{{\"hooks\": [{handler}]}}]}}}}\n")
    };
    let project = Project::new();
    project.write(".gemini/settings.json", format!("\u{feff}{}", settings(5)));
    assert_eq!(faults(&doctor(&project, &["--json"])), ["invalid-file", "timeout-unit"]);
    assert_eq!(doctor(&project, &["--fix"]).code, 0);
    assert_eq!(project.read(".gemini/settings.json"), settings(5000));
}

#[test]
fn what_takes_judgement_is_left_alone() {
    let project = cases::project(
        "on claude BeforeTool Bash: true
on claude PreToolUse Bash(git *): true
on claude PreToolUse Bash: grep -q sudo && { echo Blocked >&2; exit 1; }; exit 0
on claude Stop: \"$CLAUDE_PROJECT_DIR\"/gone.sh",
    );
    let before = project.read(SETTINGS);
    assert_eq!(faults(&doctor(&project, &["--fix", "--json"])).len(), 4);
    assert_eq!(project.read(SETTINGS), before);
}

#[test]
fn a_file_with_a_duplicate_key_is_left_alone() {
    let list = r#"[{"hooks": [{"command": "true"}]}]"#;
    let settings = format!(r#"{{"hooks": {{"Stop": {list}, "Stop": {list}}}}}"#);
    let project = mendable(&settings);
    assert_eq!(doctor(&project, &["--fix"]).code, 1);
    assert_eq!(project.read(SETTINGS), settings);
}

#[test]
fn a_file_that_cannot_be_repaired_does_not_stop_the_others() {
    let project = mendable(MENDABLE);
    project.write(".claude/guard.sh", b"#!/bin/sh\r\necho caf\xe9\r\n");
    let done = doctor(&project, &["--fix"]);
    assert!(done.stdout.contains("cannot repair .claude/guard.sh"), "{done}");
    assert!(project.read(SETTINGS).contains("\"PreToolUse\""));
    assert_eq!(done.code, 1);
}

#[test]
#[ignore = "needs strace"]
fn a_kill_leaves_each_file_whole_and_the_next_run_finishes_the_job() {
    let texts = |project: &Project| [SETTINGS, ".claude/guard.sh"].map(|file| project.read(file));
    let fixed = |project: &Project| {
        assert_eq!(doctor(project, &["--fix"]).code, 0);
        texts(project)
    };
    let (before, after) = (texts(&mendable(MENDABLE)), fixed(&mendable(MENDABLE)));
    let mut kills = 0;
    for calls in CHANGING_CALLS {
        for nth in 1.. {
            let project = mendable(MENDABLE);
            if !was_killed(&project, &["doctor", "--fix", "--json"], calls, nth) {
                break;
            }
            kills += 1;
            let [settings, script] = texts(&project);
            // Repairs come in rounds, since one uncovers the next.
            let is_whole = serde_json::from_str::<serde_json::Value>(&settings).is_ok();
            assert!(is_whole || settings == before[0], "{calls} {nth}");
            assert!([&before[1], &after[1]].contains(&&script), "{calls} {nth}");
            assert_eq!(fixed(&project), after, "{calls} {nth}");
        }
    }
    assert!(kills >= 6, "{kills}");
}
