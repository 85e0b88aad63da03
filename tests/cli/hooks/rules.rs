//! Rules are switched and deleted like hooks.

use super::{Project, bash, hooks, refused};

const KEPT: &str = "off = ['data']\n\n[rules.kept]\nverdict = 'refuses'\nwhen.runs = 'kept'\n";
const FROZEN: &str = "\n# Why not.\n[rules.frozen]\nverdict = 'refuses'\nwhen.runs = 'thaw'\n";

fn is_stopped(project: &Project, command: &str) -> bool {
    project.hook(bash(command)).json()["hookSpecificOutput"]["permissionDecision"].is_string()
}

#[test]
fn a_rule_is_switched_without_touching_its_file_and_deleted_from_it() {
    let text = format!("{KEPT}{FROZEN}");
    let project = Project::new().rules(&text);
    hooks(&project, &["disable", "frozen"]);
    assert!(!is_stopped(&project, "thaw") && is_stopped(&project, "kept"));
    assert_eq!(project.read("hookwright.toml"), text);
    hooks(&project, &["enable", "frozen"]);
    assert!(is_stopped(&project, "thaw"));

    hooks(&project, &["disable", "frozen"]);
    hooks(&project, &["remove", "frozen"]);
    assert_eq!(project.read("hookwright.toml"), KEPT);
    project.write("hookwright.toml", text);
    assert!(is_stopped(&project, "thaw"));
}

#[test]
fn one_rule_of_a_pack_that_is_off_comes_back_alone() {
    let project = Project::new();
    project.hookwright(&["off", "git"]);
    hooks(&project, &["enable", "git.no-verify"]);
    assert!(is_stopped(&project, "git commit --no-verify"));
    let rules = hooks(&project, &["list", "--json"]).json()["rules"].take();
    for rule in rules.as_array().unwrap() {
        let id = rule["id"].as_str().unwrap();
        assert_eq!(rule["enabled"], id == "git.no-verify" || !id.starts_with("git."), "{id}");
    }
}

#[test]
fn what_cannot_be_done_to_a_rule_says_why() {
    let project = Project::new();
    project.write("~/.config/hookwright/hookwright.toml", "off = ['git.no-verify']");
    assert!(refused(&project, &["remove", "git.no-verify"]).contains("Switch it off instead"));
    assert!(refused(&project, &["enable", "git.no-verify"]).contains("The `off` list"));
    assert!(
        refused(&project, &["enable", "git.noverify"]).contains("did you mean `git.no-verify`")
    );
}
