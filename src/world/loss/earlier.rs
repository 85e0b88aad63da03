//! What the earlier commands of a line have already saved or made.

use std::path::{Path, PathBuf};

use hookwright_shell::{Access, AccessKind, Command, GitCall, Options, Word, resolve};

use super::Scene;
use super::status::{Entry, State};
use super::zones::real;
use crate::world::git::Repository;

const COPYING: [&str; 8] = ["cp", "rsync", "scp", "ditto", "install", "tar", "zip", "7z"];

/// The git commands before this step that act on `repository`.
pub fn git_calls<'a>(
    scene: &'a Scene<'_>,
    repository: &'a Repository,
) -> impl Iterator<Item = (&'a Command, GitCall<'a>)> {
    scene.earlier().iter().filter(|command| !command.remote).filter_map(|command| {
        let call = GitCall::of(command)?;
        (Repository::around(&real(call.cwd.as_deref()?))? == *repository).then_some((command, call))
    })
}

/// Whether `call` acts on a repository that does not exist yet.
pub fn made_repository(scene: &Scene<'_>, call: &GitCall<'_>) -> bool {
    let starts_one =
        |other: &GitCall<'_>| matches!(&*other.subcommand.text, "init" | "clone" | "worktree");
    let mut starts = scene.earlier().iter().filter_map(GitCall::of).filter(starts_one);
    let Some(folder) = call.cwd.as_deref() else { return starts.next().is_some() };
    if folder.exists() {
        let is_new = |start: GitCall<'_>| start.subcommand.text == "init" && start.cwd == call.cwd;
        return Repository::at(folder).is_none() && starts.any(is_new);
    }
    // A plain new folder belongs to the repository around it.
    let makes = |command: &Command| command.accesses.iter().any(|access| access.path == folder);
    let is_plain = scene.earlier().iter().any(|it| it.program() == "mkdir" && makes(it));
    !is_plain || starts.next().is_some()
}

/// Whether `path` has been copied, moved away or already deleted.
pub fn kept(scene: &Scene<'_>, path: &Path) -> bool {
    scene.earlier().iter().any(|command| {
        let copies = COPYING.contains(&command.program());
        command.accesses.iter().any(|access| {
            let covers = access.path == path || access.recursive && path.starts_with(&access.path);
            covers && (access.kind.deletes() || copies && access.kind == AccessKind::Read)
        })
    })
}

/// Whether `path` has been read. In `sort f | uniq > f` it has not: the shell empties it first.
pub fn read(scene: &Scene<'_>, path: &Path) -> bool {
    let Some(writer) = scene.command() else { return false };
    // `sort -o f f` reads all of it first.
    let sorts_in_place = writer.program() == "sort" && Options::parse(writer.args(), "").has("-o");
    let is_upstream = |other: &&Command| {
        other.piped && other.span.end <= writer.span.start && writer.program() != "sponge"
    };
    let finished = scene.earlier().iter().rev().skip_while(is_upstream);
    finished.chain(sorts_in_place.then_some(writer)).any(|command| takes_in(command, path))
}

/// A program that is not known is taken to read a file that it is given, if its output is saved.
fn takes_in(command: &Command, path: &Path) -> bool {
    let is_given = |word: &Word| {
        command.cwd.as_ref().is_some_and(|cwd| resolve(cwd, Path::new(&word.text)) == path)
    };
    let saves_output = command.accesses.iter().any(|it| it.kind.writes() && it.path != path);
    command.accesses.iter().any(|it| it.kind == AccessKind::Read && it.path == path)
        || saves_output && command.args().iter().any(is_given)
}

/// What the line has moved to `path` or into it and left there: each move's index and source.
pub fn moved_into<'a>(scene: &'a Scene<'_>, path: &Path) -> Vec<(usize, &'a Access)> {
    let earlier = scene.earlier();
    let adds = |it: &Access| it.kind.writes() && !it.kind.deletes();
    let is_taken_out = |later: &[Command]| {
        let mut accesses = later.iter().flat_map(|command| &command.accesses);
        accesses.any(|it| !adds(it) && it.path.starts_with(path))
    };
    let moves = earlier.iter().enumerate().filter(|(index, command)| {
        let arrives = |it: &Access| adds(it) && it.path.starts_with(path);
        command.program() == "mv"
            && command.accesses.iter().any(arrives)
            && !is_taken_out(&earlier[index + 1..])
    });
    let accesses = moves.flat_map(|(index, it)| it.accesses.iter().map(move |it| (index, it)));
    accesses.filter(|(_, access)| access.kind == AccessKind::MoveAway).collect()
}

/// `entries` as the earlier git commands leave them.
pub fn settle(scene: &Scene<'_>, repository: &Repository, entries: Vec<Entry>) -> Vec<Entry> {
    let mut settled = entries;
    let mut stashed = Vec::new();
    for (command, call) in git_calls(scene, repository) {
        let options =
            Options::parse(call.args, "-m --message -F --file -C -c --author --date --fixup");
        let (verb, operands) = verb(&call, &options);
        let named = Named::new(&call, operands);
        let mut take = |states: &[State]| -> Vec<Entry> {
            let taken =
                |entry: &mut Entry| states.contains(&entry.state) && named.covers(&entry.path);
            settled.extract_if(.., taken).collect()
        };
        let tracked = [State::Staged, State::Edited];
        match verb {
            Verb::Add if !operands.is_empty() || options.has("-A --all -u --update") => {
                let untracked = (!options.has("-u --update")).then_some(State::Untracked);
                let added = take(&[State::Edited, untracked.unwrap_or(State::Edited)]);
                settled.extend(added.into_iter().map(|it| Entry { state: State::Staged, ..it }));
            }
            Verb::Commit if options.has("-a --all") || !operands.is_empty() => drop(take(&tracked)),
            Verb::Commit => drop(take(&[State::Staged])),
            Verb::Stash => stashed = take(stashed_states(&options)),
            Verb::Unstash => settled.append(&mut stashed),
            Verb::Diff
                if command
                    .accesses
                    .iter()
                    .any(|access| is_saved_patch(access.kind, &access.path)) =>
            {
                take(&tracked);
            }
            _ => {}
        }
    }
    settled
}

fn is_saved_patch(kind: AccessKind, path: &Path) -> bool {
    kind.writes() && !path.starts_with("/dev")
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verb {
    Add,
    Commit,
    Stash,
    /// `stash pop`, which leaves no copy behind.
    Unstash,
    Diff,
    Other,
}

/// What a call does to uncommitted work, and the paths that it is limited to.
pub fn verb<'a>(call: &GitCall<'_>, options: &'a Options<'a>) -> (Verb, &'a [&'a Word]) {
    let operands = &options.operands[..];
    let after_dashes = &operands[options.separator.unwrap_or(operands.len())..];
    let action = operands.first().filter(|_| options.separator != Some(0)).map(|it| &*it.text);
    match (&*call.subcommand.text, action) {
        ("add" | "commit", _) if options.has("--dry-run -N --intent-to-add") => (Verb::Other, &[]),
        ("add" | "stage", _) => (Verb::Add, operands),
        ("commit", _) => (Verb::Commit, operands),
        ("stash", None) => (Verb::Stash, operands),
        ("stash", Some("push")) => (Verb::Stash, &operands[1..]),
        ("stash", Some("save")) => (Verb::Stash, &[]),
        ("stash", Some("pop")) => (Verb::Unstash, &[]),
        ("diff", _) if !options.has("--stat --name-only --name-status --cached --staged") => {
            (Verb::Diff, after_dashes)
        }
        _ => (Verb::Other, &[]),
    }
}

fn stashed_states(options: &Options<'_>) -> &'static [State] {
    if options.has("-a --all") {
        &[State::Staged, State::Edited, State::Untracked, State::Ignored]
    } else if options.has("-u --include-untracked") {
        &[State::Staged, State::Edited, State::Untracked]
    } else if options.has("-S --staged") {
        &[State::Staged]
    } else {
        &[State::Staged, State::Edited]
    }
}

/// The paths that a git command names. None means all.
struct Named(Vec<PathBuf>);

impl Named {
    fn new(call: &GitCall<'_>, operands: &[&Word]) -> Self {
        let folder = call.cwd.as_deref().map(real).unwrap_or_default();
        Self(operands.iter().map(|word| resolve(&folder, Path::new(&word.text))).collect())
    }

    fn covers(&self, path: &Path) -> bool {
        self.0.is_empty() || self.0.iter().any(|named| path.starts_with(named))
    }
}
