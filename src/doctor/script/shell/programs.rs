//! What jq, grep and the other usual programs mean for a hook.

use std::collections::HashMap;

use super::words::folder_of;
use super::{Shell, operands, values};
use crate::doctor::among;
use crate::doctor::script::code::jq;
use crate::doctor::script::launch;
use crate::doctor::script::locate::{self, Word};
use crate::doctor::script::reader::Reader;
use crate::doctor::script::trace::{Act, Fate, Sink};
use crate::doctor::script::tracer::Input;
use crate::doctor::script::value::Value;

/// Programs that only turn text into other text.
const FILTERS: &str = "tr sed awk cut head tail sort uniq wc basename realpath readlink date";
const WRITERS: &str = "touch mkdir rm mv";

impl Shell<'_, '_> {
    pub(super) fn program(&mut self, program: &Word, arguments: &[Word], fate: Fate) -> Value {
        let (name, operands) = (program.text(), operands(arguments));
        let texts: Vec<_> = arguments.iter().map(Word::text).collect();
        match name {
            "jq" => return self.jq(program, arguments, fate),
            "grep" | "egrep" => return self.grep(arguments),
            "cat" if operands.iter().all(|it| it.text() == "/dev/stdin") => self.copy_input(),
            "cat" => drop(self.read_file()),
            "tee" => {
                self.tracer.record(Act::WriteFile);
                self.copy_input();
            }
            "dirname" => {
                self.give(folder_of(&operands.last().copied().cloned().unwrap_or_default().value))
            }
            "git" if texts == ["rev-parse", "--show-toplevel"] => {
                self.give(Value::Text(self.tracer.surroundings.root.display().to_string()));
            }
            _ if among(WRITERS, name) => {
                self.tracer.record(Act::WriteFile);
                // Whether these succeed tells whether the file was there.
                if name != "touch" && !texts.iter().any(|flag| among("-p -f -rf", flag)) {
                    self.read_file();
                }
            }
            "xargs" => self.xargs(&operands, fate),
            _ => {
                let filters_input = name == "tr"
                    || among("sed awk", name)
                        && matches!(operands[..], [code] if !code.written.contains("BEGIN"));
                let piped = match &self.tracer.streams.input {
                    Input::Event if filters_input => {
                        Value::from_operands([&self.tracer.read_input()])
                    }
                    Input::Piped(piped) => Value::from_operands([piped]),
                    _ => Value::Unknown,
                };
                let steps = self.tracer.trace.steps.len();
                if !among(FILTERS, name) {
                    let words = [std::slice::from_ref(program), arguments].concat();
                    launch::start(self.tracer, &words, fate);
                }
                let is_opaque =
                    self.tracer.trace.steps[steps..].iter().all(|it| matches!(it.act, Act::Run(_)));
                if is_opaque {
                    self.give(Value::from_operands(values(arguments).iter().chain([&piped])));
                }
            }
        }
        Value::Unknown
    }

    /// The output of a program, which matters only if the script uses it.
    pub(super) fn give(&mut self, value: Value) {
        if self.tracer.streams.output == Sink::Captured {
            self.tracer.print(Sink::Captured, value);
        }
    }

    fn xargs(&mut self, operands: &[&Word], fate: Fate) {
        let input = self.tracer.read_input();
        let mut programs = operands
            .iter()
            .filter(|it| it.text().starts_with(char::is_lowercase) && it.text().len() > 1);
        if let Some(program) =
            programs.next().filter(|it| !it.text().contains('/') && it.text() != "echo")
        {
            self.look_for(program, fate);
        }
        self.tracer.trace.runs_event = true;
        self.tracer.record(Act::Run("xargs".into()));
        self.give(Value::from_operands([&input]));
    }

    fn look_for(&mut self, program: &Word, fate: Fate) {
        self.child(fate, |shell| {
            locate::find_on_path(shell.tracer, program);
            Value::Unknown
        });
    }

    fn copy_input(&mut self) {
        if self.tracer.streams.output != Sink::Discarded {
            let input = self.tracer.read_input();
            self.print(input);
        } else if self.tracer.streams.input == Input::Event {
            self.tracer.record(Act::DrainStdin);
        }
    }

    fn grep(&mut self, arguments: &[Word]) -> Value {
        let (mut flags, mut patterns, mut operands) = (String::new(), Vec::new(), Vec::new());
        let mut words = arguments.iter();
        while let Some(word) = words.next() {
            match word.text() {
                "--" => operands.extend(words.by_ref()),
                "-m" | "-A" | "-B" | "-C" => drop(words.next()),
                "--quiet" | "--silent" => flags.push('q'),
                "--invert-match" => flags.push('v'),
                long if long.starts_with("--") => {}
                short if word.is_flag() => {
                    flags.push_str(short);
                    patterns.extend(short.ends_with(['e', 'f']).then(|| words.next()).flatten());
                }
                _ => operands.push(word),
            }
        }
        if patterns.is_empty() && !operands.is_empty() {
            patterns.push(operands.remove(0));
        }
        patterns.iter().for_each(|pattern| drop(self.tracer.literal(&pattern.value)));
        let reads_files = !operands.is_empty() || flags.contains(['r', 'R']);
        let text = if reads_files { self.read_file() } else { self.tracer.read_input() };
        let fits = text.compared(&Value::Unknown);
        let fits = if flags.contains('v') { fits.negated() } else { fits };
        if !flags.contains('q') {
            self.print(fits.clone());
        }
        fits
    }

    fn jq(&mut self, program: &Word, arguments: &[Word], fate: Fate) -> Value {
        self.look_for(program, fate);
        let (mut named, mut flags, mut operands) = (HashMap::new(), String::new(), Vec::new());
        let mut words = arguments.iter();
        while let Some(word) = words.next() {
            match word.text() {
                option @ ("--arg" | "--argjson" | "--rawfile" | "--slurpfile") => {
                    let [name, value] = [(); 2].map(|()| words.next().cloned().unwrap_or_default());
                    let value = if option == "--arg" { value.value } else { Value::Unknown };
                    named.insert(format!("${}", name.text()), value);
                }
                "--null-input" => flags.push('n'),
                "--raw-input" | "--slurp" | "--from-file" | "--indent" => flags.push('f'),
                long if long.starts_with("--") => {}
                short if word.is_flag() => flags.push_str(short),
                _ => operands.push(word),
            }
        }
        let input = match operands.len() {
            _ if flags.contains('n') => Value::Null,
            0 | 1 => self.tracer.read_input(),
            _ => self.read_file(),
        };
        let input =
            if flags.contains(['R', 's', 'f']) { Value::from_operands([&input]) } else { input };
        let filter = operands.first().map_or(".".into(), |filter| filter.value.spelt());
        let output = match flags.contains('f') {
            true => input,
            false => jq::follow(self.tracer, &filter, &input, named),
        };
        self.print(output.clone());
        if flags.contains('e') { output } else { Value::Unknown }
    }
}
