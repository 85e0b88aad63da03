//! Follows a Python or JavaScript program through its statements, branches and own functions.

use std::collections::HashMap;
use std::rc::Rc;

use super::Language;
use super::parser::Parser;
use super::tree::{Expr, Form, Function, Statement};
use crate::doctor::mentions;
use crate::doctor::script::reader::Reader;
use crate::doctor::script::trace::{Act, Fate};
use crate::doctor::script::tracer::{Flow, Returns, Tracer};
use crate::doctor::script::value::{Condition, Value};

/// Ways to handle an error that no `try` catches.
const LAST_RESORTS: &str = ".catch(|uncaughtexception|unhandledrejection|excepthook";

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
    /// How many objects it has made.
    pub objects: usize,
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
        objects: 0,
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
            Form::Expr(expr) => self.discard(expr),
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
            Form::Try { body, handlers, swallows_exit } => {
                self.attempt(body, handlers, *swallows_exit)
            }
            Form::Define(name, function) => {
                drop(self.functions.insert(name.clone(), function.clone()))
            }
            Form::Import(names) => names.iter().for_each(|(local, name)| self.import(local, name)),
            Form::Return(result) => {
                let result = (self.tracer.condition(), self.result(result));
                if let Some((_, results)) = self.calls.last_mut() {
                    results.push(result);
                }
                self.tracer.leave(Flow::Returned);
            }
            Form::Throw(error) => self.throw(error),
            Form::Skip => self.tracer.leave(Flow::Skipping),
        }
    }

    /// A bare `main()` drops the exit code that it returns.
    fn discard(&mut self, expr: &Expr) {
        let result = self.value(expr);
        let is_main = matches!(expr, Expr::Call(callee, _) if callee.name() == Some("main"));
        if is_main && result.options().contains(&&Value::Number(2)) {
            self.tracer.record(Act::Exit(Some(2), Fate::Swallowed));
        }
    }

    fn attempt(&mut self, body: &[Statement], handlers: &[Vec<Statement>], swallows_exit: bool) {
        let exit_fate = self.tracer.exit_fate;
        self.tracer.exit_fate = if swallows_exit { Fate::Swallowed } else { exit_fate };
        self.attempts += 1;
        self.block(body);
        self.tracer.exit_fate = exit_fate;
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
        } else if self.attempts > 0 || mentions(self.source, LAST_RESORTS) {
            self.tracer.leave(Flow::Returned);
        } else {
            self.tracer.print(self.tracer.streams.errors, message);
            self.tracer.exit(&Value::Number(1));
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
        for (name, value) in shadowed {
            let now = self.tracer.variables.get(&name).and_then(Value::identity);
            if now.is_none() || now != value.identity() {
                self.tracer.variables.insert(name, value);
            }
        }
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
