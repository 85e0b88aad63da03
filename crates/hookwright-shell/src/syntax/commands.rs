//! Lists, pipelines and simple commands.

use super::name_length;
use super::parser::{Parsed, Parser};
use super::tree::{Assignment, Chain, List, Node, Pipeline, Simple, Stage, Value, Word};
use crate::limits::Fault;

/// How far to look for the end of `name[index]=`.
const LONGEST_INDEX: usize = 256;

impl Parser<'_> {
    pub fn list(&mut self) -> Parsed<List> {
        self.nested(|parser| {
            let mut list = List::new();
            while let Some(chain) = parser.next_chain()? {
                list.push(chain);
            }
            Ok(list)
        })
    }

    /// The next chain with its terminator, or `None` at whatever closes a list.
    pub fn next_chain(&mut self) -> Parsed<Option<Chain>> {
        self.skip_lines()?;
        if self.at_list_end() {
            return Ok(None);
        }
        let mut pipelines = vec![self.pipeline(false)?];
        while let Some(operator) = self.eat_any("&& ||") {
            self.skip_lines()?;
            pipelines.push(self.pipeline(operator == "||")?);
        }
        let background = self.eat("&");
        if !(background || self.at_list_end() || self.eat(";") || self.peek() == Some(b'\n')) {
            return Err(Fault::Syntax);
        }
        Ok(Some(Chain { pipelines, background }))
    }

    fn at_list_end(&self) -> bool {
        match self.peek() {
            None | Some(b')') => true,
            Some(b';') => matches!(self.peek_at(1), Some(b';' | b'&')),
            _ => matches!(
                self.keyword(),
                "then" | "elif" | "else" | "fi" | "do" | "done" | "esac" | "}"
            ),
        }
    }

    fn pipeline(&mut self, is_fallback: bool) -> Parsed<Pipeline> {
        let mut negated = false;
        loop {
            if self.eat_keyword("!") {
                negated = !negated;
            } else if !self.eat_compound_prefix() {
                break;
            }
        }
        if negated && matches!(self.peek(), None | Some(b';' | b'\n')) {
            return Ok(Pipeline { is_fallback, negated, stages: Vec::new() });
        }
        let mut stages = vec![self.stage()?];
        while self.length_of("||").is_none() && self.eat_any("|& |").is_some() {
            self.skip_lines()?;
            stages.push(self.stage()?);
        }
        Ok(Pipeline { is_fallback, negated, stages })
    }

    /// Skips `time` or `coproc NAME` before a compound command. Before a simple one, they are wrappers.
    fn eat_compound_prefix(&mut self) -> bool {
        let start = self.at;
        if self.eat_keyword("time") {
            self.eat_keyword("-p");
            self.eat_keyword("--");
        } else if self.eat_keyword("coproc") {
            self.skip_blanks();
            if !self.at_compound() {
                self.at += name_length(self.rest());
            }
        } else {
            return false;
        }
        self.skip_blanks();
        let is_prefix = self.at_compound() || self.keyword() == "!";
        if !is_prefix {
            self.at = start;
        }
        is_prefix
    }

    /// One command with its redirections, and the blanks after it.
    pub fn stage(&mut self) -> Parsed<Stage> {
        self.count_token()?;
        self.skip_blanks();
        let start = self.at;
        let Some(node) = self.compound()? else { return self.simple() };
        let (mut redirects, mut end) = (Vec::new(), self.at);
        self.skip_blanks();
        while let Some(redirect) = self.redirect()? {
            redirects.push(redirect);
            end = self.at;
            self.skip_blanks();
        }
        Ok(Stage { node, redirects, span: self.span(start..end) })
    }

    fn simple(&mut self) -> Parsed<Stage> {
        let (mut simple, mut redirects) = (Simple::default(), Vec::new());
        let (start, mut end) = (self.at, self.at);
        loop {
            if let Some(redirect) = self.redirect()? {
                redirects.push(redirect);
            } else if self.at_word() {
                self.argument(&mut simple)?;
            } else {
                break;
            }
            end = self.at;
            self.skip_blanks();
        }
        let node = match simple.words.as_slice() {
            _ if end == start => return Err(Fault::Syntax),
            [name] if self.peek() == Some(b'(') => {
                self.function(name.bare().ok_or(Fault::Syntax)?)?
            }
            _ => Node::Simple(simple),
        };
        Ok(Stage { node, redirects, span: self.span(start..end) })
    }

    fn argument(&mut self, simple: &mut Simple) -> Parsed<()> {
        let assignments = match simple.words.first().map(Word::bare) {
            None => Some(&mut simple.assignments),
            Some(Some("export" | "local" | "declare" | "typeset" | "readonly")) => {
                Some(&mut simple.declared)
            }
            _ => None,
        };
        match assignments.zip(self.assignment_ahead()) {
            Some((assignments, index_length)) => assignments.push(self.assignment(index_length)?),
            None => simple.words.push(self.word()?),
        }
        Ok(())
    }

    /// If an assignment comes next, the length of its `[index]`.
    fn assignment_ahead(&self) -> Option<usize> {
        let name = Some(self.assigned_name_length()).filter(|length| *length > 0)?;
        let after = &self.rest().as_bytes()[name..];
        let assigns = |at: usize| matches!(after[at..], [b'=', ..] | [b'+', b'=', ..]);
        if after.first() != Some(&b'[') {
            return assigns(0).then_some(0);
        }
        let mut open = 0;
        let close = after.iter().take(LONGEST_INDEX).position(|byte| {
            open += i32::from(*byte == b'[') - i32::from(*byte == b']');
            open == 0
        })?;
        assigns(close + 1).then_some(close + 1)
    }

    /// With the line continuations in and after the name.
    fn assigned_name_length(&self) -> usize {
        let is_name = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
        let after = self.ahead().find(|(byte, _)| !is_name(*byte));
        after.filter(|_| name_length(self.rest()) > 0).map_or(0, |(_, end)| end - 1)
    }

    fn assignment(&mut self, index_length: usize) -> Parsed<Assignment> {
        self.count_token()?;
        let start = self.at;
        let name = self.take(self.assigned_name_length()).replace("\\\n", "");
        let index = match index_length {
            0 => None,
            length => Some(self.enclosed(1, length - 2, 1)?),
        };
        let append = self.eat("+");
        self.expect("=")?;
        let value = if self.eat("(") {
            Value::Array(self.array()?)
        } else if self.at_word() {
            Value::Scalar(self.word()?)
        } else {
            Value::Scalar(Word::default())
        };
        Ok(Assignment { name, index, append, value, span: self.span(start..self.at) })
    }

    fn array(&mut self) -> Parsed<Vec<Word>> {
        let mut words = Vec::new();
        self.skip_lines()?;
        while !self.eat(")") {
            words.push(self.word()?);
            self.skip_lines()?;
        }
        Ok(words)
    }
}
