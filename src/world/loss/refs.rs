//! The git commands that throw away commits: stashes, branches and the reflog.

use hookwright_shell::{Command, GitCall, Options, Word};

use super::earlier::{self, Verb};
use super::{Finding, Scene, listed, patch};
use crate::world::git::{GitError, Repository};
use crate::world::push::Push;

/// The options of these commands that take a value.
const VALUED: &str = "-b -B --force-create --expire --expire-unreachable --prune? -u";

/// Commands after which another ref holds the commits of a branch that they name.
const KEEPING: [&str; 7] = ["merge", "rebase", "cherry-pick", "push", "tag", "bundle", "reset"];

pub enum Removal<'a> {
    /// One stash, or with `None` all of them.
    Stashes(Option<&'a str>),
    /// Branches are deleted, or moved to `destination`.
    Branches {
        names: Vec<&'a Word>,
        destination: Option<&'a str>,
    },
    RemoteBranches(Push<'a>),
    /// A forced push. What the remote holds by now cannot be known from here.
    RemoteHistory,
    Reflog,
    /// Objects that nothing refers to, such as dropped stashes.
    Unreachable,
    /// Every commit gets a new identity.
    Rewrite,
}

impl<'a> Removal<'a> {
    pub fn of(call: &GitCall<'a>) -> Option<Self> {
        let options = Options::parse(call.args, VALUED);
        let operands = &options.operands[..];
        let text = |index: usize| operands.get(index).map(|word| &*word.text);
        let at_once = |names| options.values(names).any(|when| matches!(when, "now" | "all" | "0"));
        if options.has("-h --help -n --dry-run --analyze") {
            return None;
        }
        match (&*call.subcommand.text, text(0)) {
            ("stash", Some("drop")) => Some(Self::Stashes(text(1).or(Some("0")))),
            ("stash", Some("clear")) => Some(Self::Stashes(None)),
            ("branch", _) => Self::branch(&options),
            ("checkout", _) => Self::moved(options.named("-B").last()?.word, text(0)),
            ("switch", _) if options.has("-C") => Self::moved(operands.first()?, text(1)),
            ("switch", _) => Self::moved(options.named("--force-create").last()?.word, text(0)),
            ("update-ref", Some("refs/stash")) => Some(Self::Stashes(None)),
            ("update-ref", Some(name)) if name.starts_with("refs/heads/") => {
                let destination = text(1).filter(|_| !options.has("-d"));
                Some(Self::Branches { names: vec![operands[0]], destination })
            }
            ("push", _) => match Push::of(call)? {
                push if push.forces() => Some(Self::RemoteHistory),
                push if push.deleted().count() > 0 => Some(Self::RemoteBranches(push)),
                _ => None,
            },
            ("reflog", Some("delete" | "drop")) => Some(Self::Reflog),
            ("reflog", Some("expire")) if at_once("--expire --expire-unreachable") => {
                Some(Self::Reflog)
            }
            ("gc", _) if at_once("--prune") => Some(Self::Unreachable),
            ("prune", _) if at_once("--expire") || !options.has("--expire") => {
                Some(Self::Unreachable)
            }
            ("filter-branch" | "filter-repo", _) if !options.has("--version") => {
                Some(Self::Rewrite)
            }
            _ => None,
        }
    }

    fn branch(options: &Options<'a>) -> Option<Self> {
        let forced = options.has("-f --force -D -M -C") && !options.has("-r --remotes");
        match &options.operands[..] {
            _ if !forced => None,
            names if options.has("-d -D --delete") => {
                Some(Self::Branches { names: names.to_vec(), destination: None })
            }
            [old, new] if options.has("-m -M --move -c -C --copy") => {
                Self::moved(new, Some(&old.text))
            }
            [name] => Self::moved(name, None),
            [name, start] => Self::moved(name, Some(&start.text)),
            _ => None,
        }
    }

    fn moved(name: &'a Word, destination: Option<&'a str>) -> Option<Self> {
        let destination = destination.or(Some("HEAD"));
        name.known.then(|| Self::Branches { names: vec![name], destination })
    }

    pub fn finding(&self, scene: &Scene<'_>, repository: &Repository) -> Finding {
        match self {
            Self::Stashes(which) => stashes(scene, repository, *which),
            Self::Branches { names, destination } => {
                branches(scene, repository, names, *destination)
            }
            Self::RemoteBranches(push) => remote_branches(scene, repository, push),
            Self::RemoteHistory => Ok(Some("commits that only the remote has".to_owned())),
            Self::Reflog => Ok(Some("the reflog, which is how lost commits are found".to_owned())),
            Self::Rewrite => Ok(Some("the repository's history as it is now".to_owned())),
            Self::Unreachable => {
                let check = ["fsck", "--unreachable", "--connectivity-only", "--no-progress"];
                let found = repository.git().text(check)?.contains("unreachable commit");
                Ok(found
                    .then(|| "dropped stashes or commits that can still be recovered".to_owned()))
            }
        }
    }
}

fn stashes(scene: &Scene<'_>, repository: &Repository, which: Option<&str>) -> Finding {
    let number = |name: &str| name.trim_start_matches("stash@{").trim_end_matches('}').parse().ok();
    let mut index: Option<usize> = which.and_then(number);
    for (_, call) in earlier::git_calls(scene, repository).collect::<Vec<_>>().iter().rev() {
        let options = Options::parse(call.args, "-m --message");
        let action = options.operands.first().map(|word| &*word.text);
        match (&*call.subcommand.text, action) {
            ("stash", Some("apply" | "pop" | "branch")) if which.is_some() => return Ok(None),
            _ if earlier::verb(call, &options).0 != Verb::Stash => {}
            _ if index.is_none_or(|index| index == 0) => {
                return Ok(Some("the changes that this line has just stashed".to_owned()));
            }
            _ => index = index.map(|index| index - 1),
        }
    }
    let list = repository.git().text(["stash", "list", "--format=%gd"])?;
    let meant = list.lines().enumerate().filter(|(at, _)| index.is_none_or(|index| index == *at));
    for (_, name) in meant {
        let show = ["stash", "show", "--include-untracked"].into_iter().chain(patch::PLAIN);
        if !patch::is_applied(&repository.git().text(show.chain([name]))?, &repository.top) {
            return Ok(Some(format!("the changes in {name}")));
        }
    }
    Ok(None)
}

fn branches(
    scene: &Scene<'_>,
    repository: &Repository,
    names: &[&Word],
    destination: Option<&str>,
) -> Finding {
    if names.is_empty() || names.iter().any(|name| !name.known) {
        // A branch whose upstream is gone was pushed, and then merged or closed there.
        let picks_finished = |word: &Word| word.text == "--merged" || word.text.contains("gone");
        let is_finished = scene.earlier().iter().flat_map(Command::args).any(picks_finished);
        let local = ["rev-list", "-1", "--branches", "--not", "--remotes", "--tags", "HEAD", "--"];
        let at_risk = !is_finished && !repository.git().bytes(local)?.is_empty();
        return Ok(at_risk.then(|| "any unmerged branch among those that it is given".to_owned()));
    }
    let names: Vec<_> = names.iter().map(|it| it.text.trim_start_matches("refs/heads/")).collect();
    // `--exclude` acts on the `--branches` after it. HEAD may be one of the doomed.
    let excluded = names.iter().map(|name| format!("--exclude={name}"));
    let mut keepers: Vec<_> =
        excluded.chain(["--branches", "--remotes", "--tags"].map(String::from)).collect();
    keepers.extend(destination.filter(|name| !name.starts_with('-')).map(String::from));
    let mut lost = Vec::new();
    for name in names {
        if !was_kept(scene, repository, name)
            && has_own_work(repository, &format!("refs/heads/{name}"), &keepers)?
        {
            lost.push(name.to_owned());
        }
    }
    Ok(listed(&lost).map(|names| format!("commits that are only on {names}")))
}

fn remote_branches(scene: &Scene<'_>, repository: &Repository, push: &Push<'_>) -> Finding {
    for name in push.deleted() {
        let tracking = format!("{}/{name}", push.remote());
        let keepers = [format!("--exclude={tracking}"), "--remotes".to_owned()];
        let tracking = format!("refs/remotes/{tracking}");
        if was_kept(scene, repository, name) {
            continue;
        }
        let exists =
            |reference: &str| repository.git().holds(["show-ref", "-q", "--verify", reference]);
        let copy = if exists(&tracking)? { tracking } else { format!("refs/heads/{name}") };
        if !exists(&copy)? {
            return Ok(Some(format!("{name} on the remote, of which no copy is known here")));
        }
        if has_own_work(repository, &copy, &keepers)? {
            return Ok(Some(format!("commits that the remote has only on {name}")));
        }
    }
    Ok(None)
}

/// Whether the line has already merged, pushed or copied the branch `name`.
fn was_kept(scene: &Scene<'_>, repository: &Repository, name: &str) -> bool {
    let merges_request = scene.earlier().iter().any(|command| {
        matches!(command.program(), "gh" | "glab")
            && command.args().get(1).is_some_and(|word| word.text == "merge")
    });
    merges_request
        || earlier::git_calls(scene, repository).any(|(_, call)| {
            let options = Options::parse(call.args, "-m");
            let start = usize::from(call.subcommand.text == "branch");
            let keeps = start == 1 || KEEPING.contains(&&*call.subcommand.text);
            keeps
                && !options.has("-d -D --delete")
                && options.operands.iter().skip(start).any(|word| word.text == name)
        })
}

/// Whether `reference` holds changes that neither `keepers` nor, after a squash, this branch holds.
fn has_own_work(
    repository: &Repository,
    reference: &str,
    keepers: &[String],
) -> Result<bool, GitError> {
    let start = ["rev-list", "-1", "--ignore-missing", reference, "--not"].into_iter();
    let args = start.chain(keepers.iter().map(String::as_str)).chain(["--"]);
    if repository.git().bytes(args)?.is_empty() {
        return Ok(false);
    }
    if repository.branch().is_some_and(|current| reference.ends_with(&format!("/{current}"))) {
        return Ok(true);
    }
    let range = format!("HEAD...{reference}");
    // Unrelated histories have no such difference. An empty one says nothing of the commits.
    let change =
        repository.git().text(["diff"].into_iter().chain(patch::PLAIN).chain([&*range, "--"]));
    Ok(!change
        .is_ok_and(|change| !change.is_empty() && patch::is_applied(&change, &repository.top)))
}
