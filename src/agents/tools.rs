//! An agent's tool calls by Claude Code's names, and back.

use hookwright_rules::{Action, ToolCall};
use serde_json::{Map, Value, json};

use super::Agent;

/// The input field that says where a shell command runs, in agents that have one.
pub(super) const WORKDIR: &str = "workdir";

/// One of an agent's tools. Fields that are not listed keep their names.
pub(super) struct Tool {
    pub native: &'static str,
    pub name: &'static str,
    pub fields: &'static [Field],
}

pub(super) const fn tool(
    native: &'static str,
    name: &'static str,
    fields: &'static [Field],
) -> Tool {
    Tool { native, name, fields }
}

pub(super) enum Field {
    /// The native name, then Claude Code's.
    Renamed(&'static str, &'static str),
    /// The whole input is one string, which becomes this field.
    Bare(&'static str),
    /// The first and the last line to read, for `offset` and `limit`.
    Lines(&'static str, &'static str),
    /// The same as a pair, in which -1 is the end of the file.
    LinePair(&'static str),
    /// This field has this value when `run_in_background` is true.
    Background(&'static str, &'static str),
}

impl Agent {
    /// A call of the agent's tool `name`, by Claude Code's names. Unknown tools stay as they are.
    pub fn tool_call(self, name: &str, input: Value) -> ToolCall {
        match self.tool(name) {
            Some(tool) => ToolCall::new(tool.name, tool.neutral_input(input)),
            None => ToolCall::new(name, input),
        }
    }

    /// Gives `action` that call, and moves it to the folder in which the call would run.
    pub fn set_tool_call(self, action: &mut Action, name: &str, input: Value) {
        let call = self.tool_call(name, input);
        if let Some(folder) = call.command().and(call.text(WORKDIR)).filter(|_| self.has_workdir())
        {
            action.cwd.push(folder);
        }
        action.tool = Some(call);
    }

    /// The input for the agent's tool `name`, from one that has Claude Code's field names.
    pub fn native_input(self, name: &str, input: Value) -> Value {
        match self.tool(name) {
            Some(tool) => tool.native_input(input),
            None => input,
        }
    }

    /// The agent's tools that have a counterpart: the native name, then Claude Code's.
    pub fn tool_names(self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.profile().tools.iter().map(|tool| (tool.native, tool.name))
    }

    fn tool(self, name: &str) -> Option<&'static Tool> {
        self.profile().tools.iter().find(|tool| tool.native == name)
    }

    fn has_workdir(self) -> bool {
        let mut fields = self.profile().tools.iter().flat_map(|tool| tool.fields);
        fields.any(|field| matches!(field, Field::Renamed(_, WORKDIR)))
    }
}

impl Tool {
    fn neutral_input(&self, input: Value) -> Value {
        match (input, self.fields) {
            (text @ Value::String(_), [Field::Bare(name), ..]) => {
                Value::Object(Map::from_iter([((*name).to_owned(), text)]))
            }
            (Value::Object(mut input), fields) => {
                fields.iter().for_each(|field| field.make_neutral(&mut input));
                Value::Object(input)
            }
            (other, _) => other,
        }
    }

    fn native_input(&self, input: Value) -> Value {
        match (input, self.fields) {
            (Value::Object(mut input), [Field::Bare(name), ..]) => {
                input.remove(*name).unwrap_or(Value::Object(input))
            }
            (Value::Object(mut input), fields) => {
                fields.iter().for_each(|field| field.make_native(&mut input));
                Value::Object(input)
            }
            (other, _) => other,
        }
    }
}

impl Field {
    fn make_neutral(&self, input: &mut Map<String, Value>) {
        match *self {
            Self::Renamed(native, name) => rename(input, native, name),
            Self::Bare(_) => {}
            Self::Lines(first, last) => {
                let (first, last) = (take_number(input, first), take_number(input, last));
                set_window(input, first, last);
            }
            Self::LinePair(name) => {
                let pair = input.shift_remove(name).unwrap_or_default();
                set_window(input, pair[0].as_u64(), pair[1].as_u64());
            }
            Self::Background(name, value) => {
                if input.get(name).is_some_and(|mode| mode == value) {
                    input.shift_remove(name);
                    input.insert("run_in_background".into(), true.into());
                }
            }
        }
    }

    fn make_native(&self, input: &mut Map<String, Value>) {
        match *self {
            Self::Renamed(native, name) => rename(input, name, native),
            Self::Bare(_) => {}
            Self::Lines(first_name, last_name) => {
                if let Some((first, last)) = take_window(input) {
                    input.insert(first_name.into(), first.into());
                    input.extend(last.map(|last| (last_name.into(), last.into())));
                }
            }
            Self::LinePair(name) => {
                if let Some((first, last)) = take_window(input) {
                    input.insert(name.into(), json!([first, last.map_or(json!(-1), Value::from)]));
                }
            }
            Self::Background(name, value) => {
                if input.shift_remove("run_in_background") == Some(true.into()) {
                    input.insert(name.into(), value.into());
                }
            }
        }
    }
}

fn rename(fields: &mut Map<String, Value>, from: &str, to: &str) {
    if let Some(value) = fields.shift_remove(from) {
        fields.insert(to.into(), value);
    }
}

fn take_number(input: &mut Map<String, Value>, name: &str) -> Option<u64> {
    input.shift_remove(name)?.as_u64()
}

fn set_window(input: &mut Map<String, Value>, first: Option<u64>, last: Option<u64>) {
    let limit = last.map(|last| last.saturating_sub(first.unwrap_or(1).saturating_sub(1)));
    input.extend(first.map(|first| ("offset".into(), first.into())));
    input.extend(limit.map(|limit| ("limit".into(), limit.into())));
}

/// The first and last line, if the read has either bound.
fn take_window(input: &mut Map<String, Value>) -> Option<(u64, Option<u64>)> {
    let (offset, limit) = (take_number(input, "offset"), take_number(input, "limit"));
    let first = offset.unwrap_or(1).max(1);
    offset.or(limit).map(|_| (first, limit.map(|limit| (first - 1).saturating_add(limit))))
}
