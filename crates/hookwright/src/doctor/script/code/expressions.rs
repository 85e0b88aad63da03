//! Parses expressions, which the three languages mostly share.

use std::rc::Rc;

use super::Language::{JavaScript, Jq, Python};
use super::parser::Parser;
use super::tokens::Token;
use super::tree::{Expr, Function};
use crate::doctor::script::value::Value;

/// From the loosest to the tightest.
const OPERATORS: [&str; 6] = [
    "|| ?? or",
    "&& and",
    "== != === !== < > <= >= in is not instanceof",
    "| & ^ <<",
    "+ -",
    "* / % ** // @",
];
const JQ_OPERATORS: [&str; 6] = ["//", "or", "and", "== != < > <= >=", "+ -", "* / %"];
const COMPARISON: usize = 2;

impl Parser {
    /// An expression that may hold commas, or in jq pipes.
    pub fn sequence(&mut self) -> Option<Expr> {
        self.nested(|parser| {
            let mut items = vec![parser.expression()?];
            while parser.eat(",") && parser.peek() != Some(&Token::Newline) {
                items.push(parser.expression()?);
            }
            let mut left = if items.len() == 1 { items.remove(0) } else { Expr::List(items) };
            if parser.is(Jq) && parser.eat("as") {
                left = parser.operand()?.assign(left);
            }
            if parser.is(Jq) && parser.eat("|") {
                left = left.binary("|", parser.sequence()?);
            }
            Some(left)
        })
    }

    pub fn expression(&mut self) -> Option<Expr> {
        self.nested(|parser| {
            let left = parser.choice()?;
            match parser.word(0) {
                "=" | ":=" | "|=" if parser.is(Jq) => {
                    parser.take();
                    Some(Expr::List(vec![left, parser.expression()?]))
                }
                "=" | ":=" => {
                    parser.take();
                    Some(left.assign(parser.expression()?))
                }
                "+=" | "-=" | "*=" | "/=" | "|=" | "&=" | "%=" | "||=" | "??=" | "&&=" | "//=" => {
                    let operator = if parser.take()? == Token::Sign("+=") { "+" } else { "*" };
                    Some(left.clone().assign(left.binary(operator, parser.expression()?)))
                }
                _ => Some(left),
            }
        })
    }

    fn choice(&mut self) -> Option<Expr> {
        let first = self.binary(0)?;
        let parts = if self.is(Python) && self.eat("if") {
            let condition = self.binary(0)?;
            self.expect("else")?;
            [condition, first, self.expression()?]
        } else if self.is(JavaScript) && self.eat("?") {
            let then = self.expression()?;
            self.expect(":")?;
            [first, then, self.expression()?]
        } else {
            return Some(first);
        };
        Some(Expr::Choice(parts.into()))
    }

    /// Operators of `level` and tighter ones.
    pub fn binary(&mut self, level: usize) -> Option<Expr> {
        let table = if self.is(Jq) { JQ_OPERATORS } else { OPERATORS };
        let Some(operators) = table.get(level) else { return self.unary() };
        if level == COMPARISON && self.is(Python) && self.eat("not") {
            return Some(Expr::Not(self.nested(|parser| parser.binary(level))?.into()));
        }
        let mut left = self.binary(level + 1)?;
        while let Some(operator) = operators.split(' ').find(|it| self.sees(it)) {
            self.take();
            self.deepen()?;
            let negated = match operator {
                "not" => self.eat("in"),
                "is" => self.eat("not"),
                _ => operator.starts_with('!'),
            };
            let operator = match operator {
                "not" => "in",
                "is" | "!=" | "===" | "!==" => "==",
                "or" | "??" => "||",
                "//" if self.is(Jq) => "||",
                "and" => "&&",
                other => other,
            };
            left = left.binary(operator, self.binary(level + 1)?);
            if negated {
                left = Expr::Not(left.into());
            }
        }
        Some(left)
    }

    fn unary(&mut self) -> Option<Expr> {
        let wrap: fn(Box<Expr>) -> Expr = match self.word(0) {
            "!" => Expr::Not,
            "..." if self.is(JavaScript) => Expr::Spread,
            "*" | "**" => Expr::Spread,
            "await" | "yield" | "@" => |operand| *operand,
            "new" | "void" if self.is(JavaScript) => |operand| *operand,
            "delete" if self.is(JavaScript) => |operand| operand.assign(Expr::NOTHING),
            "-" | "+" | "~" | "++" | "--" | "typeof" => |operand| Expr::List(vec![*operand]),
            _ => return self.nested(Self::operand),
        };
        self.take();
        Some(wrap(self.nested(Self::unary)?.into()))
    }

    /// An atom with the members, calls and indexes that follow it.
    pub fn operand(&mut self) -> Option<Expr> {
        let mut operand = self.atom()?;
        loop {
            self.deepen()?;
            let dotted = self.eat(".") || self.eat("?.");
            operand = if self.eat("(") {
                Expr::Call(operand.into(), self.items(")")?)
            } else if self.eat("[") {
                operand.member(self.index()?)
            } else if dotted {
                operand.member(self.key()?)
            } else if self.is(JavaScript) && (self.eat("++") || self.eat("--")) {
                operand.assign(Expr::UNKNOWN)
            } else if self.is(JavaScript) && self.eat("as") {
                self.skip_to(&[";", ",", ")"])?;
                operand
            } else if self.is(Jq) && self.eat("?") {
                operand
            } else {
                return Some(operand);
            };
        }
    }

    fn index(&mut self) -> Option<Expr> {
        let start = self.at;
        if let Some(key) = self.sequence().filter(|_| self.sees("]")) {
            return self.expect("]").map(|()| key);
        }
        self.at = start;
        self.skip_to(&["]"])?;
        self.expect("]").map(|()| Expr::UNKNOWN)
    }

    fn key(&mut self) -> Option<Expr> {
        match self.take()? {
            Token::Name(key) | Token::Text(key, _) => Some(Expr::text(&key)),
            Token::Number(_) => Some(Expr::UNKNOWN),
            _ => None,
        }
    }

    fn atom(&mut self) -> Option<Expr> {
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
    fn items(&mut self, close: &str) -> Option<Vec<Expr>> {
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
