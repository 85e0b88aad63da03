//! The git commands that throw away uncommitted files.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use hookwright_shell::{Command, GitCall, Options, Word, resolve};

use super::status::{self, Depth, Entry, State};
use super::zones::real;
use super::{Finding, Scene, earlier, folders};
use crate::world::git::{Git, GitError, Repository};

/// The options of these commands that take a value.
const VALUED: &str = "-b -B -c -C --orphan -s --source -e --exclude --pathspec-from-file";

/// The pathspec for the whole working tree, from any folder in it.
const EVERYTHING: &str = ":/";

pub enum Discard<'a> {
    /// Tracked files go back to the index or, with `staged`, to a commit.
    Edits {
        pathspecs: Vec<&'a str>,
        staged: bool,
    },
    /// `git clean`, by the options and paths that say what it removes.
    Untracked {
        options: Options<'a>,
    },
    Worktree(&'a Word),
    /// Submodules go back to their commits.
    Submodules {
        pathspecs: Vec<&'a str>,
        depth: Depth,
    },
}

impl<'a> Discard<'a> {
    pub fn of(call: &GitCall<'a>) -> Option<Self> {
        let options = Options::parse(call.args, VALUED);
        let forced = options.has("-f --force");
        let operands = &options.operands[..];
        let action = operands.first().map(|word| &*word.text);
        let edits = |words, staged| Some(Self::Edits { pathspecs: pathspecs(words), staged });
        if options.has("-h --help -p --patch -i --interactive -n --dry-run") {
            return None;
        }
        match (&*call.subcommand.text, action) {
            ("reset", _) if options.has("--hard") => edits(&[], true),
            ("read-tree", _) if options.has("--reset") && options.has("-u") => edits(&[], true),
            ("switch", _) if forced || options.has("--discard-changes") => edits(&[], true),
            ("checkout", _) => Self::checkout(call, &options),
            ("checkout-index", _) if forced && !options.has("--prefix") => edits(operands, false),
            ("restore", _) if options.has("-W --worktree") || !options.has("-S --staged") => {
                edits(operands, options.has("-S --staged"))
            }
            ("rm", Some(_)) if forced && !options.has("--cached") => edits(operands, true),
            ("mv", Some(_)) if forced && operands.len() == 2 && is_file(call, operands[1]) => {
                edits(&operands[1..], true)
            }
            ("clean", _) if forced || call.config("clean.requireForce") == Some("false") => {
                Some(Self::Untracked { options })
            }
            ("worktree", Some("remove")) if forced => operands.get(1).copied().map(Self::Worktree),
            ("submodule", Some(action @ ("update" | "deinit"))) if forced => {
                let depth = if action == "deinit" { Depth::Untracked } else { Depth::Tracked };
                Some(Self::Submodules { pathspecs: pathspecs(&operands[1..]), depth })
            }
            _ => None,
        }
    }

    /// `git diff | git apply -R`
    pub fn reversed(source: &'a Command, call: &GitCall<'a>) -> Option<Self> {
        let diff = GitCall::of(source).filter(|it| source.piped && it.subcommand.text == "diff")?;
        let options = Options::parse(call.args, "");
        let undoes = options.has("-R --reverse") && !options.has("--check --cached --stat");
        let mut paths = Options::parse(diff.args, "").operands;
        let compares_commits = paths.iter().any(|it| it.text != "HEAD" && !is_path(&diff, it));
        paths.retain(|word| word.text != "HEAD");
        (call.subcommand.text == "apply" && undoes && !compares_commits)
            .then(|| Self::Edits { pathspecs: pathspecs(&paths), staged: false })
    }

    /// `checkout` takes a commit, paths or both, and only `--` or the disk says which.
    fn checkout(call: &GitCall<'a>, options: &Options<'a>) -> Option<Self> {
        let operands = &options.operands[..];
        let commits = options.separator.unwrap_or_else(|| match operands.first() {
            Some(first) if options.has("-b -B --orphan --detach") || !is_path(call, first) => 1,
            _ => 0,
        });
        match &operands[commits..] {
            [] if !options.has("-f --force --pathspec-from-file") => None,
            paths => {
                let staged = commits > 0 || paths.is_empty();
                Some(Self::Edits { pathspecs: pathspecs(paths), staged })
            }
        }
    }

    pub fn finding(&self, scene: &Scene<'_>, folder: &Path, repository: &Repository) -> Finding {
        // The line may yet make the folder.
        let folder = folder.ancestors().find(|folder| folder.is_dir()).unwrap_or(folder);
        let git = || Git::at(folder).with_patterns();
        let entries = match self {
            Self::Worktree(name) => return worktree(scene, folder, name),
            _ if scene.zones().is_scratch(&repository.top) => return Ok(None),
            Self::Submodules { pathspecs, depth } => {
                let changed = status::ask(git(), repository, *depth, pathspecs)?;
                return submodules(scene, &changed, *depth);
            }
            Self::Untracked { options } => cleaned(git, folder, repository, options)?,
            Self::Edits { pathspecs, .. } => {
                status::ask(git(), repository, Depth::Tracked, pathspecs)?
            }
        };
        let mut entries = earlier::settle(scene, repository, entries);
        let loses_staged =
            matches!(self, Self::Edits { staged: true, .. }) && !status::is_merging(repository);
        entries.retain(|entry| match entry.state {
            // These commands leave a submodule's files alone.
            State::Staged | State::Edited if entry.path.is_dir() => false,
            State::Staged => loses_staged,
            _ => true,
        });
        folders::among(scene, repository, &entries, &repository.top)
    }
}

/// A path that the line does not spell out may be any.
fn pathspecs<'a>(words: &[&'a Word]) -> Vec<&'a str> {
    if words.is_empty() || words.iter().any(|word| !word.known) {
        return vec![EVERYTHING];
    }
    words.iter().map(|word| &*word.text).collect()
}

fn on_disk(call: &GitCall<'_>, word: &Word) -> Option<PathBuf> {
    Some(call.cwd.as_ref()?.join(&word.text))
}

fn is_file(call: &GitCall<'_>, word: &Word) -> bool {
    on_disk(call, word).is_some_and(|path| path.is_file())
}

/// Git takes a name for a branch before it takes it for a path.
fn is_path(call: &GitCall<'_>, word: &Word) -> bool {
    let is_branch = || {
        let repository = call.cwd.as_deref().and_then(Repository::around);
        let name = format!("refs/heads/{}", word.text);
        repository
            .is_some_and(|it| it.git().holds(["show-ref", "-q", "--verify", &name]) == Ok(true))
    };
    word.text == "."
        || word.known && (word.text.contains('*') || word.text.starts_with(':'))
        || on_disk(call, word).is_some_and(|path| path.is_file() || path.is_dir() && !is_branch())
}

/// The entries that `git clean` would remove, which only its own dry run can tell.
fn cleaned(
    git: impl Fn() -> Git,
    folder: &Path,
    repository: &Repository,
    options: &Options<'_>,
) -> Result<Vec<Entry>, GitError> {
    let paths = if options.operands.is_empty() { Vec::new() } else { pathspecs(&options.operands) };
    let flags = options.named("-d -x -X -f --force").map(|it| format!("{}{}", it.dashes, it.name));
    let spared = options.values("-e --exclude").map(|pattern| format!("--exclude={pattern}"));
    let args = ["clean", "-n"].map(String::from).into_iter().chain(flags).chain(spared);
    let args = args.map(OsString::from).chain(["--"].iter().chain(&paths).map(OsString::from));
    let listing = git().text(args)?;
    let doomed: std::collections::HashSet<_> = listing
        .lines()
        .filter_map(|line| line.strip_prefix("Would remove "))
        .map(|name| resolve(folder, Path::new(name)))
        .collect();
    if doomed.is_empty() {
        return Ok(Vec::new());
    }
    // Git quotes a name with odd characters, and then any file may be the one meant.
    let is_vague = listing.contains("Would remove \"");
    let depth = if options.has("-x -X") { Depth::Ignored } else { Depth::Untracked };
    let mut entries = status::ask(git(), repository, depth, paths)?;
    entries.retain(|entry| {
        matches!(entry.state, State::Untracked | State::Ignored)
            && (is_vague || entry.path.ancestors().any(|above| doomed.contains(above)))
    });
    Ok(entries)
}

fn worktree(scene: &Scene<'_>, folder: &Path, name: &Word) -> Finding {
    let top = real(&resolve(folder, Path::new(&name.text)));
    match Repository::at(&top) {
        // Its ignored files are copies of the main worktree's.
        Some(worktree) if !scene.zones().is_scratch(&top) => {
            folders::working_tree(scene, &worktree, Depth::Untracked)
        }
        _ => Ok(None),
    }
}

fn submodules(scene: &Scene<'_>, changed: &[Entry], depth: Depth) -> Finding {
    let tracked = changed.iter().filter(|entry| entry.state == State::Edited);
    let modules = tracked.filter_map(|entry| Repository::at(&entry.path));
    let mut findings = modules.map(|module| folders::working_tree(scene, &module, depth));
    findings.find_map(Result::transpose).transpose()
}
