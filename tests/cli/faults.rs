//! Bad input and a bad machine. The guard still answers in due form, and still guards.

use std::fs;
use std::process::Command;

use serde_json::json;

use crate::rules::decision;
use crate::support::{Done, PROGRAM, Project, bash, tool};

const HARM: &str = "git reset --hard";
const STATE: &str = "~/.local/state/hookwright";

/// A project in which [`HARM`] would lose work.
fn dirty_project() -> Project {
    let project = Project::new();
    project.write("work.txt", "committed");
    project.commit();
    project.write("work.txt", "hours of work");
    project
}

/// `hook` with at most 1 GB of memory, after `adjust`.
fn hook(
    project: &Project,
    input: impl AsRef<[u8]>,
    adjust: impl FnOnce(&mut Command) -> &mut Command,
) -> Done {
    let mut command = project.command("/bin/sh");
    let script = "ulimit -v 1000000 2>/dev/null; exec \"$0\" hook --agent claude";
    project.finish(adjust(command.args(["-c", script, PROGRAM])), input)
}

fn judge(project: &Project, line: &str) -> String {
    decision(&hook(project, project.payload(bash(line)), |it| it))
}

#[test]
fn input_that_is_no_event_gets_a_notice() {
    let project = Project::new();
    let nested = "[".repeat(100_000);
    let mistyped = json!({ "hook_event_name": 7, "tool_input": [] }).to_string();
    for input in ["", "not json", "[]", "{\"hook_event_name\":", &mistyped, &nested] {
        let done = hook(&project, input, |it| it);
        assert_eq!(decision(&done), "none");
        assert!(done.json()["systemMessage"].is_string(), "{done}");
    }
}

#[test]
fn half_a_surrogate_pair_hides_nothing() {
    let project = dirty_project();
    let payload = project.payload(bash(&format!("{HARM} # CUT"))).replace("CUT", "\\ud83d");
    assert_eq!(decision(&hook(&project, payload, |it| it)), "deny");
}

#[test]
fn a_credential_at_the_end_of_a_huge_write_is_found() {
    let project = Project::new();
    let content =
        "let a = 1;\n".repeat(2_000_000) + concat!("ghp_", "x7Kq2mZp9Lw4Vb8Nc1Rt6Yh3Js5Df0Ga2UeX");
    let write = tool("Write", json!({ "file_path": project.path("a.js"), "content": content }));
    assert_ne!(decision(&hook(&project, project.payload(write), |it| it)), "none");
}

#[test]
fn no_size_or_shape_of_line_carries_harm_through() {
    let project = dirty_project();
    let distinct: String = (0..50_000).map(|number| format!("echo {number}; ")).collect();
    let lines = [
        format!("echo {}{HARM}{}", "$(".repeat(20_000), ")".repeat(20_000)),
        format!("{}{HARM}{}", "( ".repeat(20_000), " )".repeat(20_000)),
        format!("{distinct}{HARM}"),
        format!("{}{HARM}", distinct.replace("echo", "rm")),
        format!("{}{HARM}", "true && ".repeat(50_000)),
        format!("echo {}; {HARM}", "{a,b}".repeat(60)),
        format!("echo {{1..999999999}}; {HARM}"),
        (0..2000).map(|number| format!("echo {{1..9999}}x{number}; ")).collect::<String>() + HARM,
        format!("ls {}; {HARM}", "/*/..".repeat(30)),
        format!("{HARM}\nif ("),
    ];
    for line in lines {
        assert_ne!(judge(&project, &line), "none", "{}", &line[..line.len().min(40)]);
    }
}

#[test]
fn the_guard_needs_no_state_folder_and_no_home() {
    let project = dirty_project();
    project.write("~/.local", "a file where the state folder would be");
    assert_eq!([judge(&project, HARM), judge(&project, "ls")], ["deny", "none"]);
    let homeless = hook(&project, project.payload(bash(HARM)), |it| {
        it.env("HOME", "")
            .env("XDG_STATE_HOME", project.path("~/.local"))
            .env("XDG_CONFIG_HOME", project.path("~/.local"))
    });
    assert_eq!(decision(&homeless), "deny");
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_changes_no_answer() {
    let project = dirty_project();
    judge(&project, "ls");
    for file in fs::read_dir(project.path(STATE).join("journal")).unwrap().flatten() {
        fs::remove_file(file.path()).unwrap();
        std::os::unix::fs::symlink("/dev/full", file.path()).unwrap();
    }
    assert_eq!([judge(&project, HARM), judge(&project, "ls")], ["deny", "none"]);
}

#[test]
fn a_stop_gate_that_cannot_count_holds_no_turn() {
    let project = dirty_project().rules("[rules.done]\nverdict = 'refuses'\non = 'Stop'");
    project.write("~/.local", "");
    let answer = project.hook(json!({ "hook_event_name": "Stop" })).json();
    assert!(answer["decision"].is_null() && answer["systemMessage"].is_string(), "{answer}");
}

#[test]
fn damaged_state_changes_no_answer() {
    let project = dirty_project().rules("[rules.a]\nverdict = 'refuses'\nwhen.runs = 'deploy'");
    for args in [&["off", "downloads"][..], &["trust"]] {
        project.hookwright(args);
    }
    let damages: [fn(&mut Vec<u8>); 3] = [
        |it| it.iter_mut().step_by(97).for_each(|byte| *byte ^= 1),
        |it| it.truncate(it.len() / 2),
        Vec::clear,
    ];
    for damage in damages {
        judge(&project, "cat work.txt");
        for entry in walkdir::WalkDir::new(project.path(STATE)).into_iter().flatten() {
            if let Ok(mut bytes) = fs::read(entry.path()) {
                damage(&mut bytes);
                fs::write(entry.path(), bytes).unwrap();
            }
        }
        assert_eq!(
            [HARM, "deploy", "ls"].map(|line| judge(&project, line)),
            ["deny", "deny", "none"]
        );
    }
    assert_eq!(project.hookwright(&["off"]).code, 0);
    assert_eq!(judge(&project, HARM), "none");
}

#[test]
fn a_missing_or_hanging_git_cannot_rule_out_a_loss() {
    let project = dirty_project();
    project.write_executable("~/hanging/git", "#!/bin/sh\nexec /bin/sleep 600");
    for folder in ["~/nothing", "~/hanging"] {
        let ask = |line| {
            decision(&hook(&project, project.payload(bash(line)), |it| {
                it.env("PATH", project.path(folder))
            }))
        };
        assert_ne!(ask(HARM), "none");
        assert_eq!(ask("git status"), "none");
    }
}

#[test]
fn many_sessions_at_once_lose_no_journal_line() {
    let project = dirty_project();
    std::thread::scope(|scope| {
        for session in 0..32 {
            let project = &project;
            scope.spawn(move || {
                for (line, expected) in [("cat work.txt", "none"), ("git push --force", "stopped")]
                {
                    let mut call = bash(line);
                    call["session_id"] = session.to_string().into();
                    assert_eq!(decision(&project.hook(call)) == "none", expected == "none");
                }
            });
        }
    });
    let files = fs::read_dir(project.path(STATE).join("journal")).unwrap().flatten();
    let text: String = files.map(|file| fs::read_to_string(file.path()).unwrap()).collect();
    assert_eq!(
        text.lines().filter(|line| serde_json::from_str::<serde_json::Value>(line).is_ok()).count(),
        64
    );
}

#[test]
fn a_git_that_is_only_slow_is_waited_for() {
    let project = Project::new();
    project.commit();
    let git = project.finish(project.command("sh").args(["-c", "command -v git"]), "").stdout;
    let script = format!(
        "#!/bin/sh\ncase \"$*\" in *status*) /bin/sleep 2;; esac\nexec {} \"$@\"",
        git.trim()
    );
    project.write_executable("~/slow/git", &script);
    let done = hook(&project, project.payload(bash("git reset --hard")), |it| {
        it.env("PATH", project.path("~/slow"))
    });
    assert_eq!(decision(&done), "none");
}
