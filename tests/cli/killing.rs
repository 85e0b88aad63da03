//! Kills the program before a chosen system call.

use crate::support::{PROGRAM, Project};

/// Each is counted on its own by strace. `?` is for names that some processors lack.
pub const CHANGING_CALLS: [&str; 6] = [
    "write",
    "fchmod",
    "?rename,?renameat,renameat2",
    "?unlink,unlinkat",
    "?mkdir,mkdirat",
    "fsync",
];

pub fn was_killed(project: &Project, args: &[&str], calls: &str, nth: usize) -> bool {
    let mut strace = project.command("strace");
    strace.args(["-o", "/dev/null", "-e", &format!("inject={calls}:signal=KILL:when={nth}")]);
    let done = project.finish(strace.arg(PROGRAM).args(args), "");
    assert!(done.code <= 0, "{done}");
    done.code != 0
}
