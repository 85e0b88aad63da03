//! What the shell's built-in commands mean for a hook.

use std::fs;

use super::{Script, Shell, operands, values};
use crate::doctor::among;
use crate::doctor::script::locate::{self, Word};
use crate::doctor::script::trace::{Act, Fate};
use crate::doctor::script::tracer::Flow;
use crate::doctor::script::value::Value;

const INERT: &str = "shopt umask unset wait export local declare typeset readonly let getopts \
                     ulimit alias builtin kill disown exec";

impl Shell<'_, '_> {
    /// The status of the command `name`, if it is built in.
    pub(super) fn builtin(&mut self, name: &str, arguments: &[Word], fate: Fate) -> Option<Value> {
        let first = arguments.first().cloned().unwrap_or_default();
        match name {
            "true" | ":" => return Some(Value::Bool(true)),
            "false" => return Some(Value::Bool(false)),
            "[" | "test" => return Some(self.posix_test(arguments)),
            "exit" => self.tracer.exit(&first.value),
            "return" => self.give_back(&first.value),
            "continue" | "break" => self.tracer.leave(Flow::Skipping),
            "echo" => self.echo(arguments),
            "printf" => self.printf(arguments),
            "read" | "mapfile" | "readarray" => self.read(arguments),
            "set" => self.set(arguments),
            "shift" => self.arguments = vec![Value::Unknown; self.arguments.len()],
            "cd" | "pushd" | "popd" => {
                locate::change_folder(self.tracer, operands(arguments).first().copied())
            }
            "source" | "." => self.source(name, &first, fate),
            "eval" => {
                self.tracer.trace.runs_event = true;
                self.lose_track("it evaluates text as code".into());
            }
            "trap" => self.trap(&first),
            "command" | "which" | "type" | "hash" if name != "command" || first.is_flag() => {
                self.tracer.looked_for.extend(arguments.iter().map(|word| word.text().to_owned()));
            }
            "command" | "time" if !arguments.is_empty() => {
                return Some(self.program(&first, &arguments[1..], fate));
            }
            "exec" if !arguments.is_empty() => {
                self.program(&first, &arguments[1..], self.tracer.exit_fate);
                self.tracer.flow = Flow::Exited;
            }
            "pwd" => {
                let folder = self.tracer.moved_to.clone().flatten();
                self.give(
                    folder.as_ref().and_then(|it| it.to_str()).map(Value::text).unwrap_or_default(),
                );
            }
            _ if among(INERT, name) => {}
            _ => return None,
        }
        Some(Value::Unknown)
    }

    fn give_back(&mut self, code: &Value) {
        let status =
            code.known().map_or_else(|| Value::from_operands([code]), |it| Value::Bool(it == "0"));
        if let Some(call) = self.calls.last_mut() {
            // A failure that comes with a message is a verdict, and not the answer to a question.
            let last = self.tracer.trace.steps.last();
            let has_message = last.is_some_and(|step| {
                matches!(step.act, Act::Print(..)) && step.branches == self.tracer.branches
            });
            if has_message && call.fate == Fate::Kept && status == Value::Bool(false) {
                self.tracer.record(Act::Exit(code.spelt().parse().ok(), Fate::Kept));
            }
            call.returned.push((self.tracer.condition(), status));
        }
        self.tracer.leave(Flow::Returned);
    }

    /// A handler may end the script with a status of its own.
    fn trap(&mut self, handler: &Word) {
        let function = self.functions.get(handler.text());
        let code =
            function.map_or(handler.written.as_str(), |(script, body)| script.written(&body.span));
        if code.contains("exit 2") {
            self.tracer.exit_fate = Fate::Examined;
        }
    }

    fn echo(&mut self, arguments: &[Word]) {
        let words = arguments.iter().skip_while(|word| ["-n", "-e"].contains(&word.text()));
        let parts = words.flat_map(|word| [Value::text(" "), word.value.clone()]).skip(1);
        self.print(Value::joined(parts.collect()));
    }

    fn printf(&mut self, arguments: &[Word]) {
        match arguments {
            [flag, name, ..] if flag.text() == "-v" => {
                self.tracer.variables.insert(name.text().into(), Value::Unknown);
            }
            [format, rest @ ..] => {
                self.print(Value::formatted(&format.value.spelt(), values(rest)))
            }
            [] => {}
        }
    }

    fn read(&mut self, arguments: &[Word]) {
        let (input, names) = (self.tracer.read_input(), operands(arguments));
        let value = if names.len() == 1 { input } else { Value::from_operands([&input]) };
        let is_plain = matches!(value, Value::Event(_) | Value::Derived);
        for name in names {
            let value = if is_plain { value.clone() } else { Value::from_operands([&value]) };
            self.tracer.variables.insert(name.text().into(), value);
        }
    }

    fn set(&mut self, arguments: &[Word]) {
        for word in arguments.iter().map(Word::text) {
            if word == "--" {
                return self.arguments = vec![Value::Unknown];
            } else if word == "pipefail" {
                self.pipes_fail = true;
                // Newer versions of dash have the option.
                let knows = |dash: Vec<u8>| memchr::memmem::find(&dash, b"pipefail").is_some();
                if self.is_dash && !fs::read("/bin/sh").is_ok_and(knows) {
                    self.bashism("set -o pipefail");
                }
            } else if word == "errexit" || word.starts_with(['-', '+']) && word.contains('e') {
                self.exits_on_failure = !word.starts_with('+');
            }
        }
    }

    fn source(&mut self, spelling: &str, file: &Word, fate: Fate) {
        if spelling == "source" {
            self.bashism("source");
        }
        let at = self.tracer.at.clone();
        // A bare name is looked for on the PATH too.
        let is_bare = file.value.known().is_some_and(|name| !name.contains('/'));
        let path = if is_bare { None } else { locate::locate(self.tracer, file, Some(spelling)) };
        let text = path.and_then(|path| locate::read(self.tracer, &path));
        let script = text.map(|text| Script::new(&text, self.tracer));
        self.tracer.at = at;
        match script {
            Some(script) => self.in_script(script, |shell| shell.run_script(false, fate)),
            None => self.lose_track(format!("{} could not be read", file.written)),
        }
        if self.tracer.flow == Flow::Returned {
            self.tracer.flow = Flow::Running;
        }
    }

    /// After code that was not read, any name may be a function or a program on another `PATH`.
    fn lose_track(&mut self, reason: String) {
        self.tracer.gap(reason);
        self.tracer.variables.insert("PATH".into(), Value::Unknown);
    }
}
