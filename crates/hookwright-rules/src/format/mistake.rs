//! Mistakes in a rule file, and where they are.

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::nearest;

/// Serde's words, and those of a person who writes TOML.
const PLAIN_WORDS: [(&str, &str); 9] = [
    (" field `", " key `"),
    (" variant `", " value `"),
    ("expected u64", "expected a whole number"),
    ("expected u32", "expected a whole number"),
    ("type: sequence", "type: list"),
    ("a sequence", "a list"),
    ("type: map", "type: table"),
    ("a map", "a table"),
    ("wanted string or table", "expected a word in quotes"),
];

/// For unknown names that are no slip of the finger.
const ADVICE: [(&str, &str); 3] = [
    ("off", "`off` goes at the top of the file, before any `[rules.ID]`"),
    ("matcher", "write `when.tool`"),
    ("PostToolUseFailure", "write `on = \"PostToolUse\"` and `when.failed = true`"),
];

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct Mistake {
    pub message: String,
    /// Bytes of the text as [`super::normalise`] returns it.
    pub span: Range<usize>,
    /// From 1.
    pub line: usize,
    pub help: Option<String>,
}

/// A mistake that is known by its key, and not yet by its place.
#[derive(Debug)]
pub(super) struct Fault {
    pub key: Vec<String>,
    /// The item of a list that is meant.
    pub item: Option<String>,
    pub message: String,
    pub help: Option<String>,
}

impl Fault {
    /// `key` is dotted, and empty for the entry as a whole.
    pub fn new(key: &str, message: impl Into<String>) -> Self {
        let key = key.splitn(3, '.').filter(|part| !part.is_empty()).map(str::to_owned).collect();
        Self { key, item: None, message: message.into(), help: None }
    }

    pub fn item(self, item: &str) -> Self {
        Self { item: Some(item.to_owned()), ..self }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub fn suggest<'a>(self, typed: &str, names: impl IntoIterator<Item = &'a str>) -> Self {
        Self { help: did_you_mean(typed, names).or(self.help), ..self }
    }

    pub fn within(mut self, table: &str, id: &str) -> Self {
        self.key.splice(0..0, [table.to_owned(), id.to_owned()]);
        self
    }

    pub fn locate(self, document: &DeTable<'_>, text: &str) -> Mistake {
        let (key_span, value) = find(document, &self.key);
        let item_span = self.item.zip(value).map(|(item, value)| {
            let mut items = value.get_ref().as_array().into_iter().flatten();
            items.find(|it| it.get_ref().as_str() == Some(&item)).unwrap_or(value).span()
        });
        Mistake::at(item_span.unwrap_or(key_span), text, self.message, self.help)
    }
}

/// The place of the deepest part of `key` that is there, and its value.
pub(super) fn find<'a, 'i>(
    document: &'a DeTable<'i>,
    key: &[impl AsRef<str>],
) -> (Range<usize>, Option<&'a Spanned<DeValue<'i>>>) {
    let mut found = (0..0, None);
    let mut table = Some(document);
    for part in key {
        let Some((name, value)) = table.and_then(|it| it.get_key_value(part.as_ref())) else {
            break;
        };
        found = (name.span(), Some(value));
        table = value.get_ref().as_table();
    }
    found
}

impl Mistake {
    fn at(span: Range<usize>, text: &str, message: String, help: Option<String>) -> Self {
        let before = &text.as_bytes()[..span.start.min(text.len())];
        Self { line: memchr::memchr_iter(b'\n', before).count() + 1, span, message, help }
    }

    /// Serde's ``unknown field `a`, expected one of `b`, `c` `` becomes a message and a help.
    pub(super) fn from_toml(error: &toml::de::Error, text: &str) -> Self {
        let message = error.message().trim().to_owned();
        let whole = PLAIN_WORDS.iter().fold(message, |text, (old, new)| text.replace(old, new));
        let span = error.span().unwrap_or_default();
        let (message, help) = match whole.split_once(", expected ") {
            Some((unknown, known)) if unknown.starts_with("unknown") => {
                let typed = unknown.split('`').nth(1).unwrap_or_default();
                let advice = ADVICE.iter().find(|(name, _)| *name == typed);
                let help = advice.map(|(_, advice)| advice.to_string());
                let help = help.or(did_you_mean(typed, known.split('`').skip(1).step_by(2)));
                (unknown.to_owned(), help.or(Some(format!("expected {known}"))))
            }
            _ if whole.contains("escape") => {
                (whole, Some("write a regular expression in single quotes: 'a\\.b'".to_owned()))
            }
            _ => (whole, look_alike(text, span.start)),
        };
        Self::at(span, text, message, help)
    }
}

/// Text that is pasted from a page or a chat brings characters that only look like TOML's.
fn look_alike(text: &str, at: usize) -> Option<String> {
    let (before, after) = text.split_at_checked(at)?;
    let mut line = before.rsplit('\n').next()?.chars().chain(after.lines().next()?.chars());
    line.find_map(|c| match c {
        '\u{a0}' => Some("this line holds a no-break space: type a plain one".to_owned()),
        '“' | '”' | '‘' | '’' => {
            Some("this line holds curly quotes: type straight ones".to_owned())
        }
        _ => None,
    })
}

fn did_you_mean<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> Option<String> {
    nearest(typed, names).map(|name| format!("did you mean `{name}`?"))
}
