//! JSON, TOML and YAML frontmatter as one tree that knows its lines and keeps duplicate keys.

use std::fmt;
use std::path::Path;

use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, ast};
use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_saphyr::Spanned;
use toml::de::{DeTable, DeValue};

use crate::agents::Agent;

#[derive(Debug, Clone, PartialEq)]
pub struct Node {
    /// Counted from 1.
    pub line: usize,
    pub value: Value,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    /// A string, number, boolean or null.
    Scalar(serde_json::Value),
    List(Vec<Node>),
    Object(Vec<Member>),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Member {
    pub key: String,
    pub line: usize,
    pub node: Node,
}

impl Node {
    pub fn members(&self) -> &[Member] {
        if let Value::Object(members) = &self.value { members } else { &[] }
    }

    /// Of duplicate keys the last counts, as in the agents.
    pub fn member(&self, key: &str) -> Option<&Member> {
        self.members().iter().rfind(|member| member.key == key)
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.member(key).map(|member| &member.node)
    }

    /// Follows `keys` down through objects.
    pub fn at(&self, keys: &[&str]) -> Option<&Self> {
        keys.iter().try_fold(self, |node, key| node.get(key))
    }

    pub fn items(&self) -> &[Self] {
        if let Value::List(items) = &self.value { items } else { &[] }
    }

    pub fn scalar(&self) -> &serde_json::Value {
        if let Value::Scalar(scalar) = &self.value { scalar } else { &serde_json::Value::Null }
    }

    pub fn text(&self) -> Option<&str> {
        self.scalar().as_str()
    }

    pub fn is_list(&self) -> bool {
        matches!(self.value, Value::List(_))
    }

    pub fn is_object(&self) -> bool {
        matches!(self.value, Value::Object(_))
    }

    /// "a list", "a string".
    pub fn describe(&self) -> &'static str {
        match &self.value {
            Value::List(_) => "a list",
            Value::Object(_) => "an object",
            Value::Scalar(serde_json::Value::String(_)) => "a string",
            Value::Scalar(serde_json::Value::Number(_)) => "a number",
            Value::Scalar(serde_json::Value::Bool(_)) => "a boolean",
            Value::Scalar(_) => "null",
        }
    }

    pub fn to_json(&self) -> serde_json::Value {
        match &self.value {
            Value::Scalar(scalar) => scalar.clone(),
            Value::List(items) => items.iter().map(Self::to_json).collect(),
            Value::Object(members) => {
                members.iter().map(|member| (&member.key, member.node.to_json())).collect()
            }
        }
    }
}

pub(super) struct SyntaxError {
    pub line: usize,
    pub message: String,
}

struct Lines(Vec<usize>);

impl Lines {
    fn of(text: &str) -> Self {
        Self(memchr::memchr_iter(b'\n', text.as_bytes()).collect())
    }

    fn at(&self, offset: usize) -> usize {
        self.0.partition_point(|&newline| newline < offset) + 1
    }
}

/// A JSON file that only supplies facts, if it is there and can be parsed.
pub fn json_of(path: &Path) -> Option<Node> {
    json(std::fs::read_to_string(path).ok()?.trim_start_matches('\u{feff}')).ok()?
}

/// JSON with any of the usual liberties. `None` is an empty file.
pub(super) fn json(text: &str) -> Result<Option<Node>, SyntaxError> {
    let options = ParseOptions { allow_missing_commas: false, ..ParseOptions::default() };
    let parsed = jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &options);
    Ok(parsed.map_err(json_error)?.value.map(|value| from_json(value, &Lines::of(text))))
}

/// The first liberty that a strict reader of JSON would refuse.
pub(super) fn strictness(text: &str) -> Option<SyntaxError> {
    let error = serde_json::from_str::<serde::de::IgnoredAny>(text).err()?;
    let before = text.split_inclusive('\n').take(error.line().saturating_sub(1));
    let offset = (before.map(str::len).sum::<usize>() + error.column()).saturating_sub(1);
    let (read, rest) = text.split_at_checked(offset).unwrap_or((text, ""));
    let read = read.trim_end();
    Some(match rest.chars().next() {
        Some('/') => SyntaxError { line: error.line(), message: "a comment".into() },
        Some(']' | '}') if read.ends_with(',') => {
            SyntaxError { line: read.lines().count(), message: "a trailing comma".into() }
        }
        _ => SyntaxError { line: error.line(), message: error.to_string() },
    })
}

fn json_error(error: jsonc_parser::errors::ParseError) -> SyntaxError {
    SyntaxError { line: error.line_display(), message: error.kind().to_string().to_lowercase() }
}

fn from_json(value: ast::Value<'_>, lines: &Lines) -> Node {
    let line = lines.at(value.start());
    let value = match value {
        ast::Value::StringLit(text) => Value::Scalar(text.value.into()),
        ast::Value::NumberLit(number) => {
            Value::Scalar(serde_json::from_str(number.value).unwrap_or_default())
        }
        ast::Value::BooleanLit(flag) => Value::Scalar(flag.value.into()),
        ast::Value::NullKeyword(_) => Value::Scalar(serde_json::Value::Null),
        ast::Value::Array(list) => {
            Value::List(list.elements.into_iter().map(|item| from_json(item, lines)).collect())
        }
        ast::Value::Object(object) => {
            let members = object.properties.into_iter().map(|property| Member {
                line: lines.at(property.start()),
                key: property.name.into_string(),
                node: from_json(property.value, lines),
            });
            Value::Object(members.collect())
        }
    };
    Node { line, value }
}

pub(super) fn toml(text: &str) -> Result<Node, SyntaxError> {
    let lines = Lines::of(text);
    let table = DeTable::parse(text).map_err(|error| SyntaxError {
        line: error.span().map_or(1, |span| lines.at(span.start)),
        message: error.message().into(),
    })?;
    Ok(Node { line: 1, value: from_toml_table(table.get_ref(), &lines) })
}

fn from_toml_table(table: &DeTable<'_>, lines: &Lines) -> Value {
    let members = table.iter().map(|(key, value)| Member {
        key: key.get_ref().to_string(),
        line: lines.at(key.span().start),
        node: from_toml(value, lines),
    });
    Value::Object(members.collect())
}

fn from_toml(value: &toml::Spanned<DeValue<'_>>, lines: &Lines) -> Node {
    let line = lines.at(value.span().start);
    let value = match value.get_ref() {
        DeValue::String(text) => Value::Scalar(text.as_ref().into()),
        DeValue::Integer(number) => {
            Value::Scalar(i64::from_str_radix(number.as_str(), number.radix()).ok().into())
        }
        DeValue::Float(number) => Value::Scalar(number.as_str().parse::<f64>().ok().into()),
        DeValue::Boolean(flag) => Value::Scalar((*flag).into()),
        DeValue::Datetime(time) => Value::Scalar(time.to_string().into()),
        DeValue::Array(items) => {
            Value::List(items.iter().map(|item| from_toml(item, lines)).collect())
        }
        DeValue::Table(table) => from_toml_table(table, lines),
    };
    Node { line, value }
}

/// The `hooks:` block of a Markdown file's frontmatter, and any event beside it. The other keys are
/// not parsed, because their prose is often not valid YAML and Claude Code accepts it all the same.
pub(super) fn frontmatter(text: &str) -> Result<Option<Node>, SyntaxError> {
    let mut lines = text.lines();
    if lines.next().map(str::trim_end) != Some("---") {
        return Ok(None);
    }
    // Every other line is left blank, so that the numbers stay right.
    let (mut yaml, mut in_hooks) = (String::from("\n"), false);
    for line in lines.take_while(|line| line.trim_end() != "---") {
        if line.starts_with(|c: char| !c.is_whitespace() && !matches!(c, '#' | '-' | '}' | ']')) {
            let key = line.split_once(':').map_or("", |(key, _)| key);
            in_hooks = key == "hooks" || Agent::Claude.event_names().any(|event| event == key);
        }
        yaml.extend([if in_hooks { line } else { "" }, "\n"]);
    }
    if yaml.trim().is_empty() {
        return Ok(None);
    }
    let root = serde_saphyr::from_str(&yaml).map_err(|error| SyntaxError {
        line: error.location().map_or(1, |location| location.line() as usize),
        message: error.without_snippet().to_string(),
    })?;
    Ok(Some(from_yaml(root)))
}

struct Yaml(Value);

fn from_yaml(spanned: Spanned<Yaml>) -> Node {
    Node { line: spanned.referenced.line() as usize, value: spanned.value.0 }
}

impl<'de> Deserialize<'de> for Yaml {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(YamlVisitor).map(Self)
    }
}

struct YamlVisitor;

impl<'de> Visitor<'de> for YamlVisitor {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a YAML value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Scalar(serde_json::Value::Null))
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(Value::Scalar(flag.into()))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(Value::Scalar(number.into()))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
        Ok(Value::Scalar(number.into()))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(Value::Scalar(number.into()))
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(Value::Scalar(text.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element()? {
            items.push(from_yaml(item));
        }
        Ok(Value::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let mut members = Vec::new();
        while let Some((key, value)) = map.next_entry::<Spanned<String>, _>()? {
            let line = key.referenced.line() as usize;
            members.push(Member { key: key.value, line, node: from_yaml(value) });
        }
        Ok(Value::Object(members))
    }
}
