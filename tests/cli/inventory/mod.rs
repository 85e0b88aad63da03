//! `hookwright inventory`.

mod checking;
mod writing;

use serde_json::{Value, json};

use crate::support::{Done, Project};

const PAGE: &str = "docs/HOOKS.md";
const SETTINGS: &str = ".claude/settings.json";
const GUARD: &str = "\"$CLAUDE_PROJECT_DIR\"/.claude/hooks/guard.sh";

const RULES: &str = r#"
[rules.frozen]
verdict = "refuses"
why = "Applied migrations never change."
when.writes = "migrations/**"
when.exists = true
gate = true
"#;

/// Each hook is an event, a matcher and a command.
fn settings(hooks: &[(&str, &str, &str)]) -> String {
    let mut events = json!({});
    for &(event, matcher, command) in hooks {
        let group =
            json!({ "matcher": matcher, "hooks": [{ "type": "command", "command": command }] });
        let mut groups = events[event].as_array().cloned().unwrap_or_default();
        groups.push(group);
        events[event] = Value::Array(groups);
    }
    json!({ "hooks": events }).to_string()
}

/// One rule and one script.
fn project() -> Project {
    let project = Project::new().rules(RULES);
    project.write(SETTINGS, settings(&[("PreToolUse", "Bash", GUARD)]));
    project
}

fn check(project: &Project) -> Done {
    project.hookwright(&["inventory", "--check"])
}

fn write(project: &Project) -> Done {
    project.hookwright(&["inventory", "--write"])
}

fn everything() -> Project {
    let project = Project::new().rules(&format!(
        r#"{RULES}
        [rules.use-pnpm]
        verdict = "rewrites"
        replace = {{ "npm install|i" = "pnpm install" }}

        [rules.green]
        verdict = "refuses"
        when.changed = ["*.rs", "Cargo.toml"]
        unless.branch = "spike/*"
        run = "cargo test"

        [hooks.guard]
        registered = "./.claude/hooks/guard.sh"
        verdict = "refuses"
        why = "Nothing is deployed by hand."
        "#
    ));
    let inline = "jq -r .tool_input.file_path | xargs --no-run-if-empty npx prettier --write";
    let hooks = [
        ("PreToolUse", "Bash", GUARD),
        ("PreToolUse", "Write", GUARD),
        ("PostToolUse", "Edit|Write", inline),
    ];
    project.write(SETTINGS, settings(&hooks));
    project
        .write(".codex/hooks.json", settings(&[("PreToolUse", "Bash", ".claude/hooks/guard.sh")]));
    let front =
        "---\nhooks:\n  Stop:\n    - hooks:\n        - {type: command, command: ./check.sh}\n---\n";
    project.write(".claude/skills/deploy/SKILL.md", front);
    project.write(".claude/agents/reviewer.md", front);
    project.write(".claude/skills/kit/.claude-plugin/plugin.json", r#"{"name": "kit"}"#);
    let start = [("SessionStart", "", "node ${CLAUDE_PLUGIN_ROOT}/start.js")];
    project.write(".claude/skills/kit/hooks/hooks.json", settings(&start));
    project.write("~/.claude/settings.json", settings(&[("Stop", "", "~/bin/chime")]));
    project.write(".claude/settings.local.json", settings(&[("Stop", "", "say done")]));
    project.write(
        "~/.config/hookwright/hookwright.toml",
        "[rules.mine]\nverdict='warns'\nwhy='Mine.'",
    );
    assert_eq!(project.hookwright(&["install", "claude", "gemini", "--scope", "project"]).code, 0);
    project
}

#[test]
fn the_screen_lists_the_projects_the_personal_and_the_built_in() {
    let done = everything().hookwright(&["inventory"]);
    let (own, built_in) = done.stdout.split_once("Built in\n").unwrap();
    assert!(done.code == 0 && built_in.contains("git.no-verify"), "{done}");
    insta::assert_snapshot!(own);
}

#[test]
fn the_page_holds_only_what_is_the_projects() {
    let project = everything();
    let done = write(&project);
    insta::assert_snapshot!(format!("{done}\n{}", project.read(PAGE)));
}

#[test]
fn json_has_every_row_and_every_problem() {
    let report = project().hookwright(&["inventory", "--check", "--json"]).json();
    assert_eq!(
        report["rows"].as_array().unwrap().last().unwrap(),
        &json!({
            "hook": ".claude/hooks/guard.sh", "kind": "registration", "scope": "project",
            "owner": null, "events": ["PreToolUse"], "matchers": ["Bash"], "verdict": null,
            "does": "Runs in Claude Code.", "rule": "", "file": SETTINGS, "line": 1,
            "standing": "active",
        })
    );
    assert_eq!(report["problems"].as_array().unwrap().len(), 2);
}
