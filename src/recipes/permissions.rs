//! The `permissions` template, merged into Claude Code's settings for the project.

use anyhow::Context;
use hookwright_rules::recipes::PERMISSIONS;
use hookwright_runtime::edit::{Document, TextFile};
use serde_json::{Map, Value};

use super::install::{Added, Standing};
use crate::places::Places;

const FILE: &str = ".claude/settings.json";

/// Adds each rule that none of the three lists holds yet, so the person's own choices stand.
pub(super) fn merge(places: &Places, recipe: &'static str) -> anyhow::Result<Added> {
    let mut file = TextFile::open(places.root.join(FILE))?;
    let failed = || format!("{FILE} was left as it is");
    let mut document = Document::parse(file.text()).with_context(failed)?;
    let template: Map<String, Value> = serde_json::from_str(PERMISSIONS)?;
    let own = document.get("/permissions").unwrap_or_default();
    let is_listed =
        |rule| template.keys().filter_map(|list| own[list].as_array()).any(|it| it.contains(rule));
    let mut notes = Vec::new();
    for (list, rules) in &template {
        let new: Vec<_> =
            rules.as_array().into_iter().flatten().filter(|it| !is_listed(it)).collect();
        for rule in &new {
            document.push(&format!("/permissions/{list}"), rule).with_context(failed)?;
        }
        if !new.is_empty() {
            let new: Vec<_> = new.iter().filter_map(|rule| rule.as_str()).collect();
            notes.push(format!("{list}: {}", new.join(", ")));
        }
    }
    let standing = if notes.is_empty() { Standing::Present } else { Standing::Added };
    if hookwright_runtime::json::parse::<Value>(document.text().as_bytes()).is_err() {
        notes.push(
            "Claude Code ignores this file until its comments and trailing commas go.".into(),
        );
    }
    file.save(document.text())?;
    Ok(Added { recipe, standing, file: FILE, rules: Vec::new(), notes })
}
