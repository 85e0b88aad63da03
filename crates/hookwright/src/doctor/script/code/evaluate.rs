//! Works out the values of expressions.

use super::Language;
use super::follow::Program;
use super::tree::Expr;
use crate::doctor::script::reader::Reader;
use crate::doctor::script::trace::{Act, Stumble};
use crate::doctor::script::value::{Condition, Object, Value};

/// Python modules that hooks use, and forget to import.
const MODULES: [&str; 5] = ["json", "os", "re", "subprocess", "sys"];

impl Program<'_, '_> {
    /// The head of a loop, or a clause of a comprehension.
    pub fn clause(&mut self, clause: &Expr) -> Value {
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
        let mut object = Object { is_native: true, ..Object::default() };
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
}
