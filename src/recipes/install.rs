//! Appending recipes to the project's rule file, and trusting just those.

use std::io::{self, Write};

use anyhow::Context;
use hookwright_rules::{Rule, RuleFile};
use hookwright_runtime::edit::TextFile;
use serde::Serialize;

use super::draft::{Companion, Draft};
use super::{Kind, Recipe, permissions};
use crate::places::{Places, RULE_FILE};
use crate::rulebook::LoadError;
use crate::terminal::{self, CAUTION, FAINT, GOOD, STRONG, one_line};
use crate::trust::{self, Item};

const HEADING: &str = "\
# Rules that a coding agent cannot skip. The built-in packs apply with or without this file.
# `hookwright add` lists ready-made rules. `hookwright test` runs the cases of each rule.
version = 1
";

/// What became of one recipe.
#[derive(Debug, Serialize)]
pub struct Added {
    pub recipe: &'static str,
    #[serde(rename = "status")]
    pub standing: Standing,
    pub file: &'static str,
    /// The ids of the rules that were written and trusted.
    pub rules: Vec<String>,
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    Added,
    /// It was there already, and was left as it is.
    Present,
    /// It is in the file as a comment, and does nothing.
    Proposed,
}

/// The rule file with what has been added to it so far. The text that was there never changes.
#[derive(Debug)]
pub struct Installer<'a> {
    places: &'a Places,
    file: TextFile,
    text: String,
    ids: Vec<String>,
    written: Vec<Rule>,
}

impl<'a> Installer<'a> {
    /// Fails if the file does not load, since nothing that is added to it would act.
    pub fn open(places: &'a Places) -> anyhow::Result<Self> {
        let file = TextFile::open(places.rule_file())?;
        let rules = RuleFile::parse(file.text())
            .map_err(|mistake| LoadError::new(places, file.path(), file.text(), mistake))?;
        let ids = rules.rules.into_iter().map(|rule| rule.id).collect();
        Ok(Self { places, text: file.text().to_owned(), file, ids, written: Vec::new() })
    }

    /// Gives a file that does not exist yet its heading.
    pub fn start_file(&mut self) {
        if self.text.is_empty() {
            self.text = HEADING.to_owned();
        }
    }

    pub fn add(&mut self, recipe: &Recipe, drafts: &[Draft]) -> anyhow::Result<Added> {
        if matches!(recipe.kind, Kind::Permissions) {
            return permissions::merge(self.places, recipe.name);
        }
        let mut added = Added::new(recipe, Standing::Present);
        // The rule may have been fitted to other toolchains, under other ids, when it was added.
        let was_added = self.ids.iter().any(|id| id == recipe.name);
        for draft in drafts {
            let rules = RuleFile::parse(&draft.text())?.rules;
            if was_added || rules.iter().any(|rule| self.ids.contains(&rule.id)) {
                continue;
            }
            added.notes.extend(draft.note().map(str::to_owned));
            added.notes.extend(self.provide(draft, &rules)?);
            self.activate(draft);
            added.rules.extend(rules.iter().map(|rule| rule.id.clone()));
            self.written.extend(rules);
        }
        self.ids.extend(added.rules.iter().cloned());
        if !added.rules.is_empty() {
            added.standing = Standing::Added;
        }
        Ok(added)
    }

    /// Leaves the rules as comments, which [`Self::add`] later turns into rules.
    pub fn propose(&mut self, recipe: &Recipe, drafts: &[Draft]) -> Added {
        drafts.iter().for_each(|draft| self.append(&draft.as_comment()));
        let notes = drafts.iter().filter_map(Draft::note).map(str::to_owned).collect();
        Added { notes, ..Added::new(recipe, Standing::Proposed) }
    }

    pub fn save(mut self) -> anyhow::Result<()> {
        if self.text == self.file.text() {
            return Ok(());
        }
        RuleFile::parse(&self.text).with_context(|| {
            format!("{RULE_FILE} was left as it is, because no [rules.NAME] table can follow it")
        })?;
        self.file.save(&self.text)?;
        let needing_trust = self.written.iter().filter(|rule| rule.needs_trust());
        let items: Vec<_> = needing_trust.map(Item::rule).collect();
        if items.is_empty() { Ok(()) } else { trust::grant(self.places, items) }
    }

    /// Writes the rules in place of their proposal, if that is there unchanged.
    fn activate(&mut self, draft: &Draft) {
        let [proposal, rules] = [draft.as_comment(), draft.text()].map(|it| like(&self.text, &it));
        let whole_lines = |text: &str| format!("\n{text}");
        // Keys that follow the proposal would pass from their own table to the recipe's.
        let ends_a_table =
            self.text.split_once(&whole_lines(&proposal)).is_some_and(|(_, rest)| {
                let mut lines = rest.lines().map(str::trim);
                lines
                    .find(|it| !it.is_empty() && !it.starts_with('#'))
                    .is_none_or(|it| it.starts_with('['))
            });
        if ends_a_table {
            self.text = self.text.replacen(&whole_lines(&proposal), &whole_lines(&rules), 1);
        } else {
            self.append(&draft.text());
        }
    }

    fn append(&mut self, block: &str) {
        self.start_file();
        self.text = followed_by(&self.text, &format!("\n{block}"));
    }

    /// Sets up what the rules need outside the rule file, and says what that took.
    fn provide(&self, draft: &Draft, rules: &[Rule]) -> anyhow::Result<Option<String>> {
        let open = |name| TextFile::open(self.places.root.join(name));
        let log = rules.iter().find_map(|rule| rule.log.as_ref());
        match (&draft.companion, log) {
            (Some(Companion::File { name, text }), _) if !self.places.root.join(name).exists() => {
                open(*name)?.save(text)?;
                Ok(Some(format!("Created {name}. Put your own rules in it.")))
            }
            (Some(Companion::IgnoredLog), Some(log)) => {
                let (mut ignores, line) = (open(".gitignore")?, format!("/{log}"));
                if !ignores.text().lines().any(|listed| listed == line) {
                    ignores.save(&followed_by(ignores.text(), &format!("{line}\n")))?;
                }
                Ok(Some(format!("The log is {log}, which .gitignore lists.")))
            }
            _ => Ok(None),
        }
    }
}

/// `lines` with the line endings of `text`.
fn like(text: &str, lines: &str) -> String {
    if text.contains("\r\n") { lines.replace('\n', "\r\n") } else { lines.to_owned() }
}

fn followed_by(text: &str, lines: &str) -> String {
    let gap = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
    format!("{text}{}", like(text, &format!("{gap}{lines}")))
}

impl Added {
    fn new(recipe: &Recipe, standing: Standing) -> Self {
        Self {
            recipe: recipe.name,
            standing,
            file: RULE_FILE,
            rules: Vec::new(),
            notes: Vec::new(),
        }
    }

    pub fn show(&self) -> io::Result<()> {
        let (mark, style, place) = match self.standing {
            Standing::Added => ("added", GOOD, "to"),
            Standing::Present => ("kept", FAINT, "as it already is in"),
            Standing::Proposed => ("proposed", CAUTION, "as a comment in"),
        };
        let (mut out, Self { recipe, file, .. }) = (terminal::stdout(), self);
        writeln!(out, "{style}{mark:<8}{style:#}  {STRONG}{recipe}{STRONG:#} {place} {file}")?;
        self.notes.iter().try_for_each(|note| writeln!(out, "{:10}{}", "", one_line(note)))
    }
}
