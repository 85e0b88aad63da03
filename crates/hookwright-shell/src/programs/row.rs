//! The shape of a row in the table of programs that take files, and what a row means.

use crate::shell::{Call, Change, Shell, Touch};
use crate::{AccessKind, Options, Word, holes};

/// Lists of options are written as for [`Options`].
#[derive(Default)]
pub struct Row {
    valued: &'static str,
    /// What happens to the operands.
    operands: Option<AccessKind>,
    /// Options that change that. The last entry that applies wins.
    switches: Vec<(&'static str, Option<AccessKind>)>,
    /// Options whose value is a file.
    files: Vec<(&'static str, AccessKind)>,
    /// Options with which those files are left alone.
    no_files: &'static str,
    /// Operands of the form `KEY=file`, as `dd` has them.
    keys: Vec<(&'static str, AccessKind)>,
    first: First,
    /// What happens to the last of several operands, if that differs.
    last: Option<AccessKind>,
    /// The options that make it go into folders.
    recursive: &'static str,
    always_recursive: bool,
    /// It searches folders, and by default the working directory.
    searches: bool,
    /// It expands globs by itself.
    globs: bool,
    passes_input: bool,
    makes_folders: bool,
    makes_other_files: bool,
    silent: bool,
}

/// What the first operand is.
#[derive(Default)]
enum First {
    #[default]
    LikeTheRest,
    /// So many are a pattern, script or mode, unless one of these options gives that.
    NoFile(usize, &'static str),
    File(AccessKind),
}

impl Row {
    pub fn operands(kind: AccessKind) -> Self {
        Self { operands: Some(kind), ..Self::default() }
    }

    pub fn valued(self, valued: &'static str) -> Self {
        Self { valued, ..self }
    }

    pub fn with(mut self, options: &'static str, kind: AccessKind) -> Self {
        self.switches.push((options, Some(kind)));
        self
    }

    /// With these options, nothing is done to the operands and nothing of them is shown.
    pub fn idle_with(mut self, options: &'static str) -> Self {
        self.switches.push((options, None));
        self
    }

    pub fn file(mut self, options: &'static str, kind: AccessKind) -> Self {
        self.files.push((options, kind));
        self
    }

    pub fn no_files_with(self, no_files: &'static str) -> Self {
        Self { no_files, ..self }
    }

    pub fn key(mut self, key: &'static str, kind: AccessKind) -> Self {
        self.keys.push((key, kind));
        self
    }

    pub fn after_script(self, unless: &'static str) -> Self {
        Self { first: First::NoFile(1, unless), ..self }
    }

    pub fn after_scripts(self, count: usize) -> Self {
        Self { first: First::NoFile(count, ""), ..self }
    }

    pub fn first(self, kind: AccessKind) -> Self {
        Self { first: First::File(kind), ..self }
    }

    pub fn last(self, kind: AccessKind) -> Self {
        Self { last: Some(kind), ..self }
    }

    pub fn recursive_with(self, recursive: &'static str) -> Self {
        Self { recursive, ..self }
    }

    pub fn recursive(self) -> Self {
        Self { always_recursive: true, ..self }
    }

    pub fn searching(self) -> Self {
        Self { searches: true, ..self }
    }

    pub fn globbing(self) -> Self {
        Self { globs: true, ..self }
    }

    pub fn passing_input(self) -> Self {
        Self { passes_input: true, ..self }
    }

    pub fn making_folders(self) -> Self {
        Self { makes_folders: true, ..self }
    }

    pub fn making_other_files(self) -> Self {
        Self { makes_other_files: true, ..self }
    }

    pub fn silent(self) -> Self {
        Self { silent: true, ..self }
    }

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
            for flag in options.named(names) {
                let path = flag.value.filter(|value| *value != "-").unwrap_or_default();
                shell.touch(call, Touch::new(*kind, flag.word).at(path));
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
            self.follow_operand(shell, call, Touch::new(kind, &call.words[0]).at("."), true);
        }
        for (position, word) in operands.iter().enumerate() {
            let is_last = position > 0 && position + 1 == operands.len();
            let touch = Touch::new(self.last.filter(|_| is_last).unwrap_or(kind), word);
            let matches = self.globs.then(|| shell.glob(&word.text, true)).flatten();
            for path in matches.unwrap_or_else(|| vec![word.text.clone()]) {
                self.follow_operand(shell, call, touch.clone().at(&path), recursive);
            }
        }
    }

    fn follow_operand(&self, shell: &mut Shell<'_>, call: Call<'_>, touch: Touch, recursive: bool) {
        if touch.path == "-" || (touch.path.contains("://") && !holes::any(touch.path)) {
            return;
        }
        if self.makes_folders {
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

/// Where the disk does not tell, a name with a dot in it is taken for a file.
fn is_file(shell: &mut Shell<'_>, text: &str) -> bool {
    match shell.path(text).and_then(|path| shell.disk.target_kind(&path)) {
        Some(kind) => kind != crate::FileKind::Folder,
        None => {
            text.rsplit('/').next().is_some_and(|name| name.trim_end_matches('.').contains('.'))
        }
    }
}
