//! What `doctor` tells a person.

use std::collections::HashSet;
use std::io::{self, Write};

use anstyle::Style;

use super::fix::Change;
use super::live::Trial;
use super::own::{self, Installation};
use super::{Code, Finding, Severity};
use crate::cli::Status;
use crate::places::Places;
use crate::terminal::{ACCENT, BAD, CAUTION, FAINT, GOOD, STRONG, count, one_line};

const WIDTH: usize = 96;

#[derive(Debug, Default, serde::Serialize)]
pub struct Report {
    pub findings: Vec<Finding>,
    /// How many registrations were examined, hookwright's own aside.
    pub hooks: usize,
    pub hookwright: Vec<Installation>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub live: Vec<Trial>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fixed: Vec<Change>,
}

impl Report {
    fn count(&self, test: impl Fn(&Finding) -> bool) -> usize {
        self.findings.iter().filter(|finding| test(finding)).count()
    }

    pub fn status(&self) -> Status {
        if self.count(|it| it.severity != Severity::Note) > 0 {
            Status::Fails
        } else if self.count(|it| it.code == Code::CouldNotVerify) > 0 {
            Status::CouldNotVerify
        } else {
            Status::Holds
        }
    }

    pub fn write(&self, out: &mut impl Write, places: &Places) -> io::Result<()> {
        for change in &self.fixed {
            match &change.error {
                Some(error) => writeln!(out, "{BAD}{}{BAD:#}\n", one_line(error))?,
                None => write_diff(out, &change.diff)?,
            }
        }
        self.findings.iter().try_for_each(|finding| write_finding(out, finding, places))?;
        own::write_table(out, &self.hookwright, places)?;
        self.write_trials(out)?;
        self.write_summary(out)
    }

    fn write_trials(&self, out: &mut impl Write) -> io::Result<()> {
        if self.live.is_empty() {
            return Ok(());
        }
        writeln!(out, "{STRONG}{:>9}  Samples  Refused  Hook{STRONG:#}", "Per call")?;
        for Trial { hook, event, samples, refused, ms, .. } in &self.live {
            let cost = ms.map_or("-".into(), |ms| format!("{ms:.0} ms"));
            writeln!(
                out,
                "{cost:>9}  {samples:>7}  {refused:>7}  {} {FAINT}on {event}{FAINT:#}",
                one_line(hook)
            )?;
        }
        writeln!(out)
    }

    fn write_summary(&self, out: &mut impl Write) -> io::Result<()> {
        let hooks = count(self.hooks, "hook")
            + if self.hookwright.is_empty() { "" } else { " and hookwright" };
        let [errors, warnings] = [(Severity::Error, "error"), (Severity::Warning, "warning")]
            .map(|(severity, noun)| count(self.count(|it| it.severity == severity), noun));
        let repaired: HashSet<_> =
            self.fixed.iter().filter(|it| it.error.is_none()).map(|it| &it.file).collect();
        if !repaired.is_empty() {
            write!(out, "Repaired {}. ", count(repaired.len(), "file"))?;
        }
        match self.status() {
            Status::Fails => write!(out, "Checked {hooks}: {BAD}{errors}, {warnings}{BAD:#}.")?,
            Status::CouldNotVerify => {
                let unverified = self.count(|it| it.code == Code::CouldNotVerify);
                write!(
                    out,
                    "Checked {hooks}: no fault found, but {CAUTION}COULD NOT VERIFY{CAUTION:#} {unverified}."
                )?;
            }
            _ => write!(out, "Checked {hooks}: {GOOD}no fault found{GOOD:#}.")?,
        }
        match self.count(|it| it.repair.is_some()) {
            0 => writeln!(out),
            fixable => writeln!(out, " `hookwright doctor --fix` repairs {fixable}."),
        }
    }
}

fn write_finding(out: &mut impl Write, finding: &Finding, places: &Places) -> io::Result<()> {
    let (style, label) = match finding.severity {
        _ if finding.code == Code::CouldNotVerify => (CAUTION, "COULD NOT VERIFY".into()),
        Severity::Error => (BAD, format!("error[{}]", finding.code.name())),
        Severity::Warning => (CAUTION, format!("warning[{}]", finding.code.name())),
        Severity::Note => (STRONG, format!("note[{}]", finding.code.name())),
    };
    let file = places.show(&finding.file);
    writeln!(
        out,
        "{style}{label}{style:#} {ACCENT}{}:{}{ACCENT:#}",
        one_line(&file),
        finding.line
    )?;
    write_wrapped(out, &finding.message)?;
    write_wrapped(out, &format!("Fix: {}", finding.fix))?;
    writeln!(out)
}

fn write_wrapped(out: &mut impl Write, text: &str) -> io::Result<()> {
    let mut line = String::from(" ");
    for word in one_line(text).split(' ') {
        if line.len() > 1 && line.chars().count() + word.chars().count() >= WIDTH {
            writeln!(out, "{}", std::mem::replace(&mut line, " ".into()))?;
        }
        line.extend([" ", word]);
    }
    writeln!(out, "{line}")
}

fn write_diff(out: &mut impl Write, diff: &str) -> io::Result<()> {
    for line in diff.lines() {
        let style = match line.as_bytes() {
            [b'-', b'-', b'-', ..] | [b'+', b'+', b'+', ..] => STRONG,
            [b'-', ..] => BAD,
            [b'+', ..] => GOOD,
            _ => Style::new(),
        };
        writeln!(out, "{style}{}{style:#}", crate::terminal::plain(line))?;
    }
    writeln!(out)
}
