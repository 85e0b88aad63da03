//! Finding the hooks of a settings file, enabled or not.

use std::collections::{HashMap, HashSet};
use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::parking::{BOOKMARK, Lists, Place};
use super::tree::{self, Kind, Node};
use super::{Document, Shape};

/// One handler in a settings file.
#[derive(Debug, Clone, PartialEq)]
pub struct Hook {
    /// Names it within its file.
    pub id: HookId,
    /// As spelt in the file.
    pub event: String,
    /// Its group's matcher, or in [`Shape::Flat`] its own.
    pub matcher: Option<String>,
    /// The entry itself: `type`, `command`, `timeout` and so on.
    pub handler: Value,
    /// Whether an agent will see it.
    pub enabled: bool,
    /// Where an agent finds it. A disabled hook has no position.
    pub position: Option<Position>,
    /// The line on which the entry starts, counted from 1.
    pub line: usize,
    /// The entry's JSON Pointer, for [`Document`]. Any edit may move it.
    pub pointer: String,
    pub(super) lists: Lists,
    /// Its index among the enabled and disabled hooks of its lists.
    pub(super) rank: usize,
}

impl Hook {
    /// The handler's `command`.
    pub fn command(&self) -> Option<&str> {
        self.handler["command"].as_str()
    }
}

/// A hook's indices under its event.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Position {
    /// Of its group. In [`Shape::Flat`] each handler is a group of its own.
    pub group: usize,
    /// Within the group.
    pub handler: usize,
}

/// A digest of a hook's event, matcher and handler. Switching it and editing other hooks keep it.
///
/// Identical hooks in one file are numbered in order: `1c9e04f7`, `1c9e04f7-2`.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct HookId(String);

impl HookId {
    fn new(event: &str, matcher: Option<&str>, handler: &Value) -> Self {
        let mut content = json!([event, matcher, handler]);
        content.sort_all_objects();
        // FNV-1a, because the standard library's hashes may change between releases.
        let step = |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
        Self(format!("{:08x}", content.to_string().bytes().fold(0x811c_9dc5, step)))
    }
}

impl From<&str> for HookId {
    fn from(id: &str) -> Self {
        Self(id.to_owned())
    }
}

impl fmt::Display for HookId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// Entries that are not shaped like hooks are passed over.
pub(super) fn list(document: &Document, shape: Shape) -> Vec<Hook> {
    let line_ends = memchr::memchr_iter(b'\n', document.text().as_bytes()).collect();
    let mut listing = Listing { document, line_ends, hooks: Vec::new(), copies: HashMap::new() };
    for event in events(document) {
        if shape == Shape::Flat {
            listing.read(event, Lists::flat(event), None);
        }
        let pointer = tree::join("/hooks", event);
        let entries = document.root.at(&pointer).filter(|node| node.kind == Kind::List);
        for (index, entry) in entries.iter().flat_map(|list| &list.children).enumerate() {
            if is_group(entry) {
                listing.read(
                    event,
                    Lists::group(&tree::join(&pointer, index)),
                    Some((index, entry)),
                );
            }
        }
    }
    listing.hooks
}

fn events(document: &Document) -> Vec<&str> {
    let tables = ["hooks", "parkedHooks"].map(|key| document.root.child(key));
    let names =
        tables.into_iter().flatten().flat_map(|table| &table.children).filter_map(Node::name);
    let mut seen = HashSet::new();
    names.filter(|name| seen.insert(*name)).collect()
}

fn is_group(entry: &Node) -> bool {
    entry.child("hooks").or(entry.child("disabledHooks")).is_some()
}

struct Listing<'a> {
    document: &'a Document,
    line_ends: Vec<usize>,
    hooks: Vec<Hook>,
    copies: HashMap<HookId, usize>,
}

impl Listing<'_> {
    fn read(&mut self, event: &str, lists: Lists, group: Option<(usize, &Node)>) {
        for (rank, place) in lists.order(self.document).into_iter().enumerate() {
            let pointer = lists.pointer(place);
            let entry = self.document.root.at(&pointer);
            let Some(entry) = entry.filter(|entry| !is_group(entry)) else { continue };
            let Value::Object(mut handler) = self.document.value(entry) else { continue };
            handler.shift_remove(BOOKMARK);
            let handler = Value::Object(handler);
            let matcher = group.map_or(entry, |(_, group)| group).child("matcher");
            let matcher =
                matcher.and_then(|node| self.document.value(node).as_str().map(String::from));
            let position = match (place, group) {
                (Place::Parked(_), _) => None,
                (Place::Live(handler), Some((group, _))) => Some(Position { group, handler }),
                (Place::Live(group), None) => Some(Position { group, handler: 0 }),
            };
            let id = self.number(HookId::new(event, matcher.as_deref(), &handler));
            self.hooks.push(Hook {
                id,
                event: event.to_owned(),
                matcher,
                handler,
                enabled: position.is_some(),
                position,
                line: self.line_ends.partition_point(|&end| end < entry.span.start) + 1,
                pointer,
                lists: lists.clone(),
                rank,
            });
        }
    }

    fn number(&mut self, id: HookId) -> HookId {
        let copies = self.copies.entry(id.clone()).or_default();
        *copies += 1;
        if *copies == 1 { id } else { HookId(format!("{id}-{copies}")) }
    }
}
