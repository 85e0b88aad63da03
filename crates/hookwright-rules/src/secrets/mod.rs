//! Finds and masks credentials in text.
//!
//! This runs on every write, result and journalled command, so it compiles nothing. `landmarks`
//! marks the places worth a look, each finder takes candidates by shape, and `looks` tells a
//! generated value from words, placeholders and documented examples.

mod arguments;
mod assignments;
mod bytes;
mod command_lines;
mod landmarks;
mod looks;
mod names;
mod private_keys;
mod providers;
mod rare;
mod sieve;
mod urls;

use std::borrow::Cow;
use std::ops::Range;

/// How every mask starts.
pub const MASK_PREFIX: &str = "[hookwright masked";

/// No less can hold a value that looks real.
const SHORTEST_TEXT: usize = 10;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Secret {
    /// For a person: "GitHub token".
    pub kind: &'static str,
    pub span: Range<usize>,
}

/// Which values count, once they stand where a credential would.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Doubt {
    /// Only those that look real: a wrong find interrupts someone.
    Passes,
    /// Any literal: a wrong find only hides a word in a log.
    Counts,
}

/// The credentials in `text`, in order.
pub fn find(text: &str) -> Vec<Secret> {
    if text.len() < SHORTEST_TEXT { Vec::new() } else { scan(text.as_bytes(), Doubt::Passes) }
}

/// `text` with each credential replaced by a mask that names its kind.
pub fn mask(text: &str) -> Cow<'_, str> {
    replace(text, &find(text))
}

/// Like [`mask`], for a command line that is about to be stored. It also hides weak values, such
/// as `--password=hunter2`.
pub fn mask_command(line: &str) -> Cow<'_, str> {
    replace(line, &scan(line.as_bytes(), Doubt::Counts))
}

fn scan(text: &[u8], doubt: Doubt) -> Vec<Secret> {
    let mut found = Vec::new();
    let landmarks = landmarks::Landmarks::of(text);
    providers::find(text, &landmarks, &mut found);
    let rare = rare::Rare::in_text(text, &landmarks);
    if let Some(rare) = &rare {
        urls::find(text, rare, doubt, &mut found);
        private_keys::find(text, rare, &mut found);
    }
    assignments::find(text, &landmarks, doubt, &mut found);
    if let Some(rare) = &rare {
        arguments::find(text, rare, &mut found);
    }
    command_lines::find(text, doubt, &mut found);
    // The sort is stable, so of two finds at one place the more specific finder names the kind.
    found.sort_by_key(|secret| secret.span.start);
    found.dedup_by(|later, earlier| {
        let overlaps = later.span.start < earlier.span.end;
        if overlaps {
            earlier.span.end = earlier.span.end.max(later.span.end);
        }
        overlaps
    });
    found
}

fn replace<'a>(text: &'a str, secrets: &[Secret]) -> Cow<'a, str> {
    if secrets.is_empty() {
        return Cow::Borrowed(text);
    }
    let mut masked = String::with_capacity(text.len());
    let mut copied = 0;
    for Secret { kind, span } in secrets {
        masked.extend([&text[copied..span.start], MASK_PREFIX, " ", kind, "]"]);
        copied = span.end;
    }
    masked.push_str(&text[copied..]);
    Cow::Owned(masked)
}

#[cfg(test)]
mod tests;
