//! The lines of a large file, without a copy of each.

use std::io::{self, Read};

/// Longer lines are skipped, which bounds the memory that a transcript can take.
pub const LONGEST_LINE: usize = 32 << 20;
const FIRST_BLOCK: usize = 8 << 10;
/// Small enough to stay in the processor's cache until it is parsed.
const LARGEST_BLOCK: usize = 256 << 10;

#[derive(Debug, PartialEq)]
pub enum Line<'a> {
    Whole(&'a [u8]),
    TooLong,
}

pub struct Lines<R> {
    source: R,
    buffer: Vec<u8>,
    /// Where the next line starts.
    start: usize,
    block: usize,
}

impl<R: Read> Lines<R> {
    pub fn new(source: R) -> Self {
        Self { source, buffer: Vec::new(), start: 0, block: FIRST_BLOCK }
    }

    pub fn next(&mut self) -> io::Result<Option<Line<'_>>> {
        let (mut searched, mut too_long) = (self.start, false);
        let end = loop {
            if let Some(found) = memchr::memchr(b'\n', &self.buffer[searched..]) {
                break searched + found + 1;
            }
            too_long |= self.buffer.len() - self.start > LONGEST_LINE;
            self.buffer.drain(..if too_long { self.buffer.len() } else { self.start });
            (self.start, searched) = (0, self.buffer.len());
            if self.fill()? == 0 {
                break searched;
            }
        };
        let line = &self.buffer[std::mem::replace(&mut self.start, end)..end];
        Ok(if too_long {
            Some(Line::TooLong)
        } else {
            (!line.is_empty()).then_some(Line::Whole(line))
        })
    }

    fn fill(&mut self) -> io::Result<usize> {
        let block = self.block;
        self.block = (block * 4).min(LARGEST_BLOCK);
        self.buffer.reserve(block);
        self.source.by_ref().take(block as u64).read_to_end(&mut self.buffer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_of_any_length_come_out_whole() {
        let lengths = [0, 1, FIRST_BLOCK - 4, 5, FIRST_BLOCK, 3 * LARGEST_BLOCK, 7];
        let text = lengths.map(|length| "x".repeat(length)).join("\n");
        let mut lines = Lines::new(text.as_bytes());
        for expected in text.split_inclusive('\n') {
            assert_eq!(lines.next().unwrap(), Some(Line::Whole(expected.as_bytes())));
        }
        assert_eq!(lines.next().unwrap(), None);
    }

    #[test]
    fn a_line_past_the_limit_is_skipped_without_being_kept() {
        let long = io::repeat(b'x').take(3 * LONGEST_LINE as u64);
        let mut lines = Lines::new(long.chain(&b"\nnext"[..]));
        assert_eq!(lines.next().unwrap(), Some(Line::TooLong));
        assert_eq!(lines.next().unwrap(), Some(Line::Whole(b"next")));
        assert!(lines.buffer.capacity() < 3 * LONGEST_LINE);
    }
}
