//! Tricky bash lines through the whole program, with a `runs` rule for each stub.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::Project;

const CASES: &str = include_str!("../../crates/hookwright-shell/tests/cases/shell.jsonl");

#[test]
fn a_runs_rule_fires_for_what_bash_runs_and_not_for_what_is_data() {
    let stubs = (1..=6).flat_map(|number| [format!("K{number}"), format!("N{number}")]);
    let rule = |stub| format!("[rules.{stub}]\nverdict = 'refuses'\nwhen.runs = '{stub}'\n");
    let project = Project::new().rules(&stubs.map(rule).collect::<String>());
    for row in CASES.lines() {
        let case: Value = serde_json::from_str(row).unwrap();
        let done = project.hookwright(&["try", "--json", case["command"].as_str().unwrap()]);
        let report = done.json();
        let fired = report["rules"].as_array().unwrap().iter().map(|rule| rule["rule"].as_str());
        let runs = case["runs"].as_array().unwrap().iter().map(Value::as_str);
        assert_eq!(fired.collect::<BTreeSet<_>>(), runs.collect(), "{}: {done}", case["name"]);
    }
}
