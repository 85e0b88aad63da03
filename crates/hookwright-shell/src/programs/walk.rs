//! Walks a folder tree without recursion, parents first.

use crate::pattern::Pattern;
use crate::shell::{Call, Shell, Touch};
use crate::{FileKind, Options};

/// Later patterns are ignored, so that matching stays quick.
const MOST_EXCLUSIONS: usize = 100;

pub struct Found {
    /// Starts with the root as it was written.
    pub path: String,
    pub kind: FileKind,
    /// 0 for the root.
    pub depth: usize,
}

impl Found {
    pub fn name(&self) -> &str {
        self.path.trim_end_matches('/').rsplit('/').next().unwrap_or_default()
    }

    /// The part after `root`, without a slash in front.
    pub fn below(&self, root: &str) -> &str {
        self.path[root.len()..].trim_start_matches('/')
    }
}

/// `visit` tells whether to go into a folder. Returns false if a part of the tree is not known.
pub fn walk(
    shell: &mut Shell<'_>,
    root: &str,
    mut visit: impl FnMut(&mut Shell<'_>, &Found) -> bool,
) -> bool {
    let kind = shell.path(root).and_then(|path| {
        if root.ends_with(['/', '.']) {
            shell.disk.target_kind(&path)
        } else {
            shell.disk.kind(&path)
        }
    });
    let Some(kind) = kind else { return false };
    let (mut waiting, mut is_whole) = (vec![Found { path: root.to_owned(), kind, depth: 0 }], true);
    while let Some(found) = waiting.pop().filter(|found| found.kind != FileKind::Missing) {
        if !shell.spend(found.path.len()) {
            return false;
        }
        if visit(shell, &found) && found.kind == FileKind::Folder {
            let entries = shell.entries(&found.path);
            is_whole &= entries.is_some();
            waiting.extend(entries.into_iter().flatten().rev().map(|entry| Found {
                path: join(&found.path, &entry.name),
                kind: entry.kind,
                depth: found.depth + 1,
            }));
        }
    }
    is_whole
}

pub fn join(folder: &str, name: &str) -> String {
    let slash = if folder.ends_with('/') || name.is_empty() { "" } else { "/" };
    [folder, slash, name].concat()
}

/// The patterns of `--exclude`, as `tar` and `rsync` read them.
pub struct Exclusions(Vec<Pattern>);

impl Exclusions {
    pub fn of(options: &Options<'_>) -> Self {
        let patterns = options.values("--exclude").map(|text| {
            Pattern::new(text.trim_start_matches("./").trim_end_matches("/*").trim_matches('/'))
        });
        Self(patterns.take(MOST_EXCLUSIONS).collect())
    }

    pub fn cover(&self, found: &Found, root: &str) -> bool {
        let texts = [found.name(), found.below(root), &found.path];
        found.depth > 0 && self.0.iter().any(|pattern| texts.iter().any(|it| pattern.matches(it)))
    }

    /// Notes a touch of a whole tree, or of each file that is left if something is excluded.
    pub fn touch_the_rest(&self, shell: &mut Shell<'_>, call: Call<'_>, tree: Touch<'_>) {
        if self.0.is_empty() || !shell.is_folder(tree.path) {
            return shell.touch(call, tree);
        }
        walk(shell, tree.path, |shell, found| {
            let is_taken = !self.cover(found, tree.path);
            if is_taken && found.kind != FileKind::Folder {
                shell.touch(call, tree.clone().at(&found.path).recursive(false));
            }
            is_taken
        });
    }
}
