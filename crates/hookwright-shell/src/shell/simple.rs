//! Simple commands: expands one, lists it, and hands it to a function, builtin or program.

use std::mem;
use std::ops::Range;

use super::{Jump, Shell, Status};
use crate::limits::{self, Fault};
use crate::syntax::{ExpansionKind, Part, Simple, Stage};
use crate::{Command, Word, holes, programs};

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
        let saved = self.assign_for_one_command(&simple.assignments);
        let may_vanish = self.starts_with_unset_variable(simple);
        let status = self.redirected(self.commands.len(), redirections, |shell| {
            let call = Call { index: shell.record(&words, stage.span.clone()), words: &words };
            if may_vanish {
                shell.run(call.args());
            }
            shell.call_function(call).unwrap_or_else(|| shell.dispatch(call))
        });
        self.scope.restore(saved);
        status
    }

    /// In `$SUDO rm x`, the program is `rm` when the variable is not set.
    fn starts_with_unset_variable(&mut self, simple: &Simple) -> bool {
        let Some([Part::Expansion(expansion)]) = simple.words.first().map(|word| &word.parts[..])
        else {
            return false;
        };
        matches!(&expansion.kind, ExpansionKind::Parameter(parameter)
            if !expansion.quoted && parameter.operator.is_empty() && self.values(&parameter.name).is_none())
    }

    /// Lists and follows a command that another one starts.
    pub fn run(&mut self, words: &[Word]) -> Status {
        let Some(span) = span_of(words) else { return Status::Success };
        let run = |shell: &mut Self| {
            let call = Call { index: shell.record(words, span), words };
            shell.call_function(call).unwrap_or_else(|| shell.dispatch(call))
        };
        self.nested(run).unwrap_or(Status::Unknown)
    }

    /// The same for `command` and other programs, which cannot start a function.
    pub fn run_program(&mut self, words: &[Word]) -> Status {
        let Some(name) = words.first().map(|word| word.text.as_str()) else {
            return Status::Success;
        };
        let function = self.scope.functions.remove_entry(name);
        let status = self.run(words);
        self.scope.functions.extend(function);
        status
    }

    /// Adds a command to the list and returns its index.
    pub(super) fn record(&mut self, words: &[Word], span: Range<usize>) -> usize {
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

    fn shown(&mut self, words: &[Word]) -> Vec<Word> {
        let show = |word: &Word| Word {
            text: self.show(&word.text),
            known: !holes::any(&word.text),
            span: word.span.clone(),
            editable: word.editable,
        };
        words.iter().map(show).collect()
    }

    fn call_function(&mut self, call: Call<'_>) -> Option<Status> {
        let body = self.scope.functions.get(call.words.first()?.text.as_str())?.body.clone();
        let arguments = Some(call.words.iter().map(|word| word.text.clone()).collect());
        let outer_hidden = mem::take(&mut self.scope.hidden);
        let status = self.with(|shell| &mut shell.scope.arguments, arguments, |s| s.stage(&body));
        let hidden = mem::replace(&mut self.scope.hidden, outer_hidden);
        self.scope.restore(hidden);
        self.jump.take_if(|jump| *jump != Jump::Exit);
        // A `return` that may or may not have been reached leaves the status open.
        Some(if self.jump.is_some() { status } else { Status::Unknown })
    }

    fn dispatch(&mut self, call: Call<'_>) -> Status {
        if self.is_halted() {
            return Status::Unknown;
        }
        if holes::only(call.program()) {
            self.evaluates(self.host.unwrap_or(call.index), call.program());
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
