//! From the text of a rule file to checked rules.

use std::borrow::Cow;
use std::collections::BTreeMap;

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::Deserialize;
use serde_json::Value;
use toml::Spanned;
use toml::de::{DeTable, Deserializer};

use super::mistake::{Fault, find};
use super::{DescribedHook, List, Mistake, Rule, RuleFile, events, validate};
use crate::packs;

const VERSION: u32 = 1;

/// Rules that a coding agent cannot skip.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(title = "hookwright.toml")]
struct Document {
    /// The version of this format. 1 if left out.
    version: Option<u32>,
    /// Built-in rules or whole packs to leave out.
    off: List,
    rules: BTreeMap<String, Rule>,
    hooks: BTreeMap<String, DescribedHook>,
}

/// The JSON Schema of a rule file, in the draft that TOML editors read.
pub fn schema() -> Value {
    SchemaSettings::draft07().into_generator().into_root_schema_for::<Document>().to_value()
}

/// `text` without a byte-order mark or CRLF, which would otherwise end up in a multi-line `run`.
pub fn normalise(text: &str) -> Cow<'_, str> {
    let text = text.trim_start_matches('\u{feff}');
    if text.contains('\r') { text.replace("\r\n", "\n").into() } else { text.into() }
}

impl RuleFile {
    pub fn parse(text: &str) -> Result<Self, Mistake> {
        Self::load(text, true)
    }

    /// For the packs, whose patterns a test has checked already.
    pub(crate) fn read(text: &str) -> Result<Self, Mistake> {
        Self::load(text, false)
    }

    fn load(text: &str, validates: bool) -> Result<Self, Mistake> {
        let text = &*normalise(text);
        let from_toml = |error| Mistake::from_toml(&error, text);
        let table = DeTable::parse(text).map_err(from_toml)?;
        let document: Document = convert(&table).map_err(from_toml)?;
        let mut written: Value = convert(&table).map_err(from_toml)?;

        let line_ends: Vec<_> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
        let line_of = |key: [&str; 2]| {
            let start = find(table.get_ref(), &key).0.start;
            line_ends.partition_point(|&end| end < start) + 1
        };
        let locate = |fault: Fault| fault.locate(table.get_ref(), text);
        check_heading(&document).map_err(locate)?;

        let mut rules: Vec<_> = (document.rules.into_iter())
            .map(|(id, rule)| Rule { line: line_of(["rules", &id]), id, ..rule })
            .collect();
        rules.sort_by_key(|rule| rule.line);
        for rule in &mut rules {
            let keys = written["rules"][&rule.id].take();
            complete(rule, keys, validates)
                .map_err(|fault| locate(fault.within("rules", &rule.id)))?;
        }
        let mut hooks: Vec<_> = (document.hooks.into_iter())
            .map(|(id, hook)| DescribedHook { line: line_of(["hooks", &id]), id, ..hook })
            .collect();
        hooks.sort_by_key(|hook| hook.line);
        Ok(Self { off: document.off.0, rules, hooks })
    }
}

fn convert<'i, T: Deserialize<'i>>(table: &Spanned<DeTable<'i>>) -> Result<T, toml::de::Error> {
    T::deserialize(Deserializer::from(table.clone()))
}

fn check_heading(document: &Document) -> Result<(), Fault> {
    if let Some(version) = document.version.filter(|&version| version != VERSION) {
        let message =
            format!("this hookwright reads version {VERSION} of the format, not {version}");
        return Err(Fault::new("version", message).help("upgrade hookwright"));
    }
    match document.off.iter().find(|name| !packs::names().contains(&name.as_str())) {
        Some(name) => Err(Fault::new("off", format!("there is no built-in rule or pack `{name}`"))
            .item(name)
            .help("`off` lists built-in rules only; `hookwright inventory` shows them")
            .suggest(name, packs::names())),
        None => Ok(()),
    }
}

fn complete(rule: &mut Rule, mut keys: Value, validates: bool) -> Result<(), Fault> {
    rule.on = List(events::of(rule, &keys)?);
    if validates {
        validate::rule(rule, &keys)?;
    }
    if let Some(keys) = keys.as_object_mut() {
        keys.retain(|key, _| !matches!(key.as_str(), "given" | "must_fire" | "must_pass"));
    }
    keys.sort_all_objects();
    rule.definition = keys.to_string();
    Ok(())
}
