//! Finds every hook that is registered with any agent. Nothing here runs one.
//!
//! Files are read forgivingly: a hook in a file that its agent would reject is still listed, and
//! what is wrong with the file is a [`Problem`].

mod document;
mod handler;
mod layout;
mod sources;

use std::path::PathBuf;

use hookwright_runtime::edit;

use crate::agents::codex::trust::Entry;
use crate::agents::{Agent, Ours, Scope, Shape};
use crate::files;
use crate::places::Places;

pub use document::{Member, Node, Value, json_of};
pub use handler::Handler;
pub use sources::{all as all_sources, children};

/// Everything that was found, in the order in which each agent loads it.
#[derive(Debug, Default)]
pub struct Discovery {
    pub registrations: Vec<Registration>,
    /// The files that could be parsed, with or without hooks in them.
    pub documents: Vec<Document>,
    pub problems: Vec<Problem>,
}

/// A file from which an agent loads hooks.
#[derive(Debug, Clone, PartialEq)]
pub struct Source {
    pub agent: Agent,
    pub path: PathBuf,
    pub scope: Scope,
    pub kind: SourceKind,
    pub shape: Shape,
    /// The folder of the plugin that it belongs to.
    pub plugin_root: Option<PathBuf>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum SourceKind {
    Settings,
    /// `.waibee/settings.json`, which Waibee and `hookwright run` read, and Claude Code does not.
    Waibee,
    /// A plugin or an extension.
    Plugin,
    /// The frontmatter of a skill or a slash command.
    Skill,
    /// The frontmatter of a subagent.
    Subagent,
}

#[derive(Debug, Clone)]
pub struct Document {
    pub source: Source,
    pub root: Node,
}

/// One handler under one event.
#[derive(Debug, Clone, PartialEq)]
pub struct Registration {
    pub source: Source,
    /// As it is spelt in the file, whether or not the agent knows it.
    pub event: String,
    pub event_line: usize,
    pub matcher: Option<String>,
    /// The line of the matcher, or else of its group.
    pub matcher_line: usize,
    pub handler: Handler,
    /// The line of the command, or else of the handler. Lines count from 1.
    pub line: usize,
    pub position: Position,
    /// It stands in its group's `disabledHooks`, or in `parkedHooks`, and does not run.
    pub parked: bool,
    /// It is hookwright's own.
    pub ours: Option<Ours>,
}

/// Where a handler stands in the list of its event.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
pub struct Position {
    /// The index of its group. `None` if the handler itself is an item of the event's list.
    pub group: Option<usize>,
    /// Its index in the group's `hooks` or `disabledHooks`, or else in the event's list.
    pub handler: usize,
}

/// Something wrong with a file or its layout.
#[derive(Debug, Clone, PartialEq)]
pub struct Problem {
    pub source: Source,
    pub line: usize,
    pub fault: Fault,
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Fault {
    #[error("cannot be read: {0}")]
    Unreadable(String),
    #[error("cannot be parsed: {0}")]
    Syntax(String),
    /// It was read all the same, but an agent with a strict reader rejects it.
    #[error("is not strict JSON: {0}")]
    LooseJson(String),
    #[error("starts with a byte-order mark")]
    ByteOrderMark,
    #[error("has a second \"{key}\", which replaces the one on line {first_line}")]
    DuplicateKey { key: String, first_line: usize },
    #[error("has {0} outside \"hooks\"")]
    EventOutsideHooks(String),
    #[error("has a {0} handler outside any group")]
    HandlerOutsideGroup(String),
    #[error("has a {0} group where a handler belongs")]
    GroupInFlatList(String),
    #[error("has {found} where {expected} belongs")]
    WrongShape { event: Option<String>, found: &'static str, expected: &'static str },
}

impl Discovery {
    /// Reads the files of every agent.
    pub fn load(places: &Places) -> Self {
        let mut discovery = Self::default();
        sources::all(places).iter().for_each(|source| discovery.read(source));
        discovery
    }

    /// The registrations that are not parked.
    pub fn active(&self) -> impl Iterator<Item = &Registration> {
        self.registrations.iter().filter(|registration| !registration.parked)
    }

    /// Adds the hooks of one file, if it exists.
    pub fn read(&mut self, source: &Source) {
        match files::read_if_present(&source.path) {
            Ok(Some(text)) => {
                if text.starts_with('\u{feff}')
                    && source.is_json()
                    && !source.agent.profile().json.byte_order_mark
                {
                    self.report(source, 1, Fault::ByteOrderMark);
                }
                self.parse(source, text.trim_start_matches('\u{feff}'));
            }
            Ok(None) => {}
            Err(error) => self.report(source, 1, Fault::Unreadable(error.to_string())),
        }
    }

    /// Adds the hooks that `source` would have with this text.
    pub fn parse(&mut self, source: &Source, text: &str) {
        if source.shape == Shape::Plugin {
            return self.read_javascript(source, text);
        }
        let parsed = match (source.kind, source.shape) {
            (SourceKind::Skill | SourceKind::Subagent, _) => document::frontmatter(text),
            (_, Shape::TomlGroups) => document::toml(text).map(Some),
            _ => document::json(text),
        };
        match parsed {
            Ok(Some(root)) => {
                if let Some(loose) = source.is_json().then(|| document::strictness(text)).flatten()
                {
                    self.report(source, loose.line, Fault::LooseJson(loose.message));
                }
                self.read_document(source, &root);
                self.documents.push(Document { source: source.clone(), root });
            }
            Ok(None) => {}
            Err(error) => self.report(source, error.line, Fault::Syntax(error.message)),
        }
    }

    /// An OpenCode plugin has no entries, so it is registered for each callback that it names.
    fn read_javascript(&mut self, source: &Source, text: &str) {
        let ours = Ours::in_plugin(text);
        let mut events: Vec<&str> = source.agent.event_names().collect();
        events.sort_unstable();
        events.dedup();
        for event in events {
            let Some(index) = text.lines().position(|line| line.contains(event)) else { continue };
            self.registrations.push(Registration {
                source: source.clone(),
                event: event.into(),
                event_line: index + 1,
                matcher: None,
                matcher_line: index + 1,
                handler: Handler::javascript(&source.path),
                line: index + 1,
                position: Position { group: None, handler: 0 },
                parked: false,
                ours: ours.clone(),
            });
        }
    }

    fn report(&mut self, source: &Source, line: usize, fault: Fault) {
        self.problems.push(Problem { source: source.clone(), line, fault });
    }
}

impl Registration {
    /// The JSON pointer of its item in the event's list: its group, or else the handler itself.
    pub fn group_pointer(&self) -> String {
        let event = self.event.replace('~', "~0").replace('/', "~1");
        format!("/hooks/{event}/{}", self.position.group.unwrap_or(self.position.handler))
    }

    /// Lends it as Codex's trust records describe it.
    pub fn with_codex_entry<T>(&self, then: impl FnOnce(&Entry<'_>) -> T) -> T {
        let (group, handler) = (self.position.group.unwrap_or_default(), self.position.handler);
        then(&Entry {
            file: &self.source.path,
            event: &self.event,
            position: edit::Position { group, handler },
            matcher: self.matcher.as_deref(),
            handler: &self.handler.node.to_json(),
        })
    }

    /// The JSON pointer of a handler that is not parked.
    pub fn pointer(&self) -> String {
        match self.position.group {
            Some(_) => format!("{}/hooks/{}", self.group_pointer(), self.position.handler),
            None => self.group_pointer(),
        }
    }
}

impl Source {
    /// Whether it is part of the project and meant to be committed.
    pub fn is_shared(&self) -> bool {
        self.scope == Scope::Project
    }

    pub fn is_json(&self) -> bool {
        self.path.extension().is_some_and(|extension| extension == "json")
    }

    /// The name of the product that reads it.
    pub fn reader(&self) -> &'static str {
        if self.kind == SourceKind::Waibee { "Waibee" } else { self.agent.title() }
    }
}

#[cfg(test)]
mod tests;
