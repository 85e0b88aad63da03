//! The shape of `hookwright.toml`. Doc comments here become the JSON Schema's descriptions.

mod cases;
mod conditions;
mod list;
mod rule;

use std::ops::Range;

pub use cases::{Case, CaseTable, Given};
pub use conditions::Conditions;
pub use list::List;
pub use rule::{DescribedHook, OnError, Once, Rule, Verdict};

/// One checked rule file.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct RuleFile {
    /// Built-in rules or whole packs to leave out.
    pub off: Vec<String>,
    /// In file order.
    pub rules: Vec<Rule>,
    pub hooks: Vec<DescribedHook>,
}

/// A mistake in a rule file.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct Mistake {
    pub message: String,
    pub span: Range<usize>,
    pub help: Option<String>,
}

impl RuleFile {
    pub fn parse(_text: &str) -> Result<Self, Mistake> {
        todo!()
    }
}
