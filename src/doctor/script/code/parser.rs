//! A cursor over tokens. Its methods return `None` for code that they do not understand.

use super::Language;
use super::tokens::{Token, tokens};

const MAX_NESTING: usize = 120;

pub struct Parser {
    pub language: Language,
    tokens: Vec<(Token, usize)>,
    pub at: usize,
    nesting: usize,
}

impl Parser {
    /// Parses all of `source` with `parse`, or returns the line at which that failed.
    pub fn whole<T>(
        source: &str,
        language: Language,
        parse: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Result<T, usize> {
        Self { language, tokens: tokens(source, language)?, at: 0, nesting: 0 }.finish(parse)
    }

    /// Parses code inside one of this source's strings.
    pub fn embedded<T>(&self, code: &str, parse: fn(&mut Self) -> Option<T>) -> Option<T> {
        let tokens = tokens(code, self.language).ok()?;
        Self { tokens, at: 0, ..*self }.finish(parse).ok()
    }

    fn finish<T>(mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Result<T, usize> {
        let parsed = parse(&mut self);
        while self.eat_token(&Token::Newline) {}
        parsed.filter(|_| self.peek().is_none()).ok_or(self.line())
    }

    pub fn peek(&self) -> Option<&Token> {
        self.ahead(0)
    }

    pub fn ahead(&self, by: usize) -> Option<&Token> {
        self.tokens.get(self.at + by).map(|(token, _)| token)
    }

    pub fn since(&self, start: usize) -> impl Iterator<Item = &Token> {
        self.tokens[start..self.at].iter().map(|(token, _)| token)
    }

    pub fn take(&mut self) -> Option<Token> {
        let token = self.peek()?.clone();
        self.at += 1;
        Some(token)
    }

    pub fn line(&self) -> usize {
        self.tokens.get(self.at).or(self.tokens.last()).map_or(1, |&(_, line)| line)
    }

    pub fn starts_line(&self) -> bool {
        self.at > 0 && self.tokens[self.at - 1].1 < self.line()
    }

    /// The sign or name that comes `by` tokens later.
    pub fn word(&self, by: usize) -> &str {
        match self.ahead(by) {
            Some(Token::Sign(sign)) => sign,
            Some(Token::Name(name)) => name,
            _ => "",
        }
    }

    pub fn sees(&self, word: &str) -> bool {
        self.word(0) == word
    }

    pub fn eat(&mut self, word: &str) -> bool {
        let seen = self.sees(word);
        self.at += usize::from(seen);
        seen
    }

    pub fn eat_token(&mut self, token: &Token) -> bool {
        let seen = self.peek() == Some(token);
        self.at += usize::from(seen);
        seen
    }

    pub fn expect(&mut self, word: &str) -> Option<()> {
        self.eat(word).then_some(())
    }

    pub fn name(&mut self) -> Option<String> {
        if let Token::Name(name) = self.take()? { Some(name) } else { None }
    }

    pub fn is(&self, language: Language) -> bool {
        self.language == language
    }

    /// Runs `parse` one level deeper. What it adds with [`deepen`](Self::deepen) ends with it.
    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let nesting = self.nesting;
        let parsed = self.deepen().and_then(|()| parse(self));
        self.nesting = nesting;
        parsed
    }

    /// Counts a level of the tree, so that no script can exhaust the stack.
    pub fn deepen(&mut self) -> Option<()> {
        self.nesting += 1;
        (self.nesting <= MAX_NESTING).then_some(())
    }

    /// Items with commas between them, up to and including `close`.
    pub fn separated<T>(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Option<T>,
    ) -> Option<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            if !self.eat(",") && !self.eat(";") {
                items.push(item(self)?);
                [",", ";", close].contains(&self.word(0)).then_some(())?;
            }
        }
        Some(items)
    }

    /// Skips to the first of `ends` that is outside brackets, as past a type annotation.
    pub fn skip_to(&mut self, ends: &[&str]) -> Option<()> {
        let mut open = 0_usize;
        while open > 0 || !(ends.contains(&self.word(0)) || self.peek() == Some(&Token::Newline)) {
            match self.take()? {
                Token::Sign("(" | "[" | "{" | "<") => open += 1,
                Token::Sign(")" | "]" | "}" | ">") => open = open.checked_sub(1)?,
                _ => {}
            }
        }
        Some(())
    }

    /// The word after the bracket that closes the one ahead.
    pub fn after_brackets(&self) -> &str {
        let mut open = 0;
        let close = self.tokens[self.at..].iter().position(|(token, _)| {
            open += i32::from(*token == Token::Sign("(")) - i32::from(*token == Token::Sign(")"));
            open == 0
        });
        close.map_or("", |close| self.word(close + 1))
    }
}
