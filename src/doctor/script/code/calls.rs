//! Calls of functions and methods.

use std::rc::Rc;

use super::Language;
use super::follow::Program;
use super::tree::{Expr, Function};
use crate::doctor::among;
use crate::doctor::script::trace::Act;
use crate::doctor::script::value::{Condition, Value};

const TESTS: &str = "test search match fullmatch findall finditer includes startswith endswith \
                     startsWith endsWith has exec fnmatch";
/// Methods that leave a value as good as it was.
const HARMLESS: &str = "strip rstrip trim toString decode encode copy";
const FILE_READS: &str = "read_text read_bytes exists is_file isfile getsize stat readFileSync \
                          readFile existsSync statSync";
const FILE_WRITES: &str = "write_text mkdir touch unlink writeFileSync appendFileSync unlinkSync";

/// The arguments of a call, with their names if they have any.
pub struct Arguments<'e>(pub Vec<(Option<&'e str>, Value)>);

impl Arguments<'_> {
    pub fn positional(&self) -> impl Iterator<Item = &Value> {
        self.0.iter().filter(|(name, _)| name.is_none()).map(|(_, value)| value)
    }

    pub fn nth(&self, index: usize) -> Value {
        self.positional().nth(index).cloned().unwrap_or(Value::Nothing)
    }

    pub fn named(&self, key: &str) -> Option<&Value> {
        self.0.iter().find(|(name, _)| *name == Some(key)).map(|(_, value)| value)
    }

    pub fn line(&self) -> Value {
        Value::joined(self.positional().flat_map(|it| [it.clone(), Value::text(" ")]).collect())
    }
}

impl Program<'_, '_> {
    fn function_in(&self, expr: &Expr) -> Option<Rc<Function>> {
        match expr {
            Expr::Function(function) => Some(function.clone()),
            _ => self.functions.get(expr.name()?).cloned(),
        }
    }

    pub fn call(&mut self, callee: &Expr, exprs: &[Expr]) -> Value {
        let (owner, method) = match callee {
            Expr::Member(owner, key) => (Some(self.value(owner)), self.key(key).spelt()),
            _ => (None, String::new()),
        };
        let callbacks: Vec<_> = exprs.iter().filter_map(|it| self.function_in(it)).collect();
        let arguments = self.arguments(exprs);
        let is_library =
            matches!(&owner, Some(Value::Outside(name)) if name != "self" && name != "this");
        let own_method = self.functions.get(&method).filter(|_| !is_library && method != "get");
        if let Some(function) = own_method.cloned().or_else(|| self.function_in(callee)) {
            return self.enter(&function, &arguments.0);
        }
        let result = match &owner {
            Some(Value::Outside(name)) => self.library(&format!("{name}.{method}"), &arguments),
            Some(_) => None,
            None => match self.value(callee) {
                Value::Outside(name) => self.library(&name, &arguments),
                _ => None,
            },
        };
        let owner = owner.unwrap_or_default();
        let called_back = self.call_backs(&callbacks, &owner, &method, &arguments);
        if let (Expr::Member(place, _), Some(changed)) =
            (callee, self.changed(&owner, &method, &arguments))
        {
            self.change(place, owner.identity(), changed);
        }
        if let (true, [target, ..]) = (method == "assign", exprs) {
            self.change(target, arguments.nth(0).identity(), Value::Unknown);
        }
        result.or(called_back).unwrap_or_else(|| self.method(&owner, &method, &arguments))
    }

    fn arguments<'e>(&mut self, exprs: &'e [Expr]) -> Arguments<'e> {
        let arguments = exprs.iter().map(|expr| match expr {
            Expr::Assign(name, value) if self.language == Language::Python => {
                (name.name(), self.value(value))
            }
            Expr::Function(_) => (None, Value::Unknown),
            _ => (None, self.value(expr)),
        });
        Arguments(arguments.collect())
    }

    fn call_backs(
        &mut self,
        callbacks: &[Rc<Function>],
        owner: &Value,
        method: &str,
        arguments: &Arguments<'_>,
    ) -> Option<Value> {
        let event = arguments.nth(0);
        let on_failure =
            method == "catch" || event.may_be("error") || event.may_be("uncaughtException");
        let when = if on_failure { Condition::Rescue } else { Condition::Routine };
        let item = if method == "then" { owner.clone() } else { Value::from_operands([owner]) };
        let results: Vec<_> = callbacks.iter().map(|it| self.call_back(it, &item, when)).collect();
        match results.first()? {
            _ if matches!(owner, Value::Outside(_)) && method == "on" => Some(owner.clone()),
            Value::Match if among("some find filter", method) => Some(Value::Match),
            first if method == "then" => Some(first.clone()),
            _ => Some(Value::from_operands(&results)),
        }
    }

    /// What a method that changes its owner leaves of it.
    fn changed(&self, owner: &Value, method: &str, arguments: &Arguments<'_>) -> Option<Value> {
        match owner {
            Value::Object(_) | Value::Either(_) if among("update setdefault pop", method) => {
                Some(Value::Unknown)
            }
            _ if !among("append push add extend", method) => None,
            _ if self.tracer.condition() == Condition::Matched => Some(Value::Derived),
            _ => Some(Value::from_operands(arguments.positional().chain([owner]))),
        }
    }

    pub fn method(&mut self, owner: &Value, method: &str, arguments: &Arguments<'_>) -> Value {
        if among(FILE_READS, method) {
            self.awaits_event = false;
            self.tracer.record(Act::ReadFile);
            return Value::Unknown;
        }
        if among(FILE_WRITES, method) {
            self.tracer.record(Act::WriteFile);
        }
        let operands = Value::from_operands(arguments.positional().chain([owner]));
        match method {
            "get" => match self.member(owner, &arguments.nth(0)) {
                Value::Null | Value::Outside(_) => Value::Unknown,
                found => found,
            },
            "format" if matches!(owner, Value::Text(_)) => {
                Value::joined(vec![owner.clone(), operands])
            }
            _ if among(HARMLESS, method) => owner.clone(),
            _ if among(TESTS, method) => operands.compared(&Value::Unknown),
            _ => operands,
        }
    }
}
