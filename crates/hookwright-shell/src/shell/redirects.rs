//! Redirections: where a command's input comes from and where its output goes.

use std::rc::Rc;

use super::{Call, Shell, Status, Touch};
use crate::syntax::{self, Redirect, Target};
use crate::{AccessKind, Word};

/// A command's redirections, expanded.
#[derive(Default)]
pub struct Redirections {
    input: Option<Rc<str>>,
    files: Vec<(AccessKind, Word)>,
    output: Destination,
}

#[derive(Default, Clone, Copy, PartialEq)]
enum Destination {
    #[default]
    Inherited,
    /// An index into `files`.
    File(usize),
    Elsewhere,
}

impl Shell<'_> {
    pub(super) fn open(&mut self, redirects: &[Redirect]) -> Redirections {
        let mut opened = Redirections::default();
        for Redirect { descriptor, target } in redirects {
            let input = match target {
                Target::Heredoc(body) => {
                    Some(body.get().map(|body| self.expand_text(body)).unwrap_or_default().into())
                }
                Target::HereString(word) => Some((self.expand_text(word) + "\n").into()),
                Target::Read(word) => {
                    let file = self.file_name(word);
                    let text = self.text_of(&file.text);
                    opened.files.push((AccessKind::Read, file));
                    text.or_else(|| Some(self.unknown("").into()))
                }
                Target::Write(word) | Target::Append(word) | Target::Duplicate(word) => {
                    opened.write(*descriptor, target, self.file_name(word));
                    None
                }
            };
            if *descriptor == 0 && input.is_some() {
                opened.input = input;
            }
        }
        opened
    }

    fn file_name(&mut self, word: &syntax::Word) -> Word {
        // With more or fewer than one name, bash opens nothing.
        let names = <[Word; 1]>::try_from(self.expand_words(std::slice::from_ref(word)));
        names.map(|[name]| name).unwrap_or_default()
    }

    /// Runs with the redirections in force, and notes their files on the command at `index`.
    pub(super) fn redirected(
        &mut self,
        index: usize,
        Redirections { input, files, output }: Redirections,
        run: impl FnOnce(&mut Self) -> Status,
    ) -> Status {
        let run = |shell: &mut Self| match input {
            Some(_) => shell.with(|shell| &mut shell.input, input, run),
            None => run(shell),
        };
        let (status, printed) = match output {
            Destination::Inherited => (run(self), String::new()),
            _ => self.capture(false, run),
        };
        let shows_input = self.commands.get(index).is_none_or(crate::programs::shows_input);
        for (position, (kind, file)) in files.iter().enumerate() {
            let content = (output == Destination::File(position)).then_some(printed.as_str());
            if kind.writes() || shows_input {
                self.touch(Call { index, words: &[] }, Touch::new(*kind, file).content(content));
            }
        }
        // Opening a file can fail.
        if files.is_empty() { status } else { status.and(Status::Unknown) }
    }
}

impl Redirections {
    fn write(&mut self, descriptor: u32, target: &Target, file: Word) {
        let is_descriptor = file.text.trim_end_matches('-').bytes().all(|b| b.is_ascii_digit());
        let destination = match target {
            Target::Duplicate(_) if is_descriptor || !file.known || descriptor != 1 => {
                if file.text == "1" { self.output } else { Destination::Elsewhere }
            }
            _ if file.text == "/dev/stdout" => self.output,
            _ => {
                let appends = matches!(target, Target::Append(_));
                let kind = if appends { AccessKind::Modify } else { AccessKind::Replace };
                self.files.push((kind, file));
                Destination::File(self.files.len() - 1)
            }
        };
        if descriptor == 1 {
            self.output = destination;
        }
    }
}
