//! Compound commands: groups, conditionals, loops and functions.

use std::rc::Rc;

use super::parser::{Parsed, Parser};
use super::tree::{Arm, Branch, Chain, List, Node, Part, Pipeline, Word};
use super::words::Context;
use crate::limits::Fault;

impl Parser<'_> {
    pub fn at_compound(&self) -> bool {
        self.peek() == Some(b'(')
            || matches!(
                self.keyword(),
                "{" | "[[" | "if" | "for" | "select" | "while" | "until" | "case" | "function"
            )
    }

    pub fn compound(&mut self) -> Parsed<Option<Node>> {
        if !self.at_compound() {
            return Ok(None);
        }
        if let Some(expression) = self.arithmetic()? {
            return Ok(Some(Node::Arithmetic(expression)));
        }
        let opener = if self.peek() == Some(b'(') { "(" } else { self.keyword() };
        self.eat(opener);
        let node = match opener {
            "(" => self.list_until_parenthesis().map(Node::Subshell),
            "{" => self.list_until("}").map(Node::Group),
            "[[" => self.test(),
            "if" => self.conditional(),
            "for" | "select" => self.for_loop(),
            "while" | "until" => self.while_loop(opener == "until"),
            "case" => self.case(),
            _ => self.named_function(),
        };
        node.map(Some)
    }

    pub fn list_until_parenthesis(&mut self) -> Parsed<List> {
        let list = self.list()?;
        self.expect(")")?;
        Ok(list)
    }

    fn list_until(&mut self, keyword: &str) -> Parsed<List> {
        let list = self.list()?;
        self.expect_keyword(keyword)?;
        Ok(list)
    }

    fn conditional(&mut self) -> Parsed<Node> {
        let mut branches = Vec::new();
        loop {
            branches.push(Branch { condition: self.list_until("then")?, body: self.list()? });
            if !self.eat_keyword("elif") {
                break;
            }
        }
        if self.eat_keyword("else") {
            branches.push(Branch { condition: List::new(), body: self.list()? });
        }
        self.expect_keyword("fi")?;
        Ok(Node::If(branches))
    }

    fn while_loop(&mut self, until: bool) -> Parsed<Node> {
        let branch = Branch { condition: self.list()?, body: self.loop_body()? };
        Ok(Node::While { until, branch })
    }

    fn for_loop(&mut self) -> Parsed<Node> {
        self.skip_blanks();
        if self.rest().starts_with("((") {
            let header =
                Pipeline { is_fallback: false, negated: false, stages: vec![self.stage()?] };
            let condition = vec![Chain { pipelines: vec![header], background: false }];
            let branch = Branch { condition, body: self.loop_body()? };
            return Ok(Node::While { until: false, branch });
        }
        let name = self.word()?.bare().ok_or(Fault::Syntax)?.to_owned();
        self.skip_lines()?;
        let words = if self.eat_keyword("in") { Some(self.words()?) } else { None };
        Ok(Node::For { name, words, body: self.loop_body()? })
    }

    fn words(&mut self) -> Parsed<Vec<Word>> {
        let mut words = Vec::new();
        self.skip_blanks();
        while self.at_word() {
            words.push(self.word()?);
            self.skip_blanks();
        }
        Ok(words)
    }

    fn loop_body(&mut self) -> Parsed<List> {
        self.eat(";");
        self.skip_lines()?;
        if self.eat_keyword("{") {
            return self.list_until("}");
        }
        self.expect_keyword("do")?;
        self.list_until("done")
    }

    fn case(&mut self) -> Parsed<Node> {
        self.skip_blanks();
        let subject = self.word()?;
        self.skip_lines()?;
        self.expect_keyword("in")?;
        let mut arms = Vec::new();
        self.skip_lines()?;
        while !self.eat_keyword("esac") {
            arms.push(self.arm()?);
            self.skip_lines()?;
        }
        Ok(Node::Case { subject, arms })
    }

    fn arm(&mut self) -> Parsed<Arm> {
        self.eat("(");
        let mut patterns = self.words()?;
        while self.eat("|") {
            patterns.extend(self.words()?);
        }
        self.expect(")")?;
        self.count_token()?;
        let body = self.list()?;
        let goes_on = matches!(self.eat_any(";;& ;; ;&"), Some(";;&" | ";&"));
        Ok(Arm { patterns, body, goes_on })
    }

    fn named_function(&mut self) -> Parsed<Node> {
        self.skip_blanks();
        let name = self.word()?;
        self.skip_blanks();
        self.function(name.bare().ok_or(Fault::Syntax)?)
    }

    /// What follows a function's name: `()`, if it is there, and the body.
    pub fn function(&mut self, name: &str) -> Parsed<Node> {
        let start = self.at;
        let opened = self.eat("(");
        self.skip_blanks();
        if !(opened && self.eat(")")) {
            self.at = start;
        }
        self.skip_lines()?;
        if !self.at_compound() {
            return Err(Fault::Syntax);
        }
        Ok(Node::Function { name: name.to_owned(), body: Rc::new(self.nested(Self::stage)?) })
    }

    fn test(&mut self) -> Parsed<Node> {
        let mut words: Vec<Word> = Vec::new();
        self.skip_lines()?;
        while !self.eat_keyword("]]") {
            let word = if words.last().and_then(Word::bare) == Some("=~") {
                self.word_in(Context::Regex)?
            } else if self.at_word() {
                self.word()?
            } else {
                self.count_token()?;
                let operator = self.eat_any("&& || ( ) < >").ok_or(Fault::Syntax)?;
                Word { parts: vec![Part::Bare(operator.into())], ..Word::default() }
            };
            words.push(word);
            self.skip_lines()?;
        }
        Ok(Node::Test(words))
    }
}
