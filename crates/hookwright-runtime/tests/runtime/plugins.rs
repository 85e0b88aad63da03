//! Which plugins are loaded. The expectations were measured on Claude Code.

use hookwright_runtime::{Event, plugins};
use serde_json::{Value, json};

use crate::support::*;

fn add_plugin(project: &Project, root: &str, manifest: Value) {
    project.write(&format!("{root}/.claude-plugin/plugin.json"), manifest);
    let hook = command(r#"echo "$CLAUDE_PLUGIN_ROOT $CLAUDE_PLUGIN_DATA" >> seen"#);
    project.write(&format!("{root}/hooks/hooks.json"), settings("Stop", &[hook]));
}

fn ids(project: &Project) -> Vec<String> {
    plugins::discover(&project.folders).into_iter().map(|plugin| plugin.id).collect()
}

#[test]
fn a_named_plugin_in_the_skills_folder_loads_unless_it_is_switched_off() {
    let project = Project::new();
    add_plugin(&project, "~/.claude/skills/a", json!({ "name": "on" }));
    add_plugin(&project, "~/.claude/skills/b", json!({}));
    add_plugin(&project, "~/.claude/skills/c", json!({ "name": "off" }));
    add_plugin(&project, "~/.claude/skills/d", json!({ "name": "d", "defaultEnabled": false }));
    let switches = json!({ "enabledPlugins": { "off@skills-dir": false } });
    project.write("~/.claude/settings.json", switches);
    assert_eq!(ids(&project), ["on@skills-dir"]);

    let _ = project.waibee(&Event::stop(false));
    let claude = project.folders.claude.display();
    let expected = format!("{claude}/skills/a {claude}/plugins/data/on-skills-dir\n");
    assert_eq!(project.read("seen"), expected);
}

#[test]
fn an_installed_plugin_loads_only_when_enabled() {
    let project = Project::new();
    let copy = |name: &str| json!({ "installPath": project.path(&format!("~/cache/{name}")) });
    let elsewhere = json!({ "installPath": "/old", "projectPath": "/other" });
    let installed = json!({ "plugins": { "a@m": [elsewhere, copy("a")], "b@m": [copy("b")] } });
    project.write("~/.claude/plugins/installed_plugins.json", installed);
    project.write(".claude/settings.json", json!({ "enabledPlugins": { "a@m": true } }));
    assert_eq!(ids(&project), ["a@m"]);
    assert_eq!(plugins::discover(&project.folders)[0].root, project.path("~/cache/a"));
}

#[test]
fn a_marketplace_that_is_a_folder_is_loaded_in_place() {
    let project = Project::new();
    let known =
        json!({ "m": { "source": { "source": "directory", "path": project.path("~/m") } } });
    project.write("~/.claude/plugins/known_marketplaces.json", known);
    let catalogue = json!({ "plugins": [{ "name": "a", "source": "./a" }] });
    project.write("~/m/.claude-plugin/marketplace.json", catalogue);
    project.write("~/.claude/settings.json", json!({ "enabledPlugins": { "a@m": true } }));
    assert_eq!(plugins::discover(&project.folders)[0].root, project.path("~/m/a"));
}

#[test]
fn a_manifest_adds_hooks_by_file_or_inline() {
    let project = Project::new();
    let inline = &settings("Stop", &[command(": inline")])["hooks"];
    add_plugin(&project, "~/.claude/skills/a", json!({ "name": "a", "hooks": "./more.json" }));
    add_plugin(&project, "~/.claude/skills/b", json!({ "name": "b", "hooks": inline }));
    project.write("~/.claude/skills/a/more.json", settings("Stop", &[command(": more")]));
    let outcome = project.waibee(&Event::stop(false));
    assert!(matches!(commands(&outcome)[..], [_, ": more", _, ": inline"]), "{outcome:#?}");
}

#[test]
fn a_plugin_that_came_with_the_project_needs_trust() {
    let project = Project::new();
    add_plugin(&project, ".claude/skills/a", json!({ "name": "a" }));
    let outcome = project.untrusted().load().dispatch(&Event::stop(false));
    assert_eq!(outcome.hooks, []);
    assert_warns(&outcome, ".claude/skills/a/hooks/hooks.json");
    assert_eq!(project.waibee(&Event::stop(false)).hooks.len(), 1);
}
