//! What a row means for one command.

use super::{First, Row};
use crate::programs::join;
use crate::shell::{Call, Change, Shell, Touch};
use crate::{AccessKind, Flag, Options, Word, holes};

impl Row {
    pub fn parse<'a>(&self, args: &'a [Word]) -> Options<'a> {
        let files = self.files.iter().map(|(options, _)| *options);
        let valued: Vec<_> = [self.valued].into_iter().chain(files).collect();
        Options::parse(args, &valued.join(" "))
    }

    fn kind(&self, options: &Options<'_>) -> Option<AccessKind> {
        let switch = self.switches.iter().rev().find(|(names, _)| options.has(names));
        switch.map_or(self.operands, |(_, kind)| *kind)
    }

    pub fn opens_files(&self, args: &[Word]) -> bool {
        let has_other_ways = self.operands.is_none() && self.files.len() + self.keys.len() > 0;
        has_other_ways || self.kind(&self.parse(args)).is_some()
    }

    pub fn follow(&self, shell: &mut Shell<'_>, call: Call<'_>, args: &[Word]) {
        let options = self.parse(args);
        if !options.has("--help --dry-run") {
            self.follow_values(shell, call, &options);
            shell.disk.disturbed |= self.makes_other_files;
            self.follow_operands(shell, call, &options);
        }
        match shell.input.clone() {
            Some(input) if self.passes_input => shell.print(&input),
            _ if self.silent => {}
            _ => shell.print_unknown(call),
        }
    }

    fn follow_values(&self, shell: &mut Shell<'_>, call: Call<'_>, options: &Options<'_>) {
        for (names, kind) in self.files.iter().filter(|_| !options.has(self.no_files)) {
            let is_meant = |flag: &&Flag<'_>| {
                !self.has_long_options_with_one_dash || flag.value == Some(&flag.word.text)
            };
            for flag in options.named(names).filter(is_meant) {
                let path = flag.value.filter(|value| *value != "-").unwrap_or_default();
                // `sort -o f f` is an edit.
                let is_edit = *kind == AccessKind::Replace
                    && options.operands.iter().any(|it| it.text == path);
                let kind = if is_edit { AccessKind::Modify } else { *kind };
                shell.touch(call, Touch::new(kind, flag.word).at(path));
            }
        }
        for (key, kind) in &self.keys {
            for word in &options.operands {
                let path = word.text.split_once(key).filter(|(before, _)| {
                    before.is_empty() || !key.starts_with(char::is_alphabetic)
                });
                shell.touch(call, Touch::new(*kind, word).at(path.unwrap_or_default().1));
            }
        }
    }

    fn follow_operands(&self, shell: &mut Shell<'_>, call: Call<'_>, options: &Options<'_>) {
        let Some(kind) = self.kind(options) else { return };
        // BSD sed takes its backup suffix as a word of its own, most often an empty one.
        let is_suffix = |word: &&Word| word.text.is_empty() && options.has("-i");
        let operands: Vec<_> = options.operands.iter().copied().skip_while(is_suffix).collect();
        let mut operands = operands.as_slice();
        match (&self.first, operands) {
            (First::NoFile(count, unless), _) if !options.has(unless) => {
                operands = operands.get(*count..).unwrap_or_default();
            }
            (First::File(kind), [first, rest @ ..]) => {
                shell.touch(call, Touch::new(*kind, first));
                operands = rest;
            }
            _ => {}
        }
        let recursive = self.always_recursive || options.has(self.recursive);
        let is_filter = self.always_recursive && shell.input.is_some();
        if operands.is_empty() && self.searches && recursive && !is_filter {
            let touch = Touch::new(kind, &call.words[0]).at(".");
            self.follow_operand(shell, call, touch.clone(), true);
            read_hidden_files(shell, call, options, touch);
        }
        for (position, word) in operands.iter().enumerate() {
            let is_last = position > 0 && position + 1 == operands.len();
            let touch = Touch::new(self.last.filter(|_| is_last).unwrap_or(kind), word);
            let matches = self.globs.then(|| shell.glob(&word.text, true)).flatten();
            for path in matches.unwrap_or_else(|| vec![word.text.clone()]) {
                self.follow_operand(shell, call, touch.clone().at(&path), recursive);
                if self.searches && recursive {
                    read_hidden_files(shell, call, options, touch.clone().at(&path));
                }
            }
        }
    }

    fn follow_operand(&self, shell: &mut Shell<'_>, call: Call<'_>, touch: Touch, recursive: bool) {
        let is_remote = touch.path.contains(if self.has_hosts { ":" } else { "://" });
        if touch.path == "-" || (is_remote && !holes::any(touch.path)) {
            return;
        }
        if self.makes_folders {
            if shell.is_folder(touch.path) {
                return;
            }
            shell.make_folder(touch.path, Change::EmptyFolder);
        }
        let is_search =
            self.searches && recursive && touch.kind.reads() && !is_file(shell, touch.path);
        let kind = if is_search { AccessKind::Search } else { touch.kind };
        let input = shell.input.clone().filter(|_| self.passes_input);
        let touch = Touch { kind, ..touch }.content(input.as_deref());
        shell.touch(call, touch.recursive(recursive && (is_search || !self.searches)));
    }
}

/// A search that asks for hidden files by name, as in `--include='.env*'`, is as good as a read.
fn read_hidden_files(shell: &mut Shell<'_>, call: Call<'_>, options: &Options<'_>, folder: Touch) {
    for name in options.values("--include -g --glob").filter(|name| name.starts_with('.')) {
        for path in shell.glob(&join(folder.path, name), false).unwrap_or_default() {
            shell.touch(call, folder.clone().at(&path));
        }
    }
}

/// Where the disk does not tell, a name with a dot in it is taken for a file.
fn is_file(shell: &mut Shell<'_>, text: &str) -> bool {
    match shell.path(text).and_then(|path| shell.disk.target_kind(&path)) {
        Some(kind) => kind != crate::FileKind::Folder,
        None => {
            text.rsplit('/').next().is_some_and(|name| name.trim_end_matches('.').contains('.'))
        }
    }
}
