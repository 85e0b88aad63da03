//! Which files a commit, or a range of them, changes.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, anyhow, ensure};

use crate::world::git::{Git, GitError, Repository};

const DEADLINE: Duration = Duration::from_secs(600);
const SUBMODULE: &str = "160000";

/// Plumbing, which the person's `diff.*` settings do not reshape.
const RAW: [&str; 3] = ["-r", "-z", "--find-renames"];

/// One path. A rename is two changes: a deletion, and a new path with an earlier text.
#[derive(Debug, Clone)]
pub struct Change {
    pub path: PathBuf,
    pub kind: Kind,
    /// The blobs whose lines are not new: one per parent that had the file.
    pub before: Vec<String>,
    pub after: Option<String>,
    /// Set when the change is that of one commit within a range.
    pub commit: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Added,
    Modified,
    Deleted,
}

/// What the next commit would change. Of a merge, only what differs from both sides.
pub fn staged(repository: &Repository) -> anyhow::Result<Vec<Change>> {
    let against = |tree: &str| {
        let mut git = git(repository);
        // `git commit -a` and `git commit PATH` show their hooks an index of their own.
        if let Some(index) = std::env::var_os("GIT_INDEX_FILE") {
            git = git.env("GIT_INDEX_FILE", std::path::absolute(index)?);
        }
        let command = ["diff-index", "--cached", "--ita-invisible-in-index"];
        parse(&git.bytes(command.into_iter().chain(RAW).chain([tree, "--"]))?, &repository.top)
    };
    let Some(head) = commit(repository, "HEAD")? else {
        return against(git(repository).text(["hash-object", "-t", "tree", "--stdin"])?.trim());
    };
    let ours = against(&head)?;
    match commit(repository, "MERGE_HEAD")? {
        Some(merged) => Ok(own_work(ours, against(&merged)?)),
        None => Ok(ours),
    }
}

/// The commits that `HEAD` has and another commit lacks.
pub struct Range<'a> {
    repository: &'a Repository,
    /// The other commit.
    start: String,
    fork: String,
}

impl<'a> Range<'a> {
    pub fn since(repository: &'a Repository, name: &str) -> anyhow::Result<Self> {
        let advice = "In CI, fetch the whole history (`fetch-depth: 0`)";
        let start = commit(repository, name)?
            .with_context(|| format!("git knows no commit `{name}`. {advice}"))?;
        let fork = git(repository).text(["merge-base", &start, "HEAD"]);
        let fork = fork.map_err(|_| anyhow!("`{name}` and HEAD share no commit here. {advice}"))?;
        Ok(Self { repository, start, fork: fork.trim().to_owned() })
    }

    /// What merging the range would change.
    pub fn net(&self) -> anyhow::Result<Vec<Change>> {
        let command = ["diff-tree"].into_iter().chain(RAW).chain([&self.fork, "HEAD", "--"]);
        parse(&git(self.repository).bytes(command)?, &self.repository.top)
    }

    /// What its commits wrote on the way to `net`, oldest first.
    pub fn steps(&self, net: &[Change]) -> anyhow::Result<Vec<Change>> {
        let range = format!("{}..HEAD", self.start);
        let commits =
            git(self.repository).bytes(["rev-list", "--no-merges", "--reverse", &range, "--"])?;
        let command = ["diff-tree", "--stdin", "--root"].into_iter().chain(RAW);
        let mut steps =
            parse(&git(self.repository).input(commits).bytes(command)?, &self.repository.top)?;
        let last: HashSet<_> = net.iter().map(|change| (&change.path, &change.after)).collect();
        steps.retain(|step| step.after.is_some() && !last.contains(&(&step.path, &step.after)));
        Ok(steps)
    }

    /// A file that the other commit lacks is empty.
    pub fn text_at_start(&self, path: &Path) -> anyhow::Result<String> {
        let list =
            ["ls-tree", &self.start, "--"].map(OsStr::new).into_iter().chain([path.as_ref()]);
        match git(self.repository).text(list)?.split_whitespace().nth(2) {
            Some(blob) => Ok(git(self.repository).text(["cat-file", "blob", blob])?),
            None => Ok(String::new()),
        }
    }
}

/// A partial clone may fetch the blobs that it lacks, as it would for `git diff`.
pub fn git(repository: &Repository) -> Git {
    repository.git().deadline(DEADLINE).env("GIT_NO_LAZY_FETCH", "0")
}

fn commit(repository: &Repository, name: &str) -> Result<Option<String>, GitError> {
    let name = format!("{name}^{{commit}}");
    match git(repository).text(["rev-parse", "--quiet", "--verify", "--end-of-options", &name]) {
        Err(GitError::Failed { code: Some(1), .. }) => Ok(None),
        id => id.map(|id| Some(id.trim().to_owned())),
    }
}

fn own_work(ours: Vec<Change>, theirs: Vec<Change>) -> Vec<Change> {
    let mut theirs: HashMap<_, _> = theirs.into_iter().map(|it| (it.path, it.before)).collect();
    let on_both = |mut change: Change| {
        change.before.extend(theirs.remove(&change.path)?);
        Some(change)
    };
    ours.into_iter().filter_map(on_both).collect()
}

/// Records are `:MODE MODE BLOB BLOB STATUS`, then one path or two. A bare id starts a commit.
fn parse(raw: &[u8], top: &Path) -> anyhow::Result<Vec<Change>> {
    let mut fields = raw.split(|&byte| byte == 0).filter(|field| !field.is_empty());
    let (mut changes, mut commit) = (Vec::new(), None);
    while let Some(field) = fields.next() {
        let field = str::from_utf8(field)?;
        let words: Vec<_> = field.trim_start_matches(':').split(' ').collect();
        let [old_mode, new_mode, old, new, status] = words[..] else {
            commit = Some(field.to_owned());
            continue;
        };
        ensure!(status != "U", "a merge conflict is not settled yet");
        let mut change = |kind, before: Option<String>, after| {
            let path = top.join(OsStr::from_bytes(fields.next().context("git named no path")?));
            let (before, commit) = (before.into_iter().collect(), commit.clone());
            changes.push(Change { path, kind, before, after, commit });
            anyhow::Ok(())
        };
        let (old, new) = (blob(old_mode, old), blob(new_mode, new));
        if status.starts_with(['D', 'R']) {
            change(Kind::Deleted, old.clone(), None)?;
        }
        match status.chars().next() {
            Some('D') => {}
            Some('A' | 'R') => change(Kind::Added, old, new)?,
            _ => change(Kind::Modified, old, new)?,
        }
    }
    Ok(changes)
}

fn blob(mode: &str, id: &str) -> Option<String> {
    (mode != SUBMODULE && id.bytes().any(|digit| digit != b'0')).then(|| id.to_owned())
}
