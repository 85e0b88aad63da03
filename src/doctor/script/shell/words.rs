//! Expands words as far as their values are known.

use std::path::Path;

use hookwright_shell::syntax::{self, Expansion, ExpansionKind, Parameter, Part};

use super::Shell;
use crate::doctor::script::locate::Word;
use crate::doctor::script::reader::Reader;
use crate::doctor::script::trace::{Act, Fate};
use crate::doctor::script::value::Value;

impl Shell<'_, '_> {
    pub(super) fn words(&mut self, written: &[syntax::Word]) -> Vec<Word> {
        let mut words = Vec::new();
        for word in written {
            if ["$@", "\"$@\""].contains(&self.script.written(&word.span)) {
                let arguments = self.arguments.iter().cloned();
                words.extend(arguments.map(|value| Word { value, ..Word::default() }));
            } else {
                words.push(self.word(word, true));
            }
        }
        words
    }

    /// A word in a place where the shell does not split it.
    pub(super) fn whole_word(&mut self, word: &syntax::Word) -> Word {
        self.word(word, false)
    }

    fn word(&mut self, source: &syntax::Word, splits: bool) -> Word {
        let written = source.bare().unwrap_or_else(|| self.script.written(&source.span)).into();
        let mut word =
            Word { written, line: self.script.line(source.span.start), ..Word::default() };
        let mut parts = Vec::new();
        for part in &source.parts {
            parts.push(match part {
                Part::Bare(text) if parts.is_empty() && text.starts_with("~/") => Value::Text(
                    format!("{}{}", self.tracer.surroundings.home.display(), &text[1..]),
                ),
                Part::Bare(text) | Part::Quoted(text) => Value::text(text),
                Part::Expansion(it)
                    if splits
                        && self.tracer.moved_to.is_none()
                        && starts_path_here(it, &word.written) =>
                {
                    Value::text(".")
                }
                Part::Expansion(it) => self.expansion(it, splits && !it.quoted, &mut word),
            });
        }
        Word { value: Value::joined(parts), ..word }
    }

    fn expansion(&mut self, expansion: &Expansion, splits: bool, word: &mut Word) -> Value {
        let value = match &expansion.kind {
            ExpansionKind::Parameter(parameter) => self.parameter(parameter, word),
            ExpansionKind::Command(body) | ExpansionKind::ProcessOutput(body) => {
                let fate = Fate::Examined;
                self.capture(|shell| shell.child(fate, |shell| shell.list(body, fate))).1
            }
            ExpansionKind::Arithmetic(expression) | ExpansionKind::Opaque(expression) => {
                self.arithmetic(expression)
            }
            ExpansionKind::ProcessInput(_) => Value::Unknown,
        };
        let Some(has_blank) = value.known().filter(|_| splits).map(|it| it.contains(' ')) else {
            return value;
        };
        let mut agents = self.tracer.surroundings.variables.iter().map(|(name, _)| name);
        match &expansion.kind {
            ExpansionKind::Parameter(it) if agents.any(|name| *name == it.name) => {
                word.unquoted.push((it.name.clone(), has_blank));
                value
            }
            _ if has_blank => Value::Unknown,
            _ => value,
        }
    }

    /// Of a sum or a comparison, only whether the event has a part in it is known.
    pub(super) fn arithmetic(&mut self, expression: &syntax::Word) -> Value {
        let own = self.whole_word(expression);
        let names = own.written.split(|c: char| !c.is_alphanumeric() && c != '_');
        let variables = &mut self.tracer.variables;
        let used: Vec<_> = names.filter(|name| variables.contains_key(*name)).collect();
        let result =
            Value::from_operands(used.iter().map(|it| &variables[*it]).chain([&own.value]));
        if ["++", "--", "+=", " = "].iter().any(|change| own.written.contains(change)) {
            variables.extend(used.iter().map(|&name| (name.to_owned(), result.clone())));
        }
        result
    }

    fn parameter(&mut self, parameter: &Parameter, word: &mut Word) -> Value {
        let Parameter { name, operator, operand, prefix, .. } = parameter;
        if operator.starts_with(['/', ',', '^']) {
            self.bashism("${name/…} and ${name,,}");
        }
        let is_set = self.tracer.variables.contains_key(name);
        let has_default = operator.ends_with(['-', '=']);
        let is_argument = name.starts_with(|c: char| c.is_ascii_digit());
        let is_optional =
            has_default && (!operand.is_literal() || is_argument && operand.span.len() > 2);
        let value = self.variable(name, is_optional);
        if !is_set && !has_default && value == Value::Unknown {
            word.unset.push(name.clone());
        }
        match *operator {
            _ if prefix.is_some() => Value::from_operands([&value]),
            "" | "?" | ":?" => value,
            "%" if operand.bare() == Some("/*") => folder_of(&value),
            _ if has_default && value.truth() == Some(false) => self.whole_word(operand).value,
            _ if has_default && value == Value::Unknown && !is_set => {
                // A setting may have any value, but nobody sets where the event or a script is.
                let default = self.whole_word(operand).value;
                let is_used = default.is_from_event() || default.spelt().starts_with('/');
                if is_used && std::env::var_os(name).is_none() { default } else { Value::Unknown }
            }
            _ if has_default => value,
            _ => Value::from_operands([&value]),
        }
    }

    /// The lack of one that `is_optional` is no fault.
    fn variable(&mut self, name: &str, is_optional: bool) -> Value {
        match (name, name.parse::<usize>()) {
            ("0" | "BASH_SOURCE", _) => {
                let file = self.script.start.file.as_deref();
                file.and_then(Path::to_str).map(Value::text).unwrap_or_default()
            }
            ("#", _) if self.arguments.iter().all(|it| it.known().is_some()) => {
                Value::Text(self.arguments.len().to_string())
            }
            ("@" | "*", _) => Value::from_operands(&self.arguments),
            (_, Ok(number)) => {
                if self.arguments.is_empty() && self.calls.is_empty() && !is_optional {
                    self.tracer.record(Act::ReadMissingArgument);
                }
                self.arguments.get(number.saturating_sub(1)).cloned().unwrap_or_default()
            }
            _ if is_optional => self.tracer.variables.get(name).cloned().unwrap_or_default(),
            _ => self.tracer.read_variable(name),
        }
    }
}

pub(super) fn folder_of(path: &Value) -> Value {
    let parent = path.known().and_then(|path| Path::new(path).parent()?.to_str());
    parent.filter(|it| !it.is_empty()).map_or_else(|| Value::from_operands([path]), Value::text)
}

/// Whether `written` is a path that starts with the working folder.
fn starts_path_here(expansion: &Expansion, written: &str) -> bool {
    let is_folder = ["$PWD", "${PWD}", "$(pwd)"].contains(&expansion.written.as_str());
    let rest = written.trim_start_matches('"').strip_prefix(&expansion.written);
    is_folder && rest.is_some_and(|rest| rest.trim_start_matches('"').starts_with('/'))
}
