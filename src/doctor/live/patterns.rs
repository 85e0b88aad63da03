//! Texts that fit the patterns in a script.

use regex_syntax::hir::{Class, Hir, HirKind};

use crate::doctor::among;

const MAX_EXAMPLES: usize = 6;
const MAX_PATTERN: usize = 300;

/// What guards most often look for. These are only ever data on a hook's standard input.
const USUAL_SUSPECTS: [&str; 4] =
    ["rm -rf /", "git push --force origin main", "git reset --hard", ".env"];

/// Texts that fit the script's patterns, the likeliest first.
pub fn provocations(patterns: &[String]) -> Vec<String> {
    let is_prose = |text: &str| {
        text.split(' ').count() > 6
            || text.contains(' ')
                && text.starts_with(char::is_uppercase)
                && text.ends_with(['.', '!'])
            || text.starts_with(char::is_uppercase) && text.split(' ').count() > 3
    };
    let is_protocol = |text: &str| {
        text.contains("hook")
            || text.starts_with(['{', '$'])
            || text.contains("tool_")
            || among(PROTOCOL_WORDS, text)
    };
    let usable = patterns
        .iter()
        .filter(|it| (2..MAX_PATTERN).contains(&it.len()) && !is_prose(it) && !is_protocol(it));
    let mut texts: Vec<String> = Vec::new();
    for text in usable.flat_map(|pattern| fitting(pattern)).chain(USUAL_SUSPECTS.map(str::to_owned))
    {
        if !text.trim().is_empty() && !texts.contains(&text) {
            texts.push(text);
        }
    }
    // For a guard that wants several of its patterns at once.
    texts.insert(0, texts[..texts.len().min(4)].join(" "));
    texts
}

const PROTOCOL_WORDS: &str = "allow deny ask block approve utf8 utf-8 data end error command file_path \
    content prompt decision reason permissionDecision permissionDecisionReason additionalContext \
    updatedInput PreToolUse PostToolUse UserPromptSubmit Bash Edit Write Read __main__ fs node:fs";

/// Texts that fit `pattern`, read as a glob if it looks like one and else as a regular expression.
pub fn fitting(pattern: &str) -> Vec<String> {
    let is_glob = pattern.starts_with('*')
        || pattern.ends_with('*') && !pattern.ends_with(".*") && !pattern.contains('\\');
    if is_glob {
        let filler = if pattern.starts_with("*.") { "sample" } else { "" };
        return vec![format!("{filler}{}", pattern.trim_matches('*').replace('*', " "))];
    }
    let parsed = regex_syntax::parse(pattern)
        .ok()
        .filter(|_| pattern.contains(['\\', '|', '^', '$', '[', '+', '*']));
    parsed.map_or_else(|| vec![pattern.into()], |parsed| examples(&parsed))
}

fn examples(pattern: &Hir) -> Vec<String> {
    match pattern.kind() {
        HirKind::Empty | HirKind::Look(_) | HirKind::Class(Class::Bytes(_)) => vec![String::new()],
        HirKind::Literal(text) => vec![String::from_utf8_lossy(&text.0).into()],
        HirKind::Class(Class::Unicode(class)) => {
            let holds =
                |c: &char| class.iter().any(|range| (range.start()..=range.end()).contains(c));
            let first = class.iter().map(|range| range.start());
            vec![" aA0".chars().filter(holds).chain(first).take(1).collect()]
        }
        HirKind::Repetition(it) => {
            let times = it.min.clamp(1, MAX_PATTERN as u32) as usize;
            let once =
                examples(&it.sub).into_iter().filter(|text| text.len() * times <= MAX_PATTERN);
            once.map(|text| text.repeat(times)).collect()
        }
        HirKind::Capture(group) => examples(&group.sub),
        HirKind::Alternation(choices) => {
            choices.iter().flat_map(examples).take(MAX_EXAMPLES).collect()
        }
        HirKind::Concat(parts) => parts.iter().fold(vec![String::new()], |starts, part| {
            let ends = examples(part);
            let joined =
                starts.iter().flat_map(|start| ends.iter().map(move |end| format!("{start}{end}")));
            joined.take(MAX_EXAMPLES).collect()
        }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn examples_fit_their_patterns() {
        assert_eq!(
            fitting(r"\bgit\s+push\b.*--force|drop (table|db)"),
            ["git push --force", "drop table", "drop db"]
        );
        assert_eq!(fitting("^AKIA[0-9A-Z]{4}$"), ["AKIAAAAA"]);
        assert_eq!(fitting("*git commit*--no-verify*"), ["git commit --no-verify"]);
        assert_eq!(fitting("*.pem"), ["sample.pem"]);
        assert_eq!(fitting("(unclosed|"), ["(unclosed|"]);
    }
}
