//! Splits Python, JavaScript or a jq filter into tokens.

use super::Language;
use crate::doctor::script::value::HOLE;

#[derive(Debug, Clone, PartialEq)]
pub enum Token {
    Name(String),
    Number(i64),
    /// A string with a [`HOLE`] for each piece of code in it, and those pieces.
    Text(String, Vec<String>),
    Regex(String),
    Sign(&'static str),
    /// Python only.
    Newline,
    Indent,
    Dedent,
}

/// Longest first.
const SIGNS: &str = "=== !== ... **= ??= ||= &&= //= == != <= >= && || ?? ?. => -> := += -= *= /= |= \
                     &= %= ++ -- ** // << ( ) [ ] { } , ; : . ? ! = < > + - * / % | & ^ ~ @";

/// The tokens with their lines, or the line at which they stop making sense.
pub fn tokens(source: &str, language: Language) -> Result<Vec<(Token, usize)>, usize> {
    let mut lexer =
        Lexer { rest: source, language, line: 1, tokens: Vec::new(), indents: vec![0], open: 0 };
    if language == Language::Python {
        lexer.rest = source.trim_start_matches(' ');
    }
    while !lexer.rest.is_empty() {
        lexer.next().ok_or(lexer.line)?;
    }
    if language == Language::Python {
        lexer.end_line(0);
    }
    Ok(lexer.tokens)
}

struct Lexer<'a> {
    rest: &'a str,
    language: Language,
    line: usize,
    tokens: Vec<(Token, usize)>,
    indents: Vec<usize>,
    /// How many brackets are open.
    open: usize,
}

impl<'a> Lexer<'a> {
    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        self.line += taken.matches('\n').count();
        taken
    }

    fn take_while(&mut self, test: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(|c| !test(c)).unwrap_or(self.rest.len()))
    }

    fn take_char(&mut self) -> Option<char> {
        let c = self.rest.chars().next()?;
        self.take(c.len_utf8());
        Some(c)
    }

    fn next(&mut self) -> Option<()> {
        let (c, line) = (self.rest.chars().next()?, self.line);
        if self.skip_space(c)? {
            return Some(());
        }
        let is_name = |c: char| c.is_alphanumeric() || matches!(c, '_' | '$' | '#' | HOLE);
        let token = if c.is_ascii_digit() {
            let digits = self.take_while(|c| c.is_alphanumeric() || matches!(c, '_' | '.'));
            digits.parse().map_or(Token::Name(HOLE.into()), Token::Number)
        } else if is_name(c) {
            let name = self.take_while(is_name);
            let is_prefix = self.language == Language::Python && name.len() <= 2;
            if is_prefix
                && self.rest.starts_with(['"', '\''])
                && !["in", "or", "if"].contains(&name)
            {
                self.string(&name.to_lowercase())?
            } else {
                Token::Name(name.into())
            }
        } else if matches!(c, '"' | '\'' | '`') {
            self.string("")?
        } else if c == '/' && self.regex_may_start() {
            self.regex()?
        } else {
            self.sign()?
        };
        self.tokens.push((token, line));
        Some(())
    }

    /// Whether blanks or a comment were skipped.
    fn skip_space(&mut self, c: char) -> Option<bool> {
        let is_javascript = self.language == Language::JavaScript;
        let comment = if is_javascript { "//" } else { "#" };
        if self.rest.starts_with(comment) || self.rest.starts_with("#!") {
            self.take_while(|c| c != '\n');
        } else if is_javascript && self.rest.starts_with("/*") {
            self.take(self.rest.find("*/")? + 2);
        } else if c == '\n' && self.language == Language::Python && self.open == 0 {
            self.take(1);
            let indent = self.take_while(|c| matches!(c, ' ' | '\t')).len();
            if !self.rest.is_empty() && !self.rest.starts_with(['\n', '\r', '#']) {
                self.end_line(indent);
            }
        } else if c == '\\' {
            self.take(1);
            self.take_while(char::is_whitespace);
        } else if c.is_whitespace() {
            self.take_char();
        } else {
            return Some(false);
        }
        Some(true)
    }

    fn end_line(&mut self, indent: usize) {
        self.tokens.push((Token::Newline, self.line));
        if self.indents.last().is_some_and(|&last| indent > last) {
            self.indents.push(indent);
            self.tokens.push((Token::Indent, self.line));
        }
        while self.indents.pop_if(|last| indent < *last).is_some() {
            self.tokens.push((Token::Dedent, self.line));
        }
    }

    fn sign(&mut self) -> Option<Token> {
        let sign = SIGNS.split(' ').find(|sign| self.rest.starts_with(sign))?;
        self.take(sign.len());
        match sign {
            "(" | "[" | "{" => self.open += 1,
            ")" | "]" | "}" => self.open = self.open.checked_sub(1)?,
            _ => {}
        }
        Some(Token::Sign(sign))
    }

    fn regex_may_start(&self) -> bool {
        self.language == Language::JavaScript
            && match self.tokens.last() {
                Some((Token::Sign(sign), _)) => !matches!(*sign, ")" | "]" | "++" | "--"),
                Some((Token::Name(name), _)) => matches!(name.as_str(), "return" | "case" | "of"),
                other => other.is_none(),
            }
    }

    fn regex(&mut self) -> Option<Token> {
        let (mut pattern, mut in_class) = (String::new(), false);
        self.take(1);
        loop {
            let c = self.take_char().filter(|&c| c != '\n')?;
            match c {
                '/' if !in_class => break,
                '[' | ']' => in_class = c == '[',
                _ => {}
            }
            pattern.push(c);
            if c == '\\' {
                pattern.push(self.take_char()?);
            }
        }
        self.take_while(char::is_alphabetic);
        Some(Token::Regex(pattern))
    }

    /// `prefix` is Python's `r`, `f` or both.
    fn string(&mut self, prefix: &str) -> Option<Token> {
        let is_long = self.language == Language::Python
            && ["\"\"\"", "'''"].iter().any(|quote| self.rest.starts_with(quote));
        let quote = self.take(if is_long { 3 } else { 1 });
        let opener = match self.language {
            Language::Python if prefix.contains('f') => Some(("{", '{', '}')),
            Language::JavaScript if quote == "`" => Some(("${", '{', '}')),
            Language::Jq => Some(("\\(", '(', ')')),
            _ => None,
        };
        let (mut text, mut code) = (String::new(), Vec::new());
        while !self.rest.starts_with(quote) {
            if prefix.contains('f') && ["{{", "}}"].iter().any(|it| self.rest.starts_with(it)) {
                text.push_str(&self.take(2)[1..]);
            } else if let Some((start, open, close)) =
                opener.filter(|it| self.rest.starts_with(it.0))
            {
                self.take(start.len());
                code.push(self.until_closed(open, close)?.into());
                text.push(HOLE);
            } else {
                match self.take_char()? {
                    '\\' => self.escape(&mut text, prefix.contains('r'))?,
                    c => text.push(c),
                }
            }
        }
        self.take(quote.len());
        Some(Token::Text(text, code))
    }

    fn escape(&mut self, text: &mut String, raw: bool) -> Option<()> {
        match self.take_char()? {
            'n' if !raw => text.push('\n'),
            't' if !raw => text.push('\t'),
            c @ ('\\' | '"' | '\'' | '`') if !raw => text.push(c),
            c => text.extend(['\\', c]),
        }
        Some(())
    }

    fn until_closed(&mut self, open: char, close: char) -> Option<&'a str> {
        let mut depth = 1;
        let end = self.rest.find(|c| {
            depth += i32::from(c == open) - i32::from(c == close);
            depth == 0
        })?;
        Some(&self.take(end + 1)[..end])
    }
}
