//! Collects the words that an expansion makes, and remembers which parts were quoted.

use std::mem;
use std::ops::Range;

use crate::{limits, pattern};

/// More fields than this from one word would use up the work limit anyway.
const MOST_FIELDS: usize = 1 << 20;

#[derive(Default)]
pub struct Field {
    pub text: String,
    quoted: Vec<Range<usize>>,
    has_wildcard: bool,
}

impl Field {
    /// The text as a pattern in which quoted parts match only themselves.
    pub fn pattern(&self) -> String {
        let (mut pattern, mut done) = (String::new(), 0);
        for range in &self.quoted {
            pattern.push_str(&self.text[done..range.start]);
            pattern::push_escaped(&mut pattern, &self.text[range.clone()]);
            done = range.end;
        }
        pattern + &self.text[done..]
    }

    pub fn glob(&self) -> Option<String> {
        (self.has_wildcard && pattern::has_wildcard(&self.text)).then(|| self.pattern())
    }
}

pub struct Fields {
    /// `None` where everything stays one field.
    separators: Option<String>,
    done: Vec<Field>,
    current: Option<Field>,
    cost: usize,
}

impl Fields {
    pub fn new(separators: String) -> Self {
        Self { separators: Some(separators), ..Self::unsplit() }
    }

    pub fn unsplit() -> Self {
        Self { separators: None, done: Vec::new(), current: None, cost: 0 }
    }

    pub fn push_bare(&mut self, text: &str) {
        if !text.is_empty() {
            let field = self.current.get_or_insert_default();
            field.has_wildcard |= text.contains(['*', '?', '[', '(']);
            field.text.push_str(text);
        }
    }

    pub fn push_quoted(&mut self, text: &str) {
        let field = self.current.get_or_insert_default();
        field.quoted.push(field.text.len()..field.text.len() + text.len());
        field.text.push_str(text);
    }

    /// Adds the value of an expansion, which is split unless it is quoted.
    pub fn push_value(&mut self, text: &str, quoted: bool) {
        if quoted {
            return self.push_quoted(text);
        }
        let Some(separators) = self.separators.clone() else { return self.push_bare(text) };
        for piece in text.split_inclusive(|c| separators.contains(c)).take(MOST_FIELDS) {
            self.cost += limits::STEP + piece.len();
            let Some(before) = piece.strip_suffix(|c| separators.contains(c)) else {
                return self.push_bare(piece);
            };
            self.push_bare(before);
            if !piece.ends_with(char::is_whitespace) {
                self.current.get_or_insert_default();
            }
            self.end();
        }
    }

    /// Ends one item of an array.
    pub fn end_item(&mut self) {
        if self.separators.is_some() { self.end() } else { self.push_quoted(" ") }
    }

    pub fn end(&mut self) {
        self.done.extend(self.current.take());
    }

    /// The work of splitting since the last call.
    pub fn take_cost(&mut self) -> usize {
        mem::take(&mut self.cost)
    }

    pub fn finish(mut self) -> Vec<Field> {
        self.end();
        self.done
    }
}
