//! Carries out a call of a well-known function.

use super::functions::{Function, function};
use super::values::{Invocation, Value};
use super::{Language, Reader};
use crate::AccessKind::{self, Delete, Modify, MoveAway, Read, Replace};
use crate::programs::{Transfer, join};
use crate::shell::Touch;

impl Reader<'_, '_> {
    pub(super) fn invoke(&mut self, mut call: Invocation<'_>) -> Value {
        let Some(function) = function(self.language, call.owner, call.name) else {
            return Value::default();
        };
        let is_method = !call.owner.is_empty() && !call.receiver.texts.is_empty();
        if is_method || matches!(function, Function::Method(_) | Function::Write) {
            call.arguments.insert(0, std::mem::take(&mut call.receiver));
        } else if matches!(function, Function::Open)
            && !matches!(call.owner, "" | "io" | "codecs" | "File" | "fs")
        {
            return Value::default();
        }
        let unknown = Value::default();
        let argument = |at: usize| call.arguments.get(at).unwrap_or(&unknown);
        match function {
            Function::File(kind) | Function::Method(kind) => {
                self.touch(kind, argument(0), argument(1).first(), false);
            }
            Function::Files(kind) => {
                call.arguments.iter().for_each(|it| self.touch(kind, it, None, false))
            }
            Function::DeleteTree => self.touch(Delete, argument(0), None, true),
            Function::Open => return self.open(&call).unwrap_or_default(),
            Function::Write if argument(0).is_open => {
                self.touch(Modify, argument(0), argument(1).first(), false);
            }
            Function::Transfer(kind) => self.transfer(kind, argument(0), argument(1)),
            Function::Rename if is_method => self.transfer(MoveAway, argument(0), argument(1)),
            Function::Run => self.run(&call),
            Function::ChangeFolder => {
                self.shell.scope.cwd = argument(0).first().and_then(|it| self.shell.path(it));
            }
            _ => return self.compute(function, &call.arguments).unwrap_or_default(),
        }
        Value::default()
    }

    fn compute(&mut self, function: Function, arguments: &[Value]) -> Option<Value> {
        match (function, arguments) {
            (Function::Home, _) => self.shell.value("HOME").map(Value::one),
            (Function::WorkingFolder, _) => self.shell.value("PWD").map(Value::one),
            (Function::Variable, [name, ..]) => self.shell.value(name.first()?).map(Value::one),
            (Function::Path, []) => Some(Value::one(".")),
            (Function::Path, [first, rest @ ..]) => {
                Some(rest.iter().fold(first.clone(), |path, part| self.combine(&path, part, true)))
            }
            (Function::Same, [value, ..]) => match value.first()?.strip_prefix('~') {
                Some(rest) => Some(Value::one(self.shell.value("HOME")? + rest)),
                None => Some(value.clone()),
            },
            (Function::Glob { deep }, [folder @ .., pattern]) => {
                let pattern = [if deep { "**/" } else { "" }, pattern.first()?].concat();
                let pattern = match folder {
                    [folder] => join(folder.first()?, &pattern),
                    _ => pattern,
                };
                self.shell.glob(&pattern, true).map(Value::listing)
            }
            (Function::Split, [text]) => {
                Some(Value::list(crate::programs::split_at_blanks(text.first()?)))
            }
            (Function::Children, [folder]) => {
                let names = self.compute(Function::Names, arguments)?;
                Some(self.combine(folder, &names, true))
            }
            (Function::Names, _) => {
                let entries =
                    self.shell.entries(arguments.first().map_or(Some("."), Value::first)?)?;
                Some(Value::listing(entries.into_iter().map(|entry| entry.name).collect()))
            }
            _ => None,
        }
    }

    fn touch(&mut self, kind: AccessKind, files: &Value, content: Option<&str>, recursive: bool) {
        for file in &files.texts {
            self.shell.spend(file.len());
            let kind = if kind == Replace && self.read.contains(file) { Modify } else { kind };
            if kind == Read {
                self.read.insert(file.clone());
            }
            let touch = Touch::new(kind, self.code).at(file).recursive(recursive);
            self.shell.touch(self.call, touch.content(content.filter(|_| kind.writes())));
        }
    }

    fn open(&mut self, call: &Invocation<'_>) -> Option<Value> {
        let named = call.named.iter().find(|(name, _)| *name == "mode").map(|(_, mode)| mode);
        let (file, mode) = match (self.language, call.arguments.as_slice()) {
            (Language::Perl, [_, mode, file, ..]) => (file.clone(), mode.first()),
            (Language::Perl, [.., both]) => {
                let both = both.first().unwrap_or_default();
                let file = both.trim_start_matches(['<', '>', '+', ' ']);
                (Value::one(file), Some(both[..both.len() - file.len()].trim()))
            }
            (_, [file, rest @ ..]) => {
                (file.clone(), rest.first().or(named).map_or(Some("r"), Value::first))
            }
            _ => return None,
        };
        let kind = match mode.unwrap_or("a") {
            mode if mode.starts_with(">>") => Modify,
            mode if mode.starts_with(['w', '>']) => Replace,
            mode if mode.contains(['a', 'x', '+']) && !mode.starts_with('<') => Modify,
            _ => Read,
        };
        self.touch(kind, &file, None, false);
        kind.writes().then_some(Value { is_open: true, ..file })
    }

    fn transfer(&mut self, kind: AccessKind, source: &Value, destination: &Value) {
        // With several of each, which goes where is not known.
        let ([source], [destination]) = (&source.texts[..], &destination.texts[..]) else {
            return self.touch(kind, source, None, true);
        };
        let (source, destination) = (self.code.with_text(source), self.code.with_text(destination));
        Transfer::plain(kind).transfer(self.shell, self.call, &source, &destination);
    }

    fn run(&mut self, call: &Invocation<'_>) {
        let words = call.arguments.iter().take_while(|value| !value.texts.is_empty());
        let folder = call.named.iter().find(|(name, _)| *name == "cwd");
        let cwd = match folder {
            Some((_, folder)) => folder.first().and_then(|folder| self.shell.path(folder)),
            None => self.shell.scope.cwd.clone(),
        };
        let outer = std::mem::replace(&mut self.shell.scope.cwd, cwd);
        match words.collect::<Vec<_>>().as_slice() {
            [code] if !code.is_list => code.texts.iter().for_each(|code| self.run_code(code)),
            values => {
                let texts = values.iter().flat_map(|value| &value.texts);
                let words: Vec<_> = texts.map(|text| self.code.with_text(text)).collect();
                self.shell.with(|s| &mut s.input, None, |s| s.forked(|s| s.run_program(&words)));
            }
        }
        self.shell.scope.cwd = outer;
    }

    pub(super) fn run_code(&mut self, code: &str) {
        let code = self.code.with_text(code);
        self.shell.with(|shell| &mut shell.input, None, |s| s.spawn(self.call, &code, &[]));
    }
}
