//! The shape of `hookwright.toml`. Doc comments here become the JSON Schema's descriptions.

mod cases;
mod conditions;
mod events;
mod fields;
mod list;
mod mistake;
mod parse;
mod rule;
mod validate;

pub use cases::{Case, CaseTable, Given};
pub use conditions::Conditions;
pub use list::List;
pub use mistake::Mistake;
pub use parse::{normalise, schema};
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
