//! Settings elsewhere that keep sound hooks from running: off switches and the agents' own trust.

use std::path::Path;

use super::entries::is_known_event;
use crate::agents::codex::trust::{Records, Standing};
use crate::agents::{Agent, Scope};
use crate::discovery::{Discovery, Document, Node, Registration, SourceKind, json_of};
use crate::doctor::{Code, Finding};
use crate::places::Places;
use crate::terminal::count;

/// Each agent's switches, with the value that turns hooks off.
const SWITCHES: [(Agent, &[&str], bool); 7] = [
    (Agent::Claude, &["disableAllHooks"], true),
    (Agent::Claude, &["allowManagedHooksOnly"], true),
    (Agent::Codex, &["features", "hooks"], false),
    (Agent::Codex, &["features", "codex_hooks"], false),
    (Agent::Gemini, &["hooksConfig", "enabled"], false),
    (Agent::Gemini, &["hooks", "enabled"], false),
    (Agent::Copilot, &["disableAllHooks"], true),
];

pub fn check(places: &Places, found: &Discovery) -> Vec<Finding> {
    let switches =
        SWITCHES.iter().filter_map(|&(agent, keys, off)| switched_off(agent, keys, off, found));
    let folders = [gemini_trust(places, found), copilot_trust(places, found)].into_iter().flatten();
    switches.chain(folders).chain(codex_trust(places, found)).collect()
}

/// Gemini CLI's way to switch off one hook.
pub fn is_disabled_by_name(entry: &Registration, found: &Discovery) -> bool {
    let name = entry.handler.text("name").or(entry.handler.command());
    let lists =
        settings(Agent::Gemini, found).filter_map(|it| it.root.at(&["hooksConfig", "disabled"]));
    entry.source.agent == Agent::Gemini && lists.flat_map(Node::items).any(|it| it.text() == name)
}

fn settings(agent: Agent, found: &Discovery) -> impl Iterator<Item = &Document> {
    found
        .documents
        .iter()
        .filter(move |it| it.source.agent == agent && it.source.kind == SourceKind::Settings)
}

fn switched_off(agent: Agent, keys: &[&str], off: bool, found: &Discovery) -> Option<Finding> {
    let managed_only = keys == ["allowManagedHooksOnly"];
    let set =
        settings(agent, found).filter(|it| !managed_only || it.source.scope == Scope::Managed);
    let set = set.filter_map(|document| Some((&document.source, document.root.at(keys)?)));
    let (source, value) = set.max_by_key(|(source, _)| source.scope)?;
    let affected = found
        .active()
        .filter(|it| it.source.agent == agent && it.source.kind != SourceKind::Waibee);
    let affected = affected.filter(|it| !managed_only || it.source.scope != Scope::Managed).count();
    let key = keys.join(".");
    (*value.scalar() == off && affected > 0).then(|| {
        Finding::new(Code::HooksSwitchedOff, &source.path, value.line)
            .says(format!(
                "`{key}` is {off}, so {} skips {}.",
                agent.title(),
                count(affected, "registered hook")
            ))
            .fix(if managed_only {
                "Ask your administrator.".into()
            } else {
                format!("Remove `{key}`.")
            })
    })
}

fn first_hook(
    agent: Agent,
    found: &Discovery,
    test: impl Fn(Scope) -> bool,
) -> Option<&Registration> {
    found.active().find(|entry| {
        entry.source.agent == agent && entry.ours.is_none() && test(entry.source.scope)
    })
}

fn untrusted(entry: &Registration, message: &str, fix: &str) -> Finding {
    Finding::new(Code::NotTrusted, &entry.source.path, entry.event_line)
        .about(entry)
        .says(message)
        .fix(fix)
        .warning()
}

/// Gemini CLI asks about a folder that is not on its list, so only a recorded refusal is a fault.
fn gemini_trust(places: &Places, found: &Discovery) -> Option<Finding> {
    let entry = first_hook(Agent::Gemini, found, |_| true)?;
    let list = json_of(&Agent::Gemini.folder(places).join("trustedFolders.json"))?;
    let covering = list.members().iter().filter(|it| places.root.starts_with(&it.key));
    let nearest = covering.max_by_key(|it| it.key.len())?;
    let message =
        "Gemini CLI does not trust this folder, so it runs no hook here, not even your own.";
    (nearest.node.text() == Some("DO_NOT_TRUST"))
        .then(|| untrusted(entry, message, "Trust the folder with /permissions in Gemini CLI."))
}

fn copilot_trust(places: &Places, found: &Discovery) -> Option<Finding> {
    let entry =
        first_hook(Agent::Copilot, found, |scope| matches!(scope, Scope::Project | Scope::Local))?;
    let config = json_of(&Agent::Copilot.folder(places).join("config.json"));
    let lists =
        config.iter().flat_map(|it| ["trustedFolders", "trusted_folders"].map(|key| it.get(key)));
    let mut folders = lists.flatten().flat_map(Node::items).filter_map(Node::text);
    let is_trusted = folders.any(|folder| places.root.starts_with(Path::new(folder)));
    let message = "Copilot CLI has not been told to trust this folder, \
                   so `copilot -p` skips the project's hooks without a word.";
    let finding =
        untrusted(entry, message, "Start `copilot` here once, and trust the folder for good.");
    (!is_trusted).then(|| if config.is_some() { finding } else { finding.note() })
}

/// Codex asks about new hooks when it starts. Until it has asked about any, that is only a note.
fn codex_trust(places: &Places, found: &Discovery) -> Vec<Finding> {
    let is_codex =
        |it: &&Registration| it.source.agent == Agent::Codex && it.source.scope != Scope::Managed;
    let entries =
        found.active().filter(is_codex).filter(|it| it.ours.is_none() && is_known_event(it));
    let Ok(records) = Records::open(places) else { return Vec::new() };
    let has_asked =
        settings(Agent::Codex, found).any(|it| it.root.at(&["hooks", "state"]).is_some());
    let findings = entries.filter_map(|entry| {
        let cause = match records.standing_of(entry)? {
            Standing::Disabled => return None,
            _ if entry.source.scope != Scope::User && !records.trusts_project(&places.root) => {
                "this project"
            }
            Standing::Trusted => return None,
            Standing::Changed => "this hook since it changed or moved",
            Standing::Untrusted => "this hook",
        };
        let message = format!(
            "You have not told Codex to trust {cause}, so `codex exec` skips it without a word."
        );
        let finding = untrusted(
            entry,
            &message,
            "Start `codex` here once, and accept the hooks that it lists.",
        );
        Some(if has_asked { finding } else { finding.note() })
    });
    findings.collect()
}
