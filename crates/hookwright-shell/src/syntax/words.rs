//! Words and their quoting.

use super::parser::{Origin, Parsed, Parser, ends_word};
use super::tree::{Part, Word};
use crate::limits::Fault;

/// What surrounds a piece of text. It decides where the text ends and what is special in it.
#[derive(Clone, Copy, PartialEq)]
pub enum Context {
    Word,
    /// The right side of `=~`, where `|` and parentheses are text.
    Regex,
    DoubleQuotes,
    /// Runs to the end of the text. Arithmetic is read the same way.
    Heredoc,
    /// The operand in `${name:-operand}`.
    Operand {
        quoted: bool,
    },
    /// The pattern in `${name/pattern/replacement}`.
    SearchPattern,
}

impl Context {
    pub fn is_quoted(self) -> bool {
        matches!(self, Self::DoubleQuotes | Self::Heredoc | Self::Operand { quoted: true })
    }

    fn ends_at(self, byte: u8) -> bool {
        match self {
            Self::Word => ends_word(byte),
            Self::Regex => ends_word(byte) && !matches!(byte, b'|' | b'('),
            Self::DoubleQuotes => byte == b'"',
            Self::Heredoc => false,
            Self::Operand { .. } => byte == b'}',
            Self::SearchPattern => matches!(byte, b'}' | b'/'),
        }
    }

    fn can_escape(self, byte: u8) -> bool {
        !self.is_quoted()
            || matches!(byte, b'$' | b'`' | b'\\')
            || (self != Self::Heredoc && (byte == b'"' || self.ends_at(byte)))
    }
}

impl Parser<'_> {
    pub fn at_word(&self) -> bool {
        self.peek().is_some_and(|byte| !ends_word(byte)) || self.at_process_substitution()
    }

    fn at_process_substitution(&self) -> bool {
        matches!(self.rest().as_bytes(), [b'<' | b'>', b'(', ..])
    }

    pub fn word(&mut self) -> Parsed<Word> {
        if self.at_word() { self.word_in(Context::Word) } else { Err(Fault::Syntax) }
    }

    pub fn word_in(&mut self, context: Context) -> Parsed<Word> {
        self.count_token()?;
        let (start, mut parts) = (self.at, Vec::with_capacity(1));
        self.parts(context, &mut parts)?;
        let exact = matches!(self.origin, Origin::At(_));
        Ok(Word { parts, span: self.span(start..self.at), exact })
    }

    /// Reads the `length` bytes between an opener and a closer for the expansions in them.
    pub fn enclosed(&mut self, opener: usize, length: usize, closer: usize) -> Parsed<Word> {
        let (text, range) = (self.text, self.at + opener..self.at + opener + length);
        self.at = range.end + closer;
        self.inner(&text[range.clone()], range).nested(|inner| inner.word_in(Context::Heredoc))
    }

    pub fn parts(&mut self, context: Context, parts: &mut Vec<Part>) -> Parsed<()> {
        let quoted = context.is_quoted();
        let takes_processes = matches!(context, Context::Word | Context::Operand { quoted: false });
        let mut open_groups = 0_usize;
        while let Some(byte) = self.peek() {
            match byte {
                b'<' | b'>' if takes_processes && self.at_process_substitution() => {
                    parts.push(self.process_substitution()?);
                }
                b'(' if open_groups > 0 || opens_group(context, parts) => {
                    open_groups += 1;
                    push_text(parts, self.take(1), false);
                }
                _ if open_groups > 0 && ends_word(byte) => {
                    open_groups -= usize::from(byte == b')');
                    push_text(parts, self.take(1), false);
                }
                _ if context.ends_at(byte) => break,
                b'\\' => self.escape(context, parts)?,
                b'\'' if !quoted => self.single_quotes(parts)?,
                b'\'' if context == (Context::Operand { quoted: true }) => {
                    self.idle_quotes(parts)?
                }
                b'"' if context != Context::Heredoc => self.double_quotes(parts)?,
                b'`' => parts.push(self.backticks(context)?),
                b'$' => self.dollar(context, parts)?,
                _ => push_text(parts, self.plain_text(context), quoted),
            }
        }
        if open_groups == 0 { Ok(()) } else { Err(Fault::Syntax) }
    }

    fn plain_text(&mut self, context: Context) -> &str {
        let is_special = |byte| {
            matches!(byte, b'\\' | b'\'' | b'"' | b'`' | b'$' | b'(' | b'<' | b'>')
                || context.ends_at(byte)
        };
        let length = self.rest().bytes().skip(1).take_while(|byte| !is_special(*byte)).count();
        self.take(1 + length)
    }

    fn escape(&mut self, context: Context, parts: &mut Vec<Part>) -> Parsed<()> {
        self.at += 1;
        match self.peek() {
            Some(b'\n') => self.at += 1,
            Some(byte) if context.can_escape(byte) => push_text(parts, self.take_char(), true),
            _ => push_text(parts, "\\", true),
        }
        if context.is_quoted() { Ok(()) } else { self.count_token() }
    }

    fn single_quotes(&mut self, parts: &mut Vec<Part>) -> Parsed<()> {
        self.at += 1;
        let length = self.rest().find('\'').ok_or(Fault::Syntax)?;
        push_text(parts, self.take(length), true);
        self.at += 1;
        self.count_token()
    }

    /// In `"${name:-'…'}"`, single quotes hide a `}` but are otherwise text.
    fn idle_quotes(&mut self, parts: &mut Vec<Part>) -> Parsed<()> {
        let length = self.rest()[1..].find('\'').map_or(1, |inside| inside + 2);
        parts.extend(self.enclosed(0, length, 0)?.parts);
        Ok(())
    }

    pub fn double_quotes(&mut self, parts: &mut Vec<Part>) -> Parsed<()> {
        self.at += 1;
        if self.peek() == Some(b'"') {
            push_text(parts, "", true);
        }
        self.parts(Context::DoubleQuotes, parts)?;
        self.expect("\"")?;
        self.count_token()
    }
}

/// Whether a `(` here belongs to the word: in a regular expression, or in a glob such as `!(a|b)`.
fn opens_group(context: Context, parts: &[Part]) -> bool {
    match (context, parts.last()) {
        (Context::Regex, _) => true,
        (Context::Word, Some(Part::Bare(text))) => text.ends_with(['?', '*', '+', '@', '!']),
        _ => false,
    }
}

pub fn push_text(parts: &mut Vec<Part>, text: &str, quoted: bool) {
    match (parts.last_mut(), quoted) {
        (Some(Part::Quoted(last)), true) | (Some(Part::Bare(last)), false) => last.push_str(text),
        (_, true) => parts.push(Part::Quoted(text.to_owned())),
        (_, false) => parts.push(Part::Bare(text.to_owned())),
    }
}
