//! Regular expressions, compiled only once a text could match.

use std::sync::OnceLock;

use regex::{Regex, RegexBuilder};
use regex_syntax::ParserBuilder;
use regex_syntax::hir::literal::{ExtractKind, Extractor};
use regex_syntax::hir::{Hir, HirKind};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TextStyle {
    Plain,
    AnyCase,
    /// `^` and `$` match at each line.
    Lines,
}

#[derive(Debug)]
pub struct TextPattern {
    source: String,
    style: TextStyle,
    regex: OnceLock<Option<Regex>>,
}

impl TextPattern {
    pub fn new(source: &str, style: TextStyle) -> Self {
        Self { source: source.to_owned(), style, regex: OnceLock::new() }
    }

    pub fn matches(&self, text: &str) -> bool {
        let regex = self.regex.get_or_init(|| self.compile().ok());
        regex.as_ref().is_some_and(|regex| regex.is_match(text))
    }

    /// What is wrong with the expression, on one line.
    pub fn fault(&self) -> Option<String> {
        let error = self.compile().err()?.to_string();
        Some(error.lines().last()?.trim_start_matches("error: ").to_owned())
    }

    /// Strings, in ASCII lower case, of which every match holds one. `None` if there are none such.
    pub fn literals(&self) -> Option<Vec<Vec<u8>>> {
        let hir = ParserBuilder::new()
            .case_insensitive(self.style == TextStyle::AnyCase)
            .build()
            .parse(&self.source)
            .ok()?;
        required(&hir)
    }

    fn compile(&self) -> Result<Regex, regex::Error> {
        RegexBuilder::new(&self.source)
            .case_insensitive(self.style == TextStyle::AnyCase)
            .multi_line(self.style == TextStyle::Lines)
            .crlf(true)
            .build()
    }
}

/// The most telling literals of which every match holds one: at either end, or else inside.
fn required(hir: &Hir) -> Option<Vec<Vec<u8>>> {
    const TELLING: usize = 4;
    let shortest = |literals: &Vec<Vec<u8>>| literals.iter().map(Vec::len).min();
    let ends = [ExtractKind::Prefix, ExtractKind::Suffix].map(|end| literals_at(end, hir));
    let best = ends.into_iter().flatten().max_by_key(shortest);
    if best.as_ref().and_then(shortest) >= Some(TELLING) {
        return best;
    }
    let inside = match hir.kind() {
        HirKind::Capture(group) => required(&group.sub),
        HirKind::Repetition(repetition) if repetition.min > 0 => required(&repetition.sub),
        HirKind::Alternation(branches) => {
            branches.iter().map(required).collect::<Option<Vec<_>>>().map(|all| all.concat())
        }
        HirKind::Concat(parts) => {
            // In any letter case, a word is one part per letter.
            let from = |start| {
                let word = parts[start..parts.len().min(start + TELLING)].to_vec();
                literals_at(ExtractKind::Prefix, &Hir::concat(word))
            };
            let words = (1..parts.len()).filter_map(from);
            words.chain(parts.iter().filter_map(required)).max_by_key(shortest)
        }
        _ => None,
    };
    inside.into_iter().chain(best).max_by_key(shortest)
}

fn literals_at(end: ExtractKind, hir: &Hir) -> Option<Vec<Vec<u8>>> {
    let found = Extractor::new().kind(end).extract(hir);
    let mut literals: Vec<_> =
        found.literals()?.iter().map(|literal| literal.as_bytes().to_ascii_lowercase()).collect();
    literals.sort();
    literals.dedup();
    literals.iter().all(|literal| !literal.is_empty()).then_some(literals)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn literals_come_from_the_most_telling_part() {
        let literals = |source| {
            let found = TextPattern::new(source, TextStyle::Plain).literals()?;
            Some(
                found
                    .iter()
                    .map(|bytes| String::from_utf8_lossy(bytes))
                    .collect::<Vec<_>>()
                    .join(" "),
            )
        };
        assert_eq!(literals(r"\b(TODO|fixme)\b").as_deref(), Some("fixme todo"));
        assert_eq!(literals(r"\w+\.unwrap\(").as_deref(), Some(".unwrap("));
        assert_eq!(literals(r"\w+(token|\d+secret\d+)\w+").as_deref(), Some("token secret"));
        assert_eq!(literals(r"(?i)\w+drop\w+").as_deref(), Some("drop"));
        assert_eq!(literals(r"\w+(token)?\w+"), None);
        assert_eq!(literals(r"\w+(token|\d+)\w+"), None);
        assert_eq!(literals("a*"), None);
    }
}
