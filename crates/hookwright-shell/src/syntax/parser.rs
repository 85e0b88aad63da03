//! The parser's entry point and its cursor.

use std::ops::Range;

use super::redirects::PendingHeredoc;
use super::tree::List;
use crate::Gap;
use crate::limits::{self, Fault};

/// With the options of `time`.
const KEYWORDS: [&str; 24] = [
    "!", "{", "}", "[[", "]]", "if", "then", "elif", "else", "fi", "for", "select", "in", "while",
    "until", "do", "done", "case", "esac", "function", "coproc", "time", "-p", "--",
];

pub(super) type Parsed<T> = Result<T, Fault>;

/// Where a script stands in the outermost line.
#[derive(Debug, Clone)]
pub enum Origin {
    /// The script is there byte for byte, from this offset on.
    At(usize),
    /// It was put together from something in this range.
    Within(Range<usize>),
}

/// Parses the commands before the first fault, and counts their tokens. What could not be read is
/// added to `gaps`.
pub fn parse(text: &str, origin: Origin, gaps: &mut Vec<Gap>) -> (List, usize) {
    let mut tokens = 0;
    (Parser::new(text, origin, 0, &mut tokens, gaps).script(), tokens)
}

pub(super) struct Parser<'a> {
    pub text: &'a str,
    pub at: usize,
    pub origin: Origin,
    pub heredocs: Vec<PendingHeredoc>,
    pub in_substitution: bool,
    depth: usize,
    tokens: &'a mut usize,
    gaps: &'a mut Vec<Gap>,
}

impl<'a> Parser<'a> {
    fn new(
        text: &'a str,
        origin: Origin,
        depth: usize,
        tokens: &'a mut usize,
        gaps: &'a mut Vec<Gap>,
    ) -> Self {
        let heredocs = Vec::new();
        Self { text, at: 0, origin, heredocs, in_substitution: false, depth, tokens, gaps }
    }

    /// A parser for `text`, which was taken from `source` and perhaps unescaped.
    pub fn inner<'b>(&'b mut self, text: &'b str, source: Range<usize>) -> Parser<'b> {
        let unchanged = text.len() == source.len();
        let origin = match self.origin {
            Origin::At(offset) if unchanged => Origin::At(offset + source.start),
            _ => Origin::Within(self.span(source)),
        };
        Parser::new(text, origin, self.depth, self.tokens, self.gaps)
    }

    pub fn script(&mut self) -> List {
        let mut list = List::new();
        loop {
            let start = self.at;
            match self.next_chain() {
                Ok(Some(chain)) => list.push(chain),
                Ok(None) if self.peek().is_none() => return list,
                other => {
                    let fault = other.err().unwrap_or(Fault::Syntax);
                    self.gaps.push(fault.gap(self.text[start..].trim()));
                    return list;
                }
            }
        }
    }

    pub fn span(&self, range: Range<usize>) -> Range<usize> {
        match &self.origin {
            Origin::At(offset) => offset + range.start..offset + range.end,
            Origin::Within(whole) => whole.clone(),
        }
    }

    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == limits::DEPTH {
            return Err(Fault::TooDeep);
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    pub fn count_token(&mut self) -> Parsed<()> {
        self.count_tokens(1)
    }

    pub fn count_tokens(&mut self, count: usize) -> Parsed<()> {
        *self.tokens += count;
        if *self.tokens > limits::TOKENS { Err(Fault::TooLong) } else { Ok(()) }
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub fn peek(&self) -> Option<u8> {
        self.peek_at(0)
    }

    pub fn peek_at(&self, ahead: usize) -> Option<u8> {
        self.text.as_bytes().get(self.at + ahead).copied()
    }

    pub fn take(&mut self, length: usize) -> &'a str {
        let taken = &self.rest()[..length];
        self.at += length;
        taken
    }

    pub fn take_char(&mut self) -> &'a str {
        self.take(self.rest().chars().next().map_or(0, char::len_utf8))
    }

    pub fn eat(&mut self, token: &str) -> bool {
        let length = self.length_of(token);
        self.at += length.unwrap_or(0);
        length.is_some()
    }

    /// If `token` comes next, its length there. A line continuation may stand inside it.
    pub fn length_of(&self, token: &str) -> Option<usize> {
        let mut ahead = self.ahead();
        token.bytes().try_fold(0, |_, wanted| Some(ahead.next().filter(|it| it.0 == wanted)?.1))
    }

    /// The bytes that come next without line continuations, each with the length up to its end.
    pub fn ahead(&self) -> impl Iterator<Item = (u8, usize)> + 'a {
        let (bytes, mut at) = (self.rest().as_bytes(), 0);
        std::iter::from_fn(move || {
            while at > 0 && bytes[at..].starts_with(b"\\\n") {
                at += 2;
            }
            let byte = *bytes.get(at)?;
            at += 1;
            Some((byte, at))
        })
    }

    /// Eats the first of the space-separated `tokens` that comes next.
    pub fn eat_any(&mut self, tokens: &'static str) -> Option<&'static str> {
        tokens.split_ascii_whitespace().find(|token| self.eat(token))
    }

    pub fn expect(&mut self, token: &str) -> Parsed<()> {
        if self.eat(token) { Ok(()) } else { Err(Fault::Syntax) }
    }

    /// The reserved word that comes next, or the empty string.
    pub fn keyword(&self) -> &'static str {
        let (mut word, mut length) = ([0; "function".len() + 1], 0);
        for (slot, (byte, _)) in word.iter_mut().zip(self.ahead().take_while(|it| !ends_word(it.0)))
        {
            (*slot, length) = (byte, length + 1);
        }
        KEYWORDS.into_iter().find(|keyword| keyword.as_bytes() == &word[..length]).unwrap_or("")
    }

    pub fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.skip_blanks();
        self.keyword() == keyword && self.eat(keyword)
    }

    pub fn expect_keyword(&mut self, keyword: &str) -> Parsed<()> {
        if self.eat_keyword(keyword) { Ok(()) } else { Err(Fault::Syntax) }
    }

    /// Skips spaces, line continuations and a comment.
    pub fn skip_blanks(&mut self) {
        loop {
            match self.peek() {
                Some(b' ' | b'\t') => self.at += 1,
                Some(b'\\') if self.peek_at(1) == Some(b'\n') => self.at += 2,
                Some(b'#') => self.at += self.rest().find('\n').unwrap_or(self.rest().len()),
                _ => return,
            }
        }
    }

    /// Skips blanks and line ends, reading the heredocs that start after them.
    pub fn skip_lines(&mut self) -> Parsed<()> {
        self.skip_blanks();
        while self.eat("\n") {
            self.read_heredocs()?;
            self.skip_blanks();
        }
        Ok(())
    }
}

pub(super) fn ends_word(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n' | b';' | b'&' | b'|' | b'(' | b')' | b'<' | b'>')
}
