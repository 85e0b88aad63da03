//! The rules in force, from every source.

use serde::{Deserialize, Serialize};

use crate::Rule;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    Pack,
    Personal,
    Project,
}

#[derive(Debug, Default)]
pub struct RuleSet(Vec<Rule>);

impl RuleSet {
    pub fn new<'a>(rules: impl IntoIterator<Item = &'a Rule>) -> Self {
        Self(rules.into_iter().cloned().collect())
    }

    pub fn iter(&self) -> impl Iterator<Item = &Rule> {
        self.0.iter()
    }
}
