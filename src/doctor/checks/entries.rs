//! Single entries that their agent skips, or reads otherwise than they were meant.

use hookwright_runtime::{Hook, HookError};

use super::files::{entry_lost, whole_file_lost};
use super::nearest;
use crate::agents::{Agent, Shape};
use crate::discovery::{Discovery, Member, Node, Registration, SourceKind};
use crate::doctor::{Code, Finding, Repair, among, hook};

pub fn check(entry: &Registration, found: &Discovery) -> Vec<Finding> {
    if !is_known_event(entry) {
        return vec![unknown_event(entry, found)];
    }
    let group = group_of(entry, found).map_or(&[][..], Node::members);
    let in_group = group.iter().filter_map(|member| ignored_key(entry, member, true));
    let in_handler =
        entry.handler.node.members().iter().filter_map(|it| ignored_key(entry, it, false));
    invalid_handler(entry, found).into_iter().chain(in_group).chain(in_handler).collect()
}

pub fn is_known_event(entry: &Registration) -> bool {
    match entry.source.agent {
        Agent::Claude => hook::dialect(entry).event(&entry.event).is_some(),
        agent => agent.event_names().any(|name| name == entry.event),
    }
}

fn group_of<'a>(entry: &Registration, found: &'a Discovery) -> Option<&'a Node> {
    let document = found.documents.iter().find(|document| document.source == entry.source)?;
    document.root.at(&["hooks", &entry.event])?.items().get(entry.position.group?)
}

fn unknown_event(entry: &Registration, found: &Discovery) -> Finding {
    let (source, event) = (&entry.source, &entry.event);
    let other = Agent::ALL.into_iter().find_map(|agent| Some((agent, agent.event_named(event)?)));
    let alike = nearest(event, source.agent.event_names()).filter(|name| name != event);
    let meant = alike.or_else(|| Some(source.agent.native_event(other?.1.event)?.name));
    let whose = other.map(|(agent, _)| format!(" (it is {}'s)", agent.title())).unwrap_or_default();
    let loss = match source.agent {
        Agent::Cursor => whole_file_lost(source, found),
        _ => "Its hooks never run.".into(),
    };
    let is_free = |name: &&str| {
        !found.registrations.iter().any(|it| it.source == *source && it.event == *name)
    };
    // Another agent's event brings that agent's matchers and answers with it.
    let certain =
        alike.filter(|name| name.eq_ignore_ascii_case(event) && other.is_none()).filter(is_free);
    Finding::new(Code::UnknownEvent, &source.path, entry.event_line)
        .says(format!("{} has no event \"{event}\"{whose}. {loss}", source.reader()))
        .fix(match meant {
            Some(meant) => format!("Rename it to \"{meant}\"."),
            None => {
                let names: Vec<_> =
                    source.agent.profile().events.iter().map(|row| row.name).collect();
                format!("Use one of its events, such as {}.", names.join(", "))
            }
        })
        .repair(
            certain.map(|to| Repair::Rename { pointer: format!("/hooks/{event}"), to: to.into() }),
        )
}

fn invalid_handler(entry: &Registration, found: &Discovery) -> Option<Finding> {
    let (source, node) = (&entry.source, &entry.handler.node);
    let fault = match source.shape {
        Shape::Groups | Shape::TomlGroups if entry.position.group.is_some() => {
            match Hook::from_json(&node.to_json(), hook::dialect(entry)) {
                Err(HookError::Invalid(fault)) => fault,
                _ => return None,
            }
        }
        Shape::Flat if entry.handler.summary().is_empty() => "a handler has no `command`".into(),
        _ => return None,
    };
    let lacks_type = node.get("type").is_none() && entry.handler.command().is_some();
    let add_type =
        Repair::Set { pointer: format!("{}/type", entry.pointer()), value: "command".into() };
    Some(
        Finding::new(Code::InvalidEntry, &source.path, entry.line)
            .says(format!(
                "Under {}, {fault}. {}",
                entry.event,
                entry_lost(source, &entry.event, found)
            ))
            .fix(if lacks_type { r#"Add "type": "command"."# } else { "Correct that field." })
            .repair(lacks_type.then_some(add_type)),
    )
}

fn ignored_key(
    entry: &Registration,
    Member { key, line, node }: &Member,
    in_group: bool,
) -> Option<Finding> {
    let (source, flag) = (&entry.source, node.scalar().as_bool());
    let is_grouped = entry.position.group.is_some() && source.shape != Shape::Flat;
    let (effect, fix) = match (key.as_str(), flag) {
        ("disabled", Some(true)) | ("enabled", Some(false)) if source.shape != Shape::Flat => (
            "so the hook still runs",
            "Switch it off with `hookwright hooks disable`, or remove it.".into(),
        ),
        ("once", Some(true))
            if source.agent == Agent::Claude && source.kind == SourceKind::Settings =>
        {
            ("so the hook runs every time", "Remove it, and let the script leave a marker.".into())
        }
        ("matcher", _) if is_grouped && !in_group && entry.matcher.is_none() => {
            ("so the hook runs for everything", r#"Move it up, beside "hooks"."#.into())
        }
        (name, _)
            if in_group
                && among("if timeout async", name)
                && entry.handler.node.get(name).is_none() =>
        {
            ("because it belongs to a handler", r#"Move it down, beside "command"."#.into())
        }
        (name, _) if in_group && name != "matcher" && entry.matcher.is_none() => {
            let is_meant = among("tool tools tool_name toolName pattern match", name);
            nearest(name, ["matcher"]).or(is_meant.then_some("matcher"))?;
            ("so the hook runs for everything", r#"Rename it to "matcher"."#.to_owned())
        }
        _ => return None,
    };
    let message = format!("{} ignores \"{key}\" here, {effect}.", source.reader());
    Some(Finding::new(Code::IgnoredKey, &source.path, *line).says(message).fix(fix).warning())
}
