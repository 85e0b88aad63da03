//! Keeping a bounded part of a stream.

use std::borrow::Cow;
use std::io::{self, PipeReader, Read};

/// Which bytes of a long stream are kept. The rest is read and dropped.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Keep {
    /// The first so many.
    Head(usize),
    /// The last so many.
    Tail(usize),
}

/// The kept part of a stream.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Captured {
    /// The bytes, which need not be UTF-8.
    pub bytes: Vec<u8>,
    /// There were more.
    pub truncated: bool,
}

impl Captured {
    /// The bytes as text, with U+FFFD for what is not UTF-8.
    pub fn text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.bytes)
    }

    fn keep_last(&mut self, limit: usize) {
        let excess = self.bytes.len().saturating_sub(limit);
        self.truncated |= excess > 0;
        self.bytes.drain(..excess);
    }
}

impl From<&str> for Captured {
    fn from(text: &str) -> Self {
        Self { bytes: text.into(), truncated: false }
    }
}

/// One output of a child, while it is being read.
#[derive(Debug)]
pub(super) struct Stream {
    /// `None` after its end.
    pub pipe: Option<PipeReader>,
    pub captured: Captured,
    keep: Keep,
}

impl Stream {
    pub fn new(pipe: Option<PipeReader>, keep: Keep) -> Self {
        Self { pipe, captured: Captured::default(), keep }
    }

    /// Reads once from a pipe that is known to be ready, and returns the number of bytes.
    pub fn read(&mut self) -> io::Result<usize> {
        let Some(pipe) = &mut self.pipe else { return Ok(0) };
        let mut chunk = [0; 8 << 10];
        let count = pipe.read(&mut chunk)?;
        if count == 0 {
            self.pipe = None;
        }
        self.push(&chunk[..count]);
        Ok(count)
    }

    /// Reads what is in the pipe now and closes it: a descendant may keep it open, or full.
    pub fn drain(&mut self) -> io::Result<()> {
        let mut left = self.pipe.as_ref().map_or(Ok(0), rustix::io::ioctl_fionread)?;
        while left > 0 && self.pipe.is_some() {
            left = left.saturating_sub(self.read()? as u64);
        }
        self.pipe = None;
        Ok(())
    }

    pub fn take(&mut self) -> Captured {
        if let Keep::Tail(limit) = self.keep {
            self.captured.keep_last(limit);
        }
        std::mem::take(&mut self.captured)
    }

    fn push(&mut self, chunk: &[u8]) {
        let captured = &mut self.captured;
        match self.keep {
            Keep::Head(limit) => {
                let room = chunk.len().min(limit - captured.bytes.len());
                captured.truncated |= room < chunk.len();
                captured.bytes.extend_from_slice(&chunk[..room]);
            }
            Keep::Tail(limit) => {
                captured.bytes.extend_from_slice(chunk);
                // Trimming only at twice the limit keeps the copying linear.
                if captured.bytes.len() / 2 > limit {
                    captured.keep_last(limit);
                }
            }
        }
    }
}
