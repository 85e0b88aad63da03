//! Walks a file's events, groups and handlers.

use std::collections::HashMap;

use super::{Discovery, Fault, Handler, Member, Node, Position, Registration, Source, Value};
use crate::agents::{Agent, Ours, Shape};

/// Keys under `hooks` that hold settings and not an event.
const SETTINGS: [(Agent, &str); 6] = [
    (Agent::Codex, "state"),
    (Agent::Codex, "managed_dir"),
    (Agent::Codex, "windows_managed_dir"),
    (Agent::Gemini, "enabled"),
    (Agent::Gemini, "disabled"),
    (Agent::Gemini, "notifications"),
];

impl Discovery {
    pub(super) fn read_document(&mut self, source: &Source, root: &Node) {
        if !root.is_object() {
            return self.wrong_shape(source, None, root, "an object");
        }
        self.find_duplicates(source, root, false);
        for stray in root.members().iter().filter(|member| member.node.is_list()) {
            if source.agent.event_names().any(|name| name == stray.key) {
                self.report(source, stray.line, Fault::EventOutsideHooks(stray.key.clone()));
            }
        }
        let Some(hooks) = root.get("hooks") else { return };
        if !hooks.is_object() {
            return self.wrong_shape(source, None, hooks, "an object of events");
        }
        let mut events: Vec<&Member> = Vec::new();
        for event in hooks.members() {
            events.retain(|earlier| earlier.key != event.key);
            events.push(event);
        }
        events.retain(|event| !SETTINGS.contains(&(source.agent, &event.key)));
        events.into_iter().for_each(|event| self.read_event(source, event));
        self.read_parked(source, root);
    }

    /// A flat file has no groups, so its disabled hooks wait in a table of their own.
    fn read_parked(&mut self, source: &Source, root: &Node) {
        for event in root.get("parkedHooks").map_or(&[][..], Node::members) {
            for (at, handler) in event.node.items().iter().enumerate() {
                let position = Position { group: None, handler: at };
                let found = registration(source, event, handler, handler, position);
                self.registrations.push(Registration { parked: true, ..found });
            }
        }
    }

    fn find_duplicates(&mut self, source: &Source, node: &Node, in_hooks: bool) {
        let mut seen = HashMap::new();
        for Member { key, line, node } in node.members() {
            if !in_hooks && key != "hooks" {
                continue;
            }
            if let Some(first_line) = seen.insert(key, *line) {
                self.report(source, *line, Fault::DuplicateKey { key: key.clone(), first_line });
            }
            self.find_duplicates(source, node, true);
        }
        node.items().iter().for_each(|item| self.find_duplicates(source, item, in_hooks));
    }

    fn read_event(&mut self, source: &Source, event: &Member) {
        let Value::List(items) = &event.node.value else {
            // People keep comments under keys such as "//" and "_note".
            if event.key.starts_with(char::is_alphabetic) && event.key != "description" {
                self.wrong_shape(source, Some(event), &event.node, "a list");
            }
            return;
        };
        let flat = source.shape == Shape::Flat;
        for (index, item) in items.iter().enumerate() {
            let is_group = item.get("hooks").is_some();
            if !item.is_object() {
                self.wrong_shape(source, Some(event), item, "an object");
            } else if is_group {
                if flat {
                    self.report(source, item.line, Fault::GroupInFlatList(event.key.clone()));
                }
                self.read_group(source, event, index, item);
            } else if flat || Handler::is_one(item) {
                if !flat {
                    self.report(source, item.line, Fault::HandlerOutsideGroup(event.key.clone()));
                }
                let position = Position { group: None, handler: index };
                self.registrations.push(registration(source, event, item, item, position));
            } else {
                self.wrong_shape(source, Some(event), item, "a group with a \"hooks\" list");
                self.read_group(source, event, index, item);
            }
        }
    }

    fn read_group(&mut self, source: &Source, event: &Member, index: usize, group: &Node) {
        if let Some(hooks) = group.get("hooks").filter(|hooks| !hooks.is_list()) {
            self.wrong_shape(source, Some(event), hooks, "a list of handlers");
        }
        let is_absent = |it: &Node| source.agent != Agent::Claude && it.to_json().is_null();
        if let Some(matcher) =
            group.get("matcher").filter(|it| it.text().is_none() && !is_absent(it))
        {
            self.wrong_shape(source, Some(event), matcher, "a matcher string");
        }
        for (key, parked) in [("hooks", false), ("disabledHooks", true)] {
            for (at, handler) in group.get(key).map_or(&[][..], Node::items).iter().enumerate() {
                if handler.is_object() {
                    let position = Position { group: Some(index), handler: at };
                    let found = registration(source, event, group, handler, position);
                    self.registrations.push(Registration { parked, ..found });
                } else if !parked {
                    self.wrong_shape(source, Some(event), handler, "a handler object");
                }
            }
        }
    }

    fn wrong_shape(
        &mut self,
        source: &Source,
        event: Option<&Member>,
        node: &Node,
        expected: &'static str,
    ) {
        let event = event.map(|event| event.key.clone());
        let fault = Fault::WrongShape { event, found: node.describe(), expected };
        self.report(source, node.line, fault);
    }
}

fn registration(
    source: &Source,
    event: &Member,
    group: &Node,
    node: &Node,
    position: Position,
) -> Registration {
    let handler = Handler { node: node.clone() };
    let matcher = group.get("matcher");
    Registration {
        source: source.clone(),
        event: event.key.clone(),
        event_line: event.line,
        matcher: matcher.and_then(Node::text).map(str::to_owned),
        matcher_line: matcher.unwrap_or(group).line,
        line: handler.command_field().map_or(node.line, |field| field.line),
        ours: handler.command_line().and_then(|line| Ours::in_command(&line)),
        handler,
        position,
        parked: false,
    }
}
