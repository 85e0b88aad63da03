//! Everything that acts on an agent here, and the project's written table of it.

mod advice;
mod item;
mod listing;
mod markdown;
pub mod naming;
mod page;
mod pairing;
pub mod report;
mod table;
mod update;
mod wording;

use std::collections::HashMap;

use anyhow::ensure;
use hookwright_rules::{Origin, secrets};
use hookwright_runtime::edit::TextFile;
use serde::Serialize;

use self::item::Item;
use self::listing::Listing;
use self::page::Page;
use crate::discovery::{Discovery, Fault, Source};
use crate::places::Places;
use crate::rulebook::Rulebook;
use crate::world::git::{self, Repository};

#[derive(Debug, Default, Serialize)]
pub struct Inventory {
    pub rows: Vec<Item>,
    /// The file with the table, if there is one.
    pub file: Option<String>,
    /// False if that file has only the heading.
    #[serde(skip)]
    has_table: bool,
    /// Whether this run changed it.
    pub written: bool,
    /// What `--check` fails on.
    pub problems: Vec<Note>,
    pub advice: Vec<Note>,
    /// The project's files whose hooks could not be listed.
    pub could_not_verify: Vec<Note>,
}

#[derive(Debug, Serialize)]
pub struct Note {
    pub file: String,
    pub line: usize,
    pub message: String,
}

impl Note {
    fn new(file: impl Into<String>, line: usize, message: impl AsRef<str>) -> Self {
        Self { file: file.into(), line, message: secrets::mask(message.as_ref()).into_owned() }
    }
}

impl Inventory {
    /// With `writes`, the table is brought up to date before it is compared.
    pub fn take(places: &Places, trusts_all: bool, writes: bool) -> anyhow::Result<Self> {
        let book = Rulebook::load_whole(places, trusts_all)?;
        let (found, listing) = (Discovery::load(places), Listing::of(&places.root)?);
        // A file that git ignores reaches no teammate, wherever it lies.
        let is_shared = |source: &Source| source.is_shared() && listing.holds(&source.path);
        let rules = book.entries.iter().map(|entry| Item::of_rule(entry, places));
        let registrations = found.active().map(|it| {
            let scope = if is_shared(&it.source) { Origin::Project } else { Origin::Personal };
            Item::of_registration(it, scope, &book.hooks, places)
        });
        let unread =
            found.problems.iter().filter(|it| is_shared(&it.source) && hides_hooks(&it.fault));
        let mut inventory = Self {
            rows: rules.chain(merged(registrations)).collect(),
            advice: advice::unregistered(places, &listing, &found, &book),
            could_not_verify: unread
                .map(|it| Note::new(places.show(&it.source.path), it.line, it.fault.to_string()))
                .collect(),
            ..Self::default()
        };
        inventory.advice.extend(advice::idle_descriptions(places, &found, &book));

        let mut page = Page::find(places, &listing, &inventory.of_project());
        if writes && (page.is_some() || !inventory.of_project().is_empty()) {
            page = inventory.write(places, page)?;
        }
        inventory.compare(places, page);
        Ok(inventory)
    }

    fn of_project(&self) -> Vec<&Item> {
        self.rows.iter().filter(|item| item.scope == Origin::Project).collect()
    }

    fn write(&mut self, places: &Places, page: Option<Page>) -> anyhow::Result<Option<Page>> {
        let path = page.map_or_else(|| places.root.join(page::DEFAULT), |page| page.path);
        ensure!(
            Repository::around(&path).is_none() || git::would_track(&path),
            "git ignores {}. Put the heading \"{}\" in a Markdown file that it tracks",
            places.show(&path),
            table::HEADING
        );
        let mut file = TextFile::open(&path)?;
        // The rows of a file that cannot be read would seem to be left over.
        let text =
            update::updated(file.text(), &self.of_project(), self.could_not_verify.is_empty());
        self.written = text != file.text();
        file.save(&text)?;
        Ok(Page::read(&path))
    }

    fn compare(&mut self, places: &Places, page: Option<Page>) {
        self.file = page.as_ref().map(|page| places.show(&page.path));
        let (file, table) = (self.file.clone(), page.map(|page| page.table).unwrap_or_default());
        self.has_table = table.exists();
        let rows = pairing::pair(&self.of_project(), &table);
        let items = self.rows.iter_mut().filter(|item| item.scope == Origin::Project);
        for (item, row) in items.zip(&rows) {
            let name = format!("{} on {}", item.hook_cell(), item.event_cell());
            let Some(row) = row.map(|at| &table.rows[at]) else {
                let file = item.file.clone().unwrap_or_default();
                self.problems.push(Note::new(file, item.line, format!("{name} has no row")));
                continue;
            };
            self.problems.extend(pairing::fault(item, &table, row).map(|fault| {
                let message = format!("{} {fault}", item.hook_cell());
                Note::new(file.clone().unwrap_or_default(), row.number, message)
            }));
            item.verdict = item.verdict.or(pairing::verdict_in(&table, row));
        }
    }
}

fn merged(registrations: impl Iterator<Item = Item>) -> impl Iterator<Item = Item> {
    let (mut items, mut places) = (Vec::<Item>::new(), HashMap::new());
    for item in registrations {
        let at = *places.entry(item.identity()).or_insert(items.len());
        match items.get_mut(at) {
            Some(first) => first.absorb(item),
            None => items.push(item),
        }
    }
    items.into_iter().map(Item::finish)
}

fn hides_hooks(fault: &Fault) -> bool {
    matches!(fault, Fault::Unreadable(_) | Fault::Syntax(_))
}
