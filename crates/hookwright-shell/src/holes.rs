//! Unknown values inside known text.
//!
//! Each unknown value is one private-use character, a *hole*. So half-known text passes through
//! variables, pipes and nested scripts as an ordinary string, and can still be traced to the
//! commands that it came from.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::rc::Rc;

const FIRST: u32 = 0x10_0000;
/// In UTF-8, exactly the characters from `FIRST` on start with this byte.
const LEAD_BYTE: u8 = 0xF4;
/// Takes the place of such a character in the input. It is as long, so spans stay right.
const SUBSTITUTE: &str = "\u{F0000}";

#[derive(Default)]
pub struct Hole {
    /// How the value is shown: `$DIR`.
    pub written: String,
    /// The command whose output this is.
    pub command: Option<usize>,
    /// The text that it was made from: that command's input, or the value before an edit.
    pub made_from: Option<Rc<str>>,
}

#[derive(Default)]
pub struct Holes(Vec<Hole>);

impl Holes {
    /// The character for a new hole, unless they are used up.
    pub fn add(&mut self, hole: Hole) -> Option<char> {
        let mark = char::from_u32(FIRST + self.0.len() as u32)?;
        self.0.push(hole);
        Some(mark)
    }

    pub fn get(&self, mark: char) -> Option<&Hole> {
        self.0.get((mark as u32).checked_sub(FIRST)? as usize)
    }

    /// `text` with each hole shown as it was written.
    pub fn show(&self, text: &str) -> String {
        if !any(text) {
            return text.to_owned();
        }
        let mut shown = String::with_capacity(text.len());
        for c in text.chars() {
            match self.get(c) {
                Some(hole) if hole.written.is_empty() => shown.push_str("$(…)"),
                Some(hole) => shown.push_str(&hole.written),
                None => shown.push(c),
            }
        }
        shown
    }

    /// About how much longer `text` gets when it is shown.
    pub fn added_length(&self, text: &str) -> usize {
        let holes = memchr::memchr_iter(LEAD_BYTE, text.as_bytes());
        let holes = holes.filter_map(|at| self.get(text[at..].chars().next()?));
        holes.map(|hole| hole.written.len()).sum()
    }

    /// The commands whose output went into `text`, and how many bytes it took to find them.
    pub fn sources(&self, text: &str) -> (BTreeSet<usize>, usize) {
        let (mut seen, mut commands, mut read) = (BTreeSet::new(), BTreeSet::new(), 0);
        let mut texts = vec![text];
        while let Some(text) = texts.pop() {
            read += text.len();
            let unseen = text.chars().filter(|c| is_hole(*c) && seen.insert(*c));
            for hole in unseen.filter_map(|mark| self.get(mark)) {
                commands.extend(hole.command);
                texts.extend(hole.made_from.as_deref());
            }
        }
        (commands, read)
    }
}

pub fn is_hole(c: char) -> bool {
    c as u32 >= FIRST
}

pub fn any(text: &str) -> bool {
    memchr::memchr(LEAD_BYTE, text.as_bytes()).is_some()
}

/// Whether `text` has holes and nothing else to read.
pub fn only(text: &str) -> bool {
    any(text) && text.chars().all(|c| is_hole(c) || c.is_whitespace())
}

/// Makes text from outside safe to mix with holes.
pub fn scrub(text: &str) -> Cow<'_, str> {
    if any(text) { text.replace(is_hole, SUBSTITUTE).into() } else { text.into() }
}
