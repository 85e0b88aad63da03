//! What the agents' readers share.

use std::borrow::Cow;
use std::marker::PhantomData;
use std::sync::LazyLock;

use hookwright_runtime::json;
use jiff::Timestamp;
use memchr::memmem::Finder;
use serde::de::{DeserializeOwned, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::session::Session;
use super::{claude, codex, copilot, gemini};
use crate::agents::Agent;

/// Reads one agent's records, in order.
pub trait Reader {
    /// Tells `session` what one record says. After an error it has told it nothing.
    fn read(&mut self, record: &str, session: &mut Session) -> sonic_rs::Result<Known>;

    /// What stands before a second copy of a tool's output: see [`super::copies`].
    fn copy_openings(&self, _subagent: bool) -> &'static [&'static str] {
        &[]
    }

    /// Reads a record whose copy is left empty. `false`, with nothing told, if it needs the whole.
    fn read_shortened(&mut self, _record: &str, _session: &mut Session) -> bool {
        false
    }
}

/// Whether a record is of a type that its reader has heard of.
pub type Known = bool;

/// The reader of an agent that keeps one record a line.
pub fn line_reader(agent: Agent) -> Option<Box<dyn Reader>> {
    match agent {
        Agent::Claude => Some(Box::new(claude::Claude)),
        Agent::Codex => Some(Box::<codex::Codex>::default()),
        Agent::Gemini => Some(Box::<gemini::Gemini>::default()),
        Agent::Copilot => Some(Box::<copilot::Copilot>::default()),
        Agent::OpenCode | Agent::Cursor => None,
    }
}

/// A string that borrows from the record unless it holds an escape. `null` is empty.
#[derive(Debug, Default)]
pub struct Text<'a>(Cow<'a, str>);

impl Text<'_> {
    pub fn time(&self) -> Option<Timestamp> {
        self.parse().ok()
    }
}

impl std::ops::Deref for Text<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl From<Text<'_>> for String {
    fn from(text: Text<'_>) -> Self {
        text.0.into_owned()
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Text<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        struct Borrowed<'a>(#[serde(borrow)] Cow<'a, str>);

        Ok(Option::deserialize(deserializer)?.map_or_else(Self::default, |Borrowed(it)| Self(it)))
    }
}

/// A value as it stands in the record, to be read later or never.
pub type Raw<'a> = sonic_rs::LazyValue<'a>;

/// A message's content. An untagged enum would copy it whole before choosing.
pub enum Content<T> {
    Text(String),
    Parts(Vec<T>),
}

impl<T> Default for Content<T> {
    fn default() -> Self {
        Self::Parts(Vec::new())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Content<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(TextOrParts(PhantomData))
    }
}

struct TextOrParts<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for TextOrParts<T> {
    type Value = Content<T>;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a string or a list")
    }

    fn visit_unit<E: Error>(self) -> Result<Content<T>, E> {
        Ok(Content::default())
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Content<T>, E> {
        Ok(Content::Text(text.to_owned()))
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Content<T>, A::Error> {
        IgnoredAny.visit_map(fields).map(|_| Content::default())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Content<T>, A::Error> {
        // A part is large, and most lists have one.
        let mut parts = Vec::with_capacity(1);
        while let Some(part) = list.next_element()? {
            parts.push(part);
        }
        Ok(Content::Parts(parts))
    }
}

/// A part of which only the text matters.
#[derive(Deserialize)]
pub struct Part {
    text: Option<String>,
}

impl Content<Part> {
    pub fn into_text(self) -> String {
        match self {
            Self::Text(text) => text,
            Self::Parts(parts) => {
                parts.into_iter().filter_map(|part| part.text).collect::<Vec<_>>().join("\n")
            }
        }
    }
}

/// Reads a field that was put off, because it is seldom needed or its type varies.
pub fn parsed<T: DeserializeOwned + Default>(field: &Option<Raw<'_>>) -> T {
    let parse = |text: &str| {
        sonic_rs::from_str(text).or_else(|_| sonic_rs::from_str(&json::repair(text.as_bytes())))
    };
    field.as_ref().and_then(|raw| parse(raw.as_raw_str()).ok()).unwrap_or_default()
}

/// The text of a [`Content`] that was put off.
pub fn text_of(field: &Option<Raw<'_>>) -> String {
    parsed::<Content<Part>>(field).into_text()
}

/// Whether a record holds only the model's thoughts, which no hook sees and which need no parsing:
/// it has the type `thought`, and every other type in it is one of `frames`.
pub fn is_only(record: &str, thought: &str, frames: &[&str]) -> bool {
    static TYPE: LazyLock<Finder> = LazyLock::new(|| Finder::new(r#""type":""#));
    let mut has_thought = false;
    let is_idle = |at: usize| {
        let rest = &record[at + TYPE.needle().len()..];
        let is = |name: &str| rest.strip_prefix(name).is_some_and(|rest| rest.starts_with('"'));
        has_thought |= is(thought);
        is(thought) || frames.iter().any(|frame| is(frame))
    };
    TYPE.find_iter(record.as_bytes()).all(is_idle) && has_thought && record.ends_with('}')
}

pub fn between<'a>(text: &'a str, open: &str, close: &str) -> Option<&'a str> {
    Some(text.split_once(open)?.1.split_once(close)?.0)
}

pub fn count_lines(text: &str) -> u64 {
    let breaks = memchr::memchr_iter(b'\n', text.as_bytes()).count() as u64;
    breaks + u64::from(!text.is_empty() && !text.ends_with('\n'))
}

pub fn is_one_of(word: &str, words: &str) -> bool {
    words.split_ascii_whitespace().any(|known| known == word)
}
