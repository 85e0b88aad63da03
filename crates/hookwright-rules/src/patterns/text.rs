//! Regular expressions, compiled only once a text could match.

use std::sync::OnceLock;

use regex::{Regex, RegexBuilder};
use regex_syntax::ParserBuilder;
use regex_syntax::hir::Hir;
use regex_syntax::hir::literal::{ExtractKind, Extractor};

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
        let ends = [ExtractKind::Prefix, ExtractKind::Suffix].map(|end| literals_at(end, &hir));
        ends.into_iter().flatten().max_by_key(|literals| literals.iter().map(Vec::len).min())
    }

    fn compile(&self) -> Result<Regex, regex::Error> {
        RegexBuilder::new(&self.source)
            .case_insensitive(self.style == TextStyle::AnyCase)
            .multi_line(self.style == TextStyle::Lines)
            .crlf(true)
            .build()
    }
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
    fn literals_come_from_the_more_telling_end() {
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
        assert_eq!(literals("a*"), None);
    }
}
