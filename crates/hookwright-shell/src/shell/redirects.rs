//! Redirections: where a command's input comes from and where its output goes.

use std::rc::Rc;

use super::{Call, Change, Shell, Status, Touch};
use crate::syntax::{self, ExpansionKind, List, Part, Redirect, Target};
use crate::{AccessKind, Word};

/// A command's redirections, expanded.
#[derive(Default)]
pub struct Redirections<'t> {
    pub input: Option<Rc<str>>,
    files: Vec<(AccessKind, Word)>,
    output: Destination,
    /// The commands in `> >(…)`.
    reader: Option<&'t List>,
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
    pub(super) fn open<'t>(&mut self, redirects: &'t [Redirect]) -> Redirections<'t> {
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
                Target::Write(word)
                    if *descriptor == 1
                        && opened.reader.is_none()
                        && let Some(list) = as_process(word) =>
                {
                    (opened.reader, opened.output) = (Some(list), Destination::Elsewhere);
                    None
                }
                Target::Duplicate(word) if *descriptor == 0 => {
                    let source = self.file_name(word).text;
                    self.text_of(&format!("/dev/fd/{source}"))
                }
                Target::Write(word) | Target::Append(word) | Target::Duplicate(word) => {
                    opened.write(*descriptor, target, self.file_name(word));
                    None
                }
            };
            match (descriptor, input) {
                (_, None) => {}
                (0, input) => opened.input = input,
                (_, text) => {
                    self.disk.set(format!("/dev/fd/{descriptor}").as_ref(), Change::File(text))
                }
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
        Redirections { input, files, output, reader }: Redirections<'_>,
        run: impl FnOnce(&mut Self) -> Status,
    ) -> Status {
        let run = |shell: &mut Self| match input {
            Some(_) => shell.with(|shell| &mut shell.input, input, run),
            None => run(shell),
        };
        let (status, printed) = match output {
            Destination::Inherited => (run(self), String::new()),
            _ => self.capture(reader.is_some(), run),
        };
        if let Some(list) = reader {
            self.feed(list, Some(printed.as_str().into()));
        }
        let shows_input = files.iter().any(|(kind, _)| !kind.writes())
            && self.commands.get(index).is_none_or(crate::programs::shows_input);
        for (position, (kind, file)) in files.iter().enumerate() {
            let content = (output == Destination::File(position)).then_some(printed.as_str());
            if kind.writes() || shows_input {
                self.touch(Call { index, words: &[] }, Touch::new(*kind, file).content(content));
            }
        }
        // Opening a file can fail.
        if files.is_empty() { status } else { status.and(Status::Unknown) }
    }

    /// Runs the commands in `>(…)`.
    pub fn feed(&mut self, list: &List, input: Option<Rc<str>>) {
        self.with(|shell| &mut shell.input, input, |s| s.forked(|shell| shell.list(list)));
    }
}

fn as_process(word: &syntax::Word) -> Option<&List> {
    let [Part::Expansion(expansion)] = &word.parts[..] else { return None };
    if let ExpansionKind::ProcessInput(list) = &expansion.kind { Some(list) } else { None }
}

impl Redirections<'_> {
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
