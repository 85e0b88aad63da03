//! The texts of an action that regular expressions and placeholders read.

use std::borrow::Cow;

use hookwright_shell::Command;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Scene, tools};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum TextSource {
    Content,
    Received,
    Prompt,
    Output,
    LastMessage,
    Input(String),
    Event(String),
    Env(String),
}

impl Scene<'_> {
    /// Every text of this kind. `Content` and `Received` come from `steps`.
    pub fn texts<'s>(&'s self, source: &TextSource, steps: &'s [Command]) -> Vec<Cow<'s, str>> {
        let optional = |text: &'s Option<String>| text.as_deref().map(Cow::from);
        match source {
            TextSource::Content => {
                let accesses = steps.iter().flat_map(|step| &step.accesses);
                accesses.filter_map(|access| optional(&access.content)).collect()
            }
            TextSource::Received => {
                let args = |step: &'s Command| step.args().iter().map(|word| Cow::from(&word.text));
                steps.iter().flat_map(|step| args(step).chain(optional(&step.stdin))).collect()
            }
            TextSource::Prompt => optional(&self.action.prompt).into_iter().collect(),
            TextSource::LastMessage => optional(&self.action.last_message).into_iter().collect(),
            TextSource::Output => leaves(self.result()),
            TextSource::Input(name) => self.input_field(name),
            TextSource::Event(name) => self.event_field(name),
            TextSource::Env(name) => self.world.variable(name).map(Cow::from).into_iter().collect(),
        }
    }

    /// Whether any text of this kind, in ASCII lower case, holds one of `literals`.
    pub fn mentions(&self, source: &TextSource, literals: &[Vec<u8>]) -> bool {
        let mut lowered = self.known.lowered.borrow_mut();
        let at = lowered.iter().position(|(known, _)| known == source).unwrap_or_else(|| {
            let per_step = matches!(source, TextSource::Content | TextSource::Received);
            let mut text = self.texts(source, if per_step { self.steps() } else { &[] }).join("\n");
            text.make_ascii_lowercase();
            lowered.push((source.clone(), text.into_bytes()));
            lowered.len() - 1
        });
        literals.iter().any(|literal| memchr::memmem::find(&lowered[at].1, literal).is_some())
    }

    fn result(&self) -> Option<&Value> {
        Some(&self.call?.result.as_ref()?.value)
    }

    fn input_field(&self, name: &str) -> Vec<Cow<'_, str>> {
        match (self.call, name) {
            (Some(call), "file_path") if call.name == tools::PATCH => {
                self.accesses().map(|access| access.path.to_string_lossy()).collect()
            }
            (Some(call), "content" | "new_string") if call.name == tools::PATCH => {
                self.texts(&TextSource::Content, self.steps())
            }
            (call, "*") => leaves(call.map(|call| &call.input)),
            (call, _) => leaves(call.and_then(|call| descend(&call.input, name))),
        }
    }

    fn event_field(&self, name: &str) -> Vec<Cow<'_, str>> {
        let action = self.action;
        let (first, rest) = name.split_once('.').unwrap_or((name, ""));
        let text = match first {
            "tool_input" => return self.input_field(rest),
            "tool_response" => return leaves(self.result().and_then(|value| descend(value, rest))),
            "hook_event_name" => Some(action.event.name()),
            "session_id" => Some(action.session.as_str()),
            "cwd" => action.cwd.to_str(),
            "transcript_path" => action.transcript.as_ref().and_then(|path| path.to_str()),
            "tool_name" => self.call.map(|call| call.name.as_str()),
            "prompt" => action.prompt.as_deref(),
            "last_assistant_message" => action.last_message.as_deref(),
            _ => return leaves(action.fields.get(first).and_then(|value| descend(value, rest))),
        };
        text.map(Cow::from).into_iter().collect()
    }
}

fn descend<'a>(value: &'a Value, dotted: &str) -> Option<&'a Value> {
    let nested = || dotted.split_terminator('.').try_fold(value, |value, name| value.get(name));
    value.get(dotted).or_else(nested)
}

/// The strings, numbers and truth values in `value`, as text.
fn leaves(value: Option<&Value>) -> Vec<Cow<'_, str>> {
    match value {
        None | Some(Value::Null) => Vec::new(),
        Some(Value::String(text)) => vec![text.into()],
        Some(Value::Array(items)) => items.iter().flat_map(|item| leaves(Some(item))).collect(),
        Some(Value::Object(fields)) => {
            fields.values().flat_map(|item| leaves(Some(item))).collect()
        }
        Some(scalar) => vec![scalar.to_string().into()],
    }
}
