//! Stands in for a script, to show whether its command line starts it.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use crate::cases::bench::scripts_in;
use crate::doctor::hook::Hook;
use crate::inventory::naming;
use crate::scratch::Scratch;

/// The interpreters and extensions of each language, and a program that makes the file `$REACHED`.
const LANGUAGES: [(&[&str], &str); 5] = [
    (&["python", "uv", "py"], "import os\nopen(os.environ['REACHED'], 'w')"),
    (
        &["node", "bun", "deno", "tsx", "js", "mjs", "cjs", "ts"],
        "import('node:fs').then((fs) => fs.writeFileSync(`${process.env.REACHED}`, ''));",
    ),
    (&["ruby", "rb"], "File.write(ENV['REACHED'], '')"),
    (&["perl", "pl"], "open(my $file, '>', $ENV{REACHED});"),
    (&["php"], "<?php touch(getenv('REACHED'));"),
];
const SHELL: &str = ": > \"$REACHED\"";
const FILTERS: [&str; 5] = ["&&", "||", ";", "\n", "xargs"];

/// What `registered` names in a command line.
pub enum Target {
    /// A file of the project or the home.
    Script(PathBuf),
    /// A program that the shell looks for on `PATH`.
    Program(String),
    /// Nothing in the line could keep a case from it.
    WholeLine,
    Unknown,
}

impl Target {
    pub fn of(registered: &str, hook: &Hook<'_>) -> Self {
        let (places, line) = (hook.places, hook.entry.handler.summary());
        let plain = naming::command(hook.entry, places);
        let names = registered.split_whitespace().filter_map(|word| word.rsplit('/').next());
        let is_named = |path: &PathBuf| {
            let file = path.file_name().unwrap_or_default().to_string_lossy();
            (path.starts_with(&places.root) || path.starts_with(&places.home))
                && is_runnable(path, &plain)
                && names.clone().any(|name| naming::mentions(&file, name))
        };
        let traced = hook.scripts().into_iter().map(Path::to_owned);
        let mut files = traced.chain(scripts_in(&line, places)).chain(scripts_in(&plain, places));
        let program = registered.split_whitespace().next().filter(|word| !word.contains('/'));
        match (files.find(is_named), program) {
            (Some(script), _) => Self::Script(script),
            _ if !FILTERS.iter().any(|filter| line.contains(filter)) => Self::WholeLine,
            (_, Some(program)) if starts(&plain, program) => Self::Program(program.to_owned()),
            _ => Self::Unknown,
        }
    }
}

/// A log or a settings file in the line is not its script.
fn is_runnable(path: &Path, line: &str) -> bool {
    let is_started = |word: &str| path.ends_with(word) && starts(line, word);
    naming::has_script_extension(path)
        || path.extension().is_none()
        || line.split_whitespace().any(is_started)
}

/// Whether `program` stands where the shell expects one.
fn starts(line: &str, program: &str) -> bool {
    let mut commands = line.split([';', '&', '|', '(', ')', '{']).map(str::split_whitespace);
    commands.any(|mut words| {
        words.find(|word| !["then", "else", "do", "exec", "xargs", "-r"].contains(word))
            == Some(program)
    })
}

/// Puts the script back when dropped.
pub struct Decoy {
    folder: PathBuf,
    replaced: Option<PathBuf>,
}

impl Decoy {
    pub fn set(target: &Target, scratch: &Scratch) -> anyhow::Result<Self> {
        let mut decoy = Self { folder: scratch.temporary_folder().join("decoy"), replaced: None };
        fs::create_dir(&decoy.folder)?;
        let (path, text, mode) = match target {
            Target::Script(script) => {
                let path = scratch.counterpart(script).expect("it lies in the project or the home");
                let (text, mode) =
                    (program_like(&path, &fs::read(&path)?), path.metadata()?.permissions());
                fs::rename(&path, decoy.folder.join(".original"))?;
                decoy.replaced = Some(path.clone());
                (path, text, mode)
            }
            Target::Program(name) => (
                decoy.folder.join(name),
                format!("#!/bin/sh\n{SHELL}\n"),
                PermissionsExt::from_mode(0o755),
            ),
            Target::WholeLine | Target::Unknown => return Ok(decoy),
        };
        fs::write(&path, text)?;
        fs::set_permissions(path, mode)?;
        Ok(decoy)
    }

    pub fn variables(&self) -> [(String, String); 2] {
        let path =
            format!("{}:{}", self.folder.display(), std::env::var("PATH").unwrap_or_default());
        [("PATH".into(), path), ("REACHED".into(), self.mark().display().to_string())]
    }

    pub fn was_started(&self) -> bool {
        self.mark().exists()
    }

    fn mark(&self) -> PathBuf {
        self.folder.join(".reached")
    }
}

impl Drop for Decoy {
    fn drop(&mut self) {
        // If this fails, the bench sees a changed file and makes a new copy.
        _ = self.replaced.as_ref().map(|path| fs::rename(self.folder.join(".original"), path));
    }
}

/// In the script's language and with its first line, so that it starts only if the script would.
fn program_like(path: &Path, original: &[u8]) -> String {
    let first = original.split(|&byte| byte == b'\n').next().filter(|line| line.starts_with(b"#!"));
    let shebang = first.map(String::from_utf8_lossy).unwrap_or_default();
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    let clue = if shebang.is_empty() { &extension } else { &shebang };
    let words: Vec<_> = clue.split(|c: char| !c.is_ascii_alphabetic()).collect();
    let language =
        LANGUAGES.iter().find(|(names, _)| names.iter().any(|name| words.contains(name)));
    let shebang = if crate::files::is_text(original) { &shebang } else { "#!/bin/sh" };
    format!("{shebang}\n{}\n", language.map_or(SHELL, |(_, program)| program))
}
