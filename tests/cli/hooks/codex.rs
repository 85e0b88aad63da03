//! Codex records trust by position, and runs nothing without it.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use hookwright::agents::codex::trust::{Entry, Records};
use hookwright_runtime::edit::{HookFile, Shape};

use super::{Project, add, column, hooks, json, refused};

pub const FILE: &str = "~/.codex/hooks.json";
const CONFIG: &str = "~/.codex/config.toml";

/// Four hooks in three groups. All but the third are trusted, which has the last for its twin.
pub fn project() -> Project {
    let project = Project::new();
    let [a, b, c] =
        ["echo a", "echo b", "echo c"].map(|it| json!({ "type": "command", "command": it }));
    let groups = json!([{ "hooks": [a, b] }, { "hooks": [c] }, { "hooks": [c] }]);
    project.write(FILE, format!("{:#}", json!({ "hooks": { "PreToolUse": groups } })));
    project.write(CONFIG, "model = 'large' # mine\n");
    let (path, mut records) = (project.path(FILE), Records::at(project.path(CONFIG)).unwrap());
    let found = HookFile::open(&path, Shape::Groups).unwrap().hooks();
    for at in [0, 1, 3] {
        records.grant(&Entry::of(&path, &found[at]).unwrap()).unwrap();
    }
    records.save().unwrap();
    project
}

#[test]
fn trust_follows_the_hooks_that_move() {
    let project = project();
    let (ids, config) = (column(&project, "id"), project.read(CONFIG));
    hooks(&project, &["disable", &ids[0]]);
    assert_eq!(column(&project, "state"), ["off", "on", "untrusted", "on"]);
    hooks(&project, &["enable", &ids[0]]);
    assert_eq!(project.read(CONFIG), config);

    hooks(&project, &["remove", &ids[0]]);
    assert_eq!(column(&project, "state"), ["on", "untrusted", "on"]);
    hooks(&project, &["remove", &ids[2]]);
    assert_eq!(column(&project, "state"), ["on", "on"]);
    assert_eq!(project.read(CONFIG).matches("trusted_hash").count(), 2);
}

#[test]
fn an_added_hook_is_trusted_and_an_enabled_stranger_is_not() {
    let project = project();
    add(&project, "echo mine", &["--file", project.path(FILE).to_str().unwrap()]);
    let stranger = &column(&project, "id")[2];
    hooks(&project, &["disable", stranger]);
    assert!(hooks(&project, &["enable", stranger]).stdout.contains("until it is trusted"));
    assert_eq!(column(&project, "state"), ["on", "on", "untrusted", "on", "on"]);
}

#[test]
fn nothing_moves_if_the_trust_cannot_follow() {
    let project = project();
    let text = project.read(FILE);
    fs::set_permissions(project.path(CONFIG), PermissionsExt::from_mode(0o444)).unwrap();
    let message = refused(&project, &["remove", &column(&project, "id")[0]]);
    assert!(message.contains("config.toml: the file is read-only"), "{message}");
    assert_eq!(project.read(FILE), text);
}

#[test]
fn a_hook_in_toml_is_switched_with_codexs_own_switch() {
    let project = Project::new();
    let config = "[[hooks.Stop]]\n[[hooks.Stop.hooks]]\ntype = 'command'\ncommand = 'true'\n";
    project.write(CONFIG, config);
    let id = &column(&project, "id")[0];
    hooks(&project, &["disable", id]);
    assert!(project.read(CONFIG).ends_with("config.toml:stop:0:0\"]\nenabled = false\n"));
    assert_eq!(column(&project, "state"), ["off"]);
    hooks(&project, &["enable", id]);
    assert_eq!(project.read(CONFIG), config);
    assert!(refused(&project, &["remove", id]).contains("config.toml:4"));
}
