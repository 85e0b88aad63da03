//! The rows for the hooks of every agent.

use std::collections::HashMap;

use hookwright_runtime::edit::{self, HookFile};
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_64;

use super::row::{Row, State, Target};
use crate::agents::codex::trust::{Records, Standing};
use crate::agents::{Agent, Scope, Shape};
use crate::discovery::{Discovery, Registration, Source, SourceKind};
use crate::doctor::is_disabled_by_name;
use crate::places::Places;

const OWN_SUMMARY: &str = "hookwright (all the rules)";

/// A registration, with its hook if the file can be opened for editing.
type Paired<'a> = (&'a Registration, Option<&'a edit::Hook>);

/// What the agents keep apart from a hook's entry, and go by.
struct AgentSwitches<'a> {
    places: &'a Places,
    found: &'a Discovery,
    records: Option<Records>,
}

pub fn rows(places: &Places, found: &Discovery) -> Vec<Row> {
    let switches = AgentSwitches { places, found, records: Records::open(places).ok() };
    let files = found.registrations.chunk_by(|a, b| a.source == b.source);
    files.flat_map(|entries| rows_of_file(places, entries, &switches)).collect()
}

fn rows_of_file(
    places: &Places,
    entries: &[Registration],
    switches: &AgentSwitches<'_>,
) -> Vec<Row> {
    let source = &entries[0].source;
    let shape = source.shape.json().filter(|_| source.is_json());
    let file = shape.and_then(|shape| HookFile::open(&source.path, shape).ok());
    let hooks = file.map(|file| file.hooks()).unwrap_or_default();
    let ranks: HashMap<_, _> = hooks.iter().map(|hook| hook.pointer.as_str()).zip(0..).collect();
    let rank = |entry: &Registration| ranks.get(pointer(entry).as_str()).copied();

    // A disabled hook stands where enabling would put it, so that switching moves no row.
    let mut paired: Vec<_> = entries.iter().map(|entry| (rank(entry), entry)).collect();
    paired.sort_by_key(|(rank, _)| rank.unwrap_or(usize::MAX));
    let paired = paired.into_iter().map(|(rank, entry)| (entry, rank.map(|at: usize| &hooks[at])));
    let (bundle, singles): (Vec<Paired<'_>>, Vec<_>) =
        paired.partition(|(entry, _)| is_bundled(entry));

    let mut copies = HashMap::new();
    let parts = singles.chunks(1).chain((!bundle.is_empty()).then_some(&bundle[..]));
    parts.map(|part| row(places, id(places, part[0], &mut copies), part, switches)).collect()
}

/// A dozen rows that differ only in their event would bury the rest.
fn is_bundled(entry: &Registration) -> bool {
    matches!(
        (&entry.ours, entry.source.shape),
        (_, Shape::Plugin) | (Some(_), Shape::Groups | Shape::Flat)
    )
}

fn pointer(entry: &Registration) -> String {
    let event = entry.event.replace('~', "~0").replace('/', "~1");
    let handler = entry.position.handler;
    match (entry.position.group, entry.parked) {
        (Some(group), false) => format!("/hooks/{event}/{group}/hooks/{handler}"),
        (Some(group), true) => format!("/hooks/{event}/{group}/disabledHooks/{handler}"),
        (None, false) => format!("/hooks/{event}/{handler}"),
        (None, true) => format!("/parkedHooks/{event}/{handler}"),
    }
}

/// A digest of where the hook is and what it says. Identical hooks in one file are numbered.
fn id(places: &Places, (entry, hook): Paired<'_>, copies: &mut HashMap<u32, usize>) -> String {
    let content = match hook {
        _ if is_bundled(entry) => Value::Null,
        Some(hook) => json!([hook.event, hook.matcher, hook.handler]),
        None => json!([entry.event, entry.matcher, entry.handler.node.to_json()]),
    };
    let mut identity = json!([entry.source.agent, places.show(&entry.source.path), content]);
    identity.sort_all_objects();
    let digest = xxh3_64(identity.to_string().as_bytes()) as u32;
    match *copies.entry(digest).and_modify(|copy| *copy += 1).or_insert(1) {
        1 => format!("{digest:08x}"),
        copy => format!("{digest:08x}-{copy}"),
    }
}

fn row(places: &Places, id: String, part: &[Paired<'_>], switches: &AgentSwitches<'_>) -> Row {
    let entry = part[0].0;
    let (source, file) = (&entry.source, places.show(&entry.source.path));
    let ids: Option<Vec<_>> = part.iter().map(|(_, hook)| Some((*hook)?.id.clone())).collect();
    let target = match ids {
        Some(ids) => Target::Hooks { source: source.clone(), ids },
        None if source.shape == Shape::TomlGroups
            && entry.position.group.is_some()
            && !entry.parked =>
        {
            Target::CodexSwitch(Box::new(entry.clone()))
        }
        None => Target::None,
    };
    let by_hand =
        || format!("This entry cannot be edited safely. Change it in {file}:{}.", entry.line);
    let read_only =
        read_only(source, &file).or_else(|| matches!(target, Target::None).then(by_hand));
    let by_name = || "`hooksConfig.disabled` names it. Switch it on in Gemini CLI.".to_owned();
    let in_toml =
        || format!("It is written in TOML. Switch it off, or delete it in {file}:{}.", entry.line);
    let undeletable =
        read_only.clone().or_else(|| matches!(target, Target::CodexSwitch(_)).then(in_toml));

    let read_only = read_only.or_else(|| is_disabled_by_name(entry, switches.found).then(by_name));

    let states: Vec<_> = part.iter().map(|(entry, _)| switches.state(entry)).collect();
    let state = [State::Untrusted, State::On].into_iter().find(|state| states.contains(state));
    let events: Vec<_> = part.iter().map(|(entry, _)| entry.event.as_str()).collect();
    let mut details = details(entry, part[0].1);
    let idle =
        events.iter().zip(&states).filter(|(_, it)| **it == State::Off).map(|(event, _)| *event);
    let idle: Vec<_> = idle.collect();
    if state.is_some() && !idle.is_empty() {
        details.push(("Off for".into(), idle.join(", ")));
    }
    if state == Some(State::Untrusted) {
        details.push((
            "Untrusted".into(),
            "Codex skips it until you have trusted it, and its project, there.".into(),
        ));
    }
    let row = Row {
        id,
        group: format!("{} · {file}", source.reader()),
        agent: Some(source.agent),
        event: events.join(", "),
        matcher: entry.matcher.clone().filter(|matcher| !matcher.is_empty()),
        command: entry.handler.command_line(),
        summary: if entry.ours.is_some() { OWN_SUMMARY.into() } else { entry.handler.summary() },
        is_detached: entry.handler.is_detached(),
        line: Some(entry.line),
        file: Some(file),
        entries: part.iter().map(|(entry, _)| (*entry).clone()).collect(),
        read_only,
        undeletable,
        details,
        target,
        ..Row::default()
    };
    row.in_state(state.unwrap_or(State::Off))
}

impl AgentSwitches<'_> {
    fn state(&self, entry: &Registration) -> State {
        if entry.parked || is_disabled_by_name(entry, self.found) {
            return State::Off;
        }
        if entry.source.agent != Agent::Codex {
            return State::On;
        }
        let Some(records) = &self.records else { return State::Untrusted };
        let is_loaded = !entry.source.is_shared() || records.trusts_project(&self.places.root);
        match entry.with_codex_entry(|entry| records.standing(entry)) {
            Standing::Trusted if is_loaded => State::On,
            Standing::Disabled => State::Off,
            _ => State::Untrusted,
        }
    }
}

/// The handler's keys that no column shows.
fn details(entry: &Registration, hook: Option<&edit::Hook>) -> Vec<(String, String)> {
    let handler = hook.map_or_else(|| entry.handler.node.to_json(), |hook| hook.handler.clone());
    let summary = entry.handler.summary();
    let keys = handler.as_object().into_iter().flatten();
    let keys = keys.filter(|(key, value)| match key.as_str() {
        "type" => *value != "command",
        "matcher" => false,
        _ => entry.ours.is_some() || **value != summary,
    });
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    keys.map(|(key, value)| (key.clone(), text(value))).collect()
}

/// Why no hook of `source`, which is shown as `file`, can be changed.
pub fn read_only(source: &Source, file: &str) -> Option<String> {
    let is_locked = || source.path.metadata().is_ok_and(|file| file.permissions().readonly());
    Some(match source.kind {
        _ if source.scope == Scope::Managed => format!("An administrator manages {file}."),
        _ if source.shape == Shape::Plugin => format!("It is code. Edit or delete {file}."),
        _ if source.plugin_root.is_some() => format!(
            "It belongs to a plugin, whose next update would undo a change. Switch the plugin off in {}.",
            source.reader()
        ),
        SourceKind::Skill | SourceKind::Subagent => {
            format!("It is in the frontmatter of {file}. Change it there.")
        }
        _ if is_locked() => format!("The file {file} is read-only."),
        _ => return None,
    })
}
