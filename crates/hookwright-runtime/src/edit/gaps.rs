//! The text between the items of a list or object: white space, comments and a comma.
//!
//! Inserting an item splits one gap in two, and removing it joins them. [`Gaps::join`] undoes
//! [`Gaps::split`] exactly, which is why an edit and its opposite give back the same bytes.

use serde::{Deserialize, Serialize};

/// The gaps before and after one item.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Gaps(pub String, pub String);

/// Which neighbours an item has.
#[derive(Debug, Clone, Copy)]
pub struct Slot {
    pub first: bool,
    pub last: bool,
}

impl Gaps {
    /// Makes room in `gap` for an item. `space` is what stands in front of an item there.
    pub fn split(gap: &str, slot: Slot, space: &str) -> Self {
        if !slot.last {
            return Self(gap.to_owned(), format!(",{space}"));
        }
        let (written, closing) = (gap.trim_end(), trailing_space(gap));
        // A line comment would swallow an item on its own line.
        let space =
            if ends_in_line_comment(written) && !space.contains('\n') { closing } else { space };
        match (comma(gap), slot.first) {
            (Some(_), _) => Self(format!("{written}{space}"), format!(",{closing}")),
            (None, true) => Self(format!("{written}{space}"), closing.to_owned()),
            (None, false) => Self(format!(",{written}{space}"), closing.to_owned()),
        }
    }

    /// Whether these are a way to split `gap`.
    pub fn fit(&self, gap: &str, slot: Slot) -> bool {
        comma(&self.0).is_none() == slot.first
            && (slot.last || comma(&self.1).is_some())
            && self.join(slot) == gap
    }

    /// The gap that is left without the item: every comment, and one comma fewer.
    pub fn join(&self, slot: Slot) -> String {
        let (mut before, mut after) = (self.0.clone(), self.1.clone());
        if let Some(at) = comma(&after) {
            after.remove(at);
        } else if let Some(at) = comma(&before) {
            before.remove(at);
        }
        if !slot.last {
            before + after.trim_start()
        } else if slot.first && !before.is_empty() && is_blank(&before) && is_blank(&after) {
            String::new()
        } else if ends_in_line_comment(&before)
            && !after.trim_start_matches([' ', '\t']).starts_with(['\r', '\n'])
        {
            before + &after
        } else {
            before.trim_end().to_owned() + &after
        }
    }
}

pub fn is_blank(gap: &str) -> bool {
    gap.trim().is_empty()
}

pub fn has_comment(gap: &str) -> bool {
    gap.contains('/')
}

pub fn trailing_space(gap: &str) -> &str {
    &gap[gap.trim_end().len()..]
}

/// The position of the comma that is not inside a comment.
fn comma(gap: &str) -> Option<usize> {
    tokens(gap).find(|&at| gap[at..].starts_with(','))
}

fn ends_in_line_comment(gap: &str) -> bool {
    tokens(gap).last().is_some_and(|at| gap[at..].starts_with("//"))
}

/// Where each comma and comment starts.
fn tokens(gap: &str) -> impl Iterator<Item = usize> {
    let next = |from: usize| gap[from..].find([',', '/']).map(|found| from + found);
    std::iter::successors(next(0), move |&at| {
        let end = match gap.get(at..at + 2) {
            Some("//") => "\n",
            Some("/*") => "*/",
            _ => return next(at + 1),
        };
        next(at + 2 + gap[at + 2..].find(end)? + end.len())
    })
}
