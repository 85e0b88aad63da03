//! `test`, `[`, `[[` and the patterns of `case`, where their outcome is certain.

use super::{Shell, Status};
use crate::expand::decimal;
use crate::pattern::Pattern;
use crate::{FileKind, Word, holes, syntax};

impl Shell<'_> {
    pub(super) fn test(&mut self, args: &[Word]) -> Status {
        let terms: Vec<_> = args.iter().map(|word| word.text.as_str()).collect();
        let status = self.primary(&terms, false);
        if self.used_guess { Status::Unknown } else { status }
    }

    pub(super) fn extended_test(&mut self, words: &[syntax::Word]) -> Status {
        self.used_guess = false;
        let mut terms: Vec<String> = Vec::new();
        for word in words {
            let is_pattern = terms.last().is_some_and(|last| matches!(&**last, "=" | "==" | "!="));
            terms.push(if is_pattern { self.expand_pattern(word) } else { self.expand_text(word) });
        }
        let terms: Vec<_> = terms.iter().map(String::as_str).collect();
        if self.used_guess || terms.contains(&"(") {
            return Status::Unknown;
        }
        terms.split(|term| *term == "||").fold(Status::Failure, |any, all| {
            let all = all.split(|term| *term == "&&").map(|terms| self.primary(terms, true));
            any.or(all.fold(Status::Success, Status::and))
        })
    }

    pub(super) fn matches_any(&mut self, text: &str, patterns: &[syntax::Word]) -> Status {
        patterns.iter().fold(Status::Failure, |any, pattern| {
            let pattern = self.expand_pattern(pattern);
            any.or(self.matches(text, &pattern))
        })
    }

    fn matches(&mut self, text: &str, pattern: &str) -> Status {
        let compiled = Pattern::new(pattern);
        if holes::any(text) || holes::any(pattern) || !self.spend(4 * compiled.cost(text)) {
            return Status::Unknown;
        }
        match compiled.matches(text) {
            false if self.scope.settings.contains("nocasematch") => Status::Unknown,
            matches => matches.into(),
        }
    }

    fn primary(&mut self, terms: &[&str], with_patterns: bool) -> Status {
        match *terms {
            _ if terms.len() > 4 || terms.iter().any(|term| holes::any(term)) => Status::Unknown,
            [] => Status::Failure,
            [text] | ["-n", text] => (!text.is_empty()).into(),
            ["-z", text] => text.is_empty().into(),
            [left, operator @ ("=" | "==" | "!="), right] => {
                let same =
                    if with_patterns { self.matches(left, right) } else { (left == right).into() };
                if operator == "!=" { !same } else { same }
            }
            ["!", ..] => !self.primary(&terms[1..], with_patterns),
            [operator, path] => self.file_test(operator, path),
            [left, operator, right] => {
                compare(left, operator, right).map_or(Status::Unknown, Status::from)
            }
            _ => Status::Unknown,
        }
    }

    fn file_test(&mut self, operator: &str, path: &str) -> Status {
        let Some(kind) = self.path(path).and_then(|path| self.disk.certain_kind(&path)) else {
            return Status::Unknown;
        };
        match operator {
            "-e" => (kind != FileKind::Missing).into(),
            "-f" => (kind == FileKind::File).into(),
            "-d" => (kind == FileKind::Folder).into(),
            "-s" | "-r" | "-w" | "-x" if kind == FileKind::Missing => Status::Failure,
            _ => Status::Unknown,
        }
    }
}

fn compare(left: &str, operator: &str, right: &str) -> Option<bool> {
    let order = decimal(left)?.cmp(&decimal(right)?);
    Some(match operator {
        "-eq" => order.is_eq(),
        "-ne" => order.is_ne(),
        "-lt" => order.is_lt(),
        "-le" => order.is_le(),
        "-gt" => order.is_gt(),
        "-ge" => order.is_ge(),
        _ => return None,
    })
}
