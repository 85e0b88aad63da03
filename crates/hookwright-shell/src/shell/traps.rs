//! `trap`. Its code counts as something that may run, even if the trap is taken back.

use std::mem;

use super::{Call, Shell};
use crate::{Options, Word};

/// The code of an `EXIT` trap, and the command that set it.
pub(super) type Trap = (usize, Word);

impl Shell<'_> {
    pub(super) fn trap(&mut self, call: Call<'_>) {
        let (options, [code, signals @ ..]) = Options::leading(call.args(), "") else { return };
        if code.text == "-" || signals.is_empty() || !options.flags.is_empty() {
            return;
        }
        if signals.iter().any(|it| it.text == "0" || it.text.eq_ignore_ascii_case("EXIT")) {
            self.traps.push((call.index, code.clone()));
        } else {
            // It runs at some later time, so what it does to files has not happened yet.
            self.with(|shell| &mut shell.disk.frozen, true, |s| s.follow_trap(call.index, code));
        }
    }

    /// Ends a shell or a subshell.
    pub(super) fn leave(&mut self) {
        self.jump = None;
        for (index, code) in mem::take(&mut self.traps) {
            self.follow_trap(index, &code);
        }
    }

    fn follow_trap(&mut self, index: usize, code: &Word) {
        self.perhaps(false, |shell| shell.eval(Call { index, words: &[] }, code));
    }
}
