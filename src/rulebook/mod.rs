//! The rules of one project from all three sources, and which of them are in force.

mod cache;
mod error;
mod source;

use std::path::{Path, PathBuf};

use hookwright_rules::format::DescribedHook;
use hookwright_rules::{Origin, Rule, RuleSet, packs};
use serde::Serialize;

pub use cache::{Broken, CACHE_FOLDER, InForce};
pub use error::LoadError;

use self::source::Source;
use crate::places::Places;
use crate::switch::Switches;
use crate::trust::{Item, Trust};

#[derive(Debug, Default)]
pub struct Rulebook {
    /// Packs, then personal rules, then the project's, each in file order.
    pub entries: Vec<Entry>,
    pub hooks: Vec<Described>,
    /// The names in the project's `off` list, and whether each is trusted.
    pub project_off: Vec<(String, bool)>,
    pub errors: Vec<LoadError>,
}

#[derive(Debug, Clone)]
pub struct Entry {
    pub rule: Rule,
    pub origin: Origin,
    /// `None` for a built-in rule.
    pub file: Option<PathBuf>,
    pub standing: Standing,
    /// By `hookwright off RULE`, whatever its standing.
    pub is_switched_off: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    Active,
    /// Left out by an `off` list.
    Off,
    Untrusted,
}

#[derive(Debug, Clone)]
pub struct Described {
    pub hook: DescribedHook,
    pub origin: Origin,
    pub file: PathBuf,
}

impl Entry {
    pub fn is_in_force(&self) -> bool {
        self.standing == Standing::Active && !self.is_switched_off
    }
}

impl Rulebook {
    /// Never fails: a file that does not load gives its last good rules, and an error in `errors`.
    pub fn load(places: &Places, trusts_all: bool) -> Self {
        let mut book = Self::from_sources(places, Source::read_both(places), trusts_all);
        let switches = Switches::load(places);
        book.entries
            .iter_mut()
            .for_each(|entry| entry.is_switched_off = switches.names(&entry.rule.id));
        book
    }

    /// Like [`Self::load`], for commands that report on the rules as they are written.
    pub fn load_whole(places: &Places, trusts_all: bool) -> anyhow::Result<Self> {
        let mut book = Self::load(places, trusts_all);
        book.errors.pop().map_or(Ok(book), |error| Err(error.into()))
    }

    pub fn in_force(&self) -> impl Iterator<Item = &Rule> {
        self.entries.iter().filter(|entry| entry.is_in_force()).map(|entry| &entry.rule)
    }

    pub fn rule_set(&self) -> RuleSet {
        RuleSet::new(self.in_force())
    }

    /// The project's rules and `off` names that are skipped until they are trusted.
    pub fn untrusted(&self) -> Vec<Item> {
        let rules = self.entries.iter().filter(|entry| entry.standing == Standing::Untrusted);
        let off = self.project_off.iter().filter(|(_, is_trusted)| !is_trusted);
        rules
            .map(|entry| Item::rule(&entry.rule))
            .chain(off.map(|(name, _)| Item::off(name)))
            .collect()
    }

    fn from_sources(places: &Places, sources: [Source; 2], trusts_all: bool) -> Self {
        let mut book = Self::default();
        book.add_rules(packs::rules().iter().cloned(), Origin::Pack, None);
        let trust = Trust::load(places, trusts_all);
        for source in sources {
            let (file, error) = source.parse(places);
            let Source { origin, path, .. } = source;
            book.errors.extend(error);
            book.add_rules(file.rules, origin, Some(&path));
            book.hooks.extend(file.hooks.into_iter().map(|hook| Described {
                hook,
                origin,
                file: path.clone(),
            }));
            for name in file.off {
                let is_trusted = origin == Origin::Personal || trust.covers(&Item::off(&name));
                if is_trusted {
                    book.leave_out(&name);
                }
                book.project_off.extend((origin == Origin::Project).then_some((name, is_trusted)));
            }
        }
        for Entry { rule, origin, standing, .. } in &mut book.entries {
            if *origin == Origin::Project && rule.needs_trust() && !trust.covers(&Item::rule(rule))
            {
                *standing = Standing::Untrusted;
            }
        }
        book
    }

    fn add_rules(
        &mut self,
        rules: impl IntoIterator<Item = Rule>,
        origin: Origin,
        file: Option<&Path>,
    ) {
        self.entries.extend(rules.into_iter().map(|rule| Entry {
            rule,
            origin,
            file: file.map(Path::to_owned),
            standing: Standing::Active,
            is_switched_off: false,
        }));
    }

    fn leave_out(&mut self, name: &str) {
        let is_named = |entry: &&mut Entry| {
            entry.origin == Origin::Pack && packs::covers(name, &entry.rule.id)
        };
        self.entries.iter_mut().filter(is_named).for_each(|entry| entry.standing = Standing::Off);
    }
}
