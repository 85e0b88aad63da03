//! Follows a Python or JavaScript program through its statements, branches and own functions.

use std::collections::HashMap;
use std::rc::Rc;

use super::Language;
use super::parser::Parser;
use super::tree::{Expr, Form, Function, Statement};
use crate::doctor::script::trace::{Act, Stumble};
use crate::doctor::script::tracer::{Flow, Reader, Returns, Tracer};
use crate::doctor::script::value::{Condition, Object, Value};

/// Python modules that hooks use, and forget to import.
const MODULES: [&str; 5] = ["json", "os", "re", "subprocess", "sys"];

pub struct Program<'t, 'a> {
    pub tracer: &'t mut Tracer<'a>,
    pub language: Language,
    pub source: &'t str,
    pub arguments: &'t [Value],
    /// The variables that the program was started with.
    pub environment: HashMap<String, Value>,
    pub functions: HashMap<String, Rc<Function>>,
    /// The functions that are being followed, each with what it may return.
    calls: Vec<(Rc<Function>, Returns)>,
    /// How many `try` bodies are open.
    attempts: usize,
    /// Standard input is being read in pieces, and the next text parsed as JSON is the event.
    pub awaits_event: bool,
    /// The line before the first one of `source`, for code inside a shell script.
    line_offset: usize,
}

/// Follows `source`, or returns the line that could not be understood.
pub fn follow(
    tracer: &mut Tracer<'_>,
    language: Language,
    source: &str,
    arguments: &[Value],
) -> Result<(), usize> {
    let parse = if language == Language::Python { Parser::python } else { Parser::javascript };
    let statements = Parser::whole(source, language, parse)?;
    let mut program = Program {
        environment: std::mem::take(&mut tracer.variables),
        line_offset: tracer.at.line.saturating_sub(1),
        tracer,
        language,
        source,
        arguments,
        functions: HashMap::new(),
        calls: Vec::new(),
        attempts: 0,
        awaits_event: false,
    };
    program.block(&statements);
    Ok(())
}

impl<'a> Reader<'a> for Program<'_, 'a> {
    fn tracer(&mut self) -> &mut Tracer<'a> {
        self.tracer
    }
}

impl Program<'_, '_> {
    fn block(&mut self, statements: &[Statement]) -> Value {
        for statement in statements {
            self.step(|program| {
                program.tracer.at.line = program.line_offset + statement.line;
                program.statement(&statement.form);
                Value::Unknown
            });
        }
        Value::Unknown
    }

    fn statement(&mut self, form: &Form) {
        match form {
            Form::Expr(expr) => drop(self.value(expr)),
            Form::Block(body) => drop(self.block(body)),
            Form::If(condition, then, otherwise) => {
                let test = self.value(condition);
                self.fork(&test, |program, truth| {
                    program.block(if truth { then } else { otherwise })
                });
            }
            Form::Loop(head, body) => {
                self.clause(head);
                self.maybe(Condition::Routine, |program| drop(program.block(body)));
            }
            Form::Try(body, handlers) => self.attempt(body, handlers),
            Form::Define(name, function) => {
                drop(self.functions.insert(name.clone(), function.clone()))
            }
            Form::Import(names) => names.iter().for_each(|(local, name)| self.import(local, name)),
            Form::Return(result) => {
                let result = (self.tracer.condition(), self.value(result));
                if let Some((_, results)) = self.calls.last_mut() {
                    results.push(result);
                }
                self.tracer.leave(Flow::Returned);
            }
            Form::Throw(error) => self.throw(error),
            Form::Skip => self.tracer.leave(Flow::Skipping),
        }
    }

    fn attempt(&mut self, body: &[Statement], handlers: &[Vec<Statement>]) {
        self.attempts += 1;
        self.block(body);
        self.attempts -= 1;
        let flow = std::mem::replace(&mut self.tracer.flow, Flow::Running);
        let (variables, returned) = (self.tracer.variables.clone(), self.calls.last().cloned());
        for handler in handlers {
            self.maybe(Condition::Rescue, |program| drop(program.block(handler)));
        }
        // What a handler falls back on says nothing about an ordinary run.
        self.tracer.variables.extend(variables);
        if let Some((last, before)) = self.calls.last_mut().zip(returned) {
            *last = before;
        }
        self.tracer.flow = flow;
    }

    fn throw(&mut self, error: &Expr) {
        let (name, message) = match error {
            Expr::Call(name, arguments) => (name.name(), arguments.first()),
            _ => (None, None),
        };
        let message = message.map_or(Value::Nothing, |message| self.value(message));
        if name == Some("SystemExit") {
            self.exit(message);
        } else if self.attempts > 0 || self.source.contains(".catch(") {
            self.tracer.leave(Flow::Returned);
        } else {
            self.tracer.print(self.tracer.streams.errors, message);
            self.tracer.exit(&Value::Number(1));
        }
    }

    /// The head of a loop, or a clause of a comprehension.
    fn clause(&mut self, clause: &Expr) -> Value {
        let Expr::Assign(pattern, items) = clause else { return self.value(clause) };
        let items = self.value(items);
        let item = self.read_stream(&items).unwrap_or_else(|| Value::from_operands([&items]));
        self.bind(pattern, item);
        Value::Bool(true)
    }

    pub fn value(&mut self, expr: &Expr) -> Value {
        match expr {
            Expr::Literal(value) => self.tracer.literal(value),
            Expr::Template(text, code) => Value::filled(text, self.values(code)),
            Expr::Name(name) => self.name(name),
            Expr::Member(object, key) => {
                let (object, key) = (self.value(object), self.key(key));
                self.member(&object, &key)
            }
            Expr::Call(callee, arguments) => self.step(|program| program.call(callee, arguments)),
            Expr::Object(entries) => self.object(entries),
            Expr::List(items) => match self.values(items).as_slice() {
                [Value::Match] => Value::Match,
                values => Value::from_operands(values),
            },
            Expr::Spread(operand) => Value::from_operands([&self.value(operand)]),
            Expr::Not(operand) => self.value(operand).negated(),
            Expr::Binary(operator @ ("&&" | "||"), left, right) => {
                let (left, mut result) = (self.value(left), Value::Unknown);
                self.fork(&left, |program, truth| {
                    if truth == (*operator == "&&") {
                        result = program.value(right);
                    }
                    Value::Unknown
                });
                self.tracer.operate(operator, left, result)
            }
            Expr::Binary(operator, left, right) => {
                let (left, right) = (self.value(left), self.value(right));
                self.tracer.operate(operator, left, right)
            }
            Expr::Choice(parts) => {
                let test = self.value(&parts[0]);
                self.fork(&test, |program, truth| program.value(&parts[if truth { 1 } else { 2 }]))
            }
            Expr::Assign(target, value) => self.assign(target, value),
            Expr::Function(function) => self.call_back(function, &Value::Unknown, Condition::Other),
            Expr::Comprehension(item, clauses) => {
                let tests: Vec<_> = clauses.iter().map(|clause| self.clause(clause)).collect();
                let item = self.value(item);
                match tests.into_iter().fold(Value::Bool(true), Value::and) {
                    Value::Bool(true) if item == Value::Match => item,
                    Value::Match => Value::Match,
                    test => Value::from_operands([&test, &item]),
                }
            }
        }
    }

    pub fn values(&mut self, exprs: &[Expr]) -> Vec<Value> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    /// Like [`value`](Self::value), but a literal key is no pattern.
    pub fn key(&mut self, key: &Expr) -> Value {
        if let Expr::Literal(key) = key { key.clone() } else { self.value(key) }
    }

    fn name(&mut self, name: &str) -> Value {
        if let Some(value) = self.tracer.variables.get(name) {
            return value.clone();
        }
        let is_python = self.language == Language::Python;
        if is_python && MODULES.contains(&name) && !self.source.contains("import *") {
            self.tracer.stumble(Stumble::NotImported(name.into()), self.tracer.exit_fate);
        }
        if name == "__name__" { Value::text("__main__") } else { Value::Outside(name.into()) }
    }

    fn object(&mut self, entries: &[(Option<Expr>, Expr)]) -> Value {
        let mut object = Object::default();
        for (key, value) in entries {
            match key {
                Some(key) => object.insert(&self.value(key), self.value(value)),
                None => object.spread(self.value(value)),
            }
        }
        Value::Object(object).bounded()
    }

    fn assign(&mut self, target: &Expr, value: &Expr) -> Value {
        if let (Some(name), Expr::Function(function)) = (target.name(), value) {
            self.functions.insert(name.into(), function.clone());
            return Value::Unknown;
        }
        let value = self.value(value);
        self.bind(target, value.clone());
        value
    }

    pub fn bind(&mut self, pattern: &Expr, value: Value) {
        match pattern {
            Expr::Name(name) => drop(self.tracer.variables.insert(name.clone(), value)),
            Expr::Assign(pattern, _) | Expr::Spread(pattern) => self.bind(pattern, value),
            Expr::List(patterns) => {
                patterns.iter().for_each(|it| self.bind(it, Value::from_operands([&value])));
            }
            Expr::Object(entries) => {
                for (key, pattern) in entries {
                    let key = key.as_ref().map(|key| self.key(key)).unwrap_or_default();
                    let member = self.member(&value, &key);
                    self.bind(pattern, member);
                }
            }
            Expr::Member(owner, key) => match (self.value(owner), self.key(key)) {
                (Value::Outside(name), key) if name == "process" && key.may_be("exitCode") => {
                    self.tracer
                        .record(Act::Exit(value.spelt().parse().ok(), self.tracer.exit_fate));
                }
                (Value::Object(mut object), key) => {
                    object.insert(&key, value);
                    self.bind(owner, Value::Object(object).bounded());
                }
                (Value::Either(_), _) => self.bind(owner, Value::Unknown),
                _ => {}
            },
            _ => {}
        }
    }

    /// Follows a call of one of the program's own functions.
    pub fn enter(&mut self, function: &Rc<Function>, arguments: &[(Option<&str>, Value)]) -> Value {
        if self.calls.iter().any(|(open, _)| Rc::ptr_eq(open, function)) {
            return Value::Unknown;
        }
        let (outer, line) = (self.tracer.variables.clone(), self.tracer.at.line);
        let mut positional = arguments.iter().filter(|(name, _)| name.is_none());
        let mut names = Vec::new();
        for parameter in function.parameters.iter().filter(|it| it.name() != Some("self")) {
            let (pattern, default) = match parameter {
                Expr::Assign(pattern, default) => (&**pattern, &**default),
                _ if self.language == Language::Python => (parameter, &Expr::UNKNOWN),
                _ => (parameter, &Expr::NOTHING),
            };
            let named =
                || arguments.iter().find(|(name, _)| name.is_some() && *name == pattern.name());
            let given = positional.next().or_else(named).map(|(_, value)| value.clone());
            let value = given.unwrap_or_else(|| self.value(default));
            self.bind(pattern, value);
            names.extend(pattern.name());
        }
        self.calls.push((function.clone(), Vec::new()));
        self.block(&function.body);
        let returned = self.calls.pop().map(|(_, returned)| returned).unwrap_or_default();
        self.tracer.at.line = line;
        let shadowed = outer.into_iter().filter(|(name, _)| names.contains(&name.as_str()));
        self.tracer.variables.extend(shadowed);
        self.tracer.come_back(returned, Value::Nothing)
    }

    /// Follows a function that something else may call with `argument`.
    pub fn call_back(
        &mut self,
        function: &Rc<Function>,
        argument: &Value,
        when: Condition,
    ) -> Value {
        let mut result = Value::Unknown;
        let arguments = vec![(None, argument.clone()); function.parameters.len()];
        self.maybe(when, |program| result = program.enter(function, &arguments));
        result
    }
}
