//! Moving a hook's text between the list that agents read and one that they do not.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::gaps::{self, Gaps, Slot};
use super::tree::{self, Kind, Node};
use super::{Document, Invalid};

/// The key under which a disabled hook carries its [`Bookmark`], if it needs one.
pub const BOOKMARK: &str = "whenEnabled";

/// What it takes to put a hook back exactly as it was.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Bookmark {
    /// Counts enabled and disabled hooks alike, so switching others leaves it true.
    position: usize,
    /// The text around it, where its neighbours would suggest another.
    #[serde(skip_serializing_if = "Option::is_none")]
    between: Option<Gaps>,
    /// The list of disabled hooks was there before, empty.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    keep_list: bool,
}

/// The pointers to a list of enabled hooks and to its list of disabled ones.
#[derive(Debug, Clone, PartialEq)]
pub struct Lists {
    live: String,
    parked: String,
    group: Option<String>,
}

/// An index in one of the two [`Lists`].
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Place {
    Live(usize),
    Parked(usize),
}

impl Lists {
    pub fn group(group: &str) -> Self {
        let (live, parked) = (tree::join(group, "hooks"), tree::join(group, "disabledHooks"));
        Self { live, parked, group: Some(group.to_owned()) }
    }

    pub fn flat(event: &str) -> Self {
        let (live, parked) = (tree::join("/hooks", event), tree::join("/parkedHooks", event));
        Self { live, parked, group: None }
    }

    pub fn pointer(&self, place: Place) -> String {
        match place {
            Place::Live(index) => tree::join(&self.live, index),
            Place::Parked(index) => tree::join(&self.parked, index),
        }
    }

    /// The hooks of both lists, in the order that they would have if all were enabled.
    pub fn order(&self, document: &Document) -> Vec<Place> {
        let mut live = (0..items(document, &self.live).len()).map(Place::Live);
        let mut order = Vec::new();
        for (index, entry) in items(document, &self.parked).iter().enumerate() {
            let ahead = bookmark(document, entry).position.saturating_sub(order.len());
            order.extend(live.by_ref().take(ahead));
            order.push(Place::Parked(index));
        }
        order.extend(live);
        order
    }

    pub fn disable(&self, document: &mut Document, rank: usize) -> Result<(), Invalid> {
        let order = self.order(document);
        let Place::Live(from) = order[rank] else { return Ok(()) };
        let to = rank - from;
        let keep_list = document.root.at(&self.parked).is_some_and(|list| list.children.is_empty());
        let (was, _) = document.gaps_around(document.expect(&self.live, Kind::List)?, from);
        transfer(document, (&self.live, from), (&self.parked, to), None)?;

        let between = (room(document, &self.parked, &self.live, from)? != was).then_some(was);
        let bookmark = Bookmark { position: rank, between, keep_list };
        write_bookmark(document, &self.pointer(Place::Parked(to)), &bookmark)
    }

    pub fn enable(&self, document: &mut Document, rank: usize) -> Result<(), Invalid> {
        let Place::Parked(from) = self.order(document)[rank] else { return Ok(()) };
        let bookmark = bookmark(document, &items(document, &self.parked)[from]);
        write_bookmark(document, &self.pointer(Place::Parked(from)), &Bookmark::default())?;
        transfer(document, (&self.parked, from), (&self.live, rank - from), bookmark.between)?;
        if bookmark.keep_list || !is_bare(document, &self.parked) {
            return Ok(());
        }
        match self.group {
            Some(_) => document.remove(&self.parked),
            None => document.prune(&self.parked),
        }
    }

    pub fn remove(&self, document: &mut Document, rank: usize) -> Result<(), Invalid> {
        self.enable(document, rank)?;
        let order = self.order(document);
        for (later, &place) in order.iter().enumerate().skip(rank + 1) {
            if let Place::Parked(index) = place {
                let old = bookmark(document, &items(document, &self.parked)[index]);
                let new = Bookmark { position: later - 1, ..old };
                write_bookmark(document, &self.pointer(place), &new)?;
            }
        }
        let entry = self.pointer(order[rank]);
        let Some(group) = &self.group else { return document.prune(&entry) };
        document.remove(&entry)?;
        let commented = document.has_comments(document.expect(group, Kind::Object)?);
        if order.len() == 1 && is_bare(document, &self.live) && !commented {
            document.prune(group)?;
        }
        Ok(())
    }
}

fn items<'a>(document: &'a Document, list: &str) -> &'a [Node] {
    document.root.at(list).filter(|node| node.kind == Kind::List).map_or(&[], |list| &list.children)
}

fn is_bare(document: &Document, list: &str) -> bool {
    let list = document.root.at(list);
    list.is_some_and(|list| list.children.is_empty() && !document.has_comments(list))
}

fn bookmark(document: &Document, entry: &Node) -> Bookmark {
    let value = entry.child(BOOKMARK).map(|node| document.value(node));
    value.and_then(|value| serde_json::from_value(value).ok()).unwrap_or_default()
}

fn write_bookmark(
    document: &mut Document,
    entry: &str,
    bookmark: &Bookmark,
) -> Result<(), Invalid> {
    let pointer = tree::join(entry, BOOKMARK);
    document.remove(&pointer)?;
    if *bookmark == Bookmark::default() { Ok(()) } else { document.set(&pointer, &json!(bookmark)) }
}

/// Moves an entry's text unchanged. The gaps `between` are used if they still fit the new place.
fn transfer(
    document: &mut Document,
    (source, from): (&str, usize),
    (target, to): (&str, usize),
    between: Option<Gaps>,
) -> Result<(), Invalid> {
    if document.root.at(target).is_none() {
        document.set(target, &json!([]))?;
    }
    let list = document.expect(target, Kind::List)?;
    let (gap, slot) = (list.gap(to), Slot { first: to == 0, last: to == list.children.len() });
    let gaps = match between {
        Some(gaps) if gaps.fit(&document.text()[gap.clone()], slot) => gaps,
        _ => room(document, source, target, to)?,
    };
    let entry = document.text()[items(document, source)[from].span.clone()].to_owned();
    document.insert(gap, &gaps, &entry)?;
    document.remove(&tree::join(source, from))
}

/// The gaps for an entry that comes from `source`. An empty list takes on the layout of that one.
fn room(document: &Document, source: &str, target: &str, to: usize) -> Result<Gaps, Invalid> {
    let target = document.expect(target, Kind::List)?;
    if !target.children.is_empty() || !target.gap(0).is_empty() {
        return Ok(document.room_at(target, to));
    }
    let source = document.expect(source, Kind::List)?;
    let space = |index| gaps::trailing_space(&document.text()[source.gap(index)]).to_owned();
    let opening = space(0);
    let closing = if opening.is_empty() { String::new() } else { space(source.children.len()) };
    Ok(Gaps(opening, closing))
}
