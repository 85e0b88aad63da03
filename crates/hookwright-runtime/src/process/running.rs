//! Waiting for any number of children in one `poll` loop.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::process::{Pid, Signal, kill_process_group};

use super::capture::Stream;
use super::{Cancel, End, Finished, Options, detach_reading, filled, reap_later};

/// How long a child has to tidy up between SIGTERM and SIGKILL.
const GRACE: Duration = Duration::from_millis(250);
/// The longest wait in one go; macOS rejects very long ones.
const LONGEST_POLL: Duration = Duration::from_secs(3600);
/// Without an exit watch, the bounds on how often a child is asked whether it has exited.
const SHORTEST_LOOK: Duration = Duration::from_millis(1);
const LONGEST_LOOK: Duration = Duration::from_millis(50);

/// A started child. Dropping it before it is over kills its process group.
#[derive(Debug)]
pub(crate) struct Running {
    /// `None` once it is over.
    child: Option<Child>,
    exit_watch: Option<OwnedFd>,
    streams: [Stream; 2],
    started: Instant,
    /// Counted from `started`.
    deadline: Duration,
    /// Set early when the child is being ended.
    end: Option<End>,
    elapsed: Duration,
    detaches_on: Option<fn(&[u8]) -> bool>,
}

impl Running {
    pub fn start(mut command: Command, options: &Options<'_>) -> io::Result<Self> {
        let (stdout, stdout_writer) = io::pipe()?;
        let (stderr, stderr_writer) = if options.merge_output {
            (None, stdout_writer.try_clone()?)
        } else {
            io::pipe().map(|(reader, writer)| (Some(reader), writer))?
        };
        command.stdin(filled(options.input)?).stdout(stdout_writer).stderr(stderr_writer);
        let started = Instant::now();
        let child = command.process_group(0).spawn()?;
        Ok(Self {
            exit_watch: exit_watch(&child),
            child: Some(child),
            streams: [Some(stdout), stderr].map(|pipe| Stream::new(pipe, options.keep)),
            started,
            deadline: options.timeout,
            end: None,
            elapsed: Duration::ZERO,
            detaches_on: None,
        })
    }

    /// Lets the child go on in the background if its first line of output passes `test`.
    pub fn detach_on_first_line(&mut self, test: fn(&[u8]) -> bool) {
        self.detaches_on = Some(test);
    }

    /// When it was over.
    pub fn ended(&self) -> Instant {
        self.started + self.elapsed
    }

    pub fn into_finished(mut self) -> Finished {
        let [stdout, stderr] = self.streams.each_mut().map(Stream::take);
        Finished { end: self.end.unwrap_or(End::Cancelled), stdout, stderr, elapsed: self.elapsed }
    }

    /// Standard output, standard error and the exit watch, as far as they are open.
    fn descriptors(&self) -> [Option<BorrowedFd<'_>>; 3] {
        let [stdout, stderr] = self.streams.each_ref().map(|s| s.pipe.as_ref().map(AsFd::as_fd));
        [stdout, stderr, self.exit_watch.as_ref().map(AsFd::as_fd)]
    }

    /// How long it can be left alone if none of its descriptors stirs.
    fn patience(&self) -> Duration {
        let age = self.started.elapsed();
        let next_look = match self.exit_watch {
            Some(_) => LONGEST_POLL,
            None => (age / 8).clamp(SHORTEST_LOOK, LONGEST_LOOK),
        };
        self.deadline.saturating_sub(age).min(next_look)
    }

    fn advance(&mut self, [stdout, stderr, exited]: [bool; 3], cancelled: bool) -> io::Result<()> {
        for (stream, ready) in self.streams.iter_mut().zip([stdout, stderr]) {
            if ready {
                stream.read()?;
            }
        }
        if self.asks_to_detach() {
            return self.detach();
        }
        if let Some(child) = &mut self.child
            && (exited || self.exit_watch.is_none())
            && let Some(status) = child.try_wait()?
        {
            return self.conclude(status);
        }
        let overdue = self.started.elapsed() >= self.deadline;
        match self.end {
            None if cancelled => self.terminate(End::Cancelled),
            None if overdue => self.terminate(End::TimedOut),
            Some(_) if overdue => self.abandon(),
            _ => {}
        }
        Ok(())
    }

    fn asks_to_detach(&mut self) -> bool {
        let output = &self.streams[0].captured.bytes;
        let Some(test) = self.detaches_on.filter(|_| self.end.is_none()) else { return false };
        let Some(line_end) = memchr::memchr(b'\n', &output[..output.len().min(4096)]) else {
            return false;
        };
        self.detaches_on = None;
        test(&output[..line_end])
    }

    fn detach(&mut self) -> io::Result<()> {
        // With nobody reading, the child would die of SIGPIPE at its next line.
        for pipe in self.streams.iter_mut().filter_map(|stream| stream.pipe.take()) {
            detach_reading(Command::new("cat"), pipe.into())?;
        }
        self.end = Some(End::Detached);
        self.close().map_or(Ok(()), reap_later)
    }

    fn conclude(&mut self, status: ExitStatus) -> io::Result<()> {
        if self.end.is_some() {
            self.signal(Signal::KILL);
        }
        let signalled = || End::Signalled(status.signal().unwrap_or_default());
        self.end.get_or_insert(status.code().map_or_else(signalled, End::Exited));
        let drained = self.streams.iter_mut().try_for_each(Stream::drain);
        self.close();
        drained
    }

    fn terminate(&mut self, why: End) {
        self.signal(Signal::TERM);
        self.end = Some(why);
        self.deadline = self.started.elapsed() + GRACE;
    }

    /// Kills the group without waiting, since a child that is stuck in the kernel may never die.
    fn abandon(&mut self) {
        self.signal(Signal::KILL);
        if let Some(mut child) = self.close() {
            // It may have left its group. Either call fails only when nothing more can be done.
            child.kill().ok();
            reap_later(child).ok();
        }
    }

    fn close(&mut self) -> Option<Child> {
        self.elapsed = self.started.elapsed();
        self.exit_watch = None;
        self.streams.iter_mut().for_each(|stream| stream.pipe = None);
        self.child.take()
    }

    fn signal(&self, signal: Signal) {
        if let Some(child) = &self.child {
            // The group may be empty already.
            kill_process_group(Pid::from_child(child), signal).ok();
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.abandon();
    }
}

/// Returns once every child is over.
pub(crate) fn wait_all(children: &mut [&mut Running], cancel: Option<&Cancel>) -> io::Result<()> {
    let mut cancelled = false;
    loop {
        let live = children.iter().filter(|running| running.child.is_some());
        let Some(patience) = live.map(|running| running.patience()).min() else { return Ok(()) };
        let mut slots = vec![cancel.filter(|_| !cancelled).map(Cancel::fd)];
        slots.extend(children.iter().flat_map(|running| running.descriptors()));
        let ready = ready(&slots, patience)?;
        cancelled |= ready[0];
        for (running, ready) in children.iter_mut().zip(ready[1..].as_chunks().0) {
            if running.child.is_some() {
                running.advance(*ready, cancelled)?;
            }
        }
    }
}

/// Waits until a descriptor can be read, and says for each slot whether it can.
fn ready(slots: &[Option<BorrowedFd<'_>>], patience: Duration) -> io::Result<Vec<bool>> {
    let mut open: Vec<_> =
        slots.iter().flatten().map(|fd| PollFd::new(fd, PollFlags::IN)).collect();
    match poll(&mut open, Timespec::try_from(patience).ok().as_ref()) {
        Ok(_) | Err(Errno::INTR) => {}
        Err(error) => return Err(error.into()),
    }
    let mut stirred = open.iter().map(|fd| !fd.revents().is_empty());
    Ok(slots.iter().map(|slot| slot.is_some() && stirred.next() == Some(true)).collect())
}

/// A descriptor that becomes readable when the child exits, where the system has such a thing.
#[cfg(target_os = "linux")]
fn exit_watch(child: &Child) -> Option<OwnedFd> {
    rustix::process::pidfd_open(Pid::from_child(child), rustix::process::PidfdFlags::empty()).ok()
}

#[cfg(not(target_os = "linux"))]
fn exit_watch(_child: &Child) -> Option<OwnedFd> {
    None
}
