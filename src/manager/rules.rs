//! The rows for rules, and switching and deleting one.

use std::path::Path;

use anyhow::Context;
use hookwright_rules::{Origin, Rule, packs};
use hookwright_runtime::edit::TextFile;
use serde_json::Value;

use super::row::{Row, State, Target};
use super::{Change, rule_file};
use crate::places::{Places, RULE_FILE};
use crate::rulebook::{Entry, Rulebook, Standing};
use crate::switch::{self, Switch, Switches};

/// The project's rules, then the personal ones, then the packs.
pub fn rows(places: &Places, book: &Rulebook) -> Vec<Row> {
    let mut rows: Vec<Row> = Vec::new();
    for origin in [Origin::Project, Origin::Personal, Origin::Pack] {
        for entry in book.entries.iter().filter(|entry| entry.origin == origin) {
            let mut row = row(places, entry);
            if rows.iter().any(|earlier| earlier.id == row.id) {
                row.id += if origin == Origin::Pack { "@built-in" } else { "@personal" };
            }
            rows.push(row);
        }
    }
    rows
}

fn row(places: &Places, entry: &Entry) -> Row {
    let (rule, file) = (&entry.rule, entry.file.as_ref().map(|file| places.show(file)));
    let state = match entry.standing {
        _ if entry.is_switched_off => State::Off,
        Standing::Off => State::Off,
        Standing::Untrusted => State::Untrusted,
        Standing::Active => State::On,
    };
    let mut details = details(rule);
    if state == State::Untrusted {
        details.insert(
            0,
            ("Untrusted".into(), "It is skipped until you run `hookwright trust`.".into()),
        );
    }
    let pack = rule.id.split('.').next().unwrap_or_default();
    let left_out =
        || format!("The `off` list in a {RULE_FILE} leaves it out. Take it off that list.");
    let built_in = || "A built-in rule cannot be deleted. Switch it off instead.".to_owned();
    let row = Row {
        id: rule.id.clone(),
        group: file
            .as_ref()
            .map_or(format!("Built-in rules · {pack}"), |file| format!("Rules · {file}")),
        event: rule.on.iter().map(|event| event.name()).collect::<Vec<_>>().join(", "),
        command: rule.run.clone().or(rule.script.clone()),
        verdict: Some(rule.verdict),
        summary: rule.why.clone(),
        is_detached: rule.detached,
        line: file.is_some().then_some(rule.line),
        read_only: (entry.standing == Standing::Off).then(left_out),
        undeletable: file.is_none().then(built_in),
        target: Target::Rule { name: rule.id.clone(), file: entry.file.clone() },
        file,
        details,
        ..Row::default()
    };
    row.in_state(state)
}

/// Its keys that no column shows, spelt as in the file: `when.runs`.
fn details(rule: &Rule) -> Vec<(String, String)> {
    let mut details = Vec::new();
    let keys: Value = serde_json::from_str(&rule.definition).unwrap_or_default();
    let keys = keys.as_object().into_iter().flatten();
    for (key, value) in keys.filter(|(key, _)| !matches!(key.as_str(), "verdict" | "on" | "why")) {
        flatten(key.clone(), value, &mut details);
    }
    details.sort_by_key(|(key, _)| (!key.starts_with("when"), !key.starts_with("unless")));
    details
}

fn flatten(key: String, value: &Value, details: &mut Vec<(String, String)>) {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    match value {
        Value::Object(table) if key != "replace" => {
            table
                .iter()
                .for_each(|(inner, value)| flatten(format!("{key}.{inner}"), value, details));
        }
        Value::Array(items) => {
            details.push((key, items.iter().map(text).collect::<Vec<_>>().join("\n")))
        }
        other => details.push((key, text(other))),
    }
}

/// As `hookwright off RULE` and `on RULE`. The rest of a pack that is switched off stays off.
pub fn switch(places: &Places, name: &str, change: Change) -> anyhow::Result<()> {
    if change != Change::Enable {
        return switch::turn_off(places, Switch { rule: Some(name.to_owned()), until: None });
    }
    let book = Rulebook::load(places, false);
    for Switch { rule, until } in Switches::load(places).off {
        let Some(wider) = rule.filter(|wider| packs::covers(wider, name)) else { continue };
        switch::turn_on(places, Some(&wider))?;
        let ids = book.entries.iter().map(|entry| &entry.rule.id);
        for id in ids.filter(|id| packs::covers(&wider, id) && !packs::covers(id, name)) {
            switch::turn_off(places, Switch { rule: Some(id.clone()), until })?;
        }
    }
    Ok(())
}

pub fn remove(places: &Places, name: &str, path: &Path) -> anyhow::Result<()> {
    let mut file = TextFile::open(path)?;
    let text = rule_file::without(file.text(), name).with_context(|| {
        format!("`{name}` cannot be cut out of {} safely; delete it there", places.show(path))
    })?;
    file.save(&text)?;
    // A later rule of this name must not start out switched off.
    let is_gone = Rulebook::load(places, false)
        .entries
        .iter()
        .all(|entry| !packs::covers(name, &entry.rule.id));
    if is_gone && Switches::load(places).names(name) {
        switch::turn_on(places, Some(name))?;
    }
    Ok(())
}
