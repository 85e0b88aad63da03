//! Follows a jq filter.

use std::collections::HashMap;

use super::Language;
use super::parser::Parser;
use super::tree::Expr;
use crate::doctor::script::tracer::Tracer;
use crate::doctor::script::value::{Object, Value};

/// What `filter` gives for `input`. `named` holds `--arg` and its kin, each name with its `$`.
pub fn follow(
    tracer: &mut Tracer<'_>,
    filter: &str,
    input: &Value,
    named: HashMap<String, Value>,
) -> Value {
    match Parser::whole(filter, Language::Jq, Parser::sequence) {
        Ok(filter) => Jq { tracer, named }.value(&filter, input),
        Err(_) => {
            tracer.gap("one of its jq filters could not be followed".into());
            Value::from_operands([input])
        }
    }
}

struct Jq<'t, 'a> {
    tracer: &'t mut Tracer<'a>,
    named: HashMap<String, Value>,
}

impl Jq<'_, '_> {
    fn value(&mut self, expr: &Expr, input: &Value) -> Value {
        match expr {
            Expr::Literal(value) => self.tracer.literal(value),
            Expr::Template(text, code) => Value::filled(text, self.values(code, input)),
            Expr::Name(name) => self.name(name, input),
            Expr::Member(object, key) => {
                let (object, key) = (self.value(object, input), self.value(key, input));
                match (&object, key.known()) {
                    (Value::Outside(_), Some(name)) => self.tracer.read_variable(name),
                    (_, Some(key)) => self.tracer.member(&object, key),
                    _ => Value::from_operands([&object]),
                }
            }
            Expr::Call(function, arguments) => self.call(function.name(), arguments, input),
            Expr::Object(entries) => {
                let mut object = Object::default();
                for (key, value) in entries {
                    let key = key.as_ref().map(|key| self.value(key, input)).unwrap_or_default();
                    object.insert(&key, self.value(value, input));
                }
                Value::Object(object).bounded()
            }
            Expr::Not(operand) => self.value(operand, input).negated(),
            Expr::Binary("|", left, right) => match self.value(left, input) {
                Value::Either(it) if it.otherwise == Value::Nothing => {
                    Value::either(it.condition, self.value(right, &it.then), Value::Nothing)
                }
                piped => self.value(right, &piped),
            },
            Expr::Binary(operator, left, right) => {
                let (left, right) = (self.value(left, input), self.value(right, input));
                self.tracer.operate(operator, left, right)
            }
            Expr::Choice(parts) => {
                let [test, then, otherwise] = parts.each_ref().map(|it| self.value(it, input));
                Value::either(test.condition(), then, otherwise)
            }
            Expr::Assign(name, value) => {
                let value = self.value(value, input);
                self.named.insert(name.name().unwrap_or_default().into(), value);
                input.clone()
            }
            Expr::List(items) => Value::from_operands(&self.values(items, input)),
            Expr::Spread(_) | Expr::Function(_) | Expr::Comprehension(..) => Value::Unknown,
        }
    }

    fn values(&mut self, exprs: &[Expr], input: &Value) -> Vec<Value> {
        exprs.iter().map(|expr| self.value(expr, input)).collect()
    }

    fn name(&mut self, name: &str, input: &Value) -> Value {
        match name {
            "." | "tojson" | "tostring" | "json" => input.clone(),
            "not" => input.negated(),
            "env" | "$ENV" => Value::Outside(name.into()),
            "input" | "inputs" => self.tracer.read_input(),
            _ => self.named.get(name).cloned().unwrap_or_else(|| Value::from_operands([input])),
        }
    }

    fn call(&mut self, function: Option<&str>, arguments: &[Expr], input: &Value) -> Value {
        // In these, `.` stands for an item of the input.
        let per_item = matches!(function, Some("map" | "any" | "all" | "with_entries" | "sort_by"));
        let arguments = self.values(arguments, if per_item { &Value::Derived } else { input });
        match (function.unwrap_or_default(), arguments.as_slice()) {
            ("select", [test]) => Value::either(test.condition(), input.clone(), Value::Nothing),
            ("test" | "contains" | "startswith" | "endswith" | "match", [pattern, ..]) => {
                input.compared(pattern)
            }
            _ => Value::from_operands(arguments.iter().chain([input])),
        }
    }
}
