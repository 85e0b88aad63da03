//! A hook that is about to be added: checking it, writing it and trusting it.

use anyhow::bail;
use hookwright_rules::nearest;
use hookwright_runtime::Matcher;
use hookwright_runtime::edit::{HookFile, HookId};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::row::Target;
use super::{Destination, Manager, Row, editing, hooks};
use crate::agents::codex::trust::Entry;
use crate::agents::{Agent, Shape};
use crate::commands::run::project_items;
use crate::doctor::{self, Code, Finding, Severity};
use crate::trust;

#[derive(Debug, Clone, Default, Deserialize)]
pub struct Draft {
    pub event: String,
    /// Empty for any.
    pub matcher: String,
    pub command: String,
    #[serde(rename = "async")]
    pub is_detached: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Field {
    File,
    Event,
    Matcher,
    Command,
    Async,
}

/// Something that is wrong with a draft.
#[derive(Debug, Clone, Serialize)]
pub struct Remark {
    pub field: Field,
    /// It cannot be added like this.
    pub blocks: bool,
    pub message: String,
}

impl From<&Finding> for Remark {
    fn from(finding: &Finding) -> Self {
        let field = match finding.code {
            _ if finding.hooks.is_empty() => Field::File,
            Code::DetachedGuard => Field::Async,
            Code::GuardTooLate => Field::Event,
            code if code == Code::NeverMatches || code.name().starts_with("matcher") => {
                Field::Matcher
            }
            _ => Field::Command,
        };
        // Its fix is for a script that was there once.
        let fix = if finding.code == Code::MissingScript {
            "Create it, or correct the path."
        } else {
            &finding.fix
        };
        Self { field, blocks: false, message: format!("{} {fix}", finding.message) }
    }
}

impl Manager {
    /// What stands in the way of adding `draft`, or else what it would be warned about.
    pub fn check(&self, to: &Destination, draft: &Draft) -> Vec<Remark> {
        let blocking = |(field, message)| Remark { field, blocks: true, message };
        let faults = draft.faults(to);
        if !faults.is_empty() {
            return faults.into_iter().map(blocking).collect();
        }
        self.examine(to, draft)
            .unwrap_or_else(|error| vec![blocking((Field::File, error.to_string()))])
    }

    /// What `doctor` would say about the hook once it is added.
    fn examine(&self, to: &Destination, draft: &Draft) -> anyhow::Result<Vec<Remark>> {
        let (file, id) = draft.insert(to)?;
        let (source, pointer) = (&to.source, file.hook(&id)?.pointer);
        let mut found = self.discover();
        found.registrations.retain(|entry| entry.source != *source);
        found.documents.retain(|document| document.source != *source);
        found.problems.retain(|problem| problem.source != *source);
        found.parse(source, file.text().trim_start_matches('\u{feff}'));
        let entry = found.active().find(|it| it.source == *source && it.pointer() == pointer);
        let applies = |finding: &&Finding| {
            // Adding it is what will make it trusted.
            let is_passing = finding.code == Code::NotTrusted && !finding.hooks.is_empty();
            finding.severity != Severity::Note
                && !is_passing
                && entry.is_some_and(|it| finding.concerns(it))
        };
        let is_unread = self.stray.as_ref() == Some(source) && source.agent == Agent::Claude;
        let unread = is_unread.then(|| Remark {
            field: Field::File,
            blocks: false,
            message: format!("No agent loads {} unless `--settings` names it.", to.file),
        });
        let findings = doctor::examine(&self.places, &found);
        Ok(unread.into_iter().chain(findings.iter().filter(applies).map(Remark::from)).collect())
    }

    /// Adds the hook and trusts it. One that is there already is switched on instead of doubled.
    pub fn add(&self, to: &Destination, draft: &Draft) -> anyhow::Result<Row> {
        if let Some((_, fault)) = draft.faults(to).first() {
            bail!("{fault}");
        }
        let (_lock, places, path) = (self.lock()?, &self.places, &to.source.path);
        let before = editing::open(&to.source)?.hooks();
        let (mut file, id) = draft.insert(to)?;
        editing::save(places, &to.source, &mut file, |records, after| {
            records.follow(path, &before, &after)?;
            let added = after.iter().filter(|hook| hook.id == id);
            added
                .filter_map(|hook| Entry::of(path, hook))
                .try_for_each(|entry| records.grant(&entry))
        })?;

        let written = json!([draft.event, draft.matcher().unwrap_or_default(), draft.handler()]);
        let is_written =
            |content: &str| serde_json::from_str(content).is_ok_and(|it: Value| it == written);
        let items =
            project_items(places).into_iter().filter(|(entry, _)| is_written(&entry.content));
        let items: Vec<_> = items.map(|(_, item)| item).collect();
        if to.source.agent == Agent::Claude && !items.is_empty() {
            trust::grant(places, items)?;
        }

        let is_added = |row: &Row| matches!(&row.target, Target::Hooks { source, ids } if source.path == *path && ids.contains(&id));
        match hooks::rows(places, &self.discover()).into_iter().find(is_added) {
            Some(row) => Ok(row),
            None => bail!("{} changed again right after the hook was added", to.file),
        }
    }
}

impl Draft {
    fn matcher(&self) -> Option<&str> {
        Some(self.matcher.trim()).filter(|matcher| !matcher.is_empty())
    }

    fn handler(&self) -> Value {
        let mut handler = json!({ "type": "command", "command": self.command.trim() });
        if self.is_detached {
            handler["async"] = true.into();
        }
        handler
    }

    fn faults(&self, to: &Destination) -> Vec<(Field, String)> {
        let (reader, name) = (to.reader, &self.event);
        let event = to.events.iter().find(|event| event.name == name);
        let matcher = self.matcher().filter(|matcher| *matcher != "*");
        let mut faults = Vec::new();
        if event.is_none() {
            let names: Vec<_> = to.events.iter().map(|event| event.name).collect();
            let own = Agent::Claude
                .event_named(name)
                .and_then(|row| to.source.agent.native_event(row.event));
            let own = own.map(|row| row.name).filter(|own| names.contains(own));
            let help = match own.or_else(|| nearest(name, names.iter().copied())) {
                Some(near) => format!("Did you mean `{near}`?"),
                None => format!("It has {}.", names.join(", ")),
            };
            faults.push((Field::Event, format!("{reader} has no event `{name}`. {help}")));
        }
        if matcher.is_some() && event.is_some_and(|event| !event.takes_matcher) {
            faults.push((
                Field::Matcher,
                format!("{reader} ignores a matcher on {name}. Leave it out."),
            ));
        } else if let Some(Err(error)) = matcher.map(Matcher::new) {
            faults.push((Field::Matcher, format!("It would never run: {error}.")));
        }
        if self.command.trim().is_empty() {
            faults.push((Field::Command, "A hook needs a command.".to_owned()));
        }
        if self.is_detached && !to.can_detach {
            faults
                .push((Field::Async, format!("{reader} waits for every hook. It has no `async`.")));
        }
        faults
    }

    /// The file with the hook in it, not yet saved.
    fn insert(&self, to: &Destination) -> anyhow::Result<(HookFile, HookId)> {
        let (mut file, handler) = (editing::open(&to.source)?, self.handler());
        let twin = file.hooks().into_iter().find_map(|mut hook| {
            hook.handler.as_object_mut()?.shift_remove("matcher");
            let wanted = (&self.event, self.matcher(), &handler);
            ((&hook.event, hook.matcher.as_deref(), &hook.handler) == wanted).then_some(hook.id)
        });
        let id = match twin {
            Some(id) => file.enable(&id).map(|()| id)?,
            None => file.add(&self.event, self.matcher(), &handler)?,
        };
        if to.source.shape == Shape::Flat {
            file.edit(|json| json.set("/version", &json.get("/version").unwrap_or(1.into())))?;
        }
        Ok((file, id))
    }
}
