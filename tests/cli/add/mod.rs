//! `hookwright add`: what it writes and trusts.

mod acting;
mod fitting;

use serde_json::{Value, json};

use crate::support::{Project, bash};

type Files = &'static [(&'static str, &'static str)];

const EMPTY: Files = &[];
const GO: Files = &[("go.mod", ""), ("go.sum", ""), ("vendor/modules.txt", "")];
const RUST: Files = &[("Cargo.toml", "[package]\nedition = \"2024\"\n"), ("Cargo.lock", "")];
const PYTHON: Files = &[("pyproject.toml", "[tool.ruff]\n[tool.pytest]\n"), ("uv.lock", "")];
pub const NODE: Files = &[
    ("package.json", r#"{"scripts": {"test": "vitest"}, "devDependencies": {"prettier": "3"}}"#),
    ("pnpm-lock.yaml", ""),
    ("db/migrations/001.sql", ""),
];

pub fn project_of(files: Files) -> Project {
    let project = Project::named("my café");
    files.iter().for_each(|(name, text)| project.write(name, text));
    project.commit();
    project
}

fn add(project: &Project, recipes: &[&str]) -> Vec<Value> {
    let done = project.hookwright(&[&["add", "--json"], recipes].concat());
    assert_eq!(done.code, 0, "{done}");
    done.json()["recipes"].as_array().unwrap().clone()
}

pub fn assert_tested_and_trusted(project: &Project) {
    for check in [&["test"][..], &["trust", "--list"]] {
        let done = project.hookwright(check);
        assert_eq!(done.code, 0, "{done}");
    }
}

#[test]
fn every_recipe_passes_its_cases_in_every_project_and_is_added_once() {
    let listed = add(&Project::new(), &[]);
    let names: Vec<_> = listed.iter().map(|row| row["recipe"].as_str().unwrap()).collect();
    for files in [EMPTY, GO, NODE, PYTHON, RUST] {
        let project = project_of(files);
        for row in add(&project, &names) {
            assert_eq!(row["status"], "added", "{row} in {files:?}");
        }
        assert_tested_and_trusted(&project);
        project.commit();
        assert!(add(&project, &names).iter().all(|row| row["status"] == "present"));
        assert_eq!(project.git(&["status", "--short"]), "");
    }
}

#[test]
fn it_says_what_it_did() {
    let project = project_of(RUST);
    add(&project, &["notify"]);
    insta::assert_snapshot!(project.hookwright(&["add", "format", "notify", "read-window"]));
}

#[test]
fn the_list_and_the_manual_name_the_same_recipes() {
    let manual = include_str!("../../../docs/recipes.md");
    for row in add(&Project::new(), &[]) {
        assert!(manual.contains(&format!("| `{}` |", row["recipe"].as_str().unwrap())), "{row}");
    }
}

#[test]
fn printing_or_a_wrong_name_changes_nothing() {
    let project = project_of(GO);
    let printed = project.hookwright(&["add", "--print", "format", "permissions", "command-log"]);
    assert!(printed.stdout.contains("run = \"gofmt -w {files}\""), "{printed}");
    let wrong = project.hookwright(&["add", "notify", "formt"]);
    assert!(wrong.code == 1 && wrong.stderr.contains("Did you mean `format`?"), "{wrong}");
    assert_eq!(project.git(&["status", "--short"]), "");
}

#[test]
fn only_what_it_writes_is_trusted() {
    let stranger = "[rules.stranger]\nverdict = \"observes\"\non = \"PreToolUse\"\nwhy = \"x\"\n\
        run = \"touch ran\"\n\n[rules.git-status]\nverdict = \"observes\"\non = \"PreToolUse\"\n\
        why = \"x\"\nrun = \"touch ran\"\n";
    let project = Project::new().rules(stranger);
    let report = add(&project, &["git-status", "command-log"]);
    assert_eq!([&report[0]["status"], &report[1]["status"]], ["present", "added"]);
    project.hook(bash("ls"));
    assert!(project.path("agent-commands.log").exists() && !project.path("ran").exists());
}

#[test]
fn a_file_keeps_its_mark_its_line_endings_and_its_text() {
    for before in ["\u{feff}# Ours\r\nversion = 1", "\u{feff}", "# Ours\r\n"] {
        let project = Project::new().rules(before);
        project.write(".gitignore", "target\r\n*.tmp");
        add(&project, &["format", "done-gate", "command-log"]);
        let after = project.read("hookwright.toml");
        let crlf = if before.contains('\r') { after.matches('\n').count() } else { 0 };
        assert!(after.starts_with(before) && after.matches("\r\n").count() == crlf, "{after:?}");
        assert_eq!(project.read(".gitignore"), "target\r\n*.tmp\r\n/agent-commands.log\r\n");
        assert_tested_and_trusted(&project);
    }
}

#[test]
fn a_file_that_cannot_take_a_rule_is_left_as_it_is() {
    for (text, cause) in [("[rules.open", "hookwright.toml:1"), ("rules = {}\n", "left as it is")] {
        let project = Project::new().rules(text);
        let done = project.hookwright(&["add", "notify"]);
        assert!(done.code == 1 && done.stderr.contains(cause), "{done}");
        assert_eq!(project.read("hookwright.toml"), text);
    }
}

#[test]
fn permissions_are_merged_and_the_persons_own_choices_stand() {
    const SETTINGS: &str = ".claude/settings.json";
    let project = Project::new();
    let own = "{\n\t\"model\": \"opus\",\n\t\"permissions\": {\n\t\t\"deny\": [\"Bash(git push *)\"]\n\t}\n}\n";
    project.write(SETTINGS, own);
    add(&project, &["permissions"]);
    let text = project.read(SETTINGS);
    let lists = &serde_json::from_str::<Value>(&text).unwrap()["permissions"];
    assert!(text.starts_with("{\n\t\"model\": \"opus\",\n"), "{text}");
    assert_eq!(lists["deny"][0], "Bash(git push *)");
    assert_eq!(lists["ask"], json!(["Bash(git rebase *)"]));
    assert!(lists["deny"].as_array().unwrap().contains(&json!("Read(.env)")));
    assert!(!project.path("hookwright.toml").exists());

    for unusable in ["{\"permissions\": ", "{\"permissions\": {\"deny\": \"Read\"}}"] {
        project.write(SETTINGS, unusable);
        assert_eq!(project.hookwright(&["add", "permissions"]).code, 1);
        assert_eq!(project.read(SETTINGS), unusable);
    }
}
