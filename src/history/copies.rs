//! Agents store a tool's output twice, and the parser is slow to step over the copy.

use std::ops::Range;

use memchr::memmem::Finder;

/// A copy starts within this many bytes of its record. A shorter record gains nothing.
const HEAD: usize = 1024;
const BLOCK: usize = 64;

/// Finds the copies in one agent's records.
pub struct Copies(Vec<Finder<'static>>);

impl Copies {
    /// Each opening is the text before a copy, up to and including its first quote.
    pub fn new(openings: &[&'static str]) -> Self {
        Self(openings.iter().map(|opening| Finder::new(*opening)).collect())
    }

    /// Shows `read` the record with an empty string for its copy, if it has one.
    pub fn without<T>(&self, record: &mut [u8], read: impl FnOnce(&[u8]) -> T) -> Option<T> {
        // What follows may be megabytes, so the head moves up to it instead, and back afterwards.
        let copy = self.find(record).filter(|copy| copy.len() >= copy.start)?;
        let swap = |record: &mut [u8]| {
            let (front, back) = record.split_at_mut(copy.len());
            front[..copy.start].swap_with_slice(&mut back[..copy.start]);
        };
        swap(record);
        let outcome = read(&record[copy.len()..]);
        swap(record);
        Some(outcome)
    }

    fn find(&self, record: &[u8]) -> Option<Range<usize>> {
        let head = record.get(..HEAD)?;
        let start = self.0.iter().find_map(|it| Some(it.find(head)? + it.needle().len()))?;
        Some(start..string_end(record, start)?)
    }
}

/// The first quote from `start` that is not escaped.
fn string_end(record: &[u8], start: usize) -> Option<usize> {
    let is_end = |&at: &usize| {
        let backslashes = || record[..at].iter().rev().take_while(|&&it| it == b'\\').count();
        record[at] == b'"' && backslashes() % 2 == 0
    };
    let blocks = (start..record.len()).step_by(BLOCK);
    let likely = blocks.filter(|&at| record[at - 2..].first_chunk().is_none_or(may_hold_end));
    likely.flat_map(|at| at..record.len().min(at + BLOCK)).find(is_end)
}

/// Output is full of `\"`, so this passes over it without a branch. It sees two bytes before a block.
fn may_hold_end(bytes: &[u8; BLOCK + 2]) -> bool {
    let may_end =
        |at: usize| (bytes[at + 2] == b'"') & ((bytes[at + 1] != b'\\') | (bytes[at] == b'\\'));
    (0..BLOCK).fold(0, |any, at| any | u8::from(may_end(at))) != 0
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn shortened(record: &str) -> Option<Value> {
        let mut bytes = record.as_bytes().to_vec();
        let parse = |short: &[u8]| serde_json::from_slice(short).unwrap();
        let value = Copies::new(&[r#""copy":""#]).without(&mut bytes, parse);
        assert_eq!(bytes, record.as_bytes());
        value
    }

    #[test]
    fn only_the_copy_goes_however_it_ends() {
        let ends = ["", "\"", "\\", "\\\"", "\"\\\\", "\"},\"copy\":\"", "é"];
        for (end, shift) in ends.iter().flat_map(|end| (0..BLOCK).map(move |shift| (end, shift))) {
            let text = "a \"line\"\n".repeat(200) + &" ".repeat(shift) + end;
            let record = json!({ "id": "é", "copy": text, "own": text }).to_string();
            assert_eq!(shortened(&record), Some(json!({ "id": "é", "copy": "", "own": text })));
        }
    }

    #[test]
    fn a_copy_that_is_short_late_or_cut_off_stays() {
        let long = "x".repeat(2 * HEAD);
        assert_eq!(shortened(&json!({ "copy": "x", "own": long }).to_string()), None);
        assert_eq!(shortened(&json!({ "own": long, "copy": long }).to_string()), None);
        assert_eq!(shortened(&json!({ "copy": long }).to_string()[..2 * HEAD]), None);
    }
}
