//! `hookwright install` and `hookwright uninstall`.

mod codex;
mod files;
mod killed;

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::PathBuf;

use serde_json::Value;

use crate::support::{Done, PROGRAM, Project, bash};

const CLAUDE: &str = "~/.claude/settings.json";

const GROUPS: &str = r#"{
    "model": "größer",
    "hooks": {
        "SessionStart": [ { "matcher": "startup", "hooks": [{"type":"command","command":"./theirs.sh"}] } ],
        "SessionEnd": []
    }
}"#;

const FLAT: &str = "{\n\t\"hooks\": {\"preToolUse\": [{\"command\": \"./theirs.sh\"}]}\n}\n";

/// Each agent's files for the user and for the project, with other people's entries.
pub const THEIRS: [(&str, &str); 11] = [
    (CLAUDE, GROUPS),
    (".claude/settings.json", GROUPS),
    ("~/.codex/hooks.json", r#"{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"x"}]}]}}"#),
    ("~/.codex/config.toml", "# mine\nmodel = 'x'  # small\n\n[features]\na = true\n# the end"),
    (".codex/hooks.json", "{\"hooks\": {}}\n"),
    ("~/.gemini/settings.json", "// mine\n{\n  \"theme\": \"dark\" // really\n}\n"),
    (".gemini/settings.json", ""),
    ("~/.copilot/hooks/hookwright.json", FLAT),
    ("~/.config/opencode/plugins/theirs.js", "export const A = async () => ({})\n"),
    ("~/.cursor/hooks.json", FLAT),
    (".cursor/hooks.json", "{}\n"),
];

const AGENTS: [&str; 6] = ["claude", "codex", "gemini", "copilot", "opencode", "cursor"];

fn succeed(project: &Project, args: &[&str]) -> Done {
    let done = project.hookwright(args);
    assert_eq!(done.code, 0, "{done}");
    done
}

fn on_all(project: &Project, command: &str, scope: &str) -> Done {
    succeed(project, &[&[command, "--scope", scope], &AGENTS[..]].concat())
}

/// Every file and folder of the home, but for git's and hookwright's own.
pub fn tree(project: &Project) -> BTreeMap<PathBuf, Option<String>> {
    let walk = walkdir::WalkDir::new(&project.home).into_iter();
    let entries =
        walk.filter_entry(|entry| entry.file_name() != ".git" && entry.file_name() != ".local");
    entries
        .flatten()
        .map(|entry| (entry.path().into(), fs::read_to_string(entry.path()).ok()))
        .collect()
}

fn settings(project: &Project, file: &str) -> Value {
    serde_json::from_str(&project.read(file)).unwrap()
}

/// Runs the registered PreToolUse command as an agent would.
fn call(project: &Project, command: &str) -> Done {
    let registered = &settings(project, CLAUDE)["hooks"]["PreToolUse"][0]["hooks"][0]["command"];
    let mut shell = project.command("/bin/sh");
    shell.env("PATH", format!("{}:/usr/bin:/bin", project.path("~/bin").display()));
    project.finish(shell.args(["-c", registered.as_str().unwrap()]), project.payload(bash(command)))
}

/// With a `PATH` that holds no agent.
fn bare(project: &Project, args: &[&str]) -> String {
    let done =
        project.finish(project.command(PROGRAM).args(args).env("PATH", project.path("~/bin")), "");
    regex::Regex::new("-[0-9a-f]{8}/").unwrap().replace_all(&done.to_string(), "-ID/").into()
}

#[test]
fn uninstall_gives_back_the_same_bytes() {
    let as_saved: [fn(&str) -> String; 3] = [
        |text| text.into(),
        |text| text.replace('\n', "\r\n"),
        |text| text.replacen('\n', "\r\n", 1),
    ];
    for saved in as_saved {
        let project = Project::named("Zoë's \"new\" project");
        THEIRS.iter().for_each(|(file, text)| project.write(file, saved(text)));
        let before = tree(&project);
        for scope in ["user", "project"] {
            on_all(&project, "install", scope);
            assert_ne!(tree(&project), before);
            on_all(&project, "uninstall", scope);
            assert_eq!(tree(&project), before);
        }
    }
}

#[test]
fn uninstall_takes_along_the_files_and_folders_that_install_made() {
    let project = Project::new();
    let before = tree(&project);
    for scope in ["user", "project"] {
        on_all(&project, "install", scope);
        on_all(&project, "uninstall", scope);
        assert_eq!(tree(&project), before);
    }
}

#[test]
fn uninstall_keeps_later_changes_and_needs_no_backup() {
    let project = Project::new();
    project.write(CLAUDE, GROUPS);
    succeed(&project, &["install", "claude"]);
    project.write(CLAUDE, project.read(CLAUDE).replace("größer", "kleiner"));
    succeed(&project, &["uninstall"]);
    assert_eq!(project.read(CLAUDE), GROUPS.replace("größer", "kleiner"));

    project.write(CLAUDE, format!("\u{feff}{GROUPS}"));
    succeed(&project, &["install", "claude"]);
    fs::remove_dir_all(project.path("~/.local")).unwrap();
    succeed(&project, &["uninstall"]);
    assert_eq!(project.read(CLAUDE), format!("\u{feff}{GROUPS}"));
}

#[test]
fn a_second_install_changes_nothing() {
    let project = Project::new();
    THEIRS.iter().for_each(|(file, text)| project.write(file, text));
    on_all(&project, "install", "user");
    let once = tree(&project);
    assert_eq!(on_all(&project, "install", "user").stdout.matches("already registered").count(), 6);
    assert_eq!(tree(&project), once);
}

#[test]
fn an_entry_written_by_hand_is_replaced_unless_it_does_more() {
    let project = Project::new();
    let with = |command| GROUPS.replace("./theirs.sh", command);
    for (command, entries) in
        [("hookwright hook --agent claude", 1), ("hookwright hook --agent claude && ./log", 2)]
    {
        project.write(CLAUDE, with(command));
        succeed(&project, &["install", "claude"]);
        assert_eq!(
            settings(&project, CLAUDE)["hooks"]["SessionStart"].as_array().unwrap().len(),
            entries
        );
        succeed(&project, &["uninstall", "claude"]);
        assert_eq!(project.read(CLAUDE).matches("hookwright").count(), entries - 1);
    }
}

#[test]
fn the_report_says_what_changed_and_what_is_left_to_do() {
    let project = Project::new();
    let nothing_found = bare(&project, &["install"]);
    project.write(CLAUDE, GROUPS);
    project.write_executable("~/bin/codex", "");
    let steps =
        [&["install"][..], &["install", "claude", "gemini", "--scope", "project"], &["uninstall"]];
    let reports =
        steps.map(|args| format!("$ hookwright {}\n{}", args.join(" "), bare(&project, args)));
    insta::assert_snapshot!(format!("{nothing_found}\n{}", reports.join("\n")));
}

#[test]
fn a_dry_run_writes_nothing() {
    let project = Project::new();
    let before = tree(&project);
    let done = succeed(&project, &["install", "codex", "--dry-run"]);
    assert!(done.stdout.contains("+trusted_hash = "), "{done}");
    assert!(tree(&project) == before && !project.path("~/.local").exists());
}

#[test]
fn the_agent_waits_longer_than_a_rule_may_run() {
    let project = Project::new();
    on_all(&project, "install", "user");
    for (file, pointer, timeout) in [
        (CLAUDE, "/hooks/Stop/0/hooks/0/timeout", 1860),
        ("~/.gemini/settings.json", "/hooks/AfterAgent/0/hooks/0/timeout", 1_860_000),
        ("~/.copilot/hooks/hookwright.json", "/hooks/agentStop/0/timeoutSec", 1860),
    ] {
        assert_eq!(settings(&project, file).pointer(pointer).unwrap(), timeout);
    }
}

#[test]
fn a_registration_survives_an_upgrade_and_a_move_and_then_gives_a_notice() {
    let rules = "[rules.a]\nverdict = 'refuses'\nwhen.runs = 'deploy'\nmessage = 'No.'";
    let project = Project::new().rules(rules);
    let link = project.path("~/Zoë's $tools/hookwright");
    project.write("~/Zoë's $tools/README", "");
    symlink(PROGRAM, &link).unwrap();
    project.finish(project.command(&link).args(["install", "claude"]), "");
    assert!(!project.read(CLAUDE).contains(PROGRAM), "the link's target changes with the version");
    assert!(call(&project, "deploy").stdout.contains("deny"));

    project.write("~/bin/README", "");
    fs::rename(link, project.path("~/bin/hookwright")).unwrap();
    assert!(call(&project, "deploy").stdout.contains("deny"));

    fs::remove_file(project.path("~/bin/hookwright")).unwrap();
    let done = call(&project, "deploy");
    assert_eq!((done.code, &*done.stderr), (0, ""));
    assert!(done.json()["systemMessage"].to_string().contains("not installed"), "{done}");
}
