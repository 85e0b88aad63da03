//! The shape of a row in the table of programs that start another command, and what a row means.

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
    /// Options whose value is `NAME=value` for the command.
    pub environment: &'static str,
    /// Options whose value is shell code.
    pub script: &'static str,
    /// Options with which nothing is started.
    pub idle: &'static str,
    /// Options that make it start a shell if no command is given. `*` means always.
    pub shell: &'static str,
    /// Options that send the command to the background.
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
    /// Words, of which the first is the wrapper's own last one: `yarn rimraf`.
    Subcommand,
    /// The words after `--`.
    AfterSeparator,
    /// Words that are joined and given to a shell.
    Code,
    /// Each operand is shell code of its own.
    Scripts,
}

#[derive(Default, Clone, Copy, PartialEq)]
pub enum Place {
    #[default]
    NewProcess,
    SameShell,
    Remote,
}

impl Wrapper {
    pub fn follow(&self, shell: &mut Shell<'_>, call: Call<'_>, args: &[Word]) {
        let (options, command) = self.split(call, args);
        if options.has(self.idle) || options.has("--help") {
            return shell.print_unknown(call);
        }
        let start = |shell: &mut Shell<'_>| {
            let detached = shell.background || options.has(self.detach);
            shell.with(|s| &mut s.background, detached, |s| self.start(s, call, &options, command));
        };
        match self.place {
            Place::SameShell => start(shell),
            Place::NewProcess => shell.forked(start),
            Place::Remote => shell.forked(|shell| {
                shell.scope = Scope::remote();
                start(shell);
            }),
        }
    }

    fn split<'a>(&self, call: Call<'a>, args: &'a [Word]) -> (Options<'a>, &'a [Word]) {
        let valued = [self.valued, self.chdir, self.environment, self.script].join(" ");
        let (mut options, mut command) = Options::leading(args, &valued);
        for _ in 0..self.skips {
            let (later, rest) = Options::leading(command.get(1..).unwrap_or_default(), &valued);
            options.flags.extend(later.flags);
            command = rest;
        }
        match self.takes {
            Takes::Subcommand => {
                (Options::default(), &call.words[call.words.len() - args.len() - 1..])
            }
            Takes::AfterSeparator => {
                let separator = args.iter().position(|word| word.text == "--");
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
        for flag in options.named(self.environment) {
            shell.export(&flag.word.with_text(flag.value.unwrap_or_default()));
        }
        let is_setting = |word: &&Word| word.text == "-" || shell.export(word);
        let settings = if self.takes == Takes::Code {
            0
        } else {
            command.iter().take_while(is_setting).count()
        };
        let command = &command[settings..];
        if let Some(flag) = options.named(self.script).last() {
            let mut code = vec![flag.word.with_text(flag.value.unwrap_or_default())];
            code.extend_from_slice(command);
            return shell.spawn(call, &Word::joined(&code), &[]);
        }
        match (self.takes, command) {
            (_, []) if self.shell == "*" || options.has(self.shell) => {
                shell.spawn_file(call, "-", &[])
            }
            (_, []) => shell.print_unknown(call),
            (Takes::Code, _) => shell.spawn(call, &Word::joined(command), &[]),
            (Takes::Scripts, _) => command.iter().for_each(|code| shell.spawn(call, code, &[])),
            (Takes::Package, [package, args @ ..]) => {
                shell.run_program(&[&[without_version(package)], args].concat());
            }
            _ => _ = shell.run_program(command),
        }
    }
}

fn without_version(package: &Word) -> Word {
    match package.text.rsplit_once('@').or_else(|| package.text.split_once("==")) {
        Some((name, _)) if !name.is_empty() => package.with_text(name),
        _ => package.clone(),
    }
}
