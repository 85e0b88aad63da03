//! What the recipes take from a project, and from its history.

use serde_json::Value;

use super::{Files, add, assert_tested_and_trusted, project_of};
use crate::reach::Session;
use crate::support::Project;

const FITTED: [&str; 4] = ["format", "protect-paths", "done-gate", "package-manager"];

fn notes(report: &[Value]) -> String {
    let notes = report.iter().flat_map(|row| row["notes"].as_array().unwrap());
    notes.map(|note| format!("{}\n", note.as_str().unwrap())).collect()
}

#[test]
fn each_toolchain_gets_its_own_commands() {
    let projects: [Files; 8] = [
        &[("package.json", "\u{feff}{\"scripts\": {\"test\": \"jest\"}}"), ("yarn.lock", "")],
        &[("package.json", "{}"), ("biome.json", ""), ("bun.lock", ""), ("bun.lockb", "")],
        &[("package.json", "{"), (".prettierrc.json", ""), ("package-lock.json", "")],
        &[("pyproject.toml", "black\r\nruff\r\n"), ("poetry.lock", ""), ("manage.py", "")],
        &[("Gemfile", ""), ("spec/a_spec.rb", ""), ("db/migrate/1.rb", "")],
        &[("Makefile", "test: all\n"), ("dist/a", ""), ("vendor/a", ""), (".gitignore", "dist")],
        &[("a/yarn.lock", ""), ("b/package-lock.json", "")],
        &[
            ("Cargo.toml", "[workspace]"),
            ("crates/core/Cargo.toml", ""),
            ("services/l'été 2/go.mod", ""),
            ("services/l'été 2/generated/a.go", ""),
            ("examples/demo/package.json", "{}"),
        ],
    ];
    let report = projects.map(|files| {
        let project = project_of(files);
        let notes = notes(&add(&project, &FITTED));
        assert_tested_and_trusted(&project);
        format!("{:?}\n{notes}", files.iter().map(|file| file.0).collect::<Vec<_>>())
    });
    insta::assert_snapshot!(report.join("\n"));
}

#[test]
fn thresholds_come_from_history_or_say_that_they_are_a_guess() {
    const MEASURED: [&str; 3] = ["read-window", "context-warning", "foreground-checks"];
    let project = Project::new();
    assert_eq!(notes(&add(&project, &MEASURED)).matches("is a guess").count(), 3);
    assert_eq!(project.read("hookwright.toml").matches("is a guess").count(), 3);

    let project = Project::new();
    let session = (1..=11).fold(Session::new("s"), |session, turn| {
        let session = session.prompt("Go on.").read("/home/dev/project/a.rs", turn * 70);
        session.in_background("cargo clippy --tests", 8)
    });
    project.write("~/.claude/projects/-home-dev-project/s.jsonl", session.text);
    insta::assert_snapshot!(notes(&add(&project, &MEASURED)));
    let rules = project.read("hookwright.toml");
    assert!(rules.contains("set.limit = 700") && !rules.contains("guess"), "{rules}");
    assert_tested_and_trusted(&project);
}
