//! The state that the readers of all languages share while they follow one hook.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::Surroundings;
use super::code;
use super::reader::Reader;
use super::trace::{Act, Branch, Fate, Sink, Spot, Step, Stumble, Trace};
use super::value::{Condition, Either, Value};

/// What a function may return, and when.
pub type Returns = Vec<(Condition, Value)>;

pub struct Tracer<'a> {
    pub surroundings: &'a Surroundings,
    pub trace: Trace,
    pub at: Spot,
    pub streams: Streams,
    /// What becomes of the exit code of the process that is being followed.
    pub exit_fate: Fate,
    /// The working directory, once the hook has changed it. `Some(None)` is an unknown one.
    pub moved_to: Option<Option<PathBuf>>,
    pub variables: HashMap<String, Value>,
    pub flow: Flow,
    /// The programs and files whose presence the hook tests for itself.
    pub looked_for: Vec<String>,
    pub(super) captured: Vec<Vec<(Vec<Branch>, Value)>>,
    pub(super) branches: Vec<Branch>,
    pub(super) statements: usize,
    pub(super) depth: usize,
    pub(super) branch_count: usize,
}

#[derive(Debug, Clone)]
pub struct Streams {
    pub input: Input,
    pub output: Sink,
    pub errors: Sink,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Input {
    /// The hook's own standard input.
    Event,
    Piped(Value),
    /// The interpreter has read its script from there.
    OwnSource,
}

/// Whether the next statement is reached.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flow {
    Running,
    Skipping,
    Returned,
    Exited,
}

impl<'a> Tracer<'a> {
    pub fn new(surroundings: &'a Surroundings) -> Self {
        let variables = surroundings.variables.iter();
        Self {
            surroundings,
            trace: Trace::default(),
            at: Spot::default(),
            streams: Streams { input: Input::Event, output: Sink::Stdout, errors: Sink::Stderr },
            exit_fate: Fate::Kept,
            moved_to: None,
            variables: variables.map(|(name, value)| (name.clone(), value.clone())).collect(),
            flow: Flow::Running,
            looked_for: Vec::new(),
            captured: Vec::new(),
            branches: Vec::new(),
            statements: 0,
            depth: 0,
            branch_count: 0,
        }
    }

    pub fn record(&mut self, act: Act) {
        if self.flow == Flow::Running {
            let (at, branches) = (self.at.clone(), self.branches.clone());
            self.trace.steps.push(Step { act, at, branches });
        }
    }

    pub fn stumble(&mut self, stumble: Stumble, fate: Fate) {
        self.record(Act::Stumble(stumble, fate));
    }

    pub fn gap(&mut self, reason: String) {
        if !self.trace.gaps.contains(&reason) {
            self.trace.gaps.push(reason);
        }
    }

    /// What the innermost branch depends on, loops aside.
    pub fn condition(&self) -> Condition {
        let mut conditions = self.branches.iter().map(|branch| branch.condition);
        conditions.rfind(|&condition| condition != Condition::Routine).unwrap_or(Condition::Other)
    }

    /// The folder that a relative path starts from, if it is known.
    pub fn cwd(&self) -> Option<&Path> {
        self.moved_to.as_ref().map_or(Some(&self.surroundings.cwd), Option::as_deref)
    }

    pub fn read_input(&mut self) -> Value {
        match self.streams.input.clone() {
            Input::OwnSource => {
                self.record(Act::ReadOwnSource);
                Value::Unknown
            }
            Input::Piped(piped) => piped,
            Input::Event => {
                self.record(Act::ReadStdin);
                Value::whole_event()
            }
        }
    }

    /// An environment or shell variable.
    pub fn read_variable(&mut self, name: &str) -> Value {
        self.variables.get(name).cloned().unwrap_or_else(|| {
            self.record(Act::ReadUnset(name.into()));
            Value::Unknown
        })
    }

    pub fn member(&mut self, value: &Value, key: &str) -> Value {
        match value {
            Value::Event(path) => {
                let path = [path.as_slice(), &[key.into()]].concat();
                self.record(Act::ReadField(path.clone()));
                if path == ["hook_event_name"] {
                    Value::text(&self.surroundings.event)
                } else {
                    Value::Event(path)
                }
            }
            Value::Object(object) => object.get(key).cloned().unwrap_or_default(),
            Value::Either(either) => {
                match [&either.then, &either.otherwise].map(|it| self.member(it, key)) {
                    [field @ Value::Event(_), _] | [_, field @ Value::Event(_)] => field,
                    [then, otherwise] => Value::either(either.condition, then, otherwise),
                }
            }
            Value::Outside(name) => Value::Outside(format!("{name}.{key}")),
            _ => Value::from_operands([value]),
        }
    }

    /// Notes a constant of the script as something that the event may be compared with.
    pub fn literal(&mut self, value: &Value) -> Value {
        self.trace.patterns.extend(value.known().map(str::to_owned));
        value.clone()
    }

    pub fn operate(&mut self, operator: &str, left: Value, right: Value) -> Value {
        if let ("==", Value::Event(path), Some(text)) = (operator, &left, right.known()) {
            self.record(Act::Compare(path.clone(), text.into()));
        }
        match (operator, left, right) {
            ("==", left, right) => left.equals(&right),
            ("in", left, right) => left.compared(&right),
            ("||", left, right) => left.or(right),
            ("&&", left, right) => left.and(right),
            ("<", Value::Number(left), Value::Number(right)) => Value::Bool(left < right),
            (">", Value::Number(left), Value::Number(right)) => Value::Bool(left > right),
            (">", left, Value::Number(0)) => left,
            ("+" | "|", Value::Object(mut left), right) => {
                left.spread(right);
                Value::Object(left).bounded()
            }
            ("+", left @ Value::Text(_), right) | ("+", left, right @ Value::Text(_)) => {
                Value::joined(vec![left, right])
            }
            ("%", Value::Text(format), values) => Value::formatted(&format, vec![values]),
            (_, left, right) => Value::from_operands([&left, &right]),
        }
    }

    pub fn print(&mut self, sink: Sink, value: Value) {
        match (sink, value) {
            (_, Value::Nothing) => {}
            (Sink::Captured, value) => {
                let print = (self.branches.clone(), value);
                self.captured.last_mut().into_iter().for_each(|it| it.push(print.clone()));
            }
            (_, Value::Either(either)) => {
                let Either { condition, then, otherwise } = *either;
                self.within(condition, |it| it.print(sink, then));
                self.within(condition.opposite(), |it| it.print(sink, otherwise));
            }
            (_, Value::Text(text)) => {
                let value = code::json_in(&text).map_or(Value::Text(text), Value::Object);
                self.record(Act::Print(sink, value));
            }
            (_, value) => self.record(Act::Print(sink, value)),
        }
    }

    pub fn exit(&mut self, code: &Value) {
        match code {
            Value::Either(either) => {
                self.fork_on([either.condition, either.condition.opposite()], |tracer, first| {
                    tracer.exit(if first { &either.then } else { &either.otherwise });
                    Value::Unknown
                });
            }
            Value::Null | Value::Nothing => self.record(Act::Exit(Some(0), self.exit_fate)),
            _ => self.record(Act::Exit(code.spelt().parse().ok(), self.exit_fate)),
        }
        self.flow = Flow::Exited;
    }

    /// Leaves a function or the body of a loop.
    pub fn leave(&mut self, flow: Flow) {
        self.record(Act::Leave);
        self.flow = self.flow.max(flow);
    }

    /// The result of a function that has ended: one that it `returned`, or that of its `last` line.
    pub fn come_back(&mut self, mut returned: Returns, last: Value) -> Value {
        match self.flow {
            Flow::Running => returned.push((Condition::Other, last)),
            Flow::Exited => {}
            _ => self.flow = Flow::Running,
        }
        let last = returned.pop().map(|(_, value)| value).unwrap_or_default();
        returned.into_iter().rfold(last, |rest, (when, value)| Value::either(when, value, rest))
    }
}
