//! Codex's trust records, through edits of its hooks.

use hookwright::agents::codex::trust::{Entry, Records, Standing};
use hookwright_runtime::edit::{HookFile, Shape};
use serde_json::json;

use super::succeed;
use crate::support::Project;

fn records(project: &Project) -> Records {
    Records::at(project.path("~/.codex/config.toml")).unwrap()
}

fn hooks(project: &Project) -> HookFile {
    HookFile::open(project.path("~/.codex/hooks.json"), Shape::Groups).unwrap()
}

fn add(project: &Project, command: &str, trusted: bool) {
    let (mut file, mut records) = (hooks(project), records(project));
    let id = file.add("Stop", None, &json!({ "type": "command", "command": command })).unwrap();
    if trusted {
        records.grant(&Entry::of(file.file().path(), &file.hook(&id).unwrap()).unwrap()).unwrap();
    }
    file.save().unwrap();
    records.save().unwrap();
}

/// Of the hooks on Stop, in order.
fn standings(project: &Project) -> Vec<Standing> {
    let (file, records) = (hooks(project), records(project));
    let hooks = file.hooks();
    let entries = hooks.iter().filter_map(|hook| Entry::of(file.file().path(), hook));
    entries.filter(|entry| entry.event == "Stop").map(|entry| records.standing(&entry)).collect()
}

#[test]
fn other_hooks_neither_gain_nor_lose_trust() {
    use Standing::{Trusted, Untrusted};
    let project = Project::new();
    project.write("~/.codex/config.toml", "\u{feff}model = 'x' # mine\r\n");
    add(&project, "first", true);
    succeed(&project, &["install", "codex"]);
    add(&project, "stranger", false);
    add(&project, "last", true);
    assert_eq!(standings(&project), [Trusted, Trusted, Untrusted, Trusted]);

    succeed(&project, &["uninstall", "codex"]);
    assert_eq!(standings(&project), [Trusted, Untrusted, Trusted]);
    let config = project.read("~/.codex/config.toml");
    assert!(config.starts_with("\u{feff}model = 'x' # mine\r\n"), "{config:?}");
    assert_eq!(config.matches("trusted_hash").count(), 2);
}

#[test]
fn an_uninstall_that_wrote_only_the_records_is_finished_by_the_next() {
    let project = Project::new();
    succeed(&project, &["install", "codex"]);
    add(&project, "second", true);
    add(&project, "third", true);
    let hooks = project.read("~/.codex/hooks.json");
    succeed(&project, &["uninstall", "codex"]);
    project.write("~/.codex/hooks.json", hooks);

    succeed(&project, &["uninstall", "codex"]);
    assert_eq!(standings(&project), [Standing::Trusted; 2]);
}

#[test]
fn install_records_trust_that_was_lost() {
    let project = Project::new();
    succeed(&project, &["install", "codex"]);
    for config in ["", "hooks = { state = {} }\n", "hooks.state.other.enabled = false\n"] {
        project.write("~/.codex/config.toml", config);
        assert_eq!(standings(&project), [Standing::Untrusted]);
        succeed(&project, &["install", "codex"]);
        assert_eq!(standings(&project), [Standing::Trusted]);
    }
}

#[test]
fn a_hook_that_is_disabled_and_enabled_again_keeps_its_trust() {
    let project = Project::new();
    add(&project, "trusted", true);
    add(&project, "stranger", false);
    let id = hooks(&project).hooks().remove(0).id;
    let switches = [HookFile::disable, HookFile::enable];
    let expected = [&[Standing::Untrusted][..], &[Standing::Trusted, Standing::Untrusted]];
    for (switch, expected) in switches.into_iter().zip(expected) {
        let (mut file, mut records) = (hooks(&project), records(&project));
        let before = file.hooks();
        switch(&mut file, &id).unwrap();
        records.follow(file.file().path(), &before, &file.hooks()).unwrap();
        file.save().unwrap();
        records.save().unwrap();
        assert_eq!(standings(&project), expected);
    }
}
