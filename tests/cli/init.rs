//! `hookwright init`.

use std::io::Write;
use std::process::Stdio;

use crate::add::{NODE, assert_tested_and_trusted, project_of};
use crate::run::eventually;
use crate::support::{PROGRAM, Project, bash};

fn rewrites_npm(project: &Project) -> bool {
    project.hook(bash("npm install")).stdout.contains("updatedInput")
}

#[test]
fn without_a_terminal_the_proposals_are_comments_that_add_switches_on() {
    let project = project_of(NODE);
    insta::assert_snapshot!(project.hookwright_with_input(&["init"], "y\ny\ny\ny\n"));
    let text = project.read("hookwright.toml");
    let active: Vec<_> = text.lines().filter(|it| !it.is_empty() && !it.starts_with('#')).collect();
    assert_eq!(active, ["version = 1"]);
    assert!(!rewrites_npm(&project));

    project.hookwright(&["add", "format", "protect-paths", "done-gate", "package-manager"]);
    let accepted = project_of(NODE);
    accepted.hookwright(&["init", "--yes"]);
    assert_eq!(project.read("hookwright.toml"), accepted.read("hookwright.toml"));
    for project in [project, accepted] {
        assert_tested_and_trusted(&project);
        assert!(rewrites_npm(&project));
    }
}

#[test]
fn a_proposal_that_is_switched_on_by_hand_is_valid_and_needs_trust() {
    let project = project_of(NODE);
    project.hookwright(&["init"]);
    let text = project.read("hookwright.toml");
    let (_, proposals) = text.split_once("version = 1").unwrap();
    project.write("hookwright.toml", proposals.replace("\n# ", "\n"));
    assert!(!rewrites_npm(&project));
    project.hookwright(&["trust"]);
    assert_tested_and_trusted(&project);
}

#[test]
fn a_file_that_is_there_is_never_touched() {
    for text in ["", "[rules.open", "# Ours\n"] {
        let project = project_of(NODE).rules(text);
        let done = project.hookwright(&["init", "--yes"]);
        assert!(done.code == 0 && done.stdout.contains("left alone"), "{done}");
        assert_eq!(project.read("hookwright.toml"), text);
    }
}

#[test]
fn from_a_subfolder_it_writes_at_the_root_and_says_so() {
    let project = Project::new();
    project.write("notes/a.txt", "");
    let mut command = project.command(PROGRAM);
    let done = project.finish(command.arg("init").current_dir(project.path("notes")), "");
    assert!(done.stdout.starts_with("Wrote ~/project/hookwright.toml. No toolchain"), "{done}");
    assert_eq!(project.hook(bash("ls")).stdout, "");
}

#[test]
#[ignore = "needs tmux"]
fn on_a_terminal_it_asks_about_each_proposal() {
    let project = project_of(NODE);
    let mut tmux = project.command("tmux");
    tmux.arg("-S").arg(project.path("~/tmux")).args(["-C", "new-session", PROGRAM, "init"]);
    let mut tmux = tmux.stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
    writeln!(tmux.stdin.as_ref().unwrap(), "send-keys n Enter Enter no Enter Y Enter").unwrap();
    assert!(eventually(|| project.path("hookwright.toml").exists() && rewrites_npm(&project)));
    tmux.wait().unwrap();
    let text = project.read("hookwright.toml");
    assert!(text.contains("# [rules.format]") && text.contains("# [rules.protect-paths"), "{text}");
}
