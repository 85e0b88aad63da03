//! Parses expressions, which the three languages mostly share.

use super::Language::{JavaScript, Jq, Python};
use super::parser::Parser;
use super::tokens::Token;
use super::tree::Expr;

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
            while parser.eat(",") && parser.peek() != Some(&Token::Newline) && !parser.sees("=") {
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
            // `>>` comes as two tokens, because it also closes two type parameters.
            while operator == ">" && self.eat(">") {}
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

    pub fn unary(&mut self) -> Option<Expr> {
        let wrap: fn(Box<Expr>) -> Expr = match self.word(0) {
            "!" => Expr::Not,
            "..." if self.is(JavaScript) => Expr::Spread,
            "*" | "**" => Expr::Spread,
            "yield" if self.is(Python) => return self.skip_to(&[")", ";"]).map(|()| Expr::UNKNOWN),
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

    pub fn key(&mut self) -> Option<Expr> {
        match self.take()? {
            Token::Name(key) | Token::Text(key, _) => Some(Expr::text(&key)),
            Token::Number(_) => Some(Expr::UNKNOWN),
            _ => None,
        }
    }
}
