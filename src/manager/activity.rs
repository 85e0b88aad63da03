//! What the journal says about this project.

use std::collections::{HashMap, VecDeque};
use std::path::Path;

use hookwright_rules::Event;
use hookwright_runtime::Matcher;
use jiff::Timestamp;

use super::row::{Row, Target};
use crate::discovery::Registration;
use crate::journal::{self, Entry};
use crate::places::Places;

const RECENT: usize = 200;

#[derive(Debug, Default)]
pub struct Activity {
    /// The last calls, the newest first.
    pub recent: VecDeque<Entry>,
    /// The last calls on which a rule acted, which ordinary ones would soon push out of `recent`.
    pub acted: VecDeque<Entry>,
    fired: HashMap<String, Timestamp>,
    /// By agent, event and tool.
    seen: HashMap<(String, Event, Option<String>), Timestamp>,
}

impl Activity {
    pub fn read(places: &Places) -> Self {
        let mut activity = Self::default();
        for entry in journal::read(places).filter(|entry| Path::new(&entry.project) == places.root)
        {
            activity.fired.extend(entry.rules.iter().map(|rule| (rule.clone(), entry.time)));
            activity
                .seen
                .insert((entry.agent.clone(), entry.event, entry.tool.clone()), entry.time);
            if !entry.rules.is_empty() {
                remember(&mut activity.acted, entry.clone());
            }
            remember(&mut activity.recent, entry);
        }
        activity
    }

    pub(super) fn date(&self, row: &mut Row) {
        let due = row.entries.iter().filter_map(|entry| self.last_due(entry)).max();
        match &row.target {
            Target::Rule { name, .. } => row.last_fired = self.fired.get(name).copied(),
            _ if row.is_ours() => row.last_fired = due,
            _ => row.last_due = due.filter(|_| row.enabled),
        }
    }

    fn last_due(&self, entry: &Registration) -> Option<Timestamp> {
        let agent = entry.source.agent;
        let event = agent.event_named(&entry.event)?.event;
        // The journal does not tell a narrower event from the main one, nor test an `if`.
        if agent.native_event(event)?.name != entry.event || entry.handler.text("if").is_some() {
            return None;
        }
        let matcher = Matcher::new(entry.matcher.as_deref().unwrap_or_default()).ok()?;
        let lets_through = |tool: &str| {
            let mut own_names = agent.tool_names().filter(|(_, common)| *common == tool).peekable();
            match own_names.peek() {
                Some(_) => own_names.any(|(own, _)| matcher.matches(own)),
                None => matcher.matches(tool),
            }
        };
        let matching = self.seen.iter().filter(|((caller, seen, tool), _)| {
            (caller.as_str(), *seen) == (agent.name(), event)
                && (matches!(matcher, Matcher::Any) || tool.as_deref().is_some_and(lets_through))
        });
        matching.map(|(_, time)| *time).max()
    }
}

fn remember(entries: &mut VecDeque<Entry>, entry: Entry) {
    entries.push_front(entry);
    entries.truncate(RECENT);
}

impl Row {
    /// "5m ago", with `~` if that is when it was last due. Empty if nothing is known.
    pub fn last(&self) -> String {
        let Some(time) = self.last_fired.or(self.last_due) else { return String::new() };
        let mark = if self.last_fired.is_some() { "" } else { "~" };
        match Timestamp::now().duration_since(time).as_mins().max(1) {
            minutes @ ..60 => format!("{mark}{minutes}m ago"),
            minutes @ ..1440 => format!("{mark}{}h ago", minutes / 60),
            minutes => format!("{mark}{}d ago", minutes / 1440),
        }
    }
}
