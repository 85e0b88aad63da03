//! Ending a wait from another thread, or from a signal handler.

use std::io::{self, PipeReader, PipeWriter, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::sync::Arc;

use rustix::event::{PollFd, PollFlags, Timespec, poll};

/// A switch that ends the children started under it. Clones share it, and it never resets.
#[derive(Debug, Clone)]
pub struct Cancel(Arc<(PipeReader, PipeWriter)>);

impl Cancel {
    /// A switch that has not been thrown.
    pub fn new() -> io::Result<Self> {
        io::pipe().map(|pipe| Self(Arc::new(pipe)))
    }

    /// Throws the switch.
    pub fn cancel(&self) {
        if !self.is_cancelled() {
            // Cannot fail: the pipe is empty and its reader is ours.
            (&self.0.1).write_all(&[1]).ok();
        }
    }

    /// Whether the switch has been thrown.
    pub fn is_cancelled(&self) -> bool {
        let mut watched = [PollFd::new(&self.0.0, PollFlags::IN)];
        rustix::io::retry_on_intr(|| poll(&mut watched, Some(&Timespec::default()))) == Ok(1)
    }

    /// A descriptor that throws the switch when it is written to, as a signal handler may do.
    pub fn trigger(&self) -> io::Result<OwnedFd> {
        self.0.1.try_clone().map(OwnedFd::from)
    }

    /// Readable once the switch has been thrown.
    pub(super) fn fd(&self) -> BorrowedFd<'_> {
        self.0.0.as_fd()
    }
}
