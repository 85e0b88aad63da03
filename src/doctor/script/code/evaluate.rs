//! Works out the values of expressions.

use super::Language;
use super::follow::Program;
use super::tree::Expr;
use crate::doctor::among;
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
                match (*operator, &right) {
                    ("in", Value::Outside(name)) if name == "sys.argv" => self.has_argument(&left),
                    _ => self.tracer.operate(operator, left, right),
                }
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
        self.objects += 1;
        let mut object = Object { identity: Some(self.objects), ..Object::default() };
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

    /// Gives `place` a new value, and so too every other name for the object that was there.
    pub fn change(&mut self, place: &Expr, identity: Option<usize>, new: Value) {
        let Some(identity) = identity else { return self.bind(place, new) };
        for value in self.tracer.variables.values_mut() {
            value.replace(identity, &new);
            *value = std::mem::take(value).bounded();
        }
    }

    /// What a function returns. A tuple keeps its items, as the members "0", "1" and so on.
    pub fn result(&mut self, expr: &Expr) -> Value {
        let items = match expr {
            Expr::List(items) if items.len() > 1 => items,
            _ => return self.value(expr),
        };
        let items = self.values(items).into_iter().enumerate();
        let members = items.map(|(at, item)| (at.to_string(), item)).collect();
        Value::Object(Object { members, open: true, identity: None }).bounded()
    }

    pub fn bind(&mut self, pattern: &Expr, value: Value) {
        match pattern {
            Expr::Name(name) => drop(self.tracer.variables.insert(name.clone(), value)),
            Expr::Assign(pattern, default) if value == Value::Nothing => {
                let default = self.value(default);
                self.bind(pattern, default);
            }
            Expr::Assign(pattern, _) | Expr::Spread(pattern) => self.bind(pattern, value),
            Expr::List(patterns) => {
                for (at, pattern) in patterns.iter().enumerate() {
                    let whole =
                        if matches!(value, Value::Event(_)) { &Value::Derived } else { &value };
                    let item = self.tracer.member(whole, &at.to_string());
                    self.bind(pattern, item);
                }
            }
            Expr::Object(entries) => {
                for (key, pattern) in entries {
                    let key = key.as_ref().map(|key| self.key(key)).unwrap_or_default();
                    let member = match (&value, key.known()) {
                        (Value::Object(it), Some(key)) if !it.open && it.get(key).is_none() => {
                            Value::Nothing
                        }
                        _ => self.member(&value, &key),
                    };
                    self.bind(pattern, member);
                }
            }
            Expr::Member(owner, key) => match (self.value(owner), self.key(key)) {
                (Value::Outside(name), key) if name == "process" && key.may_be("exitCode") => {
                    self.tracer
                        .record(Act::Exit(value.spelt().parse().ok(), self.tracer.exit_fate));
                }
                (Value::Outside(name), key)
                    if among("sys console", &name) && among("stdout log", &key.spelt()) =>
                {
                    self.lose_output()
                }
                (Value::Object(mut object), key) => {
                    object.insert(&key, value);
                    self.change(owner, object.identity, Value::Object(object).bounded());
                }
                (Value::Either(_), _) => self.bind(owner, Value::Unknown),
                _ => {}
            },
            _ => {}
        }
    }
}
