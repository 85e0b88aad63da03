//! Parses what operators join: names, literals, lists, objects and functions.

use super::Language::{JavaScript, Jq, Python};
use super::parser::Parser;
use super::tokens::Token;
use super::tree::{Expr, Function};
use crate::doctor::script::value::Value;
use std::rc::Rc;

impl Parser {
    pub fn atom(&mut self) -> Option<Expr> {
        if self.is(JavaScript) && self.sees_function() {
            return self.function();
        }
        match self.take()? {
            Token::Number(number) => Some(Expr::Literal(Value::Number(number))),
            Token::Regex(pattern) => Some(Expr::text(&pattern)),
            Token::Text(text, code) => Some(self.string(text, code)),
            Token::Name(name) => self.named(name),
            Token::Sign("(") if self.is(Jq) => self.sequence().filter(|_| self.eat(")")),
            Token::Sign("(") => {
                let mut items = self.items(")")?;
                Some(if items.len() == 1 { items.remove(0) } else { Expr::List(items) })
            }
            Token::Sign("[") => Some(Expr::List(self.items("]")?)),
            Token::Sign("{") => Some(Expr::Object(self.separated("}", Self::entry)?)),
            Token::Sign(".") if self.is(Jq) => Some(self.jq_input()),
            Token::Sign("...") => Some(Expr::UNKNOWN),
            _ => None,
        }
    }

    fn jq_input(&mut self) -> Expr {
        let input = Expr::Name(".".into());
        let is_keyword = ["as", "and", "or", "then", "else", "end"].contains(&self.word(0));
        match self.peek() {
            Some(Token::Name(_) | Token::Text(..)) if !is_keyword => {
                input.member(self.key().unwrap_or(Expr::UNKNOWN))
            }
            _ => input,
        }
    }

    fn string(&mut self, mut text: String, mut code: Vec<String>) -> Expr {
        while let Some(Token::Text(more, more_code)) = self.peek().filter(|_| self.is(Python)) {
            text.push_str(more);
            code.extend_from_slice(more_code);
            self.take();
        }
        if code.is_empty() {
            return Expr::text(&text);
        }
        let parse = |code: &String| self.embedded(code, Self::sequence).unwrap_or(Expr::UNKNOWN);
        Expr::Template(text, code.iter().map(parse).collect())
    }

    fn named(&mut self, name: String) -> Option<Expr> {
        Some(Expr::Literal(match (self.language, name.as_str()) {
            (Python, "None") | (JavaScript | Jq, "null") => Value::Null,
            (Python, "True") | (JavaScript | Jq, "true") => Value::Bool(true),
            (Python, "False") | (JavaScript | Jq, "false") => Value::Bool(false),
            (JavaScript, "undefined") | (Jq, "empty") => Value::Nothing,
            (Python, "lambda") => {
                let (line, parameters) = (self.line(), self.separated(":", Self::expression)?);
                return Some(Expr::lambda(parameters, self.expression()?, line));
            }
            (Jq, "if") => return self.jq_choice(),
            _ => return Some(Expr::Name(name)),
        }))
    }

    fn jq_choice(&mut self) -> Option<Expr> {
        let condition = self.sequence()?;
        self.expect("then")?;
        let then = self.sequence()?;
        let otherwise = match self.name()?.as_str() {
            "elif" => self.nested(Self::jq_choice)?,
            "else" => self.sequence().filter(|_| self.eat("end"))?,
            _ => Expr::Name(".".into()),
        };
        Some(Expr::Choice([condition, then, otherwise].into()))
    }

    /// Arguments, or the items of a list.
    pub fn items(&mut self, close: &str) -> Option<Vec<Expr>> {
        self.separated(close, |parser| {
            let item = if parser.is(Jq) { parser.sequence() } else { parser.expression() }?;
            parser.comprehension(item)
        })
    }

    fn comprehension(&mut self, item: Expr) -> Option<Expr> {
        let mut clauses = Vec::new();
        while self.is(Python) && (self.sees("for") || self.sees("if")) {
            let is_loop = self.name()? == "for";
            clauses.push(if is_loop {
                self.loop_target()?.assign(self.binary(0)?)
            } else {
                self.binary(0)?
            });
        }
        Some(if clauses.is_empty() { item } else { Expr::Comprehension(item.into(), clauses) })
    }

    /// What stands between Python's `for` and `in`.
    pub fn loop_target(&mut self) -> Option<Expr> {
        let mut names = self.separated("in", Self::unary)?;
        Some(if names.len() == 1 { names.remove(0) } else { Expr::List(names) })
    }

    fn entry(&mut self) -> Option<(Option<Expr>, Expr)> {
        if self.eat("...") || self.eat("**") {
            return Some((None, self.expression()?));
        }
        let is_computed = self.is(Python) || self.sees("[") || self.sees("(");
        let key = if is_computed { self.expression()? } else { self.key()? };
        let value = if self.eat(":") {
            self.entry_value()?
        } else if self.sees("(") {
            self.function()?
        } else {
            self.shorthand(&key)?
        };
        match self.comprehension(value)? {
            made @ Expr::Comprehension(..) => Some((None, made)),
            value => Some((Some(key), value)),
        }
    }

    fn entry_value(&mut self) -> Option<Expr> {
        let mut value = self.expression()?;
        while self.is(Jq) && self.eat("|") {
            self.deepen()?;
            value = value.binary("|", self.expression()?);
        }
        Some(value)
    }

    /// The value of a member that is written as its key alone.
    fn shorthand(&mut self, key: &Expr) -> Option<Expr> {
        let Expr::Literal(Value::Text(name)) = key else { return Some(Expr::UNKNOWN) };
        Some(match self.language {
            Jq if !name.starts_with('$') => Expr::Name(".".into()).member(key.clone()),
            Python => Expr::UNKNOWN,
            _ if self.sees("=") => {
                Expr::Name(name.clone()).assign(self.take().and(self.expression())?)
            }
            _ => Expr::Name(name.clone()),
        })
    }

    fn sees_function(&self) -> bool {
        match self.word(0) {
            "function" | "async" => true,
            "(" => self.after_brackets() == "=>",
            _ => self.word(1) == "=>",
        }
    }

    /// A JavaScript function in any of its forms.
    pub fn function(&mut self) -> Option<Expr> {
        let line = self.line();
        self.eat("async");
        if self.eat("function") {
            self.skip_to(&["("])?;
        }
        let parameters =
            if self.sees("(") { self.parameters()? } else { vec![Expr::Name(self.name()?)] };
        self.skip_to(&["=>", "{"])?;
        if self.eat("=>") && !self.sees("{") {
            return Some(Expr::lambda(parameters, self.expression()?, line));
        }
        Some(Expr::Function(Rc::new(Function { parameters, body: self.block()? })))
    }

    pub fn parameters(&mut self) -> Option<Vec<Expr>> {
        self.expect("(")?;
        self.separated(")", |parser| {
            let is_marker = ["*", "/"].contains(&parser.word(0)) && parser.word(1) == ",";
            let pattern =
                if is_marker { parser.take().map(|_| Expr::UNKNOWN) } else { parser.unary() }?;
            parser.skip_to(&["=", ",", ")"])?;
            Some(if parser.eat("=") { pattern.assign(parser.expression()?) } else { pattern })
        })
    }
}
