//! Scripts inside the line: `bash -c`, `eval`, `source`, and text fed to a shell.

use std::ops::Range;

use memchr::memmem;

use super::simple::span_of;
use super::{Call, Shell, Status, Touch};
use crate::syntax::{self, Origin};
use crate::{AccessKind, Gap, Word, limits, programs};

impl Shell<'_> {
    pub(super) fn script(&mut self, code: &str, origin: Origin) -> Status {
        let mut gaps = Vec::new();
        let (list, tokens) = syntax::parse(code, origin, &mut gaps);
        // The line's own size is bounded already.
        if self.host.is_some() {
            self.spend(tokens * 2 * limits::STEP);
        }
        let is_whole = gaps.is_empty();
        for gap in gaps {
            let text = self.holes.show(&gap.text);
            self.gaps.push(Gap { text, ..gap });
        }
        let status = self.list(&list);
        if is_whole { status } else { Status::Unknown }
    }

    /// Runs `code` in the current shell, on behalf of `call`.
    pub fn eval(&mut self, call: Call<'_>, code: &Word) -> Status {
        // Parsing costs more for each byte than copying does.
        if !self.spend(code.text.len() * 4 + self.holes.added_length(&code.text)) {
            return Status::Unknown;
        }
        let text = code.text.trim_end_matches('\n');
        let origin = self.locate(text, code.span.clone());
        self.with(|shell| &mut shell.host, Some(call.index), |shell| shell.script(text, origin))
    }

    /// Runs `code` in a new shell. `arguments` start with `$0`.
    pub fn spawn(&mut self, call: Call<'_>, code: &Word, arguments: &[Word]) {
        self.forked(|shell| {
            shell.scope.keep_exported();
            // Unlike bash, the other shells expand aliases in scripts and escapes in `echo`.
            for setting in ["expand_aliases", "xpg_echo"] {
                shell.switch(setting, call.program() != "bash");
            }
            shell.scope.arguments = Some(arguments.iter().map(|word| word.text.clone()).collect());
            shell.eval(call, code)
        });
    }

    /// Runs the text of `file` in a new shell, if the line provides it. `-` is standard input.
    pub fn spawn_file(&mut self, call: Call<'_>, file: &str, arguments: &[Word]) {
        match self.code_in(call, file) {
            Some(code) => self.with(|s| &mut s.input, None, |s| s.spawn(call, &code, arguments)),
            None => self.run_unseen(call),
        }
    }

    pub(super) fn source(&mut self, call: Call<'_>) -> Status {
        if let Some(file) = call.args().first() {
            self.touch(call, Touch::new(AccessKind::Read, file));
        }
        let Some(code) = call.args().first().and_then(|file| self.code_in(call, &file.text)) else {
            self.doubt_variables();
            self.run_unseen(call);
            return Status::Unknown;
        };
        let run = |shell: &mut Self| {
            shell.with(|shell| &mut shell.input, None, |s| s.returnable(|s| s.eval(call, &code)));
        };
        if call.args().len() > 1 {
            let arguments = call.args().iter().map(|word| word.text.clone()).collect();
            self.with(|shell| &mut shell.scope.arguments, Some(arguments), run);
        } else {
            run(self);
        }
        Status::Unknown
    }

    /// The code in `file`, if the line provides it, and where in the line it is.
    pub fn code_in(&mut self, call: Call<'_>, file: &str) -> Option<Word> {
        let text = self.text_of(file)?;
        let text = programs::spell_out(self, &text);
        let needle = text.trim_end_matches('\n');
        self.spend(self.line.len() + text.len());
        let mut places = memmem::find_iter(self.line.as_bytes(), needle);
        let span = match (places.next(), places.next()) {
            (Some(start), None) => start..start + needle.len(),
            _ => span_of(call.words)?,
        };
        Some(Word { text, span, ..Word::default() })
    }

    /// Accounts for a program about which nothing is known.
    pub fn run_unseen(&mut self, call: Call<'_>) {
        self.disk.disturbed |= !self.scope.remote || !self.scope.mounts.is_empty();
        self.print_unknown(call);
    }

    /// Whether `code` stands in `span` byte for byte, with at most quotes around it.
    fn locate(&self, code: &str, span: Range<usize>) -> Origin {
        let around = self.line.get(span.clone()).unwrap_or_default();
        let inside = around.get(1..around.len().saturating_sub(1)).unwrap_or_default();
        if around == code {
            Origin::At(span.start)
        } else if inside.trim_end_matches('\n') == code {
            Origin::At(span.start + 1)
        } else {
            Origin::Within(span)
        }
    }
}

impl Word {
    /// The words with spaces between them, as `eval` and `ssh` join them.
    pub(crate) fn joined(words: &[Word]) -> Self {
        let texts: Vec<_> = words.iter().map(|word| word.text.as_str()).collect();
        Self { text: texts.join(" "), span: span_of(words).unwrap_or_default(), ..Self::default() }
    }

    /// A word with other text that came from the same place.
    pub(crate) fn with_text(&self, text: impl Into<String>) -> Self {
        let text = text.into();
        Self { known: !crate::holes::any(&text), text, span: self.span.clone(), editable: false }
    }
}
