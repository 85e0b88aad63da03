//! Streaming one session's records.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, Read};
use std::ops::{AddAssign, ControlFlow};
use std::path::{Path, PathBuf};

use anyhow::Context;
use hookwright_runtime::json;
use serde::Serialize;
use simdutf8::basic::from_utf8;

use super::copies::Copies;
use super::lines::{LONGEST_LINE, Line, Lines};
use super::record::{Reader, line_reader};
use super::session::Session;
use super::{Moment, gemini, opencode};
use crate::agents::Agent;

/// Moments are handed over after about this many bytes of records.
const BATCH: u64 = 1 << 20;

/// Takes a batch of moments, with the bytes that held them. What it leaves is dropped.
pub type Take<'a> = &'a mut dyn FnMut(&mut Vec<Moment>, u64);

thread_local! {
    /// Kept from one transcript to the next, since fresh memory is slow.
    static BUFFER: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
}

/// The record of one session, or of one subagent in it.
#[derive(Debug)]
pub struct Transcript {
    pub agent: Agent,
    pub path: PathBuf,
    pub bytes: u64,
    /// Where it started, if it says.
    pub folder: Option<PathBuf>,
    pub subagent: bool,
    pub(super) form: Form,
}

#[derive(Debug)]
pub(super) enum Form {
    Lines,
    /// One JSON value, on any number of lines.
    Document,
    /// The session with this id, in OpenCode's database.
    Rows(String),
}

/// The records that could not be taken as they were.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct Skipped {
    /// Cut off, or not JSON.
    pub damaged: u64,
    /// Of a type or shape that this version does not know.
    pub unknown: u64,
    pub too_long: u64,
    /// Read after all, with U+FFFD for a lone surrogate or a byte that is not UTF-8.
    pub mended: u64,
}

impl AddAssign for Skipped {
    fn add_assign(&mut self, other: Self) {
        self.damaged += other.damaged;
        self.unknown += other.unknown;
        self.too_long += other.too_long;
        self.mended += other.mended;
    }
}

impl Transcript {
    /// Reads as far as the first moment, to learn whose transcript this is.
    pub(super) fn in_file(
        agent: Agent,
        path: &Path,
        bytes: u64,
        form: Form,
    ) -> anyhow::Result<Self> {
        let folder = if agent == Agent::Gemini { gemini::project_of(path) } else { None };
        let mut transcript =
            Self { agent, path: path.into(), bytes, folder, subagent: false, form };
        let mut stream = Stream::new(transcript.session(Path::new("")), None);
        transcript.feed(&mut stream)?;
        let Session { cwd, subagent, .. } = stream.session;
        (transcript.folder, transcript.subagent) = (cwd.is_absolute().then_some(cwd), subagent);
        Ok(transcript)
    }

    /// Hands `take` the moments in order.
    /// `root` stands in for a folder that the transcript does not name.
    pub fn read(&self, root: &Path, take: Take<'_>) -> anyhow::Result<Skipped> {
        let mut stream = Stream::new(self.session(root), Some(take));
        self.feed(&mut stream)?;
        stream.session.finish();
        stream.hand_over();
        Ok(stream.skipped)
    }

    fn session(&self, root: &Path) -> Session {
        let mut session = Session::new(self.agent, self.folder.as_deref().unwrap_or(root).into());
        if self.agent == Agent::Gemini {
            session.place(gemini::parent_session(&self.path).unwrap_or_default(), "");
        }
        session
    }

    fn feed(&self, stream: &mut Stream) -> anyhow::Result<()> {
        let mut reader = line_reader(self.agent).unwrap_or_else(|| Box::new(opencode::Export));
        match &self.form {
            Form::Rows(id) => opencode::database::read(&self.path, id, stream)?,
            Form::Document => {
                let text = read_document(&self.path)?.context("it is too large")?;
                let _ = stream.feed(&mut *reader, &text);
            }
            Form::Lines => {
                let mut buffer = BUFFER.take();
                let lines = Lines::new(File::open(&self.path)?, &mut buffer);
                let copies = Copies::new(reader.copy_openings(self.subagent));
                stream.feed_lines(&mut *reader, lines, &copies)?;
                BUFFER.set(buffer);
            }
        }
        Ok(())
    }
}

/// The whole file, if it is no longer than a line may be.
pub(super) fn read_document(path: &Path) -> io::Result<Option<Vec<u8>>> {
    let mut text = Vec::new();
    File::open(path)?.take(LONGEST_LINE as u64 + 1).read_to_end(&mut text)?;
    Ok((text.len() <= LONGEST_LINE).then_some(text))
}

/// Records on their way to becoming moments.
pub(super) struct Stream<'a> {
    pub session: Session,
    pub skipped: Skipped,
    bytes: u64,
    /// With nobody to take moments, the stream ends at the first.
    take: Option<Take<'a>>,
}

impl<'a> Stream<'a> {
    fn new(session: Session, take: Option<Take<'a>>) -> Self {
        Self { session, skipped: Skipped::default(), bytes: 0, take }
    }

    fn feed_lines(
        &mut self,
        reader: &mut dyn Reader,
        mut lines: Lines<File>,
        copies: &Copies,
    ) -> io::Result<()> {
        while let Some(line) = lines.next()? {
            let Line::Whole(line) = line else {
                self.skipped.too_long += 1;
                continue;
            };
            let read = |short: &[u8]| {
                from_utf8(short).is_ok_and(|text| reader.read_shortened(text, &mut self.session))
            };
            let flow = match copies.without(line, read) {
                Some(true) => self.advance(line.len()),
                _ => self.feed(reader, line),
            };
            if flow.is_break() {
                break;
            }
        }
        Ok(())
    }

    pub fn feed(&mut self, reader: &mut dyn Reader, record: &[u8]) -> ControlFlow<()> {
        let text = record.strip_prefix("\u{feff}".as_bytes()).unwrap_or(record).trim_ascii();
        if !text.is_empty() {
            self.parse(reader, text);
        }
        self.advance(record.len())
    }

    fn advance(&mut self, bytes: usize) -> ControlFlow<()> {
        self.bytes += bytes as u64;
        if self.take.is_none() && !self.session.moments.is_empty() {
            return ControlFlow::Break(());
        }
        if self.bytes >= BATCH {
            self.hand_over();
        }
        ControlFlow::Continue(())
    }

    fn parse(&mut self, reader: &mut dyn Reader, record: &[u8]) {
        let read = match from_utf8(record).map(|text| reader.read(text, &mut self.session)) {
            Ok(Ok(known)) => Ok(known),
            _ => reader
                .read(&json::repair(record), &mut self.session)
                .inspect(|_| self.skipped.mended += 1),
        };
        match read {
            Ok(true) => {}
            Err(error) if !error.is_unmatched_type() => self.skipped.damaged += 1,
            Ok(false) | Err(_) => self.skipped.unknown += 1,
        }
    }

    fn hand_over(&mut self) {
        if let Some(take) = &mut self.take {
            take(&mut self.session.moments, std::mem::take(&mut self.bytes));
            self.session.moments.clear();
        }
    }
}
