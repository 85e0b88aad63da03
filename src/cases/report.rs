//! The results as a person reads them: a line per rule, and the reason for each failure.

use std::io::{self, Write};

use anstyle::Style;

use super::{Outcome, Suite, Tally};
use crate::terminal::{BAD, CAUTION, FAINT, GOOD, STRONG, count, one_line, plain, shortened};

const CASE_WIDTH: usize = 160;

/// With `verbose`, the cases that passed are listed too.
pub fn write(out: &mut impl Write, suites: &[Suite], verbose: bool) -> io::Result<()> {
    for suite in suites {
        write_suite(out, suite, verbose)?;
    }
    let tally = Tally::of(suites);
    let (style, word) = match tally {
        Tally { failed: 1.., .. } => (BAD, "FAILED"),
        Tally { could_not_verify: 0, passed: 1.., .. } => (GOOD, "ok"),
        _ => (CAUTION, "COULD NOT VERIFY"),
    };
    writeln!(out, "\n{style}{word}{style:#}: {}", counts(tally))
}

fn write_suite(out: &mut impl Write, suite: &Suite, verbose: bool) -> io::Result<()> {
    let tally = Tally::of([suite]);
    let (style, word) = match tally {
        Tally { failed: 1.., .. } => (BAD, "FAIL"),
        Tally { could_not_verify: 1.., .. } => (CAUTION, "SKIP"),
        Tally { passed: 1.., .. } => (GOOD, "ok"),
        _ => (FAINT, "-"),
    };
    let detail = match &suite.file {
        _ if tally.total() == 0 => "no cases".to_owned(),
        _ if tally.passed == tally.total() => count(tally.passed, "case"),
        Some(file) => format!("{}; {}:{}", counts(tally), one_line(file), suite.line),
        None => counts(tally),
    };
    let id = one_line(&suite.id);
    writeln!(out, "{style}{word:<4}{style:#} {STRONG}{id}{STRONG:#} {FAINT}({detail}){FAINT:#}")?;
    let mut last_skip = None;
    for check in &suite.checks {
        let title = shortened(&check.title(), CASE_WIDTH);
        match &check.outcome {
            Outcome::Passed if verbose => writeln!(out, "     {GOOD}✓{GOOD:#} {title}")?,
            Outcome::Passed => {}
            Outcome::Failed(reason) => write_reason(out, (BAD, '✗'), &title, reason)?,
            // Lack of trust skips every case for one reason.
            Outcome::CouldNotVerify(reason) if last_skip == Some(reason) && !verbose => {}
            Outcome::CouldNotVerify(reason) => {
                last_skip = Some(reason);
                write_reason(out, (CAUTION, '?'), &title, &format!("COULD NOT VERIFY: {reason}"))?;
            }
        }
    }
    Ok(())
}

fn write_reason(
    out: &mut impl Write,
    (style, mark): (Style, char),
    title: &str,
    reason: &str,
) -> io::Result<()> {
    writeln!(out, "     {style}{mark}{style:#} {title}")?;
    plain(reason).lines().try_for_each(|line| writeln!(out, "       {line}"))
}

fn counts(tally: Tally) -> String {
    let others = [(tally.failed, "failed"), (tally.could_not_verify, "not run")];
    let others = others.iter().filter(|(number, _)| *number > 0);
    let others: String = others.map(|(number, word)| format!(", {number} {word}")).collect();
    format!("{} passed{others}", tally.passed)
}
