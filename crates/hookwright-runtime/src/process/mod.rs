//! Running a child with a deadline and bounded output, or detaching it.
//!
//! A child may ignore its input, print without end or leave a descendant that holds its pipes.
//! None of that blocks the caller or grows its memory.
//!
//! ```
//! use hookwright_runtime::process::{self, End, Options};
//!
//! let done = process::run(process::shell("tr a-z A-Z"), &Options { input: b"hi", ..Options::default() })?;
//! assert_eq!(done.end, End::Exited(0));
//! assert_eq!(done.stdout.text(), "HI");
//! # Ok::<(), std::io::Error>(())
//! ```

mod cancel;
mod capture;
mod running;

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Seek, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

pub use cancel::Cancel;
pub use capture::{Captured, Keep};
pub(crate) use running::{Running, wait_all};

/// What a child is given, and how far it may go.
#[derive(Debug, Clone, Copy)]
pub struct Options<'a> {
    /// Its standard input. Empty by default.
    pub input: &'a [u8],
    /// After this long its whole process group is ended. 60 seconds by default.
    pub timeout: Duration,
    /// How much of each stream is kept. The first MiB by default.
    pub keep: Keep,
    /// Standard error goes into [`Finished::stdout`] too, interleaved as on a terminal.
    pub merge_output: bool,
    /// Ends the child early.
    pub cancel: Option<&'a Cancel>,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self {
            input: &[],
            timeout: Duration::from_secs(60),
            keep: Keep::Head(1 << 20),
            merge_output: false,
            cancel: None,
        }
    }
}

/// Why the wait for a child was over.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum End {
    /// It exited with this code.
    Exited(i32),
    /// This signal killed it.
    Signalled(i32),
    /// It passed its deadline, and its process group was ended.
    TimedOut,
    /// [`Cancel::cancel`] was called, and its process group was ended.
    Cancelled,
    /// It is a hook that asked to go on in the background. [`run`] never returns this.
    Detached,
}

/// What became of a child.
#[derive(Debug, Clone, PartialEq)]
pub struct Finished {
    /// How it ended.
    pub end: End,
    /// Its standard output.
    pub stdout: Captured,
    /// Its standard error.
    pub stderr: Captured,
    /// From its start to its end.
    pub elapsed: Duration,
}

impl Finished {
    /// Whether it exited with 0.
    pub fn succeeded(&self) -> bool {
        self.end == End::Exited(0)
    }
}

/// `/bin/sh -c script`.
pub fn shell(script: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new("/bin/sh");
    command.arg("-c").arg(script);
    command
}

/// Runs `command` in a process group of its own and waits until it exits or must be ended.
///
/// Descendants that it leaves behind on a normal exit are not waited for, and live on.
pub fn run(command: Command, options: &Options<'_>) -> io::Result<Finished> {
    let mut running = Running::start(command, options)?;
    wait_all(&mut [&mut running], options.cancel)?;
    Ok(running.into_finished())
}

/// Starts `command` and forgets it. It outlives this process, holds none of its standard streams
/// and leaves no zombie.
pub fn detach(command: Command, input: &[u8]) -> io::Result<()> {
    detach_reading(command, filled(input)?)
}

fn detach_reading(mut command: Command, input: Stdio) -> io::Result<()> {
    command.stdin(input).stdout(Stdio::null()).stderr(Stdio::null());
    reap_later(command.process_group(0).spawn()?)
}

fn reap_later(mut child: Child) -> io::Result<()> {
    let reaper = std::thread::Builder::new().name("hook reaper".into()).stack_size(64 << 10);
    reaper.spawn(move || child.wait()).map(drop)
}

/// A stream that already holds all of `input`, so that nobody has to stay and feed the child.
fn filled(input: &[u8]) -> io::Result<Stdio> {
    let (reader, mut writer) = io::pipe()?;
    rustix::io::ioctl_fionbio(&writer, true)?;
    if writer.write_all(input).is_ok() {
        return Ok(reader.into());
    }
    let mut file = nameless_file()?;
    file.write_all(input)?;
    file.rewind()?;
    Ok(file.into())
}

#[cfg(target_os = "linux")]
fn nameless_file() -> io::Result<File> {
    Ok(rustix::fs::memfd_create("hook input", rustix::fs::MemfdFlags::CLOEXEC)?.into())
}

#[cfg(not(target_os = "linux"))]
fn nameless_file() -> io::Result<File> {
    tempfile::tempfile()
}

#[cfg(test)]
mod tests;
