//! Tells a git that hangs from one that is busy with a large repository, which gets its full time.

use std::io;
use std::path::Path;
use std::process::Command;
use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use hookwright_runtime::Cancel;
use hookwright_runtime::process::{self, End, Options};

/// After this long, git is asked a second question, which takes no work.
const PATIENCE: Duration = Duration::from_millis(500);
const SECOND_QUESTION: Duration = Duration::from_secs(1);

/// When git was last found to hang. One call may have many questions, and waits only once.
static HUNG: Mutex<Option<Instant>> = Mutex::new(None);

/// Runs `ask` with a switch that is thrown if git hangs in `folder`.
pub fn watch<T>(folder: &Path, ask: impl FnOnce(&Cancel) -> io::Result<T>) -> io::Result<T> {
    let cancel = &Cancel::new()?;
    let hung = || HUNG.lock().expect("nothing panics with the lock");
    if hung().is_some_and(|at| at.elapsed() < SECOND_QUESTION) {
        cancel.cancel();
    }
    let (asking, answered) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            if answered.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) && hangs(folder) {
                *hung() = Some(Instant::now());
                cancel.cancel();
            }
        });
        let answer = ask(cancel);
        drop(asking);
        answer
    })
}

fn hangs(folder: &Path) -> bool {
    let mut command = Command::new("git");
    command.arg("-C").arg(folder).args(["rev-parse", "--git-dir"]);
    let options = Options { timeout: SECOND_QUESTION, ..Options::default() };
    process::run(command, &options).is_ok_and(|done| done.end == End::TimedOut)
}
