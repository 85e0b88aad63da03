//! One rule or registration, as the table shows it.

use hookwright_rules::{Origin, Verdict};
use serde::Serialize;

use super::markdown::code;
use super::{naming, wording};
use crate::discovery::Registration;
use crate::places::{Places, RULE_FILE};
use crate::rulebook::{Described, Entry, Standing};

/// The name of the one row for all of hookwright's own registrations.
const OURS: &str = "hookwright";

#[derive(Debug, Clone, Serialize)]
pub struct Item {
    /// A rule's id, or a registration's command.
    pub hook: String,
    pub kind: Kind,
    /// Only the project's items are written and checked.
    pub scope: Origin,
    /// The skill or subagent that it belongs to.
    pub owner: Option<String>,
    pub events: Vec<String>,
    pub matchers: Vec<String>,
    /// `None` for a script that no `[hooks.ID]` describes and no row gives a verdict.
    pub verdict: Option<Verdict>,
    pub does: String,
    /// Its `why`.
    pub rule: String,
    /// `None` for a built-in rule.
    pub file: Option<String>,
    pub line: usize,
    pub standing: Standing,
    /// What else a row may call it: its script, and the id that describes it.
    #[serde(skip)]
    pub aliases: Vec<String>,
    #[serde(skip)]
    readers: Vec<&'static str>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Rule,
    Registration,
}

impl Item {
    pub fn of_rule(entry: &Entry, places: &Places) -> Self {
        let rule = &entry.rule;
        Self {
            hook: rule.id.clone(),
            kind: Kind::Rule,
            scope: entry.origin,
            owner: None,
            events: rule.on.iter().map(|event| event.name().to_owned()).collect(),
            matchers: Vec::new(),
            verdict: Some(rule.verdict),
            does: wording::of_rule(rule),
            rule: hookwright_rules::secrets::mask(&rule.why).into_owned(),
            file: entry.file.as_ref().map(|file| places.show(file)),
            line: rule.line,
            standing: if entry.is_switched_off { Standing::Off } else { entry.standing },
            aliases: Vec::new(),
            readers: Vec::new(),
        }
    }

    /// A personal description says nothing about the project's hooks.
    pub fn of_registration(
        registration: &Registration,
        scope: Origin,
        descriptions: &[Described],
        places: &Places,
    ) -> Self {
        let usable =
            descriptions.iter().filter(|it| scope != Origin::Project || it.origin == scope);
        let fitting =
            usable.filter(|it| naming::picks_out(&it.hook.registered, registration, places));
        let described = fitting.map(|it| &it.hook).max_by_key(|hook| hook.registered.len());
        let command = naming::command(registration, places);
        let matcher = registration.matcher.clone().filter(|it| !["", "*"].contains(&it.as_str()));
        let script = naming::script(&command).map(str::to_owned);
        let why = described.map_or("", |hook| &hook.why);
        let item = Self {
            hook: naming::short_name(&command),
            kind: Kind::Registration,
            scope,
            owner: naming::owner(&registration.source),
            events: vec![registration.event.clone()],
            matchers: matcher.into_iter().collect(),
            verdict: described.map(|hook| hook.verdict),
            does: deed(registration.handler.kind(), &command),
            rule: hookwright_rules::secrets::mask(why).into_owned(),
            file: Some(places.show(&registration.source.path)),
            line: registration.line,
            standing: Standing::Active,
            aliases: script.into_iter().chain(described.map(|hook| hook.id.clone())).collect(),
            readers: vec![registration.source.reader()],
        };
        if registration.ours.is_none() {
            return item;
        }
        Self {
            hook: OURS.to_owned(),
            events: Vec::new(),
            matchers: Vec::new(),
            verdict: Some(Verdict::Refuses),
            does: format!("Applies the built-in rules and those of `{RULE_FILE}`"),
            aliases: Vec::new(),
            ..item
        }
    }

    /// Equal for the same command on the same event, whatever the agent or the matcher.
    pub fn identity(&self) -> (bool, String, Vec<String>) {
        (self.scope == Origin::Project, self.name(), self.events.clone())
    }

    pub fn absorb(&mut self, twin: Self) {
        if twin.matchers.is_empty() {
            self.matchers.clear();
        } else if !self.matchers.is_empty() {
            add_new(&mut self.matchers, twin.matchers);
        }
        add_new(&mut self.readers, twin.readers);
    }

    /// Ends `does`, once every agent that has the registration is known.
    pub fn finish(mut self) -> Self {
        self.does = format!("{} in {}.", self.does, self.readers.join(", "));
        self
    }

    /// The Hook cell as a reader sees it.
    pub fn name(&self) -> String {
        self.with_owner(&self.hook)
    }

    pub fn hook_cell(&self) -> String {
        self.with_owner(&code(&self.hook))
    }

    pub fn event_cell(&self) -> String {
        let matchers: Vec<_> = self.matchers.iter().map(|matcher| code(matcher)).collect();
        match (self.events.join(", "), matchers.join(", ")) {
            (events, _) if events.is_empty() => "All".to_owned(),
            (events, matchers) if matchers.is_empty() => events,
            (events, matchers) => format!("{events} ({matchers})"),
        }
    }

    fn with_owner(&self, hook: &str) -> String {
        self.owner.as_ref().map_or_else(|| hook.to_owned(), |owner| format!("{hook} ({owner})"))
    }
}

fn deed(kind: &str, command: &str) -> String {
    match kind {
        "command" if naming::short_name(command) == command => "Runs".to_owned(),
        "command" => format!("Runs {}", wording::quoted(command)),
        "plugin" => "Is loaded as a plugin".to_owned(),
        _ => format!("Runs as a {} hook", code(kind)),
    }
}

fn add_new<T: PartialEq>(list: &mut Vec<T>, more: Vec<T>) {
    for item in more {
        if !list.contains(&item) {
            list.push(item);
        }
    }
}
