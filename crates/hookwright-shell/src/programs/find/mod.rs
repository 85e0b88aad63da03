//! `find`, evaluated against the disk so that its actions name the real files.

mod expression;
mod fd;

use std::collections::HashSet;

use self::expression::{Action, Outcome, Search};
pub use self::fd::{fd, fd_output};
use super::walk::{join, walk};
use super::{needs_files, xargs};
use crate::shell::{Call, Shell, Touch};
use crate::{AccessKind, Word};

struct Find<'a> {
    roots: Vec<Word>,
    search: Search<'a>,
    /// What one evaluation of the expression costs.
    weight: usize,
}

#[derive(Default)]
struct Matches {
    /// For each action, the files that it is given, parents first.
    files: Vec<Vec<Word>>,
    /// The paths that were seen but not deleted, and their ancestors.
    spared: HashSet<String>,
}

pub fn follow(shell: &mut Shell<'_>, call: Call<'_>) {
    let find = Find::parse(call);
    let is_needed = |action: &Action<'_>| match action {
        Action::Run { command, .. } => needs_files(command),
        other => matches!(other, Action::Delete(_)),
    };
    let matches = if find.search.actions.iter().any(is_needed) {
        find.evaluate(shell)
    } else {
        let unknown = vec![call.words[0].with_text(shell.unknown("{}"))];
        Matches { files: vec![unknown; find.search.actions.len()], ..Matches::default() }
    };
    for (action, files) in find.search.actions.iter().zip(&matches.files) {
        match *action {
            Action::Print(_) | Action::Describe => shell.print_unknown(call),
            Action::Delete(word) => delete(shell, call, word, files, &matches.spared),
            Action::Run { command, batched: true, .. } => {
                xargs::run_for_all(shell, command, "{}", files)
            }
            Action::Run { command, in_folder: false, .. } => {
                xargs::run_for_each(shell, command, "{}", files)
            }
            Action::Run { command, .. } => run_in_folders(shell, command, files),
        }
    }
}

pub fn output(shell: &mut Shell<'_>, call: Call<'_>) -> Option<String> {
    let find = Find::parse(call);
    let [Action::Print(end)] = find.search.actions[..] else { return None };
    let files = find.evaluate(shell).files.pop()?;
    Some(files.iter().flat_map(|file| file.text.chars().chain([end])).collect())
}

/// Where a folder goes with all that is in it, one access stands for them all.
fn delete(
    shell: &mut Shell<'_>,
    call: Call<'_>,
    word: &Word,
    files: &[Word],
    spared: &HashSet<String>,
) {
    let mut gone: Option<String> = None;
    for file in files {
        if gone.as_ref().is_some_and(|folder| file.text.starts_with(folder))
            || spared.contains(&file.text)
        {
            continue;
        }
        let is_tree = !shell.path(&file.text).is_some_and(|path| shell.disk.is_file(&path));
        shell.touch(call, Touch::new(AccessKind::Delete, word).at(&file.text).recursive(is_tree));
        gone = Some(format!("{}/", file.text.trim_end_matches('/')));
    }
}

fn run_in_folders(shell: &mut Shell<'_>, command: &[Word], files: &[Word]) {
    for file in files {
        let (folder, name) = file.text.rsplit_once('/').unwrap_or((".", &file.text));
        let (cwd, item) = (shell.path(&format!("{folder}/")), file.with_text(format!("./{name}")));
        shell.with(|s| &mut s.scope.cwd, cwd, |s| xargs::run_for_each(s, command, "{}", &[item]));
    }
}

impl<'a> Find<'a> {
    fn parse(call: Call<'a>) -> Self {
        let is_option =
            |word: &&Word| matches!(&*word.text, "-L" | "-H" | "-P" | "-E" | "-x" | "-s");
        let args = &call.args()[call.args().iter().take_while(is_option).count()..];
        let is_root = |word: &&Word| !word.text.starts_with(['-', '(', '!']);
        let (roots, words) = args.split_at(args.iter().take_while(is_root).count());
        let roots =
            if roots.is_empty() { vec![call.words[0].with_text(".")] } else { roots.to_vec() };
        let weight = words.iter().map(|word| word.text.len()).sum();
        Self { roots, search: Search::parse(words), weight }
    }

    fn evaluate(&self, shell: &mut Shell<'_>) -> Matches {
        let files = vec![Vec::new(); self.search.actions.len()];
        let mut matches = Matches { files, ..Matches::default() };
        for root in &self.roots {
            if shell.spend(self.weight) && !self.walk(shell, root, &mut matches) {
                // Without a test, every file is taken, whatever the files are.
                let rest =
                    if self.search.is_selective { shell.unknown("…") } else { String::new() };
                let unseen = root.with_text(join(&root.text, &rest));
                matches.files.iter_mut().for_each(|files| files.push(unseen.clone()));
            }
        }
        matches
    }

    fn walk(&self, shell: &mut Shell<'_>, root: &Word, matches: &mut Matches) -> bool {
        let Search { expression, actions, depths, .. } = &self.search;
        let is_delete = |action: &Action<'_>| matches!(action, Action::Delete(_));
        let deletes = actions.iter().any(is_delete);
        walk(shell, &root.text, |shell, found| {
            let mut outcome = Outcome::default();
            if depths.contains(&found.depth) && shell.spend(self.weight) {
                expression.evaluate(shell, found, &mut outcome);
            }
            for action in &outcome.actions {
                shell.spend(found.path.len());
                matches.files[*action].push(root.with_text(&found.path));
            }
            let enters = !outcome.prunes && found.depth < *depths.end();
            if deletes && !outcome.actions.iter().any(|action| is_delete(&actions[*action])) {
                matches.spare(&found.path);
            } else if deletes && !enters && shell.is_folder(&found.path) {
                matches.spare(&join(&found.path, "unseen"));
            }
            enters
        })
    }
}

impl Matches {
    /// `-delete` removes a folder only when it is empty, so a file that stays keeps its ancestors.
    fn spare(&mut self, path: &str) {
        for (at, _) in path.rmatch_indices('/') {
            self.spared.insert(path[..=at].to_owned());
            if !self.spared.insert(path[..at].to_owned()) {
                break;
            }
        }
    }
}
