//! Splits code into names, strings and marks, and drops comments.

use super::Language;
use crate::escapes::{self, Dialect};
use crate::limits;

#[derive(PartialEq)]
pub enum Token<'a> {
    Name(&'a str),
    Text(String),
    /// A string in which this opener starts a variable that `}` ends: `{`, `${` or `#{`.
    Template(String, &'static str),
    /// Backticks in a language that runs them.
    Command(String),
    Mark(char),
}

/// At most one token more than the limit.
pub fn split(code: &str, language: Language) -> Vec<Token<'_>> {
    let (mut tokens, mut rest) = (Vec::new(), code);
    while let Some(first) = rest.chars().next().filter(|_| tokens.len() <= limits::TOKENS) {
        let (name, after) = rest.split_at(rest.find(|c| !is_name(c)).unwrap_or(rest.len()));
        if let Some(after) = after_comment(rest, language) {
            rest = after;
        } else if after.starts_with(['\'', '"', '`']) && is_string_prefix(name, language) {
            let (token, after) = string(name, after, language);
            tokens.push(token);
            rest = after;
        } else if !name.is_empty() {
            tokens.push(Token::Name(name));
            rest = after;
        } else {
            tokens.extend((first == '\n' || !first.is_whitespace()).then_some(Token::Mark(first)));
            rest = &rest[first.len_utf8()..];
        }
    }
    tokens
}

fn is_name(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '$')
}

fn is_string_prefix(name: &str, language: Language) -> bool {
    name.is_empty()
        || (language == Language::Python && matches!(name, "r" | "f" | "b" | "rb" | "rf" | "fr"))
}

fn after_comment(code: &str, language: Language) -> Option<&str> {
    let has_slashes = matches!(language, Language::JavaScript | Language::Php);
    if has_slashes && code.starts_with("/*") {
        return Some(code.split_once("*/").unwrap_or_default().1);
    }
    let is_comment = code.starts_with(if has_slashes { "//" } else { "#" });
    is_comment.then(|| &code[code.find('\n').unwrap_or(code.len())..])
}

fn string<'a>(prefix: &str, code: &'a str, language: Language) -> (Token<'a>, &'a str) {
    let is_triple =
        language == Language::Python && (code.starts_with("'''") || code.starts_with("\"\"\""));
    let (quote, inside) = code.split_at(if is_triple { 3 } else { 1 });
    // An apostrophe in a regular expression must not swallow the lines after it.
    let is_one_line = !is_triple && quote != "`";
    let mut escaped = false;
    let length = inside.bytes().enumerate().position(|(at, byte)| {
        let closes = inside.as_bytes()[at..].starts_with(quote.as_bytes());
        let ends = !escaped && (closes || (is_one_line && byte == b'\n'));
        escaped = byte == b'\\' && !escaped;
        ends
    });
    let (raw, rest) = inside.split_at(length.unwrap_or(inside.len()));
    let text =
        if prefix.contains('r') { raw.to_owned() } else { escapes::decode(raw, Dialect::Quotes) };
    let token = match (language, quote) {
        (Language::Python, _) if prefix.contains('f') => Token::Template(text, "{"),
        (Language::JavaScript, "`") => Token::Template(text, "${"),
        (Language::Ruby, "\"") => Token::Template(text, "#{"),
        (Language::Perl | Language::Ruby | Language::Php, "`") => Token::Command(text),
        _ => Token::Text(text),
    };
    (token, rest.strip_prefix(quote).unwrap_or(rest))
}
