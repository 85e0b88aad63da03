//! What is known of a value, and of a call.

/// The strings that an expression may stand for: one, the items of a list, or none if unknown.
#[derive(Clone, Default)]
pub struct Value {
    pub texts: Vec<String>,
    pub is_list: bool,
    /// It comes from a glob or from the names in a folder.
    pub is_listing: bool,
    /// It is a file that is open for writing.
    pub is_open: bool,
}

impl Value {
    pub fn one(text: impl Into<String>) -> Self {
        Self { texts: vec![text.into()], ..Self::default() }
    }

    pub fn list(texts: Vec<String>) -> Self {
        Self { texts, is_list: true, ..Self::default() }
    }

    pub fn listing(texts: Vec<String>) -> Self {
        Self { is_listing: true, ..Self::list(texts) }
    }

    pub fn first(&self) -> Option<&str> {
        self.texts.first().map(String::as_str)
    }
}

/// One call of a function or method.
pub struct Invocation<'a> {
    /// The name before the dot, if there is one: `os` in `os.remove`.
    pub owner: &'a str,
    pub name: &'a str,
    /// The value before the dot.
    pub receiver: Value,
    pub arguments: Vec<Value>,
    /// The arguments given by name.
    pub named: Vec<(&'a str, Value)>,
}
