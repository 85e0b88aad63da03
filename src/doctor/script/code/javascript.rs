//! Parses JavaScript's statements, and passes over TypeScript's simpler annotations.

use super::parser::Parser;
use super::tokens::Token;
use super::tree::{Expr, Form, Statement};

impl Parser {
    /// Statements up to the end of their block.
    pub fn javascript(&mut self) -> Option<Vec<Statement>> {
        let mut statements = Vec::new();
        while self.peek().is_some() && !["}", "case", "default"].contains(&self.word(0)) {
            statements.push(self.statement()?);
        }
        // A function can be called above its definition.
        statements.sort_by_key(|statement| !matches!(statement.form, Form::Define(..)));
        Some(statements)
    }

    pub fn block(&mut self) -> Option<Vec<Statement>> {
        self.expect("{")?;
        self.javascript().filter(|_| self.eat("}"))
    }

    fn statement(&mut self) -> Option<Statement> {
        let line = self.line();
        let form = self.nested(Self::form)?;
        self.eat(";");
        Some(Statement { line, form })
    }

    fn body(&mut self) -> Option<Vec<Statement>> {
        Some(vec![self.statement()?])
    }

    fn head(&mut self) -> Option<Expr> {
        self.expect("(")?;
        self.sequence().filter(|_| self.eat(")"))
    }

    fn form(&mut self) -> Option<Form> {
        if self.eat("export") {
            self.eat("default");
        }
        if self.sees("async") && self.word(1) == "function" {
            self.take();
        }
        let keyword = self.word(0).to_owned();
        let is_followed_by_name = matches!(self.ahead(1), Some(Token::Name(_)));
        self.take();
        Some(match keyword.as_str() {
            ";" => Form::Block(Vec::new()),
            "{" => Form::Block(self.javascript().filter(|_| self.eat("}"))?),
            "const" | "let" | "var" => Form::Expr(self.declarations()?),
            "if" => {
                let (condition, then) = (self.head()?, self.body()?);
                Form::If(condition, then, if self.eat("else") { self.body()? } else { Vec::new() })
            }
            "for" => Form::Loop(self.for_head()?, self.body()?),
            "while" => Form::Loop(self.head()?, self.body()?),
            "do" => {
                let body = self.body()?;
                self.expect("while")?;
                Form::Loop(self.head()?, body)
            }
            "try" => self.attempt()?,
            "switch" => self.switch()?,
            "function" => self.method()?,
            "class" => self.class()?,
            "interface" | "type" if is_followed_by_name => {
                self.skip_to(&[if keyword == "type" { ";" } else { "{" }])?;
                if self.eat("{") {
                    self.skip_to(&["}"])?;
                    self.take();
                }
                Form::Block(Vec::new())
            }
            "import" if !["(", "."].contains(&self.word(0)) => self.import()?,
            "return" if self.starts_line() || [";", "}"].contains(&self.word(0)) => {
                Form::Return(Expr::NOTHING)
            }
            "return" => Form::Return(self.sequence()?),
            "throw" => Form::Throw(self.sequence()?),
            "break" | "continue" => Form::Skip,
            _ => {
                self.at -= 1;
                Form::Expr(self.sequence()?)
            }
        })
    }

    fn declarations(&mut self) -> Option<Expr> {
        let mut declared = Vec::new();
        while declared.is_empty() || self.eat(",") {
            let pattern = self.nested(Self::operand)?;
            if self.eat(":") {
                self.skip_to(&["=", ";"])?;
            }
            declared.push(pattern.assign(if self.eat("=") {
                self.expression()?
            } else {
                Expr::NOTHING
            }));
        }
        Some(Expr::List(declared))
    }

    fn for_head(&mut self) -> Option<Expr> {
        self.eat("await");
        self.expect("(")?;
        let _declared = self.eat("const") || self.eat("let") || self.eat("var");
        let start = self.at;
        if let Some(pattern) =
            self.nested(Self::operand).filter(|_| self.eat("of") || self.eat("in"))
        {
            return Some(pattern.assign(self.expression()?)).filter(|_| self.eat(")"));
        }
        self.at = start;
        Some(Expr::List(self.separated(")", Self::expression)?))
    }

    fn attempt(&mut self) -> Option<Form> {
        let (mut body, mut handlers) = (self.block()?, Vec::new());
        if self.eat("catch") {
            self.skip_to(&["{"])?;
            handlers.push(self.block()?);
        }
        if self.eat("finally") {
            body.extend(self.block()?);
        }
        Some(Form::Try { body, handlers, swallows_exit: false })
    }

    fn switch(&mut self) -> Option<Form> {
        let subject = self.head()?;
        self.expect("{")?;
        let mut arms = Vec::new();
        while !self.eat("}") {
            let line = self.line();
            let value = if self.name()? == "case" { Some(self.expression()?) } else { None };
            self.expect(":")?;
            self.deepen()?;
            arms.push((line, value, self.javascript()?));
        }
        // As a loop, so that `break` leaves just this.
        let chain = Statement { line: self.line(), form: Form::switch(&subject, arms) };
        Some(Form::Loop(Expr::UNKNOWN, vec![chain]))
    }

    fn method(&mut self) -> Option<Form> {
        self.eat("*");
        let name = self.name()?;
        let Expr::Function(function) = self.function()? else { return None };
        Some(Form::Define(name, function))
    }

    fn class(&mut self) -> Option<Form> {
        self.skip_to(&["{"])?;
        self.take();
        let mut methods = Vec::new();
        while !self.eat("}") {
            if self.word(1) == "(" {
                methods.push(Statement { line: self.line(), form: self.method()? });
            } else if self.take()? == Token::Sign("=") {
                self.expression()?;
            }
        }
        Some(Form::Block(methods))
    }

    /// `import fs from "fs"` is read as `const fs = require("fs")`.
    fn import(&mut self) -> Option<Form> {
        let mut patterns = Vec::new();
        let mut members = None;
        let module = loop {
            match (self.take()?, &mut members) {
                (Token::Text(module, _), _) => break module,
                (Token::Sign("{"), _) => members = Some(Vec::new()),
                (Token::Sign("}"), _) => patterns.push(Expr::Object(members.take()?)),
                (Token::Name(name), Some(members)) => {
                    let local = if self.eat("as") { self.name()? } else { name.clone() };
                    members.push((Some(Expr::text(&name)), Expr::Name(local)));
                }
                (Token::Name(name), None) if name != "from" && name != "as" => {
                    patterns.push(Expr::Name(name));
                }
                _ => {}
            }
        };
        let required = Expr::Call(Expr::Name("require".into()).into(), vec![Expr::text(&module)]);
        Some(Form::Expr(Expr::List(
            patterns.into_iter().map(|it| it.assign(required.clone())).collect(),
        )))
    }
}
