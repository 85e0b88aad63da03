//! The rules that a gate applies, and those that it has to skip.

use hookwright_rules::{Event, Rule, RuleFile, packs};

use super::Skip;
use crate::rulebook::{Rulebook, Standing};
use crate::trust::{Item, Trust};

/// Conditions that only an agent's session can meet.
const SESSION_ONLY: [&str; 16] = [
    "agent",
    "background",
    "context_over",
    "evaluates",
    "event",
    "failed",
    "last_message",
    "lines_over",
    "loses_work",
    "marker",
    "output",
    "prompt",
    "pushes",
    "reads",
    "receives",
    "runs",
];
const TOOLS: [&str; 3] = ["Write", "Edit", "Delete"];
const INPUT_FIELDS: [&str; 4] = ["file_path", "content", "new_string", "*"];

#[derive(Default)]
pub struct Selection {
    pub rules: Vec<Rule>,
    pub skips: Vec<Skip>,
    /// The rules that were looked at, whether or not they can be applied.
    seen: Vec<Item>,
}

impl Selection {
    /// The off switch is not asked.
    pub fn of(book: &Rulebook) -> Self {
        let mut selection = Self::default();
        for error in &book.errors {
            selection.skips.push(Skip::new("a rule file does not load", error));
        }
        for entry in book.entries.iter().filter(|entry| entry.standing != Standing::Off) {
            selection.offer(&entry.rule, entry.standing == Standing::Active);
        }
        selection
    }

    /// What the project's rule file at the commit `name` holds beyond `self`, so that a change
    /// cannot take away the rule that it breaks.
    pub fn beyond(&self, name: &str, text: &str, book: &Rulebook, trust: &Trust) -> Self {
        let mut more = Self { seen: self.seen.clone(), ..Self::default() };
        let file = RuleFile::parse(text).unwrap_or_else(|mistake| {
            let reason = format!("line {}: {mistake}", mistake.line);
            more.skips.push(Skip::new(format!("the rule file of {name} does not load"), reason));
            RuleFile::default()
        });
        let was_off = file.off.iter().filter(|name| trust.covers(&Item::off(name)));
        for rule in packs::rules() {
            let covers = |name: &String| packs::covers(name, &rule.id);
            if book.project_off.iter().any(|(name, _)| covers(name)) && !was_off.clone().any(covers)
            {
                more.offer(rule, true);
            }
        }
        for rule in &file.rules {
            more.offer(rule, !rule.needs_trust() || trust.covers(&Item::rule(rule)));
        }
        more
    }

    fn offer(&mut self, rule: &Rule, is_trusted: bool) {
        let Some(item) = rule.gate.then(|| Item::rule(rule)) else { return };
        if self.seen.contains(&item) {
            return;
        }
        self.seen.push(item);
        let untrusted = "it runs or reads something, so it needs `hookwright trust` or `--trust`";
        match obstacle(rule).or_else(|| (!is_trusted).then(|| untrusted.to_owned())) {
            Some(reason) => self.skips.push(Skip::new(&rule.id, reason)),
            None => self.rules.push(rule.clone()),
        }
    }
}

/// Why no commit could ever break `rule`.
fn obstacle(rule: &Rule) -> Option<String> {
    let when = rule.written("when");
    let is_tool = |glob: &String| TOOLS.iter().any(|tool| fast_glob::glob_match(glob, tool));
    let is_foreign = |key: &&String| match key.as_str() {
        "tool" => !rule.when.tool.iter().any(is_tool),
        "input" => rule.when.input.keys().any(|field| !INPUT_FIELDS.contains(&field.as_str())),
        key => SESSION_ONLY.contains(&key) && when[key] != false,
    };
    let cause = match when.keys().find(is_foreign) {
        Some(key) => format!("a commit cannot meet its `when.{key}`"),
        None if rule.on.iter().any(|on| matches!(on, Event::PreToolUse | Event::Stop)) => {
            return None;
        }
        None => "it acts on neither PreToolUse nor Stop".to_owned(),
    };
    Some(format!("{cause}. Remove `gate = true`, or write the rule about paths and content"))
}
