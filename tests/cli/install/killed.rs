//! `install` and `uninstall`, killed before each system call that changes a file.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::{THEIRS, succeed, tree};
use crate::killing::{CHANGING_CALLS, was_killed};
use crate::support::Project;

const INSTALL: [&str; 4] = ["install", "claude", "codex", "opencode"];

/// Without drafts, which a kill may leave and which no agent reads.
fn files(project: &Project) -> BTreeMap<PathBuf, String> {
    let is_draft = |path: &PathBuf| path.file_name().unwrap().to_string_lossy().starts_with(".tmp");
    let files = tree(project).into_iter().filter(|(path, _)| !is_draft(path));
    files.filter_map(|(path, text)| Some((path, text?))).collect()
}

#[test]
#[ignore = "needs strace"]
fn every_file_is_whole_and_the_next_run_finishes_the_job() {
    let project = Project::new();
    THEIRS.iter().for_each(|(file, text)| project.write(file, text));
    let before = files(&project);
    succeed(&project, &INSTALL);
    let installed = files(&project);
    succeed(&project, &["uninstall"]);

    let mut kills = 0;
    for calls in CHANGING_CALLS {
        for nth in 1.. {
            let kills_so_far = kills;
            for (args, goal) in [(&INSTALL[..], &installed), (&["uninstall"], &before)] {
                kills += usize::from(was_killed(&project, args, calls, nth));
                let left = files(&project);
                for path in installed.keys().chain(left.keys()) {
                    let whole = [before.get(path), installed.get(path)];
                    assert!(whole.contains(&left.get(path)), "{args:?}, {calls} {nth}: {path:?}");
                }
                succeed(&project, args);
                assert_eq!(files(&project), *goal, "{args:?}, {calls} {nth}");
            }
            if kills == kills_so_far {
                break;
            }
        }
    }
    assert!(kills > 40, "{kills}");
}
