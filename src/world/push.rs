//! Which branches of a remote a `git push` would change.

use hookwright_rules::BranchChanges;
use hookwright_shell::{Command, GitCall, Options, Word};

use super::disk::Disk;
use super::git::Repository;

/// The remote branches that the `git push` at `line[index]` would reach, a bare one included.
pub fn branches(line: &[Command], index: usize) -> Vec<String> {
    let Some(call) = line.get(index).and_then(GitCall::of) else { return Vec::new() };
    let Some(push) = Push::of(&call) else { return Vec::new() };
    let repository = call.cwd.as_deref().and_then(Repository::around);
    let repository = repository.as_ref();
    let current = || {
        let changes = BranchChanges::of(&line[..index], &Disk);
        let switched = call.cwd.as_deref().and_then(|cwd| changes.before(index, cwd));
        switched.map(str::to_owned).or_else(|| repository?.branch())
    };
    if push.options.has("--all --branches --mirror") {
        return repository.map(local_branches).unwrap_or_default();
    }
    if push.refspecs().is_empty() {
        let branch = current().filter(|_| !push.options.has("--tags"));
        return branch.map(|it| destination(repository, &it).unwrap_or(it)).into_iter().collect();
    }
    let reached = push.refspecs().iter().filter_map(|refspec| match target(&refspec.text) {
        name if name.starts_with("refs/") => None,
        // An unknown word here is nearly always `$(git branch --show-current)`.
        name if matches!(name, "HEAD" | "@") || name.starts_with(['$', '`']) => current(),
        name => Some(name.to_owned()),
    });
    reached.collect()
}

/// The arguments of one `git push`.
pub struct Push<'a> {
    options: Options<'a>,
}

impl<'a> Push<'a> {
    /// `None` for another command, and for a dry run.
    pub fn of(call: &GitCall<'a>) -> Option<Self> {
        let options = Options::parse(call.args, "-o --push-option --repo --receive-pack --exec");
        let pushes = call.subcommand.text == "push" && !options.has("-n --dry-run -h --help");
        pushes.then_some(Self { options })
    }

    pub fn remote(&self) -> &'a str {
        self.options.operands.first().map_or("origin", |word| &word.text)
    }

    /// The branches and tags that it deletes by name.
    pub fn deleted(&self) -> impl Iterator<Item = &'a str> {
        let all = self.options.has("-d --delete");
        let deleting = self.refspecs().iter().filter(move |it| all || it.text.starts_with(':'));
        deleting.map(|&refspec| target(&refspec.text))
    }

    /// The remote branches that it reaches, if it names them all.
    pub fn named(&self) -> Option<Vec<String>> {
        let names = self.refspecs().iter().map(|refspec| {
            let name = target(&refspec.text);
            (refspec.known && !matches!(name, "HEAD" | "@")).then(|| name.to_owned())
        });
        names.collect::<Option<Vec<_>>>().filter(|names| !names.is_empty())
    }

    /// It overwrites the remote's branches without checking what they hold.
    pub fn forces(&self) -> bool {
        self.options.has("-f --force --mirror --prune")
            || self.refspecs().iter().any(|refspec| refspec.text.starts_with('+'))
    }

    fn refspecs(&self) -> &[&'a Word] {
        self.options.operands.get(1..).unwrap_or_default()
    }
}

/// The name on the remote's side of a refspec.
fn target(refspec: &str) -> &str {
    let name = refspec.rsplit(':').next().unwrap_or(refspec).trim_start_matches('+');
    name.strip_prefix("refs/heads/").unwrap_or(name)
}

fn local_branches(repository: &Repository) -> Vec<String> {
    let names =
        repository.git().text(["for-each-ref", "--format=%(refname:strip=2)", "refs/heads"]);
    names.unwrap_or_default().lines().map(String::from).collect()
}

/// Where the settings send a bare push of `branch`, if they say.
fn destination(repository: Option<&Repository>, branch: &str) -> Option<String> {
    let args = ["for-each-ref", "--format=%(push:strip=3)", &format!("refs/heads/{branch}")];
    let name = repository?.git().text(args).ok()?;
    name.lines().next().filter(|name| !name.is_empty()).map(String::from)
}
