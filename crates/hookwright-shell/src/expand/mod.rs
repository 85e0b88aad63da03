//! Word expansion, in bash's order: braces, then `~` and `$`, then splitting, then globs.

mod arithmetic;
mod braces;
mod fields;
mod globs;
mod parameters;

use std::path::Path;

pub use self::arithmetic::decimal;
use self::braces::Piece;
use self::fields::Fields;
use crate::limits::{self, Fault};
use crate::shell::{Change, Shell};
use crate::syntax::{self, Expansion, ExpansionKind, List, Node, Part, Target};
use crate::{Word, holes, pattern, programs};

/// What `IFS` is until the line sets it.
pub const BLANKS: &str = " \t\n";
/// Each character is compared with each separator, so later ones are ignored.
const MOST_SEPARATORS: usize = 16;

impl Shell<'_> {
    pub fn expand_words(&mut self, words: &[syntax::Word]) -> Vec<Word> {
        let mut expanded = Vec::with_capacity(words.len());
        for word in words {
            if self.is_halted() {
                break;
            }
            let make = |text: String, editable| Word {
                known: !holes::any(&text),
                text,
                span: word.span.clone(),
                editable,
            };
            if let Some(text) = unchanged(word) {
                expanded.extend(self.spend(text.len()).then(|| make(text.to_owned(), word.exact)));
                continue;
            }
            let texts = self.expand_word(word);
            let is_whole = word.exact && word.is_literal() && texts.len() == 1;
            expanded.extend(
                texts.into_iter().map(|(text, is_match)| make(text, is_whole && !is_match)),
            );
        }
        expanded
    }

    /// The words that one becomes, and for each whether a glob matched it.
    fn expand_word(&mut self, word: &syntax::Word) -> Vec<(String, bool)> {
        let separators = if word.is_literal() { String::new() } else { self.separators() };
        let mut fields = Fields::new(separators);
        let pieces: Vec<_> = word.parts.iter().map(Piece::from).collect();
        match braces::has_braces(&pieces).then(|| braces::expand(&pieces)) {
            None => self.expand_pieces(&pieces, &mut fields),
            Some(Ok(alternatives)) => alternatives.iter().for_each(|pieces| {
                self.expand_pieces(pieces, &mut fields);
                fields.end();
            }),
            Some(Err(fault)) => {
                self.skip(fault);
                self.spend(limits::BRACE_WORDS * limits::STEP);
                self.expand_pieces(&pieces, &mut fields);
            }
        }
        let mut texts = Vec::new();
        for field in fields.finish() {
            match field.glob().and_then(|glob| self.glob_word(&glob)) {
                Some(paths) => texts.extend(paths.into_iter().map(|path| (path, true))),
                None => texts.push((field.text, false)),
            }
        }
        texts
    }

    /// `None` if the glob stays as it is.
    fn glob_word(&mut self, glob: &str) -> Option<Vec<String>> {
        if self.scope.settings.contains("noglob") || pattern::literal(glob).is_some() {
            return None;
        }
        let paths = self.glob(glob, self.scope.settings.contains("globstar"));
        if paths.is_none() && self.disk.is_exhausted() {
            self.skip(Fault::TooManyFiles);
        }
        paths.filter(|paths| !paths.is_empty() || self.scope.settings.contains("nullglob"))
    }

    /// Expands without splitting or globs, as in an assignment.
    pub fn expand_text(&mut self, word: &syntax::Word) -> String {
        self.expand_unsplit(word).text
    }

    /// The same, with what was quoted escaped.
    pub fn expand_pattern(&mut self, word: &syntax::Word) -> String {
        self.expand_unsplit(word).pattern()
    }

    fn expand_unsplit(&mut self, word: &syntax::Word) -> fields::Field {
        let mut fields = Fields::unsplit();
        self.expand_into(word, &mut fields);
        fields.finish().pop().unwrap_or_default()
    }

    fn expand_into(&mut self, word: &syntax::Word, fields: &mut Fields) {
        self.expand_pieces(&word.parts.iter().map(Piece::from).collect::<Vec<_>>(), fields);
    }

    fn expand_pieces(&mut self, pieces: &[Piece<'_>], fields: &mut Fields) {
        for (position, piece) in pieces.iter().enumerate() {
            if !self.spend(piece.len()) {
                return;
            }
            match piece {
                Piece::Bare(text) if position == 0 => {
                    let is_last = pieces.get(1).is_none_or(|next| next.bare().starts_with('/'));
                    let rest = self.tilde(text, is_last, fields);
                    fields.push_bare(rest);
                }
                Piece::Bare(text) => fields.push_bare(text),
                Piece::Quoted(text) => fields.push_quoted(text),
                Piece::Expansion(expansion) => {
                    self.nested(|shell| shell.expansion(expansion, fields));
                    self.spend(fields.take_cost());
                }
            }
        }
    }

    /// Expands a `~` at the start of `text`, or after `NAME=`, and returns the rest.
    fn tilde<'t>(&mut self, text: &'t str, is_last: bool, fields: &mut Fields) -> &'t str {
        let value = syntax::split_assignment(text).map_or(text, |(_, value)| value);
        let end = value.find('/').or(is_last.then_some(value.len()));
        let Some((prefix, rest)) =
            end.filter(|_| value.starts_with('~')).map(|at| value.split_at(at))
        else {
            return text;
        };
        let folder = match &prefix[1..] {
            "" => self.value("HOME"),
            "+" => self.value("PWD"),
            "-" => self.value("OLDPWD"),
            user => self.value("HOME").filter(|home| Path::new(home).ends_with(user)),
        };
        fields.push_bare(&text[..text.len() - value.len()]);
        fields.push_quoted(&folder.unwrap_or_else(|| self.unknown(prefix)));
        rest
    }

    fn expansion(&mut self, expansion: &Expansion, fields: &mut Fields) {
        let text = match &expansion.kind {
            ExpansionKind::Parameter(parameter) => {
                return self.parameter(parameter, expansion, fields);
            }
            ExpansionKind::Command(list) => {
                let output = self.substitute(list);
                let output = programs::spell_out(self, &output);
                if holes::only(&output) {
                    self.unknown_from(&expansion.written, &output)
                } else {
                    output.trim_end_matches('\n').replace('\0', "")
                }
            }
            ExpansionKind::ProcessOutput(list) => {
                let output = self.substitute(list);
                let path = format!("/dev/fd/{}", 63 + self.commands.len());
                self.disk.set(Path::new(&path), Change::File(Some(output.into())));
                path
            }
            ExpansionKind::ProcessInput(list) => {
                // What is written to it is most often this command's own input, by `tee`.
                self.feed(list, self.input.clone());
                "/dev/fd/62".to_owned()
            }
            ExpansionKind::Arithmetic(word) => {
                let source = self.expand_text(word);
                let value = self.calculate(&source).map(|value| value.to_string());
                value.unwrap_or_else(|| self.unknown_from(&expansion.written, &source))
            }
            ExpansionKind::Opaque(word) => {
                let source = self.expand_text(word);
                self.unknown_from(&expansion.written, &source)
            }
        };
        fields.push_value(&text, expansion.quoted);
    }

    /// What `list` prints.
    fn substitute(&mut self, list: &List) -> String {
        let run = |shell: &mut Self| {
            shell.scope.settings.remove("errexit");
            shell.list(list);
            if reads_a_file(list) {
                let file = shell.commands.last().and_then(|command| command.accesses.first());
                let content = file.and_then(|file| shell.disk.text(&file.path));
                let content = content.unwrap_or_else(|| shell.unknown("").into());
                shell.print(&content);
            }
        };
        self.capture(true, |shell| shell.forked(run)).1
    }

    /// The characters at which unquoted values are split.
    pub fn separators(&mut self) -> String {
        let separators = self.value("IFS").unwrap_or_else(|| BLANKS.into());
        separators.chars().take(MOST_SEPARATORS).collect()
    }
}

/// The text of a word that no expansion can change, as most are.
fn unchanged(word: &syntax::Word) -> Option<&str> {
    let is_plain = |byte| !matches!(byte, b'{' | b'~' | b'*' | b'?' | b'[' | b'(');
    match &word.parts[..] {
        [Part::Bare(text)] if !text.is_empty() && text.bytes().all(is_plain) => Some(text),
        [Part::Quoted(text)] => Some(text),
        _ => None,
    }
}

/// Whether `list` is the short form of `cat`: `$(< file)`.
fn reads_a_file(list: &List) -> bool {
    let mut stages = list.iter().flat_map(|chain| &chain.pipelines).flat_map(|it| &it.stages);
    stages.next().is_some_and(|stage| {
        matches!(&stage.node, Node::Simple(simple) if simple.words.is_empty())
            && stage.redirects.iter().any(|redirect| matches!(redirect.target, Target::Read(_)))
    })
}

impl<'a> From<&'a Part> for Piece<'a> {
    fn from(part: &'a Part) -> Self {
        match part {
            Part::Bare(text) => Self::Bare(text.into()),
            Part::Quoted(text) => Self::Quoted(text),
            Part::Expansion(expansion) => Self::Expansion(expansion),
        }
    }
}
