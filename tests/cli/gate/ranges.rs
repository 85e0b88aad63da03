//! `--since`.

use super::*;

fn on_a_branch() -> Project {
    let project = project();
    project.git(&["switch", "-qc", "work"]);
    project
}

fn since_main(project: &Project, options: &[&str]) -> Done {
    project.commit();
    staged(project, &[&["--since", "main"], options].concat())
}

#[test]
fn a_change_cannot_take_away_the_rule_that_it_breaks() {
    for rules in ["", &RULES.replace("migrations/**", "nothing/**")] {
        let project = on_a_branch().rules(rules);
        project.write("migrations/001.sql", "");
        let done = since_main(&project, &[]);
        assert!(done.code == 1 && done.stdout.contains("frozen (as it stands in main)"), "{done}");
    }
}

#[test]
fn secrets_is_off_only_if_both_ends_say_so_and_are_trusted() {
    let project = on_a_branch().rules(&format!("off = ['secrets']\n{RULES}"));
    project.commit();
    project.git(&["tag", "off"]);
    project.write("a.py", leak());
    assert_eq!(since_main(&project, &["--trust"]).code, 1);
    assert_eq!(project.hookwright(&["gate", "--since", "off"]).code, 1);
    assert_eq!(project.hookwright(&["gate", "--since", "off", "--trust"]).code, 0);
}

#[test]
fn only_the_branchs_own_net_change_counts() {
    let project = on_a_branch();
    project.git(&["switch", "-q", "main"]);
    project.write("migrations/001.sql", "changed on main\n");
    project.commit();
    project.git(&["switch", "-q", "work"]);
    project.write("migrations/002.sql", "draft\n");
    project.commit();
    project.write("migrations/002.sql", "final\n");
    let done = since_main(&project, &[]);
    assert_eq!(done.to_string(), "exit 0\nok: 1 file changed since main, 3 rules\n");
}

#[test]
fn a_credential_is_reported_once_even_if_a_later_commit_removes_it() {
    let project = on_a_branch();
    project.write("a.py", leak());
    project.commit();
    let commit = project.git(&["rev-parse", "--short=10", "HEAD"]);
    project.write("a.py", format!("import os\n{}", leak()));
    assert_eq!(findings(&since_main(&project, &["--json"])), ["a.py [2] secrets.write"]);

    project.git(&["rm", "a.py"]);
    let done = since_main(&project, &[]);
    assert!(done.stdout.contains(&format!("commit {} holds it", commit.trim())), "{done}");
    assert!(done.stdout.contains("FAILED: 1 refusal in"), "{done}");
}

#[test]
fn a_start_that_is_unknown_or_cut_off_is_not_a_pass() {
    let project = on_a_branch();
    insta::assert_snapshot!(project.hookwright(&["gate", "--since", "origin/main"]));
    project.git(&["switch", "-q", "--orphan", "apart"]);
    assert_eq!(since_main(&project, &[]).code, 3);
    assert_eq!(project.hookwright(&["gate", "--since=--all"]).code, 3);
}

#[test]
fn a_rule_about_branches_needs_a_name_on_a_detached_head() {
    let rule = "[rules.r]\nverdict='refuses'\ngate=true\nwhen.writes='a'\nunless.branch='release'";
    let project = on_a_branch().rules(rule);
    project.git(&["switch", "-q", "--detach"]);
    project.write("a", "");
    let options: [&[&str]; 3] = [&[], &["--branch", "work"], &["--branch", "release"]];
    assert_eq!(options.map(|options| since_main(&project, options).code), [3, 1, 0]);
}

#[test]
fn a_project_within_a_repository_has_its_own_paths_and_earlier_rules() {
    let project = Project::new();
    project.write("web/hookwright.toml", RULES);
    project.write("web/migrations/001.sql", "a\n");
    project.commit();
    project.git(&["switch", "-qc", "work"]);
    project.git(&["rm", "-q", "web/migrations/001.sql"]);
    project.write("web/hookwright.toml", "");
    let done = since_main(&project, &["--project", "web", "--json"]);
    assert_eq!(findings(&done), ["migrations/001.sql [] frozen"]);
}
