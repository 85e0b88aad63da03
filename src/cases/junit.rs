//! The results as JUnit XML, which CI systems show.

use super::{Check, Outcome, Suite, Tally};
use crate::terminal::plain;

pub fn document(suites: &[Suite]) -> String {
    let totals = totals(Tally::of(suites));
    let suites: String = suites.iter().map(suite).collect();
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\
         <testsuites name=\"hookwright\" {totals}>\n{suites}</testsuites>\n"
    )
}

fn suite(suite: &Suite) -> String {
    let cases: String = suite.checks.iter().map(|check| case(suite, check)).collect();
    let (name, totals) = (escape(&suite.id), totals(Tally::of([suite])));
    format!("  <testsuite name=\"{name}\" {totals}>\n{cases}  </testsuite>\n")
}

/// A check that could not be made is an error: CI shows a skipped test as green.
fn case(suite: &Suite, check: &Check) -> String {
    let (class, name) = (escape(&suite.id), escape(&check.title()));
    let place = |file| format!(" file=\"{}\" line=\"{}\"", escape(file), suite.line);
    let place = suite.file.as_deref().map(place).unwrap_or_default();
    let time = check.time.as_secs_f64();
    let start =
        format!("    <testcase classname=\"{class}\" name=\"{name}\"{place} time=\"{time:.3}\"");
    let (tag, reason) = match &check.outcome {
        Outcome::Passed => return format!("{start}/>\n"),
        Outcome::Failed(reason) => ("failure", escape(reason)),
        Outcome::CouldNotVerify(reason) => {
            ("error", format!("COULD NOT VERIFY: {}", escape(reason)))
        }
    };
    let message = reason.lines().next().unwrap_or_default();
    format!("{start}>\n      <{tag} message=\"{message}\">{reason}</{tag}>\n    </testcase>\n")
}

fn totals(tally: Tally) -> String {
    let Tally { failed, could_not_verify, .. } = tally;
    format!("tests=\"{}\" failures=\"{failed}\" errors=\"{could_not_verify}\"", tally.total())
}

fn escape(text: &str) -> String {
    let text = plain(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
