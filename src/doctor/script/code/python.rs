//! Parses Python's statements.

use std::rc::Rc;

use super::parser::Parser;
use super::tokens::Token;
use super::tree::{Expr, Form, Function, Statement};

impl Parser {
    /// Statements up to the end of their indented block.
    pub fn python(&mut self) -> Option<Vec<Statement>> {
        let mut statements = Vec::new();
        while self.peek().is_some() && !self.eat_token(&Token::Dedent) {
            if !self.eat_token(&Token::Newline) && !self.eat(";") {
                statements.push(self.python_statement()?);
            }
        }
        Some(statements)
    }

    fn suite(&mut self) -> Option<Vec<Statement>> {
        self.expect(":")?;
        if self.eat_token(&Token::Newline) {
            return self.eat_token(&Token::Indent).then(|| self.python())?;
        }
        let mut statements = Vec::new();
        while !self.eat_token(&Token::Newline) {
            statements.push(self.python_statement()?);
            self.eat(";");
        }
        Some(statements)
    }

    fn python_statement(&mut self) -> Option<Statement> {
        let line = self.line();
        Some(Statement { line, form: self.nested(Self::python_form)? })
    }

    fn python_form(&mut self) -> Option<Form> {
        self.eat("async");
        let keyword = self.word(0).to_owned();
        let is_match = keyword == "match" && matches!(self.ahead(1), Some(Token::Name(_)));
        self.take();
        Some(match keyword.as_str() {
            "if" => self.python_if()?,
            "for" => {
                let head = self.loop_target()?.assign(self.sequence()?);
                Form::Loop(head, [self.suite()?, self.else_suite()?].concat())
            }
            "while" => Form::Loop(self.expression()?, [self.suite()?, self.else_suite()?].concat()),
            "try" => self.python_try()?,
            "with" => self.python_with()?,
            "match" if is_match => self.python_match()?,
            "def" => {
                let (name, parameters) = (self.name()?, self.parameters()?);
                self.skip_to(&[":"])?;
                Form::Define(name, Rc::new(Function { parameters, body: self.suite()? }))
            }
            "class" => {
                self.skip_to(&[":"])?;
                Form::Block(self.suite()?)
            }
            "import" => Form::Import(self.python_imports("")?),
            "from" => {
                let module = self.dotted();
                self.expect("import")?;
                Form::Import(self.python_imports(&format!("{module}."))?)
            }
            "return" => Form::Return(self.rest_of_line()?),
            "raise" => {
                let error = self.rest_of_line()?;
                self.skip_to(&[";"])?;
                Form::Throw(error)
            }
            "break" | "continue" => Form::Skip,
            "del" => Form::Expr(self.sequence()?.assign(Expr::NOTHING)),
            "assert" => self.python_assert()?,
            "pass" | "global" | "nonlocal" | "@" => {
                self.skip_to(&[";"])?;
                Form::Block(Vec::new())
            }
            _ => {
                self.at -= 1;
                Form::Expr(self.python_assignment()?)
            }
        })
    }

    fn python_assignment(&mut self) -> Option<Expr> {
        let first = self.sequence()?;
        if self.eat(":") || self.sees("=") {
            self.skip_to(&["="])?;
            return Some(first.assign(if self.eat("=") {
                self.sequence()?
            } else {
                Expr::UNKNOWN
            }));
        }
        let ends = self.sees(";") || self.peek() == Some(&Token::Newline);
        // `a, b = c, d` was read as the list `a`, `b = c`, `d`.
        let Expr::List(mut targets) = first else { return ends.then_some(first) };
        let Some(at) = targets.iter().position(|item| matches!(item, Expr::Assign(..))) else {
            return Some(Expr::List(targets));
        };
        let mut values = targets.split_off(at);
        if let Expr::Assign(target, value) = values.remove(0) {
            targets.push(*target);
            values.insert(0, *value);
        }
        let single =
            |mut list: Vec<Expr>| if list.len() == 1 { list.remove(0) } else { Expr::List(list) };
        Some(single(targets).assign(single(values)))
    }

    fn python_assert(&mut self) -> Option<Form> {
        let (line, test) = (self.line(), self.expression()?);
        if !self.eat(",") {
            return Some(Form::Expr(test));
        }
        let error = Expr::Call(Expr::UNKNOWN.into(), vec![self.expression()?]);
        Some(Form::If(test, Vec::new(), vec![Statement { line, form: Form::Throw(error) }]))
    }

    fn rest_of_line(&mut self) -> Option<Expr> {
        if self.peek() == Some(&Token::Newline) { Some(Expr::NOTHING) } else { self.sequence() }
    }

    fn python_if(&mut self) -> Option<Form> {
        let (condition, then) = (self.expression()?, self.suite()?);
        let line = self.line();
        let otherwise = if self.eat("elif") {
            vec![Statement { line, form: self.nested(Self::python_if)? }]
        } else {
            self.else_suite()?
        };
        Some(Form::If(condition, then, otherwise))
    }

    fn else_suite(&mut self) -> Option<Vec<Statement>> {
        if self.eat("else") { self.suite() } else { Some(Vec::new()) }
    }

    fn python_try(&mut self) -> Option<Form> {
        let (mut body, mut handlers) = (self.suite()?, Vec::new());
        let (start, mut catches_all) = (self.at, false);
        while self.eat("except") {
            catches_all |= self.sees(":") || self.sees("BaseException");
            self.skip_to(&[":"])?;
            handlers.push(self.suite()?);
        }
        let passes_on =
            [Token::Name("raise".into()), Token::Name("SystemExit".into()), Token::Number(2)];
        let swallows_exit =
            catches_all && !self.since(start).any(|token| passes_on.contains(token));
        body.extend(self.else_suite()?);
        if self.eat("finally") {
            body.extend(self.suite()?);
        }
        Some(Form::Try { body, handlers, swallows_exit })
    }

    fn python_with(&mut self) -> Option<Form> {
        let line = self.line();
        let mut statements = Vec::new();
        while !self.sees(":") {
            let opened = self.expression()?;
            let opened = if self.eat("as") { self.operand()?.assign(opened) } else { opened };
            statements.push(Statement { line, form: Form::Expr(opened) });
            self.eat(",");
        }
        statements.extend(self.suite()?);
        Some(Form::Block(statements))
    }

    fn python_match(&mut self) -> Option<Form> {
        let subject = self.sequence()?;
        (self.eat(":") && self.eat_token(&Token::Newline) && self.eat_token(&Token::Indent))
            .then_some(())?;
        let mut arms = Vec::new();
        while self.eat("case") {
            let (line, is_default) = (self.line(), self.sees("_") && self.word(1) == ":");
            self.skip_to(&[":"])?;
            arms.push((line, (!is_default).then_some(Expr::UNKNOWN), self.suite()?));
            self.deepen()?;
        }
        self.eat_token(&Token::Dedent).then(|| Form::switch(&subject, arms))
    }

    fn dotted(&mut self) -> String {
        let mut name = String::new();
        while self.sees(".") || (name.is_empty() || name.ends_with('.')) && !self.sees("import") {
            name.push_str(self.word(0));
            if self.take().is_none() {
                break;
            }
        }
        name
    }

    fn python_imports(&mut self, module: &str) -> Option<Vec<(String, String)>> {
        let bracketed = self.eat("(");
        let mut names = Vec::new();
        while !self.sees(")") && (names.is_empty() || self.eat(",") && !self.sees(")")) {
            let name = self.dotted();
            let first = name.split('.').next()?;
            names.push(match self.eat("as") {
                true => (self.name()?, format!("{module}{name}")),
                false => (first.into(), format!("{module}{first}")),
            });
        }
        (!bracketed || self.eat(")")).then_some(names)
    }
}
