//! The scratch project's repository.
//!
//! `given` comes from a file that may not be trusted, so it cannot make git run a program, reach a
//! remote or write elsewhere.

use std::path::Path;
use std::process::Command;
use std::{fs, io};

use anyhow::{Context, bail, ensure};
use hookwright_runtime::process::{self, End, Finished, Options};

use super::Scratch;

/// The person's own ignore and attribute files must not change a case's result.
const CONFIG: &str = "\
[core]
\trepositoryformatversion = 0
\texcludesFile = /dev/null
\tattributesFile = /dev/null
\tfsync = none
[user]
\tname = hookwright
\temail = test@example.com
[maintenance]
\tauto = false
";

const SUBCOMMANDS: [&str; 17] = [
    "add",
    "branch",
    "checkout",
    "cherry-pick",
    "commit",
    "config",
    "merge",
    "mv",
    "remote",
    "reset",
    "restore",
    "rm",
    "stash",
    "switch",
    "symbolic-ref",
    "tag",
    "update-ref",
];

/// These exit with 1 on a conflict, which may be the very state that a case wants.
const MAY_CONFLICT: [&str; 2] = ["merge", "cherry-pick"];

const CONFIG_SECTIONS: [&str; 3] = ["branch.", "push.", "remote."];

/// An empty repository is three names, so most cases never start git.
pub fn init(root: &Path) -> io::Result<()> {
    fs::create_dir_all(root.join(".git/objects"))?;
    fs::create_dir(root.join(".git/refs"))?;
    fs::write(root.join(".git/config"), CONFIG)?;
    set_head(root, "main")
}

pub fn set_head(root: &Path, branch: &str) -> io::Result<()> {
    fs::write(root.join(".git/HEAD"), format!("ref: refs/heads/{branch}\n"))
}

/// Commits what is there, and `wanted` even if it is ignored.
pub fn commit_all<'a>(
    scratch: &Scratch,
    wanted: impl Iterator<Item = &'a String>,
) -> anyhow::Result<()> {
    if scratch.original.is_some() {
        // One uncompressed pack is far quicker to write than a file per object.
        run(scratch, &["-c", "core.bigFileThreshold=1", "-c", "core.compression=0", "add", "-A"])?;
    }
    let mut add = vec!["--literal-pathspecs", "add", "--force", "--"];
    let options = add.len();
    add.extend(wanted.map(String::as_str));
    if add.len() > options {
        run(scratch, &add)?;
    }
    run(scratch, &["commit", "--quiet", "--allow-empty", "--message", "Start"])
}

pub fn switch(scratch: &Scratch, branch: &str) -> anyhow::Result<()> {
    let exists = scratch.places.root.join(".git/refs/heads").join(branch).is_file();
    run(scratch, &["switch", if exists { "--" } else { "--create" }, branch])
}

/// Runs one item of `given.git`.
pub fn run_given(scratch: &Scratch, line: &str) -> anyhow::Result<()> {
    let words = shlex::split(line).context("a quote is not closed")?;
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let words = words.strip_prefix(&["git"]).unwrap_or(&words);
    check(words)?;
    let done = start(scratch, words)?;
    let conflict = done.end == End::Exited(1) && done.stdout.text().contains("CONFLICT");
    if conflict && MAY_CONFLICT.contains(&words[0]) { Ok(()) } else { succeeded(&done) }
}

/// Whether git would read settings from this path. Its hooks never run here.
pub fn is_setting(path: &Path) -> bool {
    let mut inside = path.iter().skip_while(|part| !part.eq_ignore_ascii_case(".git"));
    inside.next().is_some() && inside.next().is_none_or(|part| part != "hooks")
}

fn check(words: &[&str]) -> anyhow::Result<()> {
    let known = words.first().is_some_and(|first| SUBCOMMANDS.contains(first));
    ensure!(known, "it must start with one of {}", SUBCOMMANDS.join(", "));
    let writes_elsewhere = |word: &&&str| word.starts_with("--out") || is_setting(Path::new(word));
    if let Some(word) = words.iter().find(writes_elsewhere) {
        bail!("{word:?} is not allowed here");
    }
    if let ["config", rest @ ..] = words {
        let harmless = |key: &str| CONFIG_SECTIONS.iter().any(|section| key.starts_with(section));
        ensure!(
            matches!(rest, [key, _] if harmless(key)),
            "`config` takes a key and a value, and the key starts with one of {}",
            CONFIG_SECTIONS.join(" ")
        );
    }
    Ok(())
}

fn run(scratch: &Scratch, args: &[&str]) -> anyhow::Result<()> {
    succeeded(&start(scratch, args)?)
}

fn start(scratch: &Scratch, args: &[&str]) -> anyhow::Result<Finished> {
    let mut command = Command::new("git");
    scratch.confine(&mut command).args(["-c", "core.hooksPath=/dev/null"]).args(args);
    command.env("GIT_CONFIG_GLOBAL", "/dev/null").env("GIT_ALLOW_PROTOCOL", "none");
    command.env("GIT_EDITOR", "true").env("LC_ALL", "C");
    let options = Options { merge_output: true, ..Options::default() };
    process::run(command, &options).context("cannot start git")
}

fn succeeded(done: &Finished) -> anyhow::Result<()> {
    ensure!(done.succeeded(), "git failed: {}", done.stdout.text().trim());
    Ok(())
}
