//! Calls of the functions and aliases that the line defines.

use std::mem;
use std::rc::Rc;

use super::{Call, Jump, Shell, Status};
use crate::programs;
use crate::syntax::Stage;

/// A call that is under way. It has no arguments if it stands for all further recursion.
pub(super) struct Frame {
    body: Rc<Stage>,
    arguments: Option<Rc<[String]>>,
}

impl Shell<'_> {
    pub(super) fn call_function(&mut self, call: Call<'_>, body: &Rc<Stage>) {
        let mut arguments = Some(call.words.iter().map(|word| word.text.clone()).collect());
        let frames = self.frames.iter().filter(|frame| Rc::ptr_eq(&frame.body, body));
        let earlier: Vec<_> = frames.map(|frame| &frame.arguments).collect();
        if earlier.contains(&&None) {
            return;
        }
        // Recursion with no end in sight is followed once more, with nothing taken as certain.
        if earlier.len() > 1 && (self.in_doubt || earlier.contains(&&arguments)) {
            arguments = None;
            self.doubt_variables();
        }
        self.frames.push(Frame { body: body.clone(), arguments: arguments.clone() });
        let outer_hidden = mem::take(&mut self.scope.hidden);
        let outer_loops = mem::take(&mut self.scope.loops);
        self.with(|s| &mut s.scope.arguments, arguments, |s| s.returnable(|s| s.stage(body)));
        self.scope.loops = outer_loops;
        let hidden = mem::replace(&mut self.scope.hidden, outer_hidden);
        self.scope.restore(hidden);
        self.frames.pop();
    }

    /// Runs code that `return` leaves.
    pub(super) fn returnable(&mut self, run: impl FnOnce(&mut Self) -> Status) {
        self.with(|shell| &mut shell.scope.can_return, true, run);
        self.jump.take_if(|jump| *jump == Jump::Return);
    }

    pub(super) fn follow_alias(&mut self, call: Call<'_>, name: &str) {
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
}
