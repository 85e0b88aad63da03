//! What a change adds to a file.

use std::collections::{HashMap, HashSet};

use hookwright_rules::secrets;

/// What announces a credential, such as a key's header, may stand this many lines above it.
const LEAD_IN: usize = 4;

#[derive(Debug, Default)]
pub struct Addition<'a> {
    /// The new lines, with their numbers.
    pub lines: Vec<(usize, &'a str)>,
    /// Those that the file did not hold before.
    pub credentials: Vec<Credential<'a>>,
    /// What rules judge: the new lines, and those that make a new credential recognisable.
    pub text: String,
}

#[derive(Debug)]
pub struct Credential<'a> {
    pub line: usize,
    pub kind: &'static str,
    pub value: &'a str,
}

impl<'a> Addition<'a> {
    /// A line that only moved within the file is not new.
    pub fn between(before: &[String], after: &'a str) -> Self {
        let all: Vec<&str> = after.lines().collect();
        let mut is_new = vec![true; all.len()];
        before.iter().for_each(|before| strike_kept(before, &all, &mut is_new));
        if !is_new.contains(&true) {
            return Self::default();
        }
        let credentials = new_credentials(before, after);
        let mut is_judged = is_new.clone();
        for Credential { line, value, .. } in &credentials {
            let end = (line - 1 + value.lines().count()).min(all.len());
            is_judged[line.saturating_sub(LEAD_IN + 1)..end].fill(true);
        }
        let chosen = |flags: Vec<bool>| (1..).zip(&all).filter(move |(line, _)| flags[line - 1]);
        Self {
            lines: chosen(is_new).map(|(number, &line)| (number, line)).collect(),
            text: chosen(is_judged).flat_map(|(_, &line)| [line, "\n"]).collect(),
            credentials,
        }
    }
}

/// Each old line accounts for one equal line: by preference, one that follows the same line.
fn strike_kept(before: &str, after: &[&str], is_new: &mut [bool]) {
    let before: Vec<&str> = before.lines().collect();
    let (mut old, mut new) = (vec![true; before.len()], vec![true; after.len()]);
    for lead in [1, 0] {
        let mut unclaimed = HashMap::<&[&str], Vec<usize>>::new();
        for at in (lead..before.len()).filter(|&at| old[at]) {
            unclaimed.entry(&before[at - lead..=at]).or_default().push(at);
        }
        for at in lead..after.len() {
            let twins = unclaimed.get_mut(&after[at - lead..=at]).filter(|_| new[at]);
            if let Some(twin) = twins.and_then(Vec::pop) {
                (old[twin], new[at], is_new[at]) = (false, false, false);
            }
        }
    }
}

fn new_credentials<'a>(before: &[String], after: &'a str) -> Vec<Credential<'a>> {
    let found = secrets::find(after);
    if found.is_empty() {
        return Vec::new();
    }
    let known: HashSet<&str> = (before.iter())
        .flat_map(|text| secrets::find(text).into_iter().map(|secret| &text[secret.span]))
        .collect();
    let (mut line, mut counted) = (1, 0);
    let located = found.into_iter().map(|secret| {
        line += after[counted..secret.span.start].matches('\n').count();
        counted = secret.span.start;
        Credential { line, kind: secret.kind, value: &after[secret.span] }
    });
    located.filter(|credential| !known.contains(credential.value)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_lines_that_were_not_there_are_new() {
        let cases: [(&str, &str, &[usize]); 6] = [
            ("", "a\nb", &[1, 2]),
            ("a\nb", "a\nb\nc\n", &[3]),
            ("a\nb\nc\n", "c\nb\na\n", &[]),
            ("a\nx\nb\n", "x\na\nx\nb\nc\n", &[1, 5]),
            ("x\n", "x\nx\n", &[2]),
            ("a\nb\n", "", &[]),
        ];
        for (before, after, new) in cases {
            let lines = Addition::between(&[before.into()], after).lines;
            assert_eq!(lines.iter().map(|line| line.0).collect::<Vec<_>>(), new, "{after:?}");
        }
    }
}
