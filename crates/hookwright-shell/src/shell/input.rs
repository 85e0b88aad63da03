//! `read` and `mapfile`.

use super::{Change, Shell, Status};
use crate::{Options, Word, holes, programs};

impl Shell<'_> {
    pub(super) fn read(&mut self, args: &[Word]) -> Status {
        let options = Options::parse(args, "-a -d -i -n -N -p -t -u");
        let source = format!("/dev/fd/{}", options.value("-u").unwrap_or("0"));
        let input = self.text_of(&source);
        let input = input.map(|input| programs::spell_out(self, &input));
        let end = options.value("-d").map_or('\n', |text| text.chars().next().unwrap_or('\0'));
        let (line, status) = match input.as_deref() {
            Some(input) => {
                let (line, rest) = input.split_once(end).unwrap_or((input, ""));
                if options.has("-u") {
                    self.disk.set(source.as_ref(), Change::File(Some(rest.into())));
                } else {
                    self.input = Some(rest.into());
                }
                self.bytes_read += input.len() - rest.len();
                let is_known = !holes::any(line);
                (
                    line.to_owned(),
                    if is_known { input.contains(end).into() } else { Status::Unknown },
                )
            }
            None => (self.unknown("$REPLY"), Status::Unknown),
        };
        let line = if options.has("-r") { line } else { without_backslashes(&line) };
        let separators = self.separators();
        let is_separator = |c| separators.contains(c);
        if let Some(name) = options.value("-a") {
            let fields = line.split(is_separator).filter(|field| !field.is_empty());
            self.set(name, fields.map(String::from).collect());
        }
        let is_blank = |c: char| c.is_whitespace() && is_separator(c);
        let mut rest = line.trim_matches(is_blank);
        self.set("REPLY", vec![line.clone()]);
        for (position, name) in options.operands.iter().enumerate() {
            let is_last = position + 1 == options.operands.len();
            let split = rest.split_once(is_separator).filter(|_| !is_last);
            let (field, after) = split.unwrap_or((rest, ""));
            let value = if holes::only(&line) {
                self.unknown_from(&format!("${}", name.text), &line)
            } else {
                field.to_owned()
            };
            self.set(&name.text, vec![value]);
            rest = after.trim_start_matches(is_blank);
        }
        status
    }

    pub(super) fn mapfile(&mut self, args: &[Word]) {
        let options = Options::parse(args, "-d -n -O -s -u -C -c");
        let input = self.input.take().unwrap_or_else(|| self.unknown("$MAPFILE").into());
        let input = programs::spell_out(self, &input);
        let name = options.operands.first().map_or("MAPFILE", |word| &word.text);
        if self.spend(input.len() * 32) {
            self.set(name, input.split_terminator(['\n', '\0']).map(String::from).collect());
        }
    }
}

fn without_backslashes(line: &str) -> String {
    line.split(r"\\").map(|piece| piece.replace('\\', "")).collect::<Vec<_>>().join(r"\")
}
