//! `hookwright hooks`: the operations through their face for scripts, then the other two faces.

mod browser;
mod codex;
mod rules;
mod safety;
mod screen;
mod tmux;
mod web;

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::support::{Done, Project, bash};

const FILE: &str = ".claude/settings.json";

const SETTINGS: &str = r#"{
    "model": "large",
    "hooks": {
        "PreToolUse": [
            {
                "matcher": "Bash",
                "hooks": [
                    { "type": "command", "command": "echo first" },
                    { "type": "command", "command": "echo second", "timeout": 5 }
                ]
            }
        ],
        "Stop": [{ "hooks": [{ "type": "command", "command": "echo third", "async": true }] }]
    }
}
"#;

const DENY: &str = "echo 'Not today.' >&2; exit 2";

fn project() -> Project {
    let project = Project::new();
    project.write(FILE, SETTINGS);
    project
}

/// Runs `hookwright hooks`, which must succeed.
fn hooks(project: &Project, args: &[&str]) -> Done {
    let done = project.hookwright(&[&["hooks"], args].concat());
    assert_eq!(done.code, 0, "{args:?}: {done}");
    done
}

/// Runs `hookwright hooks`, which must fail, and gives its message.
fn refused(project: &Project, args: &[&str]) -> String {
    let done = project.hookwright(&[&["hooks"], args].concat());
    assert_eq!(done.code, 1, "{args:?}: {done}");
    done.stderr
}

fn listed(project: &Project) -> Vec<Value> {
    hooks(project, &["list", "--json"]).json()["hooks"].as_array().unwrap().clone()
}

fn column(project: &Project, name: &str) -> Vec<String> {
    listed(project).iter().map(|hook| hook[name].as_str().unwrap().to_owned()).collect()
}

fn add(project: &Project, command: &str, more: &[&str]) -> String {
    let args = [&["add", "--json", "--event", "PreToolUse", "--command", command], more].concat();
    hooks(project, &args).json()["id"].as_str().unwrap().to_owned()
}

/// Waits until `look` succeeds, and otherwise fails with what it last saw.
fn eventually(mut look: impl FnMut() -> Result<(), String>) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while let Err(seen) = look() {
        assert!(Instant::now() < deadline, "{seen}");
        std::thread::sleep(Duration::from_millis(50));
    }
}

fn decision(project: &Project) -> Value {
    project.hookwright_with_input(&["run"], project.payload(bash("ls"))).json()["decision"].take()
}

#[test]
fn without_a_terminal_it_prints_the_list() {
    let project =
        project().rules("[rules.frozen]\nverdict = 'refuses'\nwhy = 'Final.'\nwhen.writes = 'x'");
    project.write(".gemini/settings.json", r#"{"hooks": {"AfterAgent": [{"hooks": [{"type": "command", "command": "echo \u001b[2J"}]}]}}"#);
    hooks(&project, &["disable", &column(&project, "id")[1]]);
    let list = hooks(&project, &[]).stdout;
    assert_eq!(list, hooks(&project, &["list"]).stdout);
    insta::assert_snapshot!(list.split("Built-in").next().unwrap());
}

#[test]
fn an_added_hook_runs_and_a_disabled_one_does_not() {
    let project = project();
    let id = add(&project, DENY, &["--matcher", "Bash"]);
    assert_eq!(decision(&project), "deny");
    hooks(&project, &["disable", &id]);
    assert_eq!(decision(&project), "none");
    hooks(&project, &["enable", &id]);
    assert_eq!(decision(&project), "deny");
    hooks(&project, &["remove", &id]);
    assert_eq!(project.read(FILE), SETTINGS);
}

#[test]
fn switching_keeps_ids_and_order_and_gives_back_the_same_bytes() {
    let commented = SETTINGS.replace("\"large\",", "\"large\", // mine");
    let flat = r#"{"version":1,"hooks":{"preToolUse":[{"bash":"a"},{"bash":"b"},{"bash":"a"}]}}"#;
    for (file, text) in [
        (FILE, SETTINGS.to_owned()),
        ("~/.waibee/settings.json", format!("\u{feff}{}", commented.replace('\n', "\r\n"))),
        (".github/hooks/mine.json", flat.to_owned()),
    ] {
        let project = Project::named("my projèct");
        project.write(file, &text);
        let ids = column(&project, "id");
        for (change, state, order) in [("disable", "off", [1, 0, 2]), ("enable", "on", [1, 2, 0])] {
            for at in order {
                hooks(&project, &[change, &ids[at]]);
                assert_eq!(column(&project, "id"), ids);
            }
            assert_eq!(column(&project, "state"), [state; 3]);
        }
        assert_eq!(project.read(file), text);
    }
}

#[test]
fn ids_survive_edits_to_other_hooks_and_differ_between_files() {
    let project = project();
    let ids = column(&project, "id");
    hooks(&project, &["remove", &ids[0]]);
    let added = add(&project, "echo fourth", &[]);
    assert_eq!(column(&project, "id"), [&*ids[1], &added, &ids[2]]);
    assert_ne!(add(&project, "echo fourth", &["--file", ".claude/settings.local.json"]), added);
}

#[test]
fn adding_twice_switches_the_first_on() {
    let project = project();
    let id = add(&project, "echo once", &["--async"]);
    let text = project.read(FILE);
    hooks(&project, &["disable", &id]);
    assert_eq!(add(&project, "echo once", &["--async"]), id);
    assert_eq!(project.read(FILE), text);
}

#[test]
fn each_agent_gets_its_own_layout() {
    let project = Project::new();
    let handler = json!({ "type": "command", "command": "true" });
    let flat = json!({ "version": 1, "hooks": { "preToolUse": [handler] } });
    for (place, event, file, expected) in [
        (
            ["--agent", "gemini"],
            "BeforeTool",
            ".gemini/settings.json",
            json!({ "hooks": { "BeforeTool": [{ "hooks": [handler] }] } }),
        ),
        (["--agent", "cursor"], "preToolUse", ".cursor/hooks.json", flat.clone()),
        (["--file", ".github/hooks/new.json"], "preToolUse", ".github/hooks/new.json", flat),
    ] {
        hooks(&project, &[&["add", "--event", event, "--command", "true"], &place[..]].concat());
        assert_eq!(serde_json::from_str::<Value>(&project.read(file)).unwrap(), expected);
    }
}

#[test]
fn any_other_file_is_managed_by_naming_it() {
    let project = Project::new();
    let id = add(&project, DENY, &["--file", "ci/hooks.json"]);
    assert!(listed(&project).is_empty());
    let typo = ["add", "--event", "Stop", "--command", "true", "--file", ".claude/setings.json"];
    assert!(hooks(&project, &typo).stderr.contains("No agent loads .claude/setings.json"));
    hooks(&project, &["disable", &id, "--file", "ci/hooks.json"]);
    let list = hooks(&project, &["list", "--json", "--file", "ci/hooks.json"]).json();
    assert_eq!(list["hooks"][0]["enabled"], false);
}

#[test]
fn what_the_agent_would_not_accept_is_refused() {
    let project = project();
    let lines = [
        "--event pretooluse --command true",
        "--event PreToolUse --command true --agent gemini",
        "--event PreToolUse --command true --matcher Bash(",
        "--event Stop --command true --matcher Bash",
        "--event Stop --command ",
        "--event AfterAgent --command true --async --agent gemini",
        "--event Stop --command true --agent opencode",
        "--event Stop --command true --file .codex/config.toml",
        "--event Stop --command true --file notes.txt",
    ];
    let say = |line: &str| refused(&project, &format!("add {line}").split(' ').collect::<Vec<_>>());
    insta::assert_snapshot!(lines.map(|line| format!("{line}\n{}", say(line))).join("\n"));
    assert_eq!(project.git(&["status", "--short"]), "?? .claude/\n");
    assert_eq!(project.read(FILE), SETTINGS);
}

#[test]
fn hookwrights_own_hooks_are_one_row_that_switches_as_one() {
    let project = project();
    project.hookwright(&["install", "claude", "--scope", "project"]);
    let (installed, ids) = (project.read(FILE), column(&project, "id"));
    assert_eq!(ids.len(), 4);
    let notice = || hooks(&project, &["list", "--json"]).json()["notice"].take();
    assert_eq!(notice(), Value::Null);
    hooks(&project, &["disable", &ids[3]]);
    assert!(notice().as_str().unwrap().starts_with("No rule is enforced"));
    hooks(&project, &["enable", &ids[3]]);
    assert_eq!(project.read(FILE), installed);
    hooks(&project, &["remove", &ids[3]]);
    assert_eq!(project.read(FILE), SETTINGS);
}

#[test]
fn the_journal_says_when_a_rule_fired_and_when_a_hook_was_due() {
    let project = project();
    project.hook(bash("git commit --no-verify"));
    let list = hooks(&project, &["list", "--json"]).json();
    let dated = |kind: &str, time: &str, name: &str| -> Vec<Value> {
        let rows = list[kind].as_array().unwrap().iter();
        rows.filter(|row| row[time].is_string()).map(|row| row[name].clone()).collect()
    };
    assert_eq!(dated("rules", "lastFired", "id"), ["git.no-verify"]);
    assert_eq!(dated("hooks", "lastDue", "command"), ["echo first", "echo second"]);
    assert!(dated("hooks", "lastFired", "command").is_empty());
}

#[test]
fn doctors_findings_stand_with_their_hooks_and_warn_of_a_new_one() {
    let project = project();
    project.write(".gemini/settings.json", "{");
    let line = ["add", "--event", "PreToolUse", "--matcher", "bash", "--command", "echo lost"];
    assert!(hooks(&project, &line).stderr.contains("calls it `Bash`, not `bash`"));
    let list = hooks(&project, &["list", "--json"]).json();
    let codes =
        list["hooks"].as_array().unwrap().iter().map(|it| it["findings"][0]["code"].as_str());
    assert_eq!(codes.collect::<Vec<_>>(), [None, None, Some("matcher-case"), None]);
    assert_eq!(list["problems"][0]["place"], ".gemini/settings.json:1");
}

#[test]
fn switches_outside_an_entry_are_shown() {
    let project = project().rules("[rules.broken");
    project.write(".claude/settings.local.json", r#"{"disableAllHooks": true}"#);
    let named = json!({ "type": "command", "command": "true", "name": "lint" });
    let hooks_and_switch = json!({ "hooksConfig": { "disabled": ["lint"] }, "hooks": { "AfterAgent": [{ "hooks": [named] }] } });
    project.write(".gemini/settings.json", hooks_and_switch.to_string());
    let line = ["add", "--agent", "codex", "--event", "Stop", "--command", "true"];
    assert!(hooks(&project, &line).stdout.contains("until you have trusted this project"));

    assert_eq!(column(&project, "state")[3..], ["untrusted", "off"]);
    assert!(refused(&project, &["enable", &column(&project, "id")[4]]).contains("hooksConfig"));
    let problems = hooks(&project, &["list", "--json"]).json()["problems"].take();
    let codes: Vec<_> = problems.as_array().unwrap().iter().map(|it| &it["code"]).collect();
    assert_eq!(codes, ["hooks-switched-off", "rule-file"]);
}
