//! Everything that starts with `$` or a backtick, and process substitution.

use std::mem;

use super::name_length;
use super::parser::{Parsed, Parser};
use super::tree::{Expansion, ExpansionKind, List, Parameter, Part, Word};
use super::words::{Context, push_text};
use crate::escapes::{self, Dialect};
use crate::limits::{self, Fault};

/// An unknown value is shown as it was written, up to this many bytes.
const LONGEST_SHOWN: usize = 200;

impl Parser<'_> {
    pub fn dollar(&mut self, context: Context, parts: &mut Vec<Part>) -> Parsed<()> {
        let (start, quoted) = (self.at, context.is_quoted());
        self.at += 1;
        while self.eat("\\\n") {}
        let kind = match self.peek() {
            Some(b'\'') if !matches!(context, Context::DoubleQuotes | Context::Heredoc) => {
                return self.ansi_c_quotes(parts);
            }
            Some(b'"') if !quoted => return self.double_quotes(parts),
            Some(b'(') => match self.arithmetic()? {
                Some(expression) => ExpansionKind::Arithmetic(expression),
                None => ExpansionKind::Command(self.substituted_list()?),
            },
            Some(b'[') => {
                let length = balanced_length(&self.rest()[1..], b'[', b']').ok_or(Fault::Syntax)?;
                ExpansionKind::Arithmetic(self.enclosed(1, length, 1)?)
            }
            Some(b'{') if matches!(self.peek_at(1), Some(b' ' | b'\t' | b'\n' | b'|')) => {
                ExpansionKind::Command(self.braced_list()?)
            }
            Some(b'{') => self.nested(|parser| parser.braced_parameter(quoted))?,
            _ => match self.parameter_name(1) {
                "" => {
                    push_text(parts, "$", quoted);
                    return Ok(());
                }
                name => {
                    ExpansionKind::Parameter(Parameter { name: name.into(), ..Default::default() })
                }
            },
        };
        parts.push(self.expansion(kind, start, quoted)?);
        Ok(())
    }

    fn expansion(&mut self, kind: ExpansionKind, start: usize, quoted: bool) -> Parsed<Part> {
        self.count_token()?;
        let source = &self.text[start..self.at];
        let mut written = source[..source.floor_char_boundary(LONGEST_SHOWN)].to_owned();
        if written.len() < source.len() {
            written.push('…');
        }
        Ok(Part::Expansion(Box::new(Expansion { kind, quoted, written })))
    }

    fn ansi_c_quotes(&mut self, parts: &mut Vec<Part>) -> Parsed<()> {
        self.at += 1;
        let length = length_before(self.rest(), b'\'')?;
        let text = escapes::decode(self.take(length), Dialect::Quotes);
        push_text(parts, text.split('\0').next().unwrap_or_default(), true);
        self.at += 1;
        self.count_token()
    }

    /// `((…))`, unless it turns out to be two subshells.
    pub fn arithmetic(&mut self) -> Parsed<Option<Word>> {
        let Some(inside) = self.rest().strip_prefix("((") else { return Ok(None) };
        match balanced_length(inside, b'(', b')') {
            Some(length) if inside[length..].starts_with("))") => {
                self.enclosed(2, length, 2).map(Some)
            }
            // The text is read again, so looking ahead has a price.
            Some(length) => self.count_tokens(length / limits::STEP).map(|()| None),
            None => Err(Fault::Syntax),
        }
    }

    /// `(…)` after `$`, `<` or `>`. Heredocs that wait outside it do not start inside it.
    fn substituted_list(&mut self) -> Parsed<List> {
        self.at += 1;
        let outer_heredocs = mem::take(&mut self.heredocs);
        let was_inside = mem::replace(&mut self.in_substitution, true);
        let list = self.list_until_parenthesis();
        self.in_substitution = was_inside;
        let unread = mem::replace(&mut self.heredocs, outer_heredocs);
        self.heredocs.extend(unread);
        list
    }

    /// `${ …; }`, the substitution without a subshell that came with bash 5.3.
    fn braced_list(&mut self) -> Parsed<List> {
        self.at += 2;
        let list = self.list()?;
        self.expect("}")?;
        Ok(list)
    }

    pub fn process_substitution(&mut self) -> Parsed<Part> {
        let start = self.at;
        let kind = match self.take(1) {
            "<" => ExpansionKind::ProcessOutput(self.substituted_list()?),
            _ => ExpansionKind::ProcessInput(self.substituted_list()?),
        };
        self.expansion(kind, start, true)
    }

    /// Bash parses what is between backticks only when it runs it, so an error stays inside.
    pub fn backticks(&mut self, context: Context) -> Parsed<Part> {
        let start = self.at;
        self.at += 1;
        let length = length_before(self.rest(), b'`')?;
        let code = unescape_backticks(self.take(length), context == Context::DoubleQuotes);
        let source = start + 1..self.at;
        let list = self.inner(&code, source).nested(|inner| Ok(inner.script()))?;
        self.at += 1;
        self.expansion(ExpansionKind::Command(list), start, context.is_quoted())
    }

    fn parameter_name(&mut self, most_digits: usize) -> &str {
        let length = match self.peek() {
            Some(b'@' | b'*' | b'#' | b'?' | b'-' | b'$' | b'!') => 1,
            Some(b'0'..=b'9') => {
                self.rest().bytes().take(most_digits).take_while(u8::is_ascii_digit).count()
            }
            _ => name_length(self.rest()),
        };
        self.take(length)
    }

    fn braced_parameter(&mut self, quoted: bool) -> Parsed<ExpansionKind> {
        self.at += 1;
        let mut parameter = Parameter::default();
        if matches!(self.peek(), Some(b'#' | b'!')) && self.peek_at(1) != Some(b'}') {
            parameter.prefix = self.take(1).chars().next();
        }
        parameter.name = self.parameter_name(usize::MAX).to_owned();
        if let Some(inside) = self.rest().strip_prefix('[') {
            let length = balanced_length(inside, b'[', b']').ok_or(Fault::Syntax)?;
            parameter.index = Some(self.enclosed(1, length, 1)?);
        }
        let operator = self.eat_any(":- := :+ :? - = + ? ## # %% % // /# /% / ^^ ^ ,, , : @");
        parameter.operator = operator.unwrap_or_default();
        parameter.operand = self.word_in(match parameter.operator.as_bytes() {
            [b'/', ..] => Context::SearchPattern,
            [b'#' | b'%', ..] => Context::Operand { quoted: false },
            _ => Context::Operand { quoted },
        })?;
        if self.eat("/") {
            parameter.replacement = self.word_in(Context::Operand { quoted: false })?;
        }
        self.expect("}")?;
        if operator.is_none() && !parameter.operand.parts.is_empty() {
            let mut word = parameter.operand;
            word.parts.extend(parameter.index.into_iter().flat_map(|index| index.parts));
            return Ok(ExpansionKind::Opaque(word));
        }
        Ok(ExpansionKind::Parameter(parameter))
    }
}

/// The length of `text` up to the first `closer` without a backslash before it.
fn length_before(text: &str, closer: u8) -> Parsed<usize> {
    let mut escaped = false;
    let length = text.bytes().position(|byte| {
        let closes = byte == closer && !escaped;
        escaped = byte == b'\\' && !escaped;
        closes
    });
    length.ok_or(Fault::Syntax)
}

/// The length of `text` up to the `closer` that pairs with an `opener` before it, outside quotes.
fn balanced_length(text: &str, opener: u8, closer: u8) -> Option<usize> {
    let (mut open, mut quote, mut escaped) = (1_usize, None, false);
    text.bytes().position(|byte| {
        match quote {
            _ if mem::take(&mut escaped) => {}
            Some(mark) if mark == byte => quote = None,
            None | Some(b'"') if byte == b'\\' => escaped = true,
            None if matches!(byte, b'\'' | b'"') => quote = Some(byte),
            None if byte == opener => open += 1,
            None if byte == closer => open -= 1,
            _ => {}
        }
        open == 0
    })
}

fn unescape_backticks(text: &str, in_double_quotes: bool) -> String {
    let is_escapable = |c: &char| matches!(c, '$' | '`' | '\\') || (in_double_quotes && *c == '"');
    let mut code = String::with_capacity(text.len());
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        code.push(if c == '\\' { chars.next_if(is_escapable).unwrap_or(c) } else { c });
    }
    code
}
