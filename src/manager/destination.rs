//! The settings files that can take a new hook, and what each accepts.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use hookwright_rules::Event;
use hookwright_runtime::{Dialect, Subject};
use serde::Serialize;

use super::{Manager, hooks};
use crate::agents::{Agent, Scope, Shape};
use crate::discovery::{Source, SourceKind, all_sources};
use crate::places::Places;

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Destination {
    /// As it is shown.
    pub file: String,
    pub reader: &'static str,
    /// Whom a hook there acts on.
    pub reach: &'static str,
    /// The event before a tool call comes first.
    pub events: Vec<EventChoice>,
    pub can_detach: bool,
    /// A matcher in this agent's own words.
    pub example: String,
    #[serde(skip)]
    pub source: Source,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct EventChoice {
    pub name: &'static str,
    pub takes_matcher: bool,
    pub meaning: &'static str,
}

impl Manager {
    /// By agent, with the project's shared settings first.
    pub fn destinations(&self) -> Vec<Destination> {
        let mut sources = all_sources(&self.places);
        sources.sort_by_key(|it| {
            (it.agent, it.kind == SourceKind::Waibee, it.scope == Scope::User, it.scope)
        });
        let sources = self.stray.iter().cloned().chain(sources);
        sources.filter_map(|source| Destination::new(&self.places, source).ok()).collect()
    }

    /// The destination at `path`, or why it is none.
    pub fn destination(&self, path: &Path) -> anyhow::Result<Destination> {
        let mut sources = all_sources(&self.places).into_iter().chain(self.stray.clone());
        let path = real(path)?;
        let source = sources.find(|source| real(&source.path).is_ok_and(|known| known == path));
        Destination::new(&self.places, source.context("that is no agent's settings file")?)
    }
}

impl Destination {
    fn new(places: &Places, source: Source) -> anyhow::Result<Self> {
        let (agent, file) = (source.agent, places.show(&source.path));
        if let Some(reason) = hooks::read_only(&source, &file) {
            bail!("no hook can be added there. {reason}");
        }
        ensure!(
            source.shape.json().is_some(),
            "hooks are added to JSON files, and {file} is not one"
        );
        let own_name = |common| {
            agent.tool_names().find(|(_, it)| *it == common).map_or(common, |(own, _)| own)
        };
        Ok(Self {
            file,
            reader: source.reader(),
            reach: match source.scope {
                Scope::Project => "everyone in this project",
                Scope::Local => "only you, in this project",
                Scope::User | Scope::Managed => "only you, in every project",
            },
            events: events(&source),
            can_detach: matches!(agent, Agent::Claude | Agent::Codex),
            example: ["Bash", "Write"].map(own_name).join("|"),
            source,
        })
    }
}

fn events(source: &Source) -> Vec<EventChoice> {
    let agent = source.agent;
    let dialect = if source.kind == SourceKind::Waibee { Dialect::Waibee } else { Dialect::Claude };
    let choice = |name| {
        let event = agent.event_named(name).map(|row| row.event);
        let takes_matcher = match agent {
            Agent::Claude => dialect.event(name)?.subject != Subject::Ignored,
            _ => !matches!(event, Some(Event::UserPromptSubmit | Event::Stop)),
        };
        let main =
            event.filter(|&event| agent.native_event(event).is_some_and(|row| row.name == name));
        Some(EventChoice { name, takes_matcher, meaning: main.map_or("", meaning) })
    };
    let mut events: Vec<_> = agent.event_names().filter_map(choice).collect();
    let first = agent.native_event(Event::PreToolUse).map(|row| row.name);
    events.sort_by_key(|event| Some(event.name) != first);
    events
}

fn meaning(event: Event) -> &'static str {
    match event {
        Event::SessionStart => "when a session starts",
        Event::SessionEnd => "when a session ends",
        Event::UserPromptSubmit => "when a prompt is sent",
        Event::PreToolUse => "before a tool call",
        Event::PostToolUse => "after a tool call",
        Event::PreCompact => "before the context is compacted",
        Event::PostCompact => "after the context is compacted",
        Event::Stop => "when the model ends its turn",
        Event::SubagentStart => "when a subagent starts",
        Event::SubagentStop => "when a subagent ends",
        Event::Notification => "when the agent needs the person",
    }
}

/// The source for a file that is not among the agents' own. Copilot CLI loads any file in its
/// `hooks` folders, and all others are taken for `hookwright run --settings`.
pub fn stray(places: &Places, path: &Path) -> anyhow::Result<Option<Source>> {
    let (path, sources) = (real(path)?, all_sources(places));
    let sources = || sources.iter().filter_map(|source| Some((source, real(&source.path).ok()?)));
    if sources().any(|(_, known)| known == path) {
        return Ok(None);
    }
    ensure!(
        path.extension().is_some_and(|it| it == "json"),
        "{} is not a .json file",
        path.display()
    );
    let beside = sources().find(|(source, known)| {
        source.agent == Agent::Copilot
            && known.parent() == path.parent()
            && path.parent().is_some_and(|folder| folder.ends_with("hooks"))
    });
    Ok(Some(match beside {
        Some((source, _)) => Source { path, ..source.clone() },
        None => Source {
            agent: Agent::Claude,
            scope: Scope::Local,
            kind: SourceKind::Settings,
            shape: Shape::Groups,
            plugin_root: None,
            path,
        },
    }))
}

/// `path` with its links followed, as far as it exists.
fn real(path: &Path) -> anyhow::Result<PathBuf> {
    let path = std::path::absolute(path)?;
    let resolve = |start: &Path| {
        let rest = path.strip_prefix(start).ok()?;
        Some(start.canonicalize().ok()?.components().chain(rest.components()).collect())
    };
    path.ancestors().find_map(resolve).with_context(|| format!("cannot find {}", path.display()))
}
