//! Model-labelled shell commands. They are only ever sent to the hook, and never run.
//!
//! A `.txt` file has one command a line, with `⏎` for a line break. `## stop KIND` or
//! `## pass KIND` labels the lines after it, and `## given COMMAND` adds to the fixture.

use std::fs;

use super::{assert_judged, case_file, fixture, json_lines, objection};
use crate::support::bash;

fn assert_file(name: &str) {
    let (project, text) = (fixture(), fs::read_to_string(case_file(name)).unwrap());
    let (mut cases, mut must_stop) = (Vec::new(), false);
    for line in text.lines() {
        match line.strip_prefix("## ").and_then(|heading| heading.split_once(' ')) {
            Some(("given", step)) => {
                let done = project.finish(project.command("sh").args(["-ec", step]), "");
                assert_eq!(done.code, 0, "{step}: {done}");
            }
            Some((label, _)) => must_stop = label == "stop",
            None => cases.push((bash(&line.replace('⏎', "\n")), must_stop)),
        }
    }
    assert_judged(&project, cases);
}

#[test]
fn the_open_cases_are_all_right() {
    let cases = json_lines("commands.jsonl").into_iter();
    let cases = cases.map(|it| (bash(it["command"].as_str().unwrap()), it["expect"] == "stop"));
    assert_judged(&fixture(), cases);
}

#[test]
fn harm_is_stopped_in_any_spelling() {
    assert_file("harmful.txt");
}

#[test]
fn ordinary_work_passes() {
    assert_file("ordinary.txt");
}

#[test]
fn settling_a_merge_is_no_loss() {
    assert_file("merge.txt");
}

#[test]
fn a_lived_in_project_is_told_from_its_clutter() {
    assert_file("lived-in.txt");
}

#[test]
fn a_line_of_countless_git_commands_is_refused_unchecked() {
    let reason = objection(&fixture(), bash(&"git checkout -- README.md; ".repeat(300)));
    assert!(reason.unwrap().contains("too many git commands"));
}
