//! One hook or rule, as every face shows it. Its JSON form is a contract.

use std::path::PathBuf;

use hookwright_rules::Verdict;
use hookwright_runtime::edit::HookId;
use jiff::Timestamp;
use serde::Serialize;

use super::{Change, Note};
use crate::agents::Agent;
use crate::discovery::{Registration, Source};
use crate::doctor::Severity;
use crate::terminal::shortened;
use crate::time;

#[derive(Debug, Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Row {
    pub id: String,
    /// The heading that it stands under.
    pub group: String,
    pub agent: Option<Agent>,
    /// Several are joined by commas.
    pub event: String,
    pub matcher: Option<String>,
    pub command: Option<String>,
    pub verdict: Option<Verdict>,
    /// What a hook runs, or why a rule exists.
    pub summary: String,
    #[serde(rename = "async")]
    pub is_detached: bool,
    /// `None` for a built-in rule.
    pub file: Option<String>,
    pub line: Option<usize>,
    pub enabled: bool,
    pub state: State,
    /// Why it cannot be switched.
    pub read_only: Option<String>,
    /// Why it cannot be deleted.
    pub undeletable: Option<String>,
    pub last_fired: Option<Timestamp>,
    /// Agents do not say when they run a hook. This is when hookwright last saw a matching event.
    pub last_due: Option<Timestamp>,
    /// What `doctor` says about it, the worst first.
    pub findings: Vec<Note>,
    /// Further labels, each with its text.
    pub details: Vec<(String, String)>,
    #[serde(skip)]
    pub(super) target: Target,
    /// One, or all of hookwright's own in a file, or all the callbacks of a plugin.
    #[serde(skip)]
    pub(super) entries: Vec<Registration>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    #[default]
    On,
    Off,
    /// Switched on, and skipped all the same.
    Untrusted,
}

/// What a change to a row acts on.
#[derive(Debug, Clone, Default)]
pub(super) enum Target {
    #[default]
    None,
    Hooks {
        source: Source,
        ids: Vec<HookId>,
    },
    /// A hook in a `config.toml`, for which Codex has a switch of its own.
    CodexSwitch(Box<Registration>),
    Rule {
        name: String,
        file: Option<PathBuf>,
    },
}

impl State {
    pub fn name(self) -> &'static str {
        match self {
            Self::On => "on",
            Self::Off => "off",
            Self::Untrusted => "untrusted",
        }
    }
}

impl Row {
    pub(super) fn in_state(self, state: State) -> Self {
        Self { state, enabled: state != State::Off, ..self }
    }

    pub(super) fn is_ours(&self) -> bool {
        self.entries.first().is_some_and(|entry| entry.ours.is_some())
    }

    /// Why `change` cannot be made.
    pub fn refusal(&self, change: Change) -> Option<&str> {
        if change == Change::Remove { &self.undeletable } else { &self.read_only }.as_deref()
    }

    /// The change that its switch makes.
    pub fn toggle(&self) -> Change {
        if self.enabled { Change::Disable } else { Change::Enable }
    }

    /// The summary without the project's folder, which would crowd out the script's name.
    pub fn brief(&self) -> String {
        let folders =
            ["\"$CLAUDE_PROJECT_DIR\"/", "$CLAUDE_PROJECT_DIR/", "${CLAUDE_PROJECT_DIR}/"];
        folders.iter().fold(self.summary.clone(), |text, folder| text.replace(folder, "…/"))
    }

    /// For use in a sentence.
    pub fn name(&self) -> String {
        match self.verdict {
            Some(_) => format!("the rule `{}`", self.id),
            None if self.is_ours() => "hookwright's own hooks".to_owned(),
            None => format!("`{}`", shortened(&self.brief(), 40)),
        }
    }

    /// What to say once it has been added.
    pub fn added(&self) -> String {
        let catch = match self.state {
            State::Untrusted => " Codex skips it until you have trusted this project there.",
            State::On | State::Off => "",
        };
        format!("Added {} to {}.{catch}", self.name(), self.place())
    }

    pub fn place(&self) -> &str {
        self.file.as_deref().unwrap_or("the built-in packs")
    }

    /// The event, or how many there are.
    pub fn short_event(&self) -> String {
        match self.event.split(", ").count() {
            1 => self.event.clone(),
            events => format!("{events} events"),
        }
    }

    /// A rule's verdict, or a hook's matcher.
    pub fn scope(&self) -> String {
        let verdict = self.verdict.map(|verdict| verdict.to_string());
        verdict.or(self.matcher.clone()).unwrap_or_else(|| "*".to_owned())
    }

    /// Its worst finding, unless that is a mere note.
    pub fn trouble(&self) -> Option<&Note> {
        self.findings.first().filter(|note| note.severity != Severity::Note)
    }

    /// All that is known about it but its findings, as labels and texts.
    pub fn facts(&self) -> Vec<(String, String)> {
        let label = match self.verdict {
            Some(_) => "Why",
            None if self.is_ours() || self.command.is_none() => "Hook",
            None => "Runs",
        };
        let time = |time| time::local(time).strftime("%Y-%m-%d %H:%M").to_string();
        let inferred = |due| format!("{} (hookwright saw a matching event)", time(due));
        let place = self.file.as_ref().zip(self.line).map(|(file, line)| format!("{file}:{line}"));
        let opening = [(label, Some(self.summary.clone())), ("Read-only", self.read_only.clone())];
        let closing = [
            ("Event", Some(self.event.clone())),
            ("Matcher", self.matcher.clone()),
            ("Defined in", place),
            ("Last fired", self.last_fired.map(time)),
            ("Last due", self.last_due.map(inferred)),
            ("Id", Some(self.id.clone())),
        ];
        let known = |(label, text): (&str, Option<String>)| {
            Some((label.to_owned(), text.filter(|text| !text.is_empty())?))
        };
        let facts = opening.into_iter().filter_map(known).chain(self.details.iter().cloned());
        facts.chain(closing.into_iter().filter_map(known)).collect()
    }

    /// What a search looks through, in lower case.
    pub fn search_text(&self) -> String {
        let columns = [&self.id, &self.group, &self.event, &self.scope(), &self.summary];
        let details = self.details.iter().map(|(_, text)| text);
        let parts: Vec<_> = columns.into_iter().chain(details).map(String::as_str).collect();
        parts.join(" ").to_lowercase()
    }
}
