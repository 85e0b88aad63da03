//! A JSON object from or for an agent, in which `null` and a missing field are the same thing.

use serde_json::{Map, Value};

#[derive(Debug, Default)]
pub(super) struct Fields(pub Map<String, Value>);

/// The fields that have a value.
pub(super) fn object<const N: usize>(pairs: [(&str, Value); N]) -> Fields {
    let mut fields = Fields::default();
    pairs.into_iter().for_each(|(name, value)| fields.set(name, value));
    fields
}

impl Fields {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.get(name).is_some_and(|value| !value.is_null())
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.0.get(name)?.as_str()
    }

    /// The name of the event, or nothing.
    pub fn event(&self) -> &str {
        self.text("hook_event_name").unwrap_or_default()
    }

    pub fn take(&mut self, name: &str) -> Value {
        self.0.swap_remove(name).unwrap_or_default()
    }

    pub fn take_text(&mut self, name: &str) -> Option<String> {
        match self.take(name) {
            Value::String(text) => Some(text),
            _ => None,
        }
    }

    /// Does nothing for `null`.
    pub fn set(&mut self, name: &str, value: impl Into<Value>) {
        let value = value.into();
        if !value.is_null() {
            self.0.insert(name.to_owned(), value);
        }
    }

    pub fn rename(&mut self, from: &str, to: &str) {
        let value = self.take(from);
        self.set(to, value);
    }

    /// One line of JSON, or silence if there are no fields.
    pub fn line(self) -> String {
        if self.is_empty() { String::new() } else { format!("{}\n", Value::Object(self.0)) }
    }
}

/// Anything but an object has no fields.
impl From<Value> for Fields {
    fn from(value: Value) -> Self {
        match value {
            Value::Object(fields) => Self(fields),
            _ => Self::default(),
        }
    }
}

/// No fields are no value.
impl From<Fields> for Value {
    fn from(fields: Fields) -> Self {
        if fields.is_empty() { Self::Null } else { Self::Object(fields.0) }
    }
}
