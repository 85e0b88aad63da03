//! Following branches, child processes and caught output, for the reader of any language.

use std::collections::HashMap;

use super::trace::{Branch, Fate, Sink};
use super::tracer::{Flow, Tracer};
use super::value::{Condition, Value};

/// How many statements of one hook are followed, calls included.
const MAX_STATEMENTS: usize = 20_000;
const MAX_DEPTH: usize = 100;

/// The reader of one language.
pub trait Reader<'a>: Sized {
    fn tracer(&mut self) -> &mut Tracer<'a>;

    /// Follows both arms of a choice, or the only one that `test` leaves possible.
    fn fork(&mut self, test: &Value, mut arm: impl FnMut(&mut Self, bool) -> Value) -> Value {
        match test.truth() {
            Some(truth) => arm(self, truth),
            None => self.fork_on([test.condition(), test.condition().opposite()], arm),
        }
    }

    fn fork_on(
        &mut self,
        conditions: [Condition; 2],
        mut arm: impl FnMut(&mut Self, bool) -> Value,
    ) -> Value {
        let before = self.tracer().variables.clone();
        let then = self.within(conditions[0], |reader| arm(reader, true));
        let tracer = self.tracer();
        let then_variables = std::mem::replace(&mut tracer.variables, before);
        let then_flow = std::mem::replace(&mut tracer.flow, Flow::Running);
        let otherwise = self.within(conditions[1], |reader| arm(reader, false));
        self.tracer().join(conditions[0], then_variables, then_flow);
        Value::either(conditions[0], then, otherwise)
    }

    /// Follows code that may not run: the body of a loop, a callback, a handler.
    fn maybe(&mut self, condition: Condition, mut body: impl FnMut(&mut Self)) {
        self.fork_on([condition; 2], |reader, taken| {
            if taken {
                body(reader);
                let flow = &mut reader.tracer().flow;
                *flow = if *flow == Flow::Skipping { Flow::Running } else { *flow };
            }
            Value::Unknown
        });
    }

    fn within<T>(&mut self, condition: Condition, body: impl FnOnce(&mut Self) -> T) -> T {
        let tracer = self.tracer();
        tracer.branch_count += 1;
        tracer.branches.push(Branch { id: tracer.branch_count, condition });
        let result = body(self);
        self.tracer().branches.pop();
        result
    }

    /// Follows one statement, if it is reached and the limits allow.
    fn step(&mut self, body: impl FnOnce(&mut Self) -> Value) -> Value {
        let tracer = self.tracer();
        tracer.statements += 1;
        if tracer.statements > MAX_STATEMENTS || tracer.depth > MAX_DEPTH {
            tracer.gap("it is too long or too deeply nested to follow".into());
            return Value::Unknown;
        }
        if tracer.flow != Flow::Running {
            return Value::Unknown;
        }
        tracer.depth += 1;
        let result = body(self);
        self.tracer().depth -= 1;
        result
    }

    /// Follows a child process or a subshell, whose exit code meets `fate`.
    fn child(&mut self, fate: Fate, body: impl FnOnce(&mut Self) -> Value) -> Value {
        let it = self.tracer();
        if it.flow != Flow::Running {
            return Value::Unknown;
        }
        let before = (it.at.clone(), it.streams.clone(), it.moved_to.clone(), it.variables.clone());
        let exit_fate = std::mem::replace(&mut it.exit_fate, fate);
        let status = body(self);
        let it = self.tracer();
        (it.at, it.streams, it.moved_to, it.variables) = before;
        (it.exit_fate, it.flow) = (exit_fate, Flow::Running);
        status
    }

    /// Follows `body` with its output caught, and returns its result and that output.
    fn capture<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> (T, Value) {
        let tracer = self.tracer();
        let output = std::mem::replace(&mut tracer.streams.output, Sink::Captured);
        tracer.captured.push(Vec::new());
        let result = body(self);
        let tracer = self.tracer();
        tracer.streams.output = output;
        let mut prints = tracer.captured.pop().unwrap_or_default();
        let printed = match prints.as_slice() {
            [(branches, _)] if *branches == tracer.branches => prints.remove(0).1,
            [(_, first @ Value::Event(_)), ..] => first.clone(),
            _ if prints.iter().flat_map(|it| &it.0).any(|it| it.condition.is_on_event()) => {
                Value::Derived
            }
            _ => Value::from_operands(prints.iter().map(|(_, value)| value)),
        };
        (result, printed)
    }
}

impl<'a> Reader<'a> for Tracer<'a> {
    fn tracer(&mut self) -> &mut Self {
        self
    }
}

impl Tracer<'_> {
    /// Merges the state after the first arm of a choice into the present one, after the second.
    fn join(&mut self, condition: Condition, then: HashMap<String, Value>, then_flow: Flow) {
        if self.flow == Flow::Exited {
            self.variables = then;
        } else if then_flow != Flow::Exited {
            for (name, value) in then {
                let merged = match self.variables.remove(&name) {
                    Some(otherwise) => Value::either(condition, value, otherwise),
                    None => value,
                };
                self.variables.insert(name, merged);
            }
        }
        self.flow = self.flow.min(then_flow);
    }
}
