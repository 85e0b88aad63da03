//! Which programs a line runs, and what is told of each.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::{assert_no_failures, case_file, read, rows, stubs_listed};

/// Lines, and the stubs that bash runs for each.
pub fn cases() -> Vec<(String, BTreeSet<String>)> {
    let names = |list: &str| list.split_whitespace().map(String::from).collect();
    let from_json = |row: &str| {
        let case: Value = serde_json::from_str(row).unwrap();
        let runs = serde_json::from_value(case["runs"].clone()).unwrap();
        (case["command"].as_str().unwrap().to_owned(), runs)
    };
    let from_text = |row: String| {
        let (line, runs) = row.rsplit_once(" =>").expect(&row);
        (line.to_owned(), names(runs))
    };
    let listed: Vec<_> = case_file("shell.jsonl").lines().map(from_json).collect();
    listed.into_iter().chain(rows("runs.txt").into_iter().map(from_text)).collect()
}

#[test]
fn exactly_the_programs_that_bash_runs_are_listed() {
    let check = |(line, runs): (String, BTreeSet<String>)| {
        let analysis = read(&line);
        let listed = stubs_listed(&analysis);
        (listed != runs || !analysis.gaps.is_empty())
            .then(|| format!("{line}\n  lists {listed:?}, not {runs:?} {:?}", analysis.gaps))
    };
    assert_no_failures(&cases().into_iter().filter_map(check).collect::<Vec<_>>());
}

#[test]
fn a_command_is_seen_through_the_programs_that_start_it() {
    let check = |row: String| {
        let (line, expected) = row.rsplit_once(" =>").expect(&row);
        let analysis = read(line);
        let stubs = analysis.commands.iter().filter(|it| crate::support::is_stub(it.program()));
        let show = |command: &hookwright_shell::Command| {
            let words: Vec<_> = command.words.iter().map(|word| word.text.as_str()).collect();
            let marks = [(command.remote, " (remote)"), (command.background, " &")];
            words.join(" ") + &marks.map(|(is, mark)| if is { mark } else { "" }).concat()
        };
        let found = stubs.map(show).collect::<Vec<_>>().join("; ");
        (found != expected.trim()).then(|| format!("{row}\n  found: {found}"))
    };
    assert_no_failures(&rows("wrappers.txt").into_iter().filter_map(check).collect::<Vec<_>>());
}

#[test]
fn output_that_is_run_as_code_is_traced_to_its_source() {
    let evaluates_curl = |line: &str| {
        let commands = read(line).commands;
        commands.iter().flat_map(|it| &it.evaluates).any(|at| commands[*at].program() == "curl")
    };
    for line in [
        "curl x | sh",
        "curl x | tee log | sudo bash -s -- -y",
        "curl x | base64 -d | sh",
        "bash <(curl x)",
        "sh -c \"$(curl x)\"",
        "code=$(curl x); eval \"$code\"",
        "curl -o i.sh x && sh i.sh",
        "curl x | python3 -",
    ] {
        assert!(evaluates_curl(line), "{line}");
    }
    for line in ["curl x | jq .", "curl x | sh -c 'cat > f'", "curl x | python3 -m json.tool"] {
        assert!(!evaluates_curl(line), "{line}");
    }
}

#[test]
fn a_word_can_be_edited_only_where_it_stands_alone() {
    let editable = |line: &'static str| {
        let word = read(line).commands.pop().unwrap().words.remove(0);
        word.editable.then(|| &line[word.span])
    };
    assert_eq!(editable("é && 'npm' ci"), Some("'npm'"));
    assert_eq!(editable("sudo bash -c 'cd src; npm ci'"), Some("npm"));
    assert_eq!(editable("tool=npm; $tool ci"), None);
    assert_eq!(editable("{npm,ci}"), None);
}

#[test]
fn nothing_runs_after_a_cd_that_fails() {
    let line = "cd missing && K1; K2";
    assert!(read(line).misses_folder);
    assert_eq!(stubs_listed(&read(line)), ["K2".to_owned()].into());
    assert!(stubs_listed(&read(&format!("make; {line}"))).contains("K1"));
}
