//! Simple commands: expands one, lists it, and hands it to a function, builtin or program.

use std::ops::Range;

use super::{Shell, Status};
use crate::limits::{self, Fault};
use crate::syntax::{Simple, Stage};
use crate::{Command, Options, Word, holes, programs};

/// A command that has been listed. Its words may still hold holes.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    /// Its place in the list.
    pub index: usize,
    pub words: &'a [Word],
}

impl<'a> Call<'a> {
    pub fn program(&self) -> &'a str {
        self.words.first().map_or("", Word::base_name)
    }

    pub fn args(&self) -> &'a [Word] {
        self.words.get(1..).unwrap_or_default()
    }
}

impl Shell<'_> {
    pub(super) fn simple(&mut self, simple: &Simple, stage: &Stage) -> Status {
        self.used_guess = false;
        let listed = self.commands.len();
        let mut words = self.expand_words(&simple.words);
        words.extend(simple.declared.iter().map(|assignment| self.declared(assignment)));
        let redirections = self.open(&stage.redirects);
        if words.is_empty() {
            let assigned = simple.assignments.iter().map(|a| self.assign(a)).collect::<Vec<_>>();
            // The status is that of the last substitution, if there is one.
            let status =
                if self.commands.len() == listed { Status::Success } else { Status::Unknown };
            let index = self.record(&[], stage.span.clone());
            let assigned = self.shown(&assigned);
            if let Some(command) = self.commands.get_mut(index) {
                command.assignments = assigned;
            }
            return self.redirected(index, redirections, |_| status);
        }
        if matches!(&words[..], [only] if only.text == "exec") {
            self.input = redirections.input.clone().or(self.input.take());
        }
        let saved = self.assign_for_one_command(&simple.assignments);
        let others = self.other_readings(simple, &words);
        let status = self.redirected(self.commands.len(), redirections, |shell| {
            let status = shell.start(&words, stage.span.clone(), true);
            for words in &others {
                // With several readings, no jump is certain.
                shell.jump = None;
                shell.run(words);
                shell.jump = None;
            }
            if others.is_empty() { status } else { Status::Unknown }
        });
        self.scope.restore(saved);
        status
    }

    /// Lists and follows a command that another one starts.
    pub fn run(&mut self, words: &[Word]) {
        span_of(words).and_then(|span| self.nested(|shell| shell.start(words, span, true)));
    }

    /// The same for `command` and other programs, which cannot start a function.
    pub fn run_program(&mut self, words: &[Word]) {
        span_of(words).and_then(|span| self.nested(|shell| shell.start(words, span, false)));
    }

    fn start(&mut self, words: &[Word], span: Range<usize>, sees_functions: bool) -> Status {
        let name = words.first().filter(|_| sees_functions).map_or("", |word| &word.text);
        let function = self.scope.functions.get(name).cloned();
        // A function hides the program of its name.
        let is_program = function.as_ref().is_none_or(|function| function.guessed);
        let call = Call { index: self.record(if is_program { words } else { &[] }, span), words };
        self.follow_alias(call, name);
        let Some(function) = function else { return self.dispatch(call) };
        if is_program {
            self.perhaps(false, |shell| shell.dispatch(call));
        }
        self.call_function(call, &function.body);
        Status::Unknown
    }

    /// Adds a command to the list and returns its index.
    pub fn record(&mut self, words: &[Word], span: Range<usize>) -> usize {
        let index = self.commands.len();
        if index == limits::COMMANDS {
            self.halt(Fault::TooLong);
        }
        let exported = self.exported();
        let command = Command {
            words: self.shown(words),
            assignments: self.shown(&exported),
            span,
            cwd: self.scope.cwd.clone(),
            stdin: self.input.clone().and_then(|input| self.show_known(&input)),
            background: self.background,
            piped: self.output.piped,
            remote: self.scope.remote,
            ..Command::default()
        };
        if self.spend(self.scope.weight()) {
            self.commands.push(command);
        }
        index
    }

    /// Notes `text` as the standard input of a command that is listed already.
    pub fn receive(&mut self, call: Call<'_>, text: &str) {
        let text = self.show_known(text);
        if let Some(command) = self.commands.get_mut(call.index) {
            command.stdin = text;
        }
    }

    fn shown(&mut self, words: &[Word]) -> Vec<Word> {
        let show = |word: &Word| Word {
            text: self.show(&word.text),
            known: !holes::any(&word.text),
            span: word.span.clone(),
            editable: word.editable,
        };
        words.iter().map(show).collect()
    }

    fn dispatch(&mut self, call: Call<'_>) -> Status {
        if !self.spend(Options::cost(call.args())) {
            return Status::Unknown;
        }
        if holes::only(call.program()) {
            self.evaluates(self.host.unwrap_or(call.index), call.program());
            // In `eval "$(tool)"`, unknown code runs in this very shell.
            if self.host.is_some() {
                self.doubt_variables();
            }
        }
        self.builtin(call).unwrap_or_else(|| {
            programs::follow(self, call);
            Status::Unknown
        })
    }

    /// Notes that the command at `index` runs `code`, in which other commands' output may stand.
    pub fn evaluates(&mut self, index: usize, code: &str) {
        let sources = self.sources(code);
        if let Some(command) = self.commands.get_mut(index) {
            command.evaluates.extend(sources);
            command.evaluates.sort_unstable();
            command.evaluates.dedup();
        }
    }
}

/// The part of the line that holds all of `words`.
pub fn span_of(words: &[Word]) -> Option<Range<usize>> {
    let spans = words.iter().map(|word| word.span.clone());
    spans.reduce(|all, span| all.start.min(span.start)..all.end.max(span.end))
}
