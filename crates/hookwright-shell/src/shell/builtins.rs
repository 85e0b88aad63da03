//! The commands that change the shell itself.

use super::{Call, Jump, Shell, Status};
use crate::syntax::{name_length, split_assignment};
use crate::{Options, Word, programs};

/// The options of `set -o` and `shopt` that change what a line does.
const SETTINGS: &str = "errexit allexport noglob dotglob nullglob globstar expand_aliases nocasematch \
    xpg_echo";

/// What `builtin` can start, among those that matter here.
const BUILTINS: &str = ". builtin cd command declare echo eval exec exit export kill local popd \
    printf pushd pwd read set source trap unset";

impl Shell<'_> {
    /// `None` if the command is not one of these.
    pub(super) fn builtin(&mut self, call: Call<'_>) -> Option<Status> {
        let args = call.args();
        let count = || args.first().and_then(|word| word.text.parse().ok());
        match call.words.first()?.text.as_str() {
            ":" | "true" => return Some(Status::Success),
            "false" => return Some(Status::Failure),
            "cd" => return Some(self.cd(args)),
            "pushd" => return Some(self.pushd(args)),
            "popd" => return Some(self.popd()),
            "test" => return Some(self.test(args)),
            "[" => return Some(self.test(args.split_last().map_or(args, |(_, inside)| inside))),
            "eval" => {
                let skipped = usize::from(args.first().is_some_and(|word| word.text == "--"));
                return Some(self.eval(call, &Word::joined(&args[skipped..])));
            }
            "source" | "." => return Some(self.source(call)),
            "read" => return Some(self.read(args)),
            "trap" => self.trap(call),
            "mapfile" | "readarray" => self.mapfile(args),
            "export" | "local" | "declare" | "typeset" | "readonly" => self.declare(call),
            "alias" => self.alias(args),
            "unset" => self.unset(args),
            "set" => self.set_options(args),
            "shopt" => self.shopt(args),
            "shift" => self.shift(count().unwrap_or(1)),
            "let" => args.iter().for_each(|word| _ = self.calculate(&word.text)),
            "getopts" => self.doubt_variables(),
            "exec" => self.exec(call),
            "builtin" => {
                if args
                    .first()
                    .is_some_and(|name| BUILTINS.split_ascii_whitespace().any(|it| it == name.text))
                {
                    self.run_program(args);
                }
            }
            "exit" => self.jump = Some(Jump::Exit),
            // Out of place, these three only complain.
            "return" => self.jump = self.scope.can_return.then_some(Jump::Return),
            name @ ("break" | "continue") => {
                let levels = count().unwrap_or(1).max(1).min(self.scope.loops);
                let jump = if name == "break" { Jump::Break } else { Jump::Continue };
                self.jump = (levels > 0).then(|| jump(levels));
            }
            _ => return None,
        }
        // The others fail in too many ways to follow, and some are asked as questions: `declare -f`.
        let is_setting = matches!(call.program(), "export" | "set" | "unset" | "trap");
        Some(if is_setting { Status::Success } else { Status::Unknown })
    }

    fn exec(&mut self, call: Call<'_>) {
        programs::follow(self, call);
        if Options::leading(call.args(), "-a").1.iter().any(|word| word.known) {
            self.jump = Some(Jump::Exit);
        }
    }

    fn alias(&mut self, args: &[Word]) {
        for (name, code) in args.iter().filter_map(|word| word.text.split_once('=')) {
            self.scope.aliases.insert(name.into(), code.into());
        }
    }

    fn shopt(&mut self, args: &[Word]) {
        let options = Options::parse(args, "");
        for name in options.operands.iter().filter(|_| options.has("-s -u")) {
            self.switch(&name.text, options.has("-s"));
        }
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
            let is_local = matches!(call.program(), "local" | "declare" | "typeset");
            if is_local && self.scope.can_return && !options.has("-g -p") {
                self.scope.hidden.push((name.into(), self.scope.variables.get(name).cloned()));
            }
            if let Some(value) = value {
                // A reference is taken for the value that it has now.
                let values = if options.has("-n") && call.program() != "export" {
                    self.values(value).unwrap_or_else(|| vec![self.unknown(&format!("${name}"))])
                } else {
                    vec![value.to_owned()]
                };
                self.set(name, values).span = word.span.clone();
            }
            if let Some(variable) = self.scope.variables.get_mut(name) {
                variable.exported |= exports;
            }
        }
    }

    fn unset(&mut self, args: &[Word]) {
        let options = Options::parse(args, "");
        for name in &options.operands {
            let is_variable = self.scope.variables.contains_key(name.text.as_str());
            if options.has("-f") || !(is_variable || options.has("-v")) {
                self.scope.functions.remove(name.text.as_str());
            }
            if !options.has("-f") {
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

    pub(super) fn switch(&mut self, name: &str, is_on: bool) {
        match SETTINGS.split_ascii_whitespace().find(|setting| *setting == name) {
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
}
