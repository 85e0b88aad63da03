//! Codex runs a hook only once the user's `config.toml` holds its hash, under a key made of the
//! hook's file and position. So a new hook needs a record, and a hook that moves takes its along.

use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use hookwright_runtime::edit::{Hook, TextFile};
use toml_edit::{DocumentMut, Item, Table, TableLike};

pub use super::entry::{Entry, PARTING_TIMEOUT};

use crate::agents::Agent;
use crate::discovery::Registration;
use crate::places::Places;

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Whether Codex will run a hook.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Trusted,
    Untrusted,
    /// The record at its position is for another entry.
    Changed,
    /// The person switched it off in Codex.
    Disabled,
}

/// The user's `config.toml`, open for reading and editing its trust records.
#[derive(Debug)]
pub struct Records {
    file: TextFile,
    document: DocumentMut,
    edited: bool,
}

impl Records {
    pub fn open(places: &Places) -> anyhow::Result<Self> {
        Self::at(Agent::Codex.folder(places).join("config.toml"))
    }

    pub fn at(path: PathBuf) -> anyhow::Result<Self> {
        let file = TextFile::open(path)?;
        let text = file.text().trim_start_matches(BYTE_ORDER_MARK).replace("\r\n", "\n");
        let document = text.parse().map_err(|error: toml_edit::TomlError| {
            let line = text[..error.span().unwrap_or_default().start].matches('\n').count() + 1;
            anyhow!("{}:{line}: {}", file.path().display(), error.message())
        })?;
        Ok(Self { file, document, edited: false })
    }

    pub fn standing(&self, entry: &Entry<'_>) -> Standing {
        let enabled = self.field(entry, "enabled").and_then(Item::as_bool);
        match self.recorded_hash(entry) {
            _ if enabled == Some(false) => Standing::Disabled,
            Some(hash) if hash == entry.hash() => Standing::Trusted,
            Some(_) => Standing::Changed,
            None => Standing::Untrusted,
        }
    }

    /// `None` for a handler outside any group, which Codex does not load.
    pub fn standing_of(&self, found: &Registration) -> Option<Standing> {
        found.position.group.map(|_| found.with_codex_entry(|entry| self.standing(entry)))
    }

    fn recorded_hash(&self, entry: &Entry<'_>) -> Option<&str> {
        self.field(entry, "trusted_hash")?.as_str()
    }

    fn field(&self, entry: &Entry<'_>, name: &str) -> Option<&Item> {
        self.document.get("hooks")?.get("state")?.get(entry.key())?.get(name)
    }

    /// Whether Codex loads the hooks of the project at `root`.
    pub fn trusts_project(&self, root: &Path) -> bool {
        let level = || self.document.get("projects")?.get(root.to_str()?)?.get("trust_level");
        level().and_then(Item::as_str) == Some("trusted")
    }

    /// Records that the person wants `entry` to run.
    pub fn grant(&mut self, entry: &Entry<'_>) -> anyhow::Result<()> {
        if self.standing(entry) != Standing::Trusted {
            let record = Table::from_iter([("trusted_hash", entry.hash())]);
            self.state()?.insert(&entry.key(), Item::Table(record));
            self.edited = true;
        }
        Ok(())
    }

    /// Sets Codex's own switch for `entry`. Its trust stays as it is.
    pub fn set_enabled(&mut self, entry: &Entry<'_>, enabled: bool) -> anyhow::Result<()> {
        if enabled == (self.standing(entry) == Standing::Disabled) {
            let record =
                table_in(self.state()?, &entry.key()).context("a record must be a table")?;
            match enabled {
                true => record.remove("enabled"),
                false => record.insert("enabled", toml_edit::value(false)),
            };
            if record.is_empty() {
                self.state()?.remove(&entry.key());
            }
            self.edited = true;
        }
        Ok(())
    }

    /// Moves each record to where its hook went in an edit of `file`, and drops those of removed
    /// hooks. The record of a disabled hook waits for its return.
    pub fn follow(&mut self, file: &Path, before: &[Hook], after: &[Hook]) -> anyhow::Result<()> {
        let key = |hook: &Hook| match Entry::of(file, hook) {
            Some(entry) => entry.key(),
            None => format!("{}:disabled:{}", file.display(), hook.id),
        };
        let is_trusted = |hook: &&Hook| {
            Entry::of(file, hook)
                .is_some_and(|entry| self.recorded_hash(&entry) == Some(&entry.hash()))
        };
        // A run that was killed between the two files has moved some records already.
        let arrived: Vec<_> = after.iter().filter(is_trusted).map(key).collect();
        let before: Vec<_> = before
            .iter()
            .filter(|hook| is_trusted(hook) || !arrived.contains(&key(hook)))
            .collect();
        let state = self.state()?;
        let mut moved = Vec::new();
        for hook in before {
            let new_key = after.iter().find(|later| later.id == hook.id).map(key);
            if new_key != Some(key(hook)) {
                moved.extend(state.remove(&key(hook)).map(|record| (new_key, record)));
            }
        }
        let edited = !moved.is_empty();
        for (new_key, record) in moved {
            new_key.and_then(|key| state.insert(&key, record));
        }
        self.edited |= edited;
        Ok(())
    }

    /// The file as it was read.
    pub fn file(&self) -> &TextFile {
        &self.file
    }

    /// The text with all edits so far, with the file's own line endings and byte-order mark.
    pub fn text(&self) -> String {
        let old = self.file.text();
        if !self.edited {
            return old.to_owned();
        }
        let mark = if old.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK } else { "" };
        let text = format!("{mark}{}", self.document);
        if old.contains("\r\n") { text.replace('\n', "\r\n") } else { text }
    }

    pub fn save(&mut self) -> anyhow::Result<()> {
        Ok(self.file.save(&self.text())?)
    }

    fn state(&mut self) -> anyhow::Result<&mut dyn TableLike> {
        let hooks = table_in(self.document.as_table_mut(), "hooks");
        let state = hooks.and_then(|hooks| table_in(hooks, "state"));
        state.with_context(|| {
            format!("{}: `hooks.state` must be a table", self.file.path().display())
        })
    }
}

/// A table that is made here gets no heading, so it leaves no trace once it is empty again.
fn table_in<'a>(parent: &'a mut dyn TableLike, name: &str) -> Option<&'a mut dyn TableLike> {
    if !parent.contains_key(name) {
        let mut table = Table::new();
        table.set_implicit(true);
        parent.insert(name, Item::Table(table));
    }
    parent.get_mut(name)?.as_table_like_mut()
}
