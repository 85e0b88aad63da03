//! Every broken set-up gets the right findings, and a healthy one gets none.

use rayon::prelude::*;
use serde_json::Value;

use super::cases::{self, Case};
use super::doctor;
use crate::support::Done;

/// What is wrong with the report on `case`, if it should hold exactly `expected`.
fn mistake(case: &Case, expected: &[String], done: &Done) -> Option<String> {
    let report = done.json();
    let findings = report["findings"].as_array().unwrap_or_else(|| panic!("{}: {done}", case.name));
    let faults: Vec<_> = findings.iter().filter(|it| it["severity"] != "note").collect();
    let mut codes: Vec<_> = faults.iter().map(|it| it["code"].as_str().unwrap()).collect();
    codes.sort_unstable();
    codes.dedup();
    let is_placed = |finding: &&Value| {
        let file = finding["file"].as_str().unwrap().replace("[HOME]", "~");
        case.places.is_empty() || case.places.contains(&file)
    };
    let is_right = codes == expected && faults.iter().all(is_placed);
    let said =
        findings.iter().map(|it| format!("\n    {} {} {}", it["code"], it["line"], it["message"]));
    (!is_right).then(|| format!("{}: wanted {expected:?}{}", case.name, said.collect::<String>()))
}

fn assert_all(judge: impl Fn(&Case) -> Option<String> + Sync) {
    let cases = cases::all();
    let mistakes: Vec<_> = cases.par_iter().filter_map(&judge).collect();
    assert!(mistakes.is_empty(), "{} of {}:\n{}", mistakes.len(), cases.len(), mistakes.join("\n"));
}

#[test]
fn reading_finds_each_fault_and_nothing_else() {
    assert_all(|case| {
        let expected = if case.needs_live { &[] } else { case.codes.as_slice() };
        mistake(case, expected, &doctor(&case.project(), &["--json"]))
    });
}

#[test]
#[ignore = "needs jq, python3, node and perl"]
fn running_finds_the_rest_and_raises_no_false_alarm() {
    assert_all(|case| {
        let is_tried = case.needs_live || case.codes.is_empty();
        let run = || case.project().hookwright(&["doctor", "--live", "--trust", "--json"]);
        is_tried.then(|| mistake(case, &case.codes, &run()))?
    });
}
