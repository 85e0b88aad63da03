//! The texts of files in git, all through one process and one at a time.

use std::cell::RefCell;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Stdio};

use anyhow::{Context, ensure};

use super::changes;
use crate::files;
use crate::world::git::Repository;

const MAX_TEXT: u64 = 64 << 20;
/// Git too calls a file binary for a zero byte within this many.
const SNIFFED: u64 = 8000;

pub struct Blobs {
    git: Child,
    pipes: RefCell<(ChildStdin, BufReader<ChildStdout>)>,
}

impl Blobs {
    pub fn open(repository: &Repository) -> anyhow::Result<Self> {
        let mut command = changes::git(repository).into_command();
        command.args(["cat-file", "--batch"]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut git = command.spawn().context("git could not be started")?;
        let (input, output) = git.stdin.take().zip(git.stdout.take()).expect("both are piped");
        Ok(Self { git, pipes: RefCell::new((input, BufReader::with_capacity(64 << 10, output))) })
    }

    /// A binary file has no text.
    pub fn text(&self, id: &str) -> anyhow::Result<String> {
        let (input, output) = &mut *self.pipes.borrow_mut();
        input.write_all(format!("{id}\n").as_bytes())?;
        let mut header = String::new();
        output.read_line(&mut header)?;
        let size = header.split_whitespace().nth(2).and_then(|size| size.parse::<u64>().ok());
        let size = size.context("git does not have its content")?;

        let (mut blob, mut bytes) = (output.take(size), Vec::new());
        blob.by_ref().take(SNIFFED).read_to_end(&mut bytes)?;
        let is_text = files::is_text(&bytes);
        if is_text && size <= MAX_TEXT {
            blob.read_to_end(&mut bytes)?;
        }
        io::copy(&mut blob, &mut io::sink())?;
        output.read_exact(&mut [0]).context("git stopped in the middle of it")?;
        ensure!(!is_text || size <= MAX_TEXT, "it holds over {} MiB of text", MAX_TEXT >> 20);
        Ok(if is_text { files::decoded(&bytes) } else { String::new() })
    }
}

impl Drop for Blobs {
    fn drop(&mut self) {
        _ = self.git.kill().and_then(|()| self.git.wait());
    }
}
