//! Values as conditions.

use super::value::{Condition, HOLE, Value};

impl Value {
    /// Whether it counts as true, if that is the same on every run.
    pub fn truth(&self) -> Option<bool> {
        match self {
            Self::Nothing | Self::Null => Some(false),
            Self::Bool(flag) => Some(*flag),
            Self::Number(number) => Some(*number != 0),
            Self::Text(text) if text.chars().any(|c| c != HOLE) => Some(true),
            Self::Text(text) if text.is_empty() => Some(false),
            _ => None,
        }
    }

    /// What a branch that tests this value depends on.
    pub fn condition(&self) -> Condition {
        match self {
            Self::Match => Condition::Matched,
            Self::Event(_) => Condition::Routine,
            Self::Either(it)
                if it.condition == Condition::Matched
                    && self.when_unmatched().truth() == Some(false) =>
            {
                Condition::Matched
            }
            _ if self.is_from_event() => Condition::Tested,
            _ => Condition::Other,
        }
    }

    pub fn negated(&self) -> Self {
        match (self.truth(), self) {
            (Some(truth), _) => Self::Bool(!truth),
            (None, Self::Event(_)) => self.clone(),
            _ => Self::from_operands([self]),
        }
    }

    /// `self or fallback`. A field of the event stays that field.
    pub fn or(self, fallback: Self) -> Self {
        match (self.truth(), &self, &fallback) {
            (Some(true), ..) => self,
            (Some(false), ..) => fallback,
            (None, Self::Event(_), _) => self,
            (None, Self::Match, _) | (None, _, Self::Match) => Self::Match,
            _ => Self::either(self.condition(), self, fallback),
        }
    }

    /// `self && other`, as a condition.
    pub fn and(self, other: Self) -> Self {
        match (self.truth(), self.condition(), other.condition()) {
            (Some(true), ..) => other,
            (Some(false), ..) => self,
            (None, Condition::Matched, _) | (None, _, Condition::Matched) => Self::Match,
            (None, Condition::Routine, _) => other,
            _ => Self::from_operands([&self, &other]),
        }
    }

    /// The result of testing whether `self` equals, holds or fits `other`.
    pub fn compared(&self, other: &Self) -> Self {
        let is_tool = |value: &Self| matches!(value, Self::Event(path) if path == &["tool_name"]);
        let is_direct = |value: &Self| value.is_from_event() && !matches!(value, Self::Either(_));
        if is_tool(self) && other.known() == Some("Bash") {
            self.clone()
        } else if is_direct(self) || is_direct(other) {
            Self::Match
        } else {
            Self::from_operands([self, other])
        }
    }

    /// The result of `self == other`.
    pub fn equals(&self, other: &Self) -> Self {
        let is_fixed = |value: &Self| value.truth().is_some() && !value.spelt().contains(HOLE);
        match (self, other) {
            (Self::Null | Self::Nothing, Self::Null | Self::Nothing) => Self::Bool(true),
            (_, Self::Null | Self::Nothing) if is_fixed(self) => Self::Bool(false),
            (_, Self::Null | Self::Nothing | Self::Bool(false) | Self::Number(0))
                if !is_fixed(self) =>
            {
                self.negated()
            }
            _ if is_fixed(self) && is_fixed(other) => Self::Bool(self.spelt() == other.spelt()),
            (_, Self::Text(text)) if text.is_empty() => self.negated(),
            _ => self.compared(other),
        }
    }
}
