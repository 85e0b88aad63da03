//! The lines of a large file, without a copy of each.

use std::io::{self, Read};
use std::ops::Range;

/// Longer lines are skipped, which bounds the memory that a transcript can take.
pub const LONGEST_LINE: usize = 32 << 20;
const FIRST_BLOCK: usize = 8 << 10;
/// Small enough to stay in the processor's cache until it is parsed.
const LARGEST_BLOCK: usize = 256 << 10;

#[derive(Debug, PartialEq)]
pub enum Line<'a> {
    Whole(&'a mut [u8]),
    TooLong,
}

pub struct Lines<'a, R> {
    source: R,
    buffer: &'a mut Vec<u8>,
    /// The bytes in `buffer` that were read and not yet handed out.
    unread: Range<usize>,
    block: usize,
}

impl<'a, R: Read> Lines<'a, R> {
    /// One `buffer` can serve many files, whatever is left in it.
    pub fn new(source: R, buffer: &'a mut Vec<u8>) -> Self {
        Self { source, buffer, unread: 0..0, block: FIRST_BLOCK }
    }

    pub fn next(&mut self) -> io::Result<Option<Line<'_>>> {
        let (mut searched, mut too_long) = (self.unread.start, false);
        let end = loop {
            if let Some(found) = memchr::memchr(b'\n', &self.buffer[searched..self.unread.end]) {
                break searched + found + 1;
            }
            too_long |= self.unread.len() > LONGEST_LINE;
            if too_long {
                self.unread = 0..0;
            } else if self.unread.start > 0 {
                self.buffer.copy_within(self.unread.clone(), 0);
                self.unread = 0..self.unread.len();
            }
            searched = self.unread.end;
            if self.fill()? == 0 {
                break searched;
            }
        };
        let line = &mut self.buffer[std::mem::replace(&mut self.unread.start, end)..end];
        Ok(if too_long {
            Some(Line::TooLong)
        } else {
            (!line.is_empty()).then_some(Line::Whole(line))
        })
    }

    fn fill(&mut self) -> io::Result<usize> {
        let room = self.unread.end..self.unread.end + self.block;
        self.block = (self.block * 4).min(LARGEST_BLOCK);
        self.buffer.resize(self.buffer.len().max(room.end), 0);
        let read = self.source.read(&mut self.buffer[room])?;
        self.unread.end += read;
        Ok(read)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_of_any_length_come_out_whole() {
        let lengths = [0, 1, FIRST_BLOCK - 4, 5, FIRST_BLOCK, 3 * LARGEST_BLOCK, 7];
        let text = lengths.map(|length| "x".repeat(length)).join("\n");
        let mut used = b"left\nover\n".to_vec();
        let mut lines = Lines::new(text.as_bytes(), &mut used);
        for expected in text.split_inclusive('\n') {
            assert_eq!(lines.next().unwrap(), Some(Line::Whole(&mut Vec::from(expected))));
        }
        assert_eq!(lines.next().unwrap(), None);
    }

    #[test]
    fn a_line_past_the_limit_is_skipped_without_being_kept() {
        let long = io::repeat(b'x').take(3 * LONGEST_LINE as u64);
        let mut buffer = Vec::new();
        let mut lines = Lines::new(long.chain(&b"\nnext"[..]), &mut buffer);
        assert_eq!(lines.next().unwrap(), Some(Line::TooLong));
        assert_eq!(lines.next().unwrap(), Some(Line::Whole(&mut Vec::from("next"))));
        assert!(buffer.capacity() < 3 * LONGEST_LINE);
    }
}
