//! One set of operations on hooks and rules, and its faces: a list, a terminal screen and a page.
//!
//! Every operation reads its file afresh and finds the entry by its content. So what someone else
//! wrote in the meantime stays, and an entry that they changed is not mistaken for the one shown.

pub mod list;
pub mod screen;
pub mod web;

mod activity;
mod destination;
mod draft;
mod editing;
mod hooks;
mod note;
mod overview;
mod paired_save;
mod row;
mod rule_file;
mod rules;

use std::fs::File;
use std::path::Path;

use anyhow::{Context, anyhow, bail};
use hookwright_rules::{Action, Event, ToolCall, nearest};
use serde_json::json;

pub use activity::Activity;
pub use destination::Destination;
pub use draft::{Draft, Field, Remark};
pub use note::Note;
pub use overview::Overview;
pub use row::{Row, State};

use crate::agents::Agent;
use crate::discovery::{Discovery, Source};
use crate::files;
use crate::places::Places;
use crate::rulebook::Rulebook;
use crate::trial::Trial;
use row::Target;

#[derive(Debug, Clone)]
pub struct Manager {
    pub places: Places,
    trusts_all: bool,
    /// A settings file that was named, and that no agent is known to load.
    stray: Option<Source>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    Enable,
    Disable,
    Remove,
}

/// What a text is tried as.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Attempt {
    Command,
    Read,
    Edit,
    Write,
    Prompt,
}

impl Manager {
    /// With `file`, the hooks of that settings file are managed too, wherever it is.
    pub fn open(places: Places, trusts_all: bool, file: Option<&Path>) -> anyhow::Result<Self> {
        let mut manager = Self { places, trusts_all, stray: None };
        if paired_save::is_pending(&manager.places) {
            manager.lock()?;
        }
        manager.stray =
            file.map(|path| destination::stray(&manager.places, path)).transpose()?.flatten();
        Ok(manager)
    }

    /// Makes the change, and says what it did.
    pub fn change(&self, id: &str, change: Change) -> anyhow::Result<String> {
        let _lock = self.lock()?;
        let row = self.row(id)?;
        if let Some(reason) = row.refusal(change) {
            bail!("{reason}");
        }
        match &row.target {
            Target::Hooks { source, ids } => editing::change(&self.places, source, ids, change)?,
            Target::CodexSwitch(entry) => editing::switch_in_codex(&self.places, entry, change)?,
            Target::Rule { name, file: Some(file) } if change == Change::Remove => {
                rules::remove(&self.places, name, file)?;
            }
            Target::Rule { name, .. } => rules::switch(&self.places, name, change)?,
            Target::None => {}
        }
        Ok(match change {
            Change::Remove => format!("Deleted {} from {}.", row.name(), row.place()),
            Change::Disable => format!("Switched off {}.", row.name()),
            Change::Enable if self.row(id)?.state == State::Untrusted => {
                format!("Switched on {}, but it is skipped until it is trusted.", row.name())
            }
            Change::Enable => format!("Switched on {}.", row.name()),
        })
    }

    /// What the rules say about `text`, as `hookwright try` prints it, without styles.
    pub fn attempt(&self, attempt: Attempt, text: &str) -> anyhow::Result<String> {
        let on_file = |tool| Some(ToolCall::new(tool, json!({ "file_path": text })));
        let tool = match attempt {
            Attempt::Command => Some(ToolCall::shell(text)),
            Attempt::Read => on_file("Read"),
            Attempt::Edit => on_file("Edit"),
            Attempt::Write => on_file("Write"),
            Attempt::Prompt => None,
        };
        let event = if tool.is_some() { Event::PreToolUse } else { Event::UserPromptSubmit };
        let prompt = tool.is_none().then(|| text.to_owned());
        let action = Action::new(event, Agent::Claude.name(), self.places.root.clone());
        let trial = Trial::run(Action { tool, prompt, ..action }, &self.places, self.trusts_all)?;
        Ok(anstream::adapter::strip_str(&trial.to_string()).to_string())
    }

    fn discover(&self) -> Discovery {
        let mut found = Discovery::load(&self.places);
        self.stray.iter().for_each(|source| found.read(source));
        found
    }

    fn row(&self, id: &str) -> anyhow::Result<Row> {
        let mut rows = hooks::rows(&self.places, &self.discover());
        rows.extend(rules::rows(&self.places, &Rulebook::load(&self.places, self.trusts_all)));
        if let Some(at) = rows.iter().position(|row| row.id == id) {
            return Ok(rows.swap_remove(at));
        }
        let names = rows.iter().filter(|row| row.verdict.is_some()).map(|row| row.id.as_str());
        Err(match nearest(id, names) {
            Some(near) => anyhow!("there is no hook or rule `{id}`; did you mean `{near}`?"),
            None => {
                anyhow!("there is no hook or rule `{id}`; if it was listed, it has changed since")
            }
        })
    }

    /// One edit at a time, and none before an interrupted one is finished.
    fn lock(&self) -> anyhow::Result<File> {
        let path = self.places.state.join("manager/lock");
        let lock = files::append_private(&path).and_then(|file| file.lock().map(|()| file));
        let lock = lock.with_context(|| format!("cannot write {}", path.display()))?;
        paired_save::finish(&self.places)?;
        Ok(lock)
    }
}
