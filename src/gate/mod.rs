//! Holds staged or committed changes to the rules, where no hook runs.

mod addition;
mod blobs;
mod changes;
mod judge;
pub mod report;
mod rules;
mod world;

use std::fmt::Display;

use anyhow::Context;
use hookwright_rules::{Unknown, secrets};
use serde::Serialize;

use self::blobs::Blobs;
use self::changes::Range;
use self::judge::{Group, Judge};
use self::rules::Selection;
use self::world::Setting;
use crate::places::Places;
use crate::rulebook::Rulebook;
use crate::trust::Trust;
use crate::world::git::Repository;

pub struct Request<'a> {
    /// `None` is the staged changes.
    pub since: Option<&'a str>,
    pub branch: Option<&'a str>,
    pub trusts_all: bool,
}

#[derive(Debug, Default, Serialize)]
pub struct Report {
    /// How many paths changed.
    pub files: usize,
    /// The rules that were applied.
    pub rules: Vec<String>,
    pub findings: Vec<Finding>,
    pub could_not_verify: Vec<Skip>,
}

/// One rule's refusal. It never quotes a file's text.
#[derive(Debug, Default, Serialize)]
pub struct Finding {
    pub rule: String,
    /// `None` for a Stop rule, which judges the changes as a whole.
    pub file: Option<String>,
    pub lines: Vec<usize>,
    /// The kind of credential on each of `lines`.
    pub credentials: Vec<&'static str>,
    pub message: String,
    /// The commit that added a credential which a later one removed.
    pub commit: Option<String>,
    /// The starting commit, if the rule is that commit's and has changed or gone since.
    pub from: Option<String>,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct Skip {
    /// A rule, or a file.
    pub what: String,
    pub reason: String,
}

impl Skip {
    fn new(what: impl Display, reason: impl Display) -> Self {
        let masked = |text: String| secrets::mask(&text).into_owned();
        Self { what: masked(what.to_string()), reason: masked(format!("{reason:#}")) }
    }
}

impl Report {
    fn skip(&mut self, skip: Skip) {
        if !self.could_not_verify.iter().any(|known| known.what == skip.what) {
            self.could_not_verify.push(skip);
        }
    }

    fn admit(&mut self, selection: Selection, from: Option<&str>) -> [Group; 2] {
        self.could_not_verify.extend(selection.skips);
        for rule in &selection.rules {
            if !self.rules.contains(&rule.id) {
                self.rules.push(rule.id.clone());
            }
        }
        Group::split(&selection.rules, from)
    }
}

/// Whatever keeps the gate from looking is COULD NOT VERIFY.
pub fn check(places: &Places, request: &Request<'_>) -> Report {
    let mut report = Report::default();
    if let Err(error) = examine(places, request, &mut report) {
        report.skip(Skip::new("the changes", error));
    } else if report.rules.is_empty() && report.could_not_verify.is_empty() {
        report.skip(Skip::new("the changes", "`secrets` is off, and no rule has `gate = true`"));
    }
    report
}

fn examine(places: &Places, request: &Request<'_>, report: &mut Report) -> anyhow::Result<()> {
    let repository = Repository::around(&places.root).context("this is not a git repository")?;
    let range = request.since.map(|name| Range::since(&repository, name)).transpose()?;
    let changes = range.as_ref().map_or_else(|| changes::staged(&repository), Range::net)?;
    report.files = changes.len();

    let book = Rulebook::load(places, request.trusts_all);
    let current = Selection::of(&book);
    let earlier = request.since.zip(range.as_ref()).map(|(name, range)| {
        let trust = Trust::load(places, request.trusts_all);
        anyhow::Ok(current.beyond(name, &range.text_at_start(&places.rule_file())?, &book, &trust))
    });
    let earlier = earlier.transpose()?.unwrap_or_default();
    let groups = [report.admit(current, None), report.admit(earlier, request.since)];
    let groups = groups.as_flattened();

    let branch = request.branch.map(str::to_owned).or_else(|| repository.branch());
    // CI checks a branch out without its name.
    let branch = if branch.is_none() && range.is_some() { Err(Unknown) } else { Ok(branch) };
    let (setting, blobs) =
        (Setting { places, branch, changes: &changes }, Blobs::open(&repository)?);
    let mut judge = Judge::new(&setting, &blobs, report);
    changes.iter().for_each(|change| judge.file(groups, change));
    judge.whole(groups);

    // A credential stays in the history even if a later commit removes it.
    let groups: Vec<_> = groups.iter().map(Group::about_credentials).collect();
    let steps = range.map(|range| range.steps(&changes)).transpose()?;
    steps.iter().flatten().for_each(|change| judge.file(&groups, change));
    Ok(())
}
