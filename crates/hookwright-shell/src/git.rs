//! Splits a git command into its global options, its subcommand and that one's arguments.

use std::path::{Path, PathBuf};

use crate::{Command, Options, Word, resolve};

const VALUED: &str = "-C -c --git-dir --work-tree --namespace --config-env --attr-source";

/// One call of git.
#[derive(Debug, Clone)]
pub struct GitCall<'a> {
    /// The options before the subcommand: `-C`, `-c`, `--git-dir` and so on.
    pub globals: Options<'a>,
    pub subcommand: &'a Word,
    /// The words after the subcommand.
    pub args: &'a [Word],
    /// The folder that git works in after every `-C`, if known.
    pub cwd: Option<PathBuf>,
}

impl<'a> GitCall<'a> {
    /// `None` for another program, and for git without a subcommand.
    pub fn of(command: &'a Command) -> Option<Self> {
        (command.program() == "git").then(|| Self::split(command.args(), command.cwd.as_deref()))?
    }

    /// Splits the words after `git`.
    pub fn split(args: &'a [Word], cwd: Option<&Path>) -> Option<Self> {
        let (globals, rest) = Options::leading(args, VALUED);
        let (subcommand, args) = rest.split_first()?;
        let cwd = globals.named("-C").fold(cwd.map(Path::to_path_buf), |cwd, flag| {
            let folder = Path::new(flag.value.filter(|_| flag.word.known)?);
            let mut base = if folder.is_absolute() { PathBuf::new() } else { cwd? };
            base.push(folder);
            Some(base)
        });
        let cwd = cwd.map(|cwd| resolve(&cwd, Path::new("")));
        Some(Self { globals, subcommand, args, cwd })
    }

    /// The value that `-c key=value` gives to `key`, in any letter case.
    pub fn config(&self, key: &str) -> Option<&'a str> {
        let settings = self.globals.values("-c").map(|s| s.split_once('=').unwrap_or((s, "true")));
        settings.filter(|(name, _)| name.eq_ignore_ascii_case(key)).last().map(|(_, value)| value)
    }
}
