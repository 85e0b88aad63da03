//! Every broken set-up gets the right findings, and a healthy one gets none.

use hookwright::doctor::Code;
use rayon::prelude::*;
use serde_json::Value;

use super::cases::{self, Case};
use super::{doctor, faults};
use crate::support::Done;

/// What is wrong with the report on `case`, if it should hold exactly `expected`.
fn mistake(case: &Case, expected: &[String], done: &Done) -> Option<String> {
    let is_placed = |finding: &Value| {
        let file = finding["file"].as_str().unwrap().replace("[HOME]", "~");
        finding["severity"] == "note" || case.places.is_empty() || case.places.contains(&file)
    };
    let findings = done.json()["findings"].as_array().cloned().unwrap_or_default();
    let is_right = faults(done) == expected && findings.iter().all(is_placed);
    let said = findings.iter().map(|it| format!("\n    {}: {}", it["code"], it["message"]));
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

#[test]
fn every_code_has_a_case() {
    let cases = cases::all();
    let about_hooks = Code::FAMILIES.iter().filter(|(family, _)| *family != "hookwright itself");
    for name in about_hooks.flat_map(|(_, codes)| *codes).map(|(code, _)| code.name()) {
        assert!(cases.iter().any(|case| case.codes == [name]), "{name}");
    }
}
