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
        } else if let Some((token, after)) = quote_like(name, after, tokens.last(), language) {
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

/// A regular expression, or one of Perl's `s/…/…/`, `q(…)` and their kin. What is in it is not code.
fn quote_like<'a>(
    name: &str,
    code: &'a str,
    previous: Option<&Token<'_>>,
    language: Language,
) -> Option<(Token<'a>, &'a str)> {
    let opener = code.chars().next()?;
    let is_operand = match previous {
        Some(Token::Mark(mark)) => "(,=~:!&|?{};\n".contains(*mark),
        Some(Token::Name(word)) => matches!(*word, "if" | "unless" | "and" | "or" | "return"),
        other => other.is_none(),
    };
    let is_quote = language == Language::Perl && "/|#!({[".contains(opener);
    let pieces = match name {
        "" if opener == '/' && is_operand && language != Language::Python => 1,
        "m" | "q" | "qq" | "qr" | "qw" | "qx" if is_quote => 1,
        "s" | "tr" | "y" if is_quote => 2,
        _ => return None,
    };
    let (text, mut rest) = delimited(&code[1..], opener);
    if pieces == 2 {
        rest = delimited(
            rest.strip_prefix(['(', '{', '[']).filter(|_| "({[".contains(opener)).unwrap_or(rest),
            opener,
        )
        .1;
    }
    let token = match name {
        "qx" => Token::Command(text.to_owned()),
        "q" | "qq" => Token::Text(text.to_owned()),
        _ => Token::Mark('…'),
    };
    Some((token, rest))
}

/// The text up to what closes `opener`, or else to the end of the line, and what follows.
fn delimited(code: &str, opener: char) -> (&str, &str) {
    let closer = "({[".find(opener).map_or(opener, |at| [')', '}', ']'][at]);
    let (mut open, mut escaped) = (1, false);
    let end = code.find(|c| {
        if !escaped {
            open += if c == closer { -1 } else { i32::from(c == opener) };
        }
        escaped = c == '\\' && !escaped;
        open == 0 || (c == '\n' && opener == '/')
    });
    end.map_or((code, ""), |end| (&code[..end], &code[end + 1..]))
}
