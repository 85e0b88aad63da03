//! The `hooks` object of a settings file: events, their groups, and their handlers.

use serde_json::Value;

use crate::{Dialect, Hook, HookError};

/// Where Claude Code drops the whole file for one bad entry.
const GUARD_EVENTS: [&str; 2] = ["PreToolUse", "PermissionRequest"];

/// A handler as it is written, or the place where one should have been.
pub(super) struct Handler<'a> {
    pub event: &'static str,
    pub matcher: &'a str,
    pub json: &'a Value,
    pub hook: Result<Hook, HookError>,
}

/// Every handler of a known event in file order, or why the file as a whole does not count.
pub(super) fn handlers(settings: &Value, dialect: Dialect) -> Result<Vec<Handler<'_>>, String> {
    let events = match &settings["hooks"] {
        Value::Null => return Ok(Vec::new()),
        Value::Object(events) => events,
        _ => return Err("`hooks` must be an object with a list for each event".to_owned()),
    };
    let mut handlers = Vec::new();
    for (name, groups) in events {
        let Some(event) = dialect.event(name).map(|rules| rules.name) else { continue };
        match groups.as_array() {
            Some(groups) => handlers.extend(groups.iter().flat_map(|it| group(event, it, dialect))),
            None => {
                handlers.push(invalid(event, "", groups, "an event must hold a list of groups"))
            }
        }
    }
    let fatal = handlers.iter().find_map(|handler| match &handler.hook {
        Err(HookError::Invalid(fault)) if GUARD_EVENTS.contains(&handler.event) => {
            Some(format!("under {}, {fault}", handler.event))
        }
        _ => None,
    });
    fatal.filter(|_| dialect.table().strict_settings).map_or(Ok(handlers), Err)
}

fn group<'a>(event: &'static str, group: &'a Value, dialect: Dialect) -> Vec<Handler<'a>> {
    let strict = dialect.table().strict_settings;
    let matcher = match group.get("matcher").filter(|matcher| strict || !matcher.is_null()) {
        None => "",
        Some(Value::String(matcher)) => matcher,
        Some(_) => return vec![invalid(event, "", group, "a `matcher` must be a string")],
    };
    let handler = |json| Handler { event, matcher, json, hook: Hook::from_json(json, dialect) };
    match group.get("hooks") {
        Some(Value::Array(handlers)) => handlers.iter().map(handler).collect(),
        None if !strict && group.get("disabledHooks").is_some() => Vec::new(),
        _ => vec![invalid(event, matcher, group, "a group must have a `hooks` list")],
    }
}

fn invalid<'a>(event: &'static str, matcher: &'a str, json: &'a Value, fault: &str) -> Handler<'a> {
    Handler { event, matcher, json, hook: Err(HookError::Invalid(fault.to_owned())) }
}
