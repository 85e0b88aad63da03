//! The shape of a row in the table of programs that start another command, and what a row means.

use std::path::PathBuf;

use crate::shell::{Call, Scope, Shell};
use crate::{Options, Word};

/// Lists of options are written as for [`Options`].
#[derive(Default, Clone, Copy)]
pub struct Wrapper {
    pub valued: &'static str,
    /// How many operands stand before the command: a duration, a host, a container.
    pub skips: usize,
    /// Options whose value is the working directory.
    pub chdir: &'static str,
    /// Options with which the working directory is not known.
    pub elsewhere: &'static str,
    /// Options whose value is the program, so that the command is only its arguments.
    pub program: &'static str,
    /// Options whose value is `FOLDER:PATH`, a folder that a container shares.
    pub mounts: &'static str,
    /// Options whose value is `NAME=value` for the command.
    pub environment: &'static str,
    /// Options whose value is shell code.
    pub script: &'static str,
    /// Options with which nothing is started.
    pub idle: &'static str,
    /// Options that make it start a shell if no command is given. `*` means always.
    pub shell: &'static str,
    /// Options that send the command to the background. `*` means always.
    pub detach: &'static str,
    pub takes: Takes,
    pub place: Place,
}

/// The form in which the command is given.
#[derive(Default, Clone, Copy, PartialEq)]
pub enum Takes {
    #[default]
    Words,
    /// Words, of which the first names a package and may have a version.
    Package,
    /// Words, or a Python script and its arguments.
    Python,
    /// Words, of which the first is the wrapper's own last one: `yarn rimraf`.
    Subcommand,
    /// The words after the first of these, most often `--`.
    After(&'static str),
    /// Words that are joined and given to a shell.
    Code,
    /// One word of shell code, or else several words.
    CodeOrWords,
    /// Keys for a terminal in an unknown folder. They are shell code if the last is `Enter`.
    Keys,
    /// Only options give it, as shell code.
    Options,
    /// Each operand is shell code of its own.
    Scripts,
}

#[derive(Default, Clone, Copy, PartialEq)]
pub enum Place {
    #[default]
    NewProcess,
    SameShell,
    /// The same shell, and the command may be a function.
    Keyword,
    Remote,
}

impl Wrapper {
    pub fn follow(&self, shell: &mut Shell<'_>, call: Call<'_>, args: &[Word]) {
        let (options, command) = self.split(call, args);
        if options.has(self.idle) || options.has("--help") {
            return shell.print_unknown(call);
        }
        let start = |shell: &mut Shell<'_>| {
            let detached = shell.background || self.detach == "*" || options.has(self.detach);
            shell.with(|s| &mut s.background, detached, |s| self.start(s, call, &options, command));
        };
        match self.place {
            Place::SameShell | Place::Keyword => start(shell),
            Place::NewProcess => shell.forked(start),
            Place::Remote => shell.forked(|shell| {
                shell.scope =
                    Scope { mounts: self.mounts(shell, &options).into(), ..Scope::remote() };
                start(shell);
            }),
        }
    }

    fn mounts(&self, shell: &mut Shell<'_>, options: &Options<'_>) -> Vec<(PathBuf, PathBuf)> {
        let mount = |value: &str| {
            let (outside, rest) = value.split_once(':')?;
            let (inside, mode) = rest.split_once(':').unwrap_or((rest, ""));
            // Any other name is that of a volume.
            let is_shared = outside.starts_with(['/', '.']) && !mode.contains("ro");
            Some((inside.into(), shell.path(outside).filter(|_| is_shared)?))
        };
        options.values(self.mounts).filter_map(mount).collect()
    }

    fn split<'a>(&self, call: Call<'a>, args: &'a [Word]) -> (Options<'a>, &'a [Word]) {
        let valued =
            [self.valued, self.chdir, self.program, self.mounts, self.environment, self.script]
                .join(" ");
        let name_length = call.words.len() - args.len();
        let (mut options, mut command) = match self.takes {
            Takes::Subcommand => (Options::default(), &call.words[name_length - 1..]),
            Takes::Options => (Options::parse(args, &valued), &[][..]),
            _ => Options::leading(args, &valued),
        };
        if self.place != Place::Remote {
            // In `pnpm -C web exec`, an option stands before the subcommand.
            options.flags.extend(Options::parse(&call.words[1..name_length], &valued).flags);
        }
        for _ in 0..self.skips {
            command = command.get(1..).unwrap_or_default();
            // Once an option has named the program, later ones are that program's.
            if !options.has(self.program) {
                let (later, rest) = Options::leading(command, &valued);
                options.flags.extend(later.flags);
                command = rest;
            }
        }
        match self.takes {
            Takes::After(marks) => {
                let separator = args
                    .iter()
                    .position(|word| marks.split_ascii_whitespace().any(|it| it == word.text));
                (options, separator.map_or(command, |at| &args[at + 1..]))
            }
            _ => (options, command),
        }
    }

    fn start(
        &self,
        shell: &mut Shell<'_>,
        call: Call<'_>,
        options: &Options<'_>,
        command: &[Word],
    ) {
        if let Some(folder) = options.value(self.chdir) {
            shell.scope.cwd = shell.path(folder);
        }
        shell.scope.cwd.take_if(|_| options.has(self.elsewhere));
        for flag in options.named(self.environment) {
            shell.export(&flag.value_word());
        }
        let is_setting = |word: &&Word| shell.export(word);
        let settings = match self.takes {
            Takes::Words | Takes::After(_) => command.iter().take_while(is_setting).count(),
            _ => 0,
        };
        let command = &command[settings..];
        for flag in options.named(self.script) {
            shell.spawn(call, &flag.value_word(), &[]);
        }
        if let Some(flag) = options.named(self.program).last().filter(|it| it.value != Some("")) {
            return shell.run_program(&[&[flag.value_word()], command].concat());
        }
        match (self.takes, command) {
            (_, []) if options.has(self.script) => {}
            (Takes::CodeOrWords, [code]) => shell.spawn(call, code, &[]),
            (_, []) if self.shell == "*" || options.has(self.shell) => {
                shell.spawn_file(call, "-", &[])
            }
            (_, []) => shell.print_unknown(call),
            (Takes::Keys, [keys @ .., last]) => {
                if matches!(&*last.text, "Enter" | "C-m") {
                    shell.scope.cwd = None;
                    shell.spawn(call, &Word::joined(keys), &[]);
                }
            }
            (Takes::Code, _) => shell.spawn(call, &Word::joined(command), &[]),
            (Takes::Scripts, _) => command.iter().for_each(|code| shell.spawn(call, code, &[])),
            (Takes::Python, [script, ..]) if script.text == "-" || script.text.ends_with(".py") => {
                shell.run_program(command);
                shell.run_program(&[&[script.with_text("python")], command].concat());
            }
            (Takes::Package, [package, args @ ..]) => {
                shell.run_program(&[&[without_version(package)], args].concat());
            }
            _ if self.place == Place::Keyword => shell.run(command),
            _ => shell.run_program(command),
        }
    }
}

fn without_version(package: &Word) -> Word {
    match package.text.rsplit_once('@').or_else(|| package.text.split_once("==")) {
        Some((name, _)) if !name.is_empty() => package.with_text(name),
        _ => package.clone(),
    }
}
