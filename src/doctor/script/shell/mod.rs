//! Follows a shell script: its branches, its streams, and what becomes of each exit status.
//!
//! A command's value is its success, as a condition.

mod builtins;
mod conditions;
mod flow;
mod programs;
mod redirects;
mod words;

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;
use std::rc::Rc;

use hookwright_shell::syntax::{self, Node, Origin, Simple, Stage};

use super::locate::Word;
use super::reader::Reader;
use super::trace::{Act, Fate, Sink, Spot, Stumble};
use super::tracer::{Flow, Returns, Tracer};
use super::value::{Condition, HOLE, Value};

struct Shell<'t, 'a> {
    tracer: &'t mut Tracer<'a>,
    script: Script,
    arguments: Vec<Value>,
    functions: HashMap<String, (Script, Rc<Stage>)>,
    /// The functions that are being followed.
    calls: Vec<Call>,
    /// The shell is dash, which lacks bash's additions.
    is_dash: bool,
    /// `set -e`
    exits_on_failure: bool,
    /// `set -o pipefail`
    pipes_fail: bool,
}

struct Call {
    name: String,
    /// What becomes of a failure that it returns.
    fate: Fate,
    returned: Returns,
}

/// Shell code, and where it stands.
#[derive(Clone)]
struct Script {
    text: Rc<str>,
    newlines: Rc<[usize]>,
    start: Spot,
}

/// Follows `source` as the shell `name` would run it.
pub fn follow(tracer: &mut Tracer<'_>, name: &str, source: &str, arguments: &[Value]) {
    let sh_is_dash = || Path::new("/bin/sh").canonicalize().is_ok_and(|it| it.ends_with("dash"));
    let mut shell = Shell {
        script: Script::new(source, tracer),
        arguments: arguments.to_vec(),
        functions: HashMap::new(),
        calls: Vec::new(),
        is_dash: name == "dash" || name == "sh" && sh_is_dash(),
        exits_on_failure: false,
        pipes_fail: false,
        tracer,
    };
    let fate = shell.tracer.exit_fate;
    shell.run_script(name != "zsh" && !source.contains(HOLE), fate);
}

impl Script {
    fn new(text: &str, tracer: &Tracer<'_>) -> Self {
        let newlines = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
        Self { text: text.into(), newlines, start: tracer.at.clone() }
    }

    fn line(&self, offset: usize) -> usize {
        self.start.line + self.newlines.partition_point(|&newline| newline < offset)
    }

    fn written(&self, span: &Range<usize>) -> &str {
        self.text.get(span.clone()).unwrap_or_default()
    }
}

impl<'a> Reader<'a> for Shell<'_, 'a> {
    fn tracer(&mut self) -> &mut Tracer<'a> {
        self.tracer
    }
}

impl Shell<'_, '_> {
    /// `is_bash` says that what bash cannot parse is a fault of the script.
    fn run_script(&mut self, is_bash: bool, fate: Fate) {
        let mut gaps = Vec::new();
        let (list, _) = syntax::parse(&self.script.text, Origin::At(0), &mut gaps);
        // A shell runs each command as it reads it, so what follows an `exit` is never parsed.
        let status = self.list(&list, fate);
        self.end_with_test(&list, &status, fate);
        let Some(gap) = gaps.last().filter(|_| self.tracer.flow == Flow::Running) else { return };
        let text = self.script.text.trim_end();
        match text.strip_suffix(&gap.text).filter(|_| is_bash && gap.reason.contains("syntax")) {
            Some(read) => {
                self.tracer.at.line = self.script.line(read.len());
                self.tracer.stumble(Stumble::Syntax, fate);
            }
            None => self.tracer.gap("its shell code could not be understood".into()),
        }
    }

    /// A hook that does nothing but test the event has that test's status as its verdict.
    fn end_with_test(&mut self, list: &[syntax::Chain], status: &Value, fate: Fate) {
        let is_bare = list.last().is_some_and(|chain| match &chain.pipelines[..] {
            [only] => {
                only.stages.iter().all(|it| matches!(it.node, Node::Simple(_) | Node::Test(_)))
            }
            _ => false,
        });
        let has_effect = self.tracer.trace.has(|act| match act {
            Act::Print(sink, _) => *sink != Sink::Discarded,
            _ => matches!(act, Act::WriteFile | Act::Run(_)),
        });
        if is_bare && !has_effect && matches!(status, Value::Match | Value::Derived) {
            self.within(Condition::Matched, |it| it.tracer.record(Act::Exit(Some(1), fate)));
        }
    }

    fn bashism(&mut self, what: &'static str) {
        if self.is_dash {
            self.tracer.stumble(Stumble::Bashism(what), self.tracer.exit_fate);
        }
    }

    fn simple(&mut self, simple: &Simple, fate: Fate) -> Value {
        let words = self.words(&simple.words);
        simple.assignments.iter().chain(&simple.declared).for_each(|it| self.assign(it));
        let Some((name, arguments)) = words.split_first() else { return Value::Unknown };
        self.enter(name.text(), arguments, fate)
            .or_else(|| self.builtin(name.text(), arguments, fate))
            .unwrap_or_else(|| self.program(name, arguments, fate))
    }

    fn assign(&mut self, assignment: &syntax::Assignment) {
        let name = &assignment.name;
        let mut value = match &assignment.value {
            syntax::Value::Scalar(word) => {
                let value = self.whole_word(word).value;
                self.tracer.literal(&value)
            }
            syntax::Value::Array(items) => {
                self.bashism("an array");
                self.any_of(items)
            }
        };
        if assignment.append || assignment.index.is_some() {
            let old = self.tracer.variables.get(name);
            value = Value::from_operands(old.into_iter().chain([&value]));
        }
        self.tracer.variables.insert(name.clone(), value);
    }

    /// One of `items`, each of which may be a pattern.
    fn any_of(&mut self, items: &[syntax::Word]) -> Value {
        let words = self.words(items);
        let values: Vec<_> = words.iter().map(|word| self.tracer.literal(&word.value)).collect();
        Value::from_operands(&values)
    }

    /// Follows a call of one of the script's own functions, if `name` is one.
    fn enter(&mut self, name: &str, arguments: &[Word], fate: Fate) -> Option<Value> {
        let (script, body) = self.functions.get(name).cloned()?;
        if self.calls.iter().any(|open| open.name == name) {
            return Some(Value::Unknown);
        }
        self.calls.push(Call { name: name.into(), fate, returned: Vec::new() });
        let outer = std::mem::replace(&mut self.arguments, values(arguments));
        let last = self.in_script(script, |shell| shell.stage(&body, fate));
        self.arguments = outer;
        let returned = self.calls.pop()?.returned;
        Some(self.tracer.come_back(returned, last))
    }

    fn in_script<T>(&mut self, script: Script, body: impl FnOnce(&mut Self) -> T) -> T {
        let at = std::mem::replace(&mut self.tracer.at, script.start.clone());
        let outer = std::mem::replace(&mut self.script, script);
        let result = body(self);
        (self.script, self.tracer.at) = (outer, at);
        result
    }

    fn print(&mut self, value: Value) {
        self.tracer.print(self.tracer.streams.output, value);
    }
}

fn values(words: &[Word]) -> Vec<Value> {
    words.iter().map(|word| word.value.clone()).collect()
}

fn operands(words: &[Word]) -> Vec<&Word> {
    words.iter().filter(|word| !word.is_flag()).collect()
}
