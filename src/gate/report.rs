//! The gate's result as a person reads it.

use std::io::{self, Write};

use super::{Finding, Report, Skip};
use crate::terminal::{BAD, CAUTION, FAINT, GOOD, STRONG, count, one_line, plain};

const MAX_SHOWN: usize = 50;
const SHORT_ID: usize = 10;

/// `since` is the commit that the changes start from; `None` is the staged changes.
pub fn write(out: &mut impl Write, report: &Report, since: Option<&str>) -> io::Result<()> {
    let Report { files, rules, findings, could_not_verify } = report;
    findings.iter().take(MAX_SHOWN).try_for_each(|finding| write_finding(out, finding))?;
    if findings.len() > MAX_SHOWN {
        writeln!(out, "… and {} more, which `--json` lists.\n", findings.len() - MAX_SHOWN)?;
    }
    for Skip { what, reason } in could_not_verify {
        let (what, reason) = (one_line(what), one_line(reason));
        writeln!(out, "{CAUTION}?{CAUTION:#} {STRONG}{what}{STRONG:#}: {reason}\n")?;
    }
    let scope = match since {
        Some(name) => format!("{} changed since {}", count(*files, "file"), one_line(name)),
        None => count(*files, "staged file"),
    };
    let skipped = count(could_not_verify.len(), "check");
    match (findings.len(), could_not_verify.len()) {
        (0, 0) => writeln!(out, "{GOOD}ok{GOOD:#}: {scope}, {}", count(rules.len(), "rule")),
        (0, _) => writeln!(out, "{CAUTION}COULD NOT VERIFY{CAUTION:#}: {skipped} skipped"),
        (refusals, skips) => {
            let doubt = format!("; COULD NOT VERIFY {skipped}");
            let doubt = if skips == 0 { "" } else { &doubt };
            writeln!(out, "{BAD}FAILED{BAD:#}: {} in {scope}{doubt}", count(refusals, "refusal"))
        }
    }
}

fn write_finding(out: &mut impl Write, finding: &Finding) -> io::Result<()> {
    let Finding { rule, file, lines, credentials, message, commit, from } = finding;
    let place = match (file, lines.first()) {
        (Some(file), Some(line)) => format!("{}:{line}: ", one_line(file)),
        (Some(file), None) => format!("{}: ", one_line(file)),
        (None, _) => String::new(),
    };
    let from = from.as_ref().map(|name| format!(" (as it stands in {})", one_line(name)));
    let (rule, from) = (one_line(rule), from.unwrap_or_default());
    writeln!(out, "{BAD}✗{BAD:#} {place}{STRONG}{rule}{STRONG:#}{FAINT}{from}{FAINT:#}")?;
    plain(message).lines().try_for_each(|line| writeln!(out, "  {line}"))?;
    for (line, kind) in lines.iter().zip(credentials) {
        writeln!(out, "  Line {line}: {kind}")?;
    }
    if credentials.is_empty() && lines.len() > 1 {
        let lines: Vec<_> = lines.iter().map(usize::to_string).collect();
        writeln!(out, "  Lines {}", lines.join(", "))?;
    }
    if let Some(commit) = commit {
        let advice = "Replace the credential, and rewrite that commit.";
        writeln!(out, "  It is gone now, but commit {commit:.SHORT_ID$} holds it. {advice}")?;
    }
    writeln!(out)
}
