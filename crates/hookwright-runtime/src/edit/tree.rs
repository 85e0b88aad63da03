//! Where each value of a JSON text lies.

use std::ops::Range;

use jsonc_parser::CollectOptions;
use jsonc_parser::ast::Value;
use jsonc_parser::common::Ranged;

use super::Invalid;
use crate::json::WITH_COMMENTS;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Object,
    List,
    Scalar,
}

#[derive(Debug, Clone)]
pub struct Node {
    pub kind: Kind,
    pub span: Range<usize>,
    /// In an object, the member's name and where that lies.
    pub key: Option<(String, Range<usize>)>,
    pub children: Vec<Node>,
}

impl Node {
    /// `None` is a text of nothing but white space and comments.
    pub fn parse(text: &str) -> Result<Option<Self>, Invalid> {
        match jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &WITH_COMMENTS) {
            Ok(parsed) => Ok(parsed.value.map(Self::new)),
            Err(error) => {
                Err(Invalid { line: error.line_display(), message: error.kind().to_string() })
            }
        }
    }

    fn new(value: Value<'_>) -> Self {
        let span = value.start()..value.end();
        let (kind, children) = match value {
            Value::Object(object) => {
                let members = object.properties.into_iter().map(|member| {
                    let place = member.name.start()..member.name.end();
                    Self {
                        key: Some((member.name.into_string(), place)),
                        ..Self::new(member.value)
                    }
                });
                (Kind::Object, members.collect())
            }
            Value::Array(list) => (Kind::List, list.elements.into_iter().map(Self::new).collect()),
            _ => (Kind::Scalar, Vec::new()),
        };
        Self { kind, span, key: None, children }
    }

    pub fn name(&self) -> Option<&str> {
        self.key.as_ref().map(|(name, _)| name.as_str())
    }

    /// The span with the member's name.
    pub fn whole(&self) -> Range<usize> {
        self.key.as_ref().map_or(self.span.start, |(_, place)| place.start)..self.span.end
    }

    /// Of two members with one name the later counts, as in JavaScript.
    pub fn index_of(&self, step: &str) -> Option<usize> {
        match self.kind {
            Kind::List => step.parse().ok().filter(|&index| index < self.children.len()),
            _ => self.children.iter().rposition(|child| child.name() == Some(step)),
        }
    }

    pub fn child(&self, step: &str) -> Option<&Self> {
        self.index_of(step).map(|index| &self.children[index])
    }

    pub fn at(&self, pointer: &str) -> Option<&Self> {
        pointer.split('/').skip(1).try_fold(self, |node, step| node.child(&unescape(step)))
    }

    /// The text in front of child `index`, or behind the last child.
    pub fn gap(&self, index: usize) -> Range<usize> {
        let previous = index.checked_sub(1).map(|previous| &self.children[previous]);
        let start = previous.map_or(self.span.start + 1, |child| child.span.end);
        start..self.children.get(index).map_or(self.span.end - 1, |child| child.whole().start)
    }
}

/// The JSON Pointer to a child.
pub fn join(pointer: &str, step: impl ToString) -> String {
    format!("{pointer}/{}", step.to_string().replace('~', "~0").replace('/', "~1"))
}

/// The parent's pointer and the last step. The root has none.
pub fn split(pointer: &str) -> Option<(&str, String)> {
    pointer.rsplit_once('/').map(|(parent, step)| (parent, unescape(step)))
}

fn unescape(step: &str) -> String {
    step.replace("~1", "/").replace("~0", "~")
}
