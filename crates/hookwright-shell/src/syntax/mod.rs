//! Bash syntax: text in, tree out, in one pass.

mod commands;
mod compound;
mod expansions;
mod parser;
mod redirects;
mod tree;
mod words;

pub use parser::{Origin, parse};
pub use tree::*;

/// The length of the variable name at the start of `text`.
pub fn name_length(text: &str) -> usize {
    if text.starts_with(|c: char| c.is_ascii_digit()) {
        return 0;
    }
    text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count()
}

/// Splits `NAME=value`.
pub fn split_assignment(text: &str) -> Option<(&str, &str)> {
    let (name, rest) = text.split_at(name_length(text));
    Some((name, rest.strip_prefix('=')?)).filter(|_| !name.is_empty())
}
