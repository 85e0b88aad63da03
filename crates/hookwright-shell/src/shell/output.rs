//! What commands print, and the holes that stand for what is not known of it.

use super::{Call, Shell};
use crate::holes::{self, Hole};
use crate::limits::{self, Fault};

/// Where standard output goes.
#[derive(Default)]
pub(super) struct Output {
    /// What has been printed, if anything will read it.
    pub text: Option<String>,
    pub piped: bool,
    /// Some of the text comes from a branch that may not run.
    pub guessed: bool,
}

impl Shell<'_> {
    /// Runs and also returns what was printed.
    pub fn capture<T>(&mut self, piped: bool, run: impl FnOnce(&mut Self) -> T) -> (T, String) {
        let output = Output { text: Some(String::new()), piped, guessed: false };
        let used_guess = self.used_guess;
        let run = |shell: &mut Self| {
            let result = run(shell);
            shell.used_guess |= used_guess || shell.output.guessed;
            (result, shell.output.text.take().unwrap_or_default())
        };
        self.with(|shell| &mut shell.output, output, run)
    }

    pub fn is_captured(&self) -> bool {
        self.output.text.is_some()
    }

    pub fn print(&mut self, text: &str) {
        if self.is_captured() && self.spend(text.len()) {
            self.output.text.get_or_insert_default().push_str(text);
        }
    }

    /// Prints the unknown output of a command.
    pub fn print_unknown(&mut self, call: Call<'_>) {
        if self.is_captured() {
            let output = self.output_of(call);
            self.print(&output);
        }
    }

    /// A hole for what a command puts out.
    pub fn output_of(&mut self, call: Call<'_>) -> String {
        let made_from = self.input.clone();
        self.hole(Hole { written: String::new(), command: Some(call.index), made_from })
    }

    /// A hole that is shown as `written`.
    pub fn unknown(&mut self, written: &str) -> String {
        self.unknown_from(written, "")
    }

    /// The same, for a value that was made from the text `source`.
    pub fn unknown_from(&mut self, written: &str, source: &str) -> String {
        let made_from = holes::any(source).then(|| source.into());
        let written = self.show(written);
        self.hole(Hole { written, command: None, made_from })
    }

    fn hole(&mut self, hole: Hole) -> String {
        let mark = self.holes.add(hole);
        if mark.is_none() {
            self.halt(Fault::TooLong);
        }
        mark.map(String::from).unwrap_or_default()
    }

    /// `text` as a person should see it.
    pub fn show(&mut self, text: &str) -> String {
        let cost = text.len() + self.holes.added_length(text);
        if self.spend(cost) { self.holes.show(text) } else { String::new() }
    }

    /// The same, if any of it is known.
    pub fn show_known(&mut self, text: &str) -> Option<String> {
        (!holes::only(text)).then(|| self.show(text))
    }

    /// The commands whose output went into `text`.
    pub fn sources(&mut self, text: &str) -> Vec<usize> {
        let (commands, read) = self.holes.sources(text);
        self.spend(read + commands.len() * limits::STEP);
        commands.into_iter().collect()
    }
}
