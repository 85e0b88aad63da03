//! Settings files as people really keep them.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use super::{AGENTS, CLAUDE, GROUPS, THEIRS, bare, succeed, tree};
use crate::support::Project;

#[test]
fn the_link_and_the_mode_stay_and_a_backup_is_kept() {
    let project = Project::new();
    let target = project.path("~/dotfiles/claude.json");
    project.write("~/dotfiles/claude.json", GROUPS);
    fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
    fs::create_dir(project.path("~/.claude")).unwrap();
    symlink(&target, project.path(CLAUDE)).unwrap();

    let report = succeed(&project, &["install", "claude", "--json"]).json();
    assert!(project.path(CLAUDE).is_symlink() && project.read(CLAUDE).contains("hookwright"));
    assert_eq!(fs::metadata(&target).unwrap().permissions().mode() & 0o777, 0o640);
    let backup = report["agents"][0]["files"][0]["backup"].as_str().unwrap();
    assert_eq!(project.read(&backup.replace("[HOME]", "~")), GROUPS);
}

#[test]
fn a_file_that_the_agent_could_not_load_is_refused_with_its_line() {
    let project = Project::new();
    project.write(CLAUDE, "{\n  \"model\": \"x\",\n}\n");
    project.write("~/.codex/config.toml", "model = 'x'\n[features\n");
    project.write("~/.gemini/settings.json", "{\n  \"hooks\": {\n");
    project.write("~/.copilot/hooks/hookwright.json", "{\n  // mine\n}\n");
    project.write("~/.config/opencode/plugins/hookwright.js", "// mine\n");
    project.write("~/.cursor/hooks.json", "{\n  \"version\": 1,\n  \"hooks\": []\n}\n");
    let before = tree(&project);
    insta::assert_snapshot!(bare(&project, &["install"]));
    assert_eq!(tree(&project), before);
}

#[test]
fn a_byte_order_mark_is_refused_where_the_agent_would_drop_the_file() {
    let project = Project::new();
    THEIRS.iter().for_each(|(file, text)| project.write(file, format!("\u{feff}{text}")));
    let report = project.hookwright(&[&["install", "--json"], &AGENTS[..]].concat()).json();
    let rows = report["agents"].as_array().unwrap().iter();
    let refused = rows.filter(|row| row["error"].to_string().contains("byte-order mark"));
    let refused: Vec<_> = refused.map(|row| &row["agent"]).collect();
    assert_eq!(refused, ["codex", "gemini", "copilot", "cursor"]);
}

#[test]
fn a_setting_that_disarms_the_registration_is_named() {
    let project = Project::new();
    project.write(".claude/settings.json", r#"{"disableAllHooks": true}"#);
    project.write("~/.codex/hooks.json", r#"{"$schema": "x"}"#);
    let done = succeed(&project, &["install", "claude", "codex"]);
    assert!(done.stdout.contains(".claude/settings.json:1: `disableAllHooks`"), "{done}");
    assert!(done.stdout.contains("~/.codex/hooks.json:1: \"$schema\""), "{done}");
}

#[test]
fn a_read_only_file_is_refused_and_any_other_mode_stays() {
    let project = Project::new();
    for (mode, code) in [(0o444, 1), (0o600, 0), (0o666, 0), (0o755, 0)] {
        fs::remove_file(project.path(CLAUDE)).ok();
        project.write(CLAUDE, GROUPS);
        fs::set_permissions(project.path(CLAUDE), fs::Permissions::from_mode(mode)).unwrap();
        assert_eq!(project.hookwright(&["install", "claude"]).code, code, "{mode:o}");
        assert_eq!(fs::metadata(project.path(CLAUDE)).unwrap().permissions().mode() & 0o777, mode);
        succeed(&project, &["uninstall", "claude"]);
        assert_eq!(project.read(CLAUDE), GROUPS);
    }
}
