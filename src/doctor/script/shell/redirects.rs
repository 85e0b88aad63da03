//! Where a command's streams come from and go to.

use hookwright_shell::syntax::{Redirect, Target, Word};

use super::Shell;
use crate::doctor::script::trace::{Act, Sink};
use crate::doctor::script::tracer::Input;
use crate::doctor::script::value::Value;

impl Shell<'_, '_> {
    pub(super) fn redirect(&mut self, Redirect { descriptor, target }: &Redirect) {
        let input = match target {
            Target::Duplicate(_) if *descriptor == 0 => Value::Unknown,
            Target::Write(to) | Target::Append(to) => return self.send(*descriptor, to, false),
            Target::Duplicate(to) => return self.send(*descriptor, to, true),
            Target::Read(file) => match self.whole_word(file) {
                file if file.text() == "/dev/stdin" => return,
                output if output.written.starts_with("<(") => output.value,
                _ => self.read_file(),
            },
            Target::HereString(text) => {
                self.bashism("<<<");
                self.whole_word(text).value
            }
            Target::Heredoc(body) => {
                body.get().map(|it| self.whole_word(it).value).unwrap_or_default()
            }
        };
        if *descriptor == 0 {
            self.tracer.streams.input = Input::Piped(input);
        }
    }

    fn send(&mut self, descriptor: u32, target: &Word, is_descriptor: bool) {
        let sink = match (self.whole_word(target).text(), is_descriptor) {
            ("1", true) | ("/dev/stdout", _) => self.tracer.streams.output,
            ("2", true) | ("/dev/stderr", _) => self.tracer.streams.errors,
            ("/dev/null", _) => Sink::Discarded,
            (_, true) => {
                self.tracer.gap("it writes to a descriptor of its own".into());
                Sink::File
            }
            _ => {
                self.tracer.record(Act::WriteFile);
                Sink::File
            }
        };
        let operator = self.script.written(&(0..target.span.start)).trim_end();
        if descriptor == 2 || operator.trim_end_matches('>').ends_with('&') && !is_descriptor {
            self.tracer.streams.errors = sink;
        }
        if descriptor == 1 {
            self.tracer.streams.output = sink;
        }
    }

    pub(super) fn read_file(&mut self) -> Value {
        self.tracer.record(Act::ReadFile);
        Value::Unknown
    }
}
