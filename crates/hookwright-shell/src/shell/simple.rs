//! Simple commands: expands one, lists it, and hands it to a function, builtin or program.

use std::mem;
use std::ops::Range;

use super::{Jump, Shell, Status};
use crate::limits::{self, Fault};
use crate::syntax::{self, ExpansionKind, Part, Simple, Stage};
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
        let saved = self.assign_for_one_command(&simple.assignments);
        let fallback = self.without_unset_variables(simple, &words);
        let status = self.redirected(self.commands.len(), redirections, |shell| {
            let status = shell.start(&words, stage.span.clone(), true);
            shell.run(&fallback);
            status
        });
        self.scope.restore(saved);
        status
    }

    /// In `$SUDO rm x` and `rm$SUFFIX x`, the program is `rm` when the variable is not set.
    /// Empty if the program's name hangs on no such variable.
    fn without_unset_variables(&mut self, simple: &Simple, words: &[Word]) -> Vec<Word> {
        if !words.first().is_some_and(|word| holes::any(word.base_name())) {
            return Vec::new();
        }
        let vanishes = |word: &&syntax::Word| matches!(&word.parts[..], [Part::Expansion(it)] if !it.quoted && self.is_unset(&it.kind));
        let vanished = simple.words.iter().take_while(vanishes).count();
        let mut words = words.get(vanished..).unwrap_or_default().to_vec();
        let Some((written, program)) = simple.words.get(vanished).zip(words.first_mut()) else {
            return words;
        };
        let is_plain =
            |part: &Part| !matches!(part, Part::Expansion(it) if !self.is_unset(&it.kind));
        if !program.known && written.parts.iter().all(is_plain) {
            *program = program.with_text(program.text.replace(holes::is_hole, ""));
        } else if vanished == 0 {
            return Vec::new();
        }
        if program.base_name().is_empty() { Vec::new() } else { words }
    }

    fn is_unset(&mut self, kind: &ExpansionKind) -> bool {
        matches!(kind, ExpansionKind::Parameter(parameter)
            if parameter.operator.is_empty() && self.values(&parameter.name).is_none())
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

    fn call_function(&mut self, call: Call<'_>, body: &Stage) {
        let arguments = Some(call.words.iter().map(|word| word.text.clone()).collect());
        let outer_hidden = mem::take(&mut self.scope.hidden);
        let outer_loops = mem::take(&mut self.scope.loops);
        self.with(|s| &mut s.scope.arguments, arguments, |s| s.returnable(|s| s.stage(body)));
        self.scope.loops = outer_loops;
        let hidden = mem::replace(&mut self.scope.hidden, outer_hidden);
        self.scope.restore(hidden);
    }

    /// Runs code that `return` leaves.
    pub(super) fn returnable(&mut self, run: impl FnOnce(&mut Self) -> Status) {
        self.with(|shell| &mut shell.scope.can_return, true, run);
        self.jump.take_if(|jump| *jump == Jump::Return);
    }

    fn follow_alias(&mut self, call: Call<'_>, name: &str) {
        let is_on = self.scope.settings.contains("expand_aliases");
        let Some((name, code)) = is_on.then(|| self.scope.aliases.remove_entry(name)).flatten()
        else {
            return;
        };
        let args = call.args().iter().map(|word| programs::quoted(&word.text));
        let text = args.fold(code.to_string(), |text, arg| text + " " + &arg);
        self.eval(call, &call.words[0].with_text(text));
        self.scope.aliases.insert(name, code);
    }

    fn dispatch(&mut self, call: Call<'_>) -> Status {
        if !self.spend(Options::cost(call.args())) {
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
