//! Redirections and heredocs.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use super::name_length;
use super::parser::{Parsed, Parser};
use super::tree::{Part, Redirect, Target, Word};
use super::words::Context;
use crate::limits::Fault;

/// Stands for the descriptor that `{name}>file` would be given.
const FRESH_DESCRIPTOR: u32 = 10;

/// A heredoc whose body starts on the next line.
pub struct PendingHeredoc {
    delimiter: String,
    quoted: bool,
    strip_tabs: bool,
    body: Rc<OnceCell<Word>>,
}

impl Parser<'_> {
    pub fn redirect(&mut self) -> Parsed<Option<Redirect>> {
        let start = self.at;
        let descriptor = self.descriptor();
        let operator = match self.peek() {
            Some(b'<' | b'>') if !self.at_word() => self.eat_any("<<< <<- << <& <> < >> >& >| >"),
            Some(b'&') if descriptor.is_none() => self.eat_any("&>> &>"),
            _ => None,
        };
        let Some(operator) = operator else {
            self.at = start;
            return Ok(None);
        };
        self.skip_blanks();
        let word_start = self.at;
        let word = self.word()?;
        let target = match operator {
            "<<" | "<<-" => self.heredoc(&word, word_start, operator == "<<-"),
            "<<<" => Target::HereString(word),
            "<" => Target::Read(word),
            ">>" | "&>>" | "<>" => Target::Append(word),
            "<&" | ">&" => Target::Duplicate(word),
            _ => Target::Write(word),
        };
        let descriptor = descriptor.unwrap_or(u32::from(!operator.starts_with('<')));
        Ok(Some(Redirect { descriptor, target }))
    }

    fn descriptor(&mut self) -> Option<u32> {
        if let Some(inside) = self.rest().strip_prefix('{')
            && let name @ 1.. = name_length(inside)
            && inside[name..].starts_with('}')
        {
            self.at += name + 2;
            return Some(FRESH_DESCRIPTOR);
        }
        let digits = self.rest().bytes().take_while(u8::is_ascii_digit).count();
        (digits > 0).then(|| self.take(digits).parse().unwrap_or(FRESH_DESCRIPTOR))
    }

    fn heredoc(&mut self, word: &Word, word_start: usize, strip_tabs: bool) -> Target {
        let texts = word.parts.iter().map(|part| match part {
            Part::Bare(text) | Part::Quoted(text) => text.as_str(),
            Part::Expansion(expansion) => &expansion.written,
        });
        let quoted = self.text[word_start..self.at].replace("\\\n", "").contains(['\'', '"', '\\']);
        let body = Rc::new(OnceCell::new());
        let delimiter = texts.collect();
        self.heredocs.push(PendingHeredoc { delimiter, quoted, strip_tabs, body: body.clone() });
        Target::Heredoc(body)
    }

    pub fn read_heredocs(&mut self) -> Parsed<()> {
        for heredoc in std::mem::take(&mut self.heredocs) {
            let range = self.skip_body(&heredoc);
            let mut text = Cow::from(&self.text[range.clone()]);
            if heredoc.strip_tabs {
                let lines = text.split_inclusive('\n').map(|line| line.trim_start_matches('\t'));
                text = lines.collect::<String>().into();
            }
            let mut parts = Vec::new();
            if heredoc.quoted {
                parts.push(Part::Quoted(text.into_owned()));
            } else {
                let mut inner = self.inner(&text, range.clone());
                match inner.nested(|inner| inner.parts(Context::Heredoc, &mut parts)) {
                    // Bash gives up on a broken expansion, so nothing after it in the body runs.
                    Ok(()) | Err(Fault::Syntax) => {}
                    Err(fault) => return Err(fault),
                }
            }
            heredoc.body.get_or_init(|| Word { parts, span: self.span(range), exact: false });
        }
        Ok(())
    }

    /// The length of a delimiter line that comes next with line continuations in it.
    fn split_delimiter(&self, heredoc: &PendingHeredoc) -> Option<usize> {
        let mut ahead = self.ahead();
        let is_next =
            heredoc.delimiter.bytes().all(|byte| ahead.next().is_some_and(|it| it.0 == byte));
        let (after, length) = ahead.next().filter(|_| is_next)?;
        (after == b'\n' && !heredoc.delimiter.contains('\n')).then_some(length)
    }

    /// Moves past the body and its delimiter, and returns where the body is.
    fn skip_body(&mut self, heredoc: &PendingHeredoc) -> Range<usize> {
        let start = self.at;
        let mut continued = false;
        for line in self.rest().split_inclusive('\n') {
            let end = self.at;
            let content = if heredoc.strip_tabs { line.trim_start_matches('\t') } else { line };
            match content.strip_prefix(&heredoc.delimiter).filter(|_| !continued) {
                _ if !heredoc.quoted
                    && !continued
                    && let Some(length) = self.split_delimiter(heredoc) =>
                {
                    self.at += length;
                }
                Some("" | "\n") => self.at += line.len(),
                Some(after) if self.in_substitution && after.starts_with(')') => {
                    self.at += line.len() - after.len();
                }
                _ => {
                    let backslashes = line.bytes().rev().skip(1).take_while(|b| *b == b'\\');
                    continued = !heredoc.quoted && backslashes.count() % 2 == 1;
                    self.at += line.len();
                    continue;
                }
            }
            return start..end;
        }
        start..self.at
    }
}
