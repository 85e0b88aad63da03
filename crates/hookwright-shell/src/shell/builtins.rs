//! The commands that change the shell itself.

use std::path::PathBuf;

use super::{Call, Jump, Shell, Status};
use crate::syntax::{name_length, split_assignment};
use crate::{FileKind, Options, Word, holes, programs};

/// The options of `set -o` and `shopt` that change what a line does.
const SETTINGS: &str = "errexit allexport noglob dotglob nullglob globstar";

impl Shell<'_> {
    /// `None` if the command is not one of these.
    pub(super) fn builtin(&mut self, call: Call<'_>) -> Option<Status> {
        let args = call.args();
        let count = || args.first().and_then(|word| word.text.parse().ok());
        match call.words.first()?.text.as_str() {
            ":" | "true" => {}
            "false" => return Some(Status::Failure),
            "cd" => return Some(self.cd(args)),
            "pushd" => return Some(self.pushd(args)),
            "popd" => return Some(self.popd()),
            "test" => return Some(self.test(args)),
            "[" => return Some(self.test(args.split_last().map_or(args, |(_, inside)| inside))),
            "eval" => return Some(self.eval(call, &Word::joined(args))),
            "source" | "." => return Some(self.source(call)),
            "read" => return Some(self.read(args)),
            "trap" => self.trap(call),
            "mapfile" | "readarray" => self.mapfile(args),
            "export" | "local" | "declare" | "typeset" | "readonly" => self.declare(call),
            "unset" => self.unset(args),
            "set" => self.set_options(args),
            "shopt" => {
                let options = Options::parse(args, "");
                options.operands.iter().for_each(|name| self.switch(&name.text, options.has("-s")));
            }
            "shift" => self.shift(count().unwrap_or(1)),
            "let" | "getopts" => {
                self.doubt_variables();
                return Some(Status::Unknown);
            }
            "break" => self.jump = Some(Jump::Break(count().unwrap_or(1).max(1))),
            "continue" => self.jump = Some(Jump::Continue(count().unwrap_or(1).max(1))),
            name @ ("exit" | "return") => {
                self.jump = Some(if name == "exit" { Jump::Exit } else { Jump::Return });
                return Some(Status::Unknown);
            }
            _ => return None,
        }
        Some(Status::Success)
    }

    fn cd(&mut self, args: &[Word]) -> Status {
        let (_, operands) = Options::leading(args, "");
        let target = match operands.first().map(|word| word.text.as_str()) {
            None => self.value("HOME"),
            Some("-") => self.value("OLDPWD"),
            Some("") => return Status::Success,
            Some(folder) => Some(folder.to_owned()),
        };
        let folder = target.and_then(|target| self.path(&target));
        let status = match folder.as_ref().and_then(|folder| self.disk.certain_kind(folder)) {
            Some(FileKind::Folder) => Status::Success,
            Some(_) if !self.used_guess && !self.assumes_folders => {
                self.misses_folder = true;
                return Status::Failure;
            }
            _ => Status::Unknown,
        };
        self.enter(folder);
        status
    }

    fn enter(&mut self, folder: Option<PathBuf>) {
        let old = self.value("PWD").unwrap_or_else(|| self.unknown("$OLDPWD"));
        self.set("OLDPWD", vec![old]);
        self.scope.cwd = folder;
    }

    fn pushd(&mut self, args: &[Word]) -> Status {
        let old = self.scope.cwd.clone();
        let status = if args.is_empty() { self.popd() } else { self.cd(args) };
        if status != Status::Failure {
            self.scope.folders.push(old);
        }
        status
    }

    fn popd(&mut self) -> Status {
        if let Some(folder) = self.scope.folders.pop() {
            self.enter(folder);
        }
        Status::Unknown
    }

    fn trap(&mut self, call: Call<'_>) {
        if let (_, [code, _, ..]) = Options::leading(call.args(), "")
            && code.text != "-"
        {
            self.perhaps(false, |shell| shell.rehearse(|shell| shell.eval(call, code)));
        }
    }

    /// Follows code that runs later, so that what it does to files has not happened yet.
    fn rehearse(&mut self, run: impl FnOnce(&mut Self) -> Status) -> Status {
        self.with(|shell| &mut shell.disk.frozen, true, run)
    }

    fn declare(&mut self, call: Call<'_>) {
        let options = Options::parse(call.args(), "");
        let exports = (call.program() == "export" && !options.has("-n")) || options.has("-x");
        for word in &options.operands {
            let (name, value) = match split_assignment(&word.text) {
                Some((name, value)) => (name, Some(value)),
                None if name_length(&word.text) == word.text.len() => (word.text.as_str(), None),
                None => continue,
            };
            if options.has("-f") {
                self.scope.functions.get_mut(name).into_iter().for_each(|f| f.exported |= exports);
                continue;
            }
            if call.program() == "local" {
                self.scope.hidden.push((name.into(), self.scope.variables.get(name).cloned()));
            }
            if let Some(value) = value {
                self.set(name, vec![value.to_owned()]).span = word.span.clone();
            }
            if let Some(variable) = self.scope.variables.get_mut(name) {
                variable.exported |= exports;
            }
        }
    }

    fn unset(&mut self, args: &[Word]) {
        let options = Options::parse(args, "");
        for name in &options.operands {
            if options.has("-f") {
                self.scope.functions.remove(name.text.as_str());
            } else {
                self.set(&name.text, Vec::new()).exported = false;
            }
        }
    }

    fn set_options(&mut self, mut args: &[Word]) {
        while let [word, rest @ ..] = args {
            let is_on = word.text.starts_with('-');
            if word.text == "--" || !(is_on || word.text.starts_with('+')) {
                let values = if word.text == "--" { rest } else { args };
                let values = values.iter().map(|word| word.text.clone());
                let name = self.value("0").unwrap_or_else(|| self.unknown("$0"));
                self.scope.arguments = Some([name].into_iter().chain(values).collect());
                return;
            }
            args = rest;
            for letter in word.text.chars() {
                match (letter, args) {
                    ('e', _) => self.switch("errexit", is_on),
                    ('a', _) => self.switch("allexport", is_on),
                    ('f', _) => self.switch("noglob", is_on),
                    ('o', [name, rest @ ..]) => {
                        self.switch(&name.text, is_on);
                        args = rest;
                    }
                    _ => {}
                }
            }
        }
    }

    fn switch(&mut self, name: &str, is_on: bool) {
        match SETTINGS.split(' ').find(|setting| *setting == name) {
            Some(setting) if is_on => self.scope.settings.insert(setting),
            _ => self.scope.settings.remove(name),
        };
    }

    fn shift(&mut self, count: usize) {
        if let Some(mut values) = self.values("@").filter(|values| count <= values.len()) {
            values.splice(..count, self.value("0").or_else(|| Some(String::new())));
            self.scope.arguments = Some(values.into());
        }
    }

    fn read(&mut self, args: &[Word]) -> Status {
        let options = Options::parse(args, "-a -d -i -n -N -p -t -u");
        let input = self.input.clone().filter(|_| !options.has("-u"));
        let input = input.map(|input| programs::spell_out(self, &input));
        let end = options.value("-d").map_or('\n', |text| text.chars().next().unwrap_or('\0'));
        let (line, status) = match input.as_deref() {
            Some(input) => {
                let (line, rest) = input.split_once(end).unwrap_or((input, ""));
                self.input = Some(rest.into());
                let is_known = !holes::any(line);
                (
                    line.to_owned(),
                    if is_known { input.contains(end).into() } else { Status::Unknown },
                )
            }
            None => (self.unknown("$REPLY"), Status::Unknown),
        };
        let separators = self.separators();
        let is_separator = |c| separators.contains(c);
        if let Some(name) = options.value("-a") {
            let fields = line.split(is_separator).filter(|field| !field.is_empty());
            self.set(name, fields.map(String::from).collect());
        }
        let is_blank = |c: char| c.is_whitespace() && is_separator(c);
        let mut rest = line.trim_matches(is_blank);
        self.set("REPLY", vec![line.clone()]);
        for (position, name) in options.operands.iter().enumerate() {
            let is_last = position + 1 == options.operands.len();
            let split = rest.split_once(is_separator).filter(|_| !is_last);
            let (field, after) = split.unwrap_or((rest, ""));
            let value = if holes::only(&line) {
                self.unknown_from(&format!("${}", name.text), &line)
            } else {
                field.to_owned()
            };
            self.set(&name.text, vec![value]);
            rest = after.trim_start_matches(is_blank);
        }
        status
    }

    fn mapfile(&mut self, args: &[Word]) {
        let options = Options::parse(args, "-d -n -O -s -u -C -c");
        let input = self.input.take().unwrap_or_else(|| self.unknown("$MAPFILE").into());
        let input = programs::spell_out(self, &input);
        let name = options.operands.first().map_or("MAPFILE", |word| &word.text);
        if self.spend(input.len() * 32) {
            self.set(name, input.split_terminator(['\n', '\0']).map(String::from).collect());
        }
    }
}
