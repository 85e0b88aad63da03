//! Reads Python, JavaScript and jq.

mod atoms;
mod calls;
mod evaluate;
mod expressions;
mod follow;
mod javascript;
pub mod jq;
mod library;
mod parser;
mod python;
mod tokens;
mod tree;

use parser::Parser;
use tree::Expr;

pub use follow::follow;

use super::value::{HOLE, Object, Value};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Python,
    JavaScript,
    Jq,
}

/// The JSON object that `text` spells, holes and all.
pub fn json_in(text: &str) -> Option<Object> {
    let is_quoted = text.trim_start().strip_prefix('{')?.trim_start().starts_with(['"', '}']);
    if !text.contains(HOLE) {
        serde_json::from_str::<serde::de::IgnoredAny>(text).ok()?;
    }
    let parsed = Parser::whole(text, Language::JavaScript, Parser::expression).ok()?;
    if let Value::Object(object) = constant(&parsed) { is_quoted.then_some(object) } else { None }
}

fn constant(expr: &Expr) -> Value {
    match expr {
        Expr::Literal(Value::Text(text)) if text.chars().eq([HOLE]) => Value::Unknown,
        Expr::Literal(value) => value.clone(),
        Expr::List(_) => Value::List,
        Expr::Object(entries) => {
            let mut object = Object::default();
            for (key, value) in entries {
                object.insert(&key.as_ref().map(constant).unwrap_or_default(), constant(value));
            }
            Value::Object(object)
        }
        _ => Value::Unknown,
    }
}
