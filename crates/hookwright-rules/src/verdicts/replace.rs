//! `replace`: edits words of a command line in place, and no byte besides.

use std::collections::BTreeMap;
use std::ops::Range;

use hookwright_shell::{Command, Word};

use super::firing::Acting;
use crate::patterns::CommandPattern;

/// The program that a key of `replace` starts with, unless it starts with an option.
pub fn replaced_program(words: &str) -> Option<&str> {
    words.split_whitespace().next().filter(|first| !first.starts_with('-'))
}

/// The new line, and the words that were found with those that replace them. `None` if nothing changes.
pub fn apply<'a>(acting: &'a Acting<'_>) -> Option<(String, Vec<(String, &'a str)>)> {
    let line = acting.scene.command_line()?;
    let commands = acting.scene.commands();
    let mut pairs: Vec<_> =
        acting.rule.replace.iter().map(|(old, new)| Pair::new(old, new)).collect();
    pairs.sort_by_key(|pair| std::cmp::Reverse(pair.old.len()));

    // By start. A loop's body is listed once per round, and is edited once.
    let mut edits = BTreeMap::new();
    let mut used = Vec::new();
    let matched = acting.hit.steps.iter().filter_map(|&index| commands.get(index));
    for command in matched.filter(|command| !command.piped && !command.remote) {
        let mut taken: Vec<Range<usize>> = Vec::new();
        for pair in &pairs {
            let Some(words) = pair.find(command, !acting.rule.when.runs.is_empty()) else {
                continue;
            };
            if words.iter().any(|word| taken.contains(&word.span)) {
                continue;
            }
            taken.extend(words.iter().map(|word| word.span.clone()));
            if pair.is_done(&words, commands) || pair.same_start == 0 && is_module(&words, commands)
            {
                continue;
            }
            if let Some(found) = pair.edits(&words, line) {
                edits.extend(found.into_iter().map(|edit| (edit.0.start, edit)));
                used.push((pair.as_found(&words), pair.written.1));
            }
        }
    }
    used.sort_unstable();
    used.dedup();
    Some((splice(line, edits.into_values())?, used)).filter(|(edited, _)| edited != line)
}

/// In `python -m pip`, no other program can take the place of `pip`.
fn is_module(words: &[&Word], commands: &[Command]) -> bool {
    let pythons = commands.iter().filter(|command| command.program().starts_with("py"));
    let mut pairs = pythons.flat_map(|python| python.args().windows(2));
    pairs.any(|pair| pair[0].text == "-m" && pair[1].span == words[0].span)
}

fn splice(line: &str, edits: impl Iterator<Item = Edit>) -> Option<String> {
    let mut edited = String::with_capacity(line.len());
    let mut copied = 0;
    for (span, text) in edits {
        edited.extend([line.get(copied..span.start)?, &text]);
        copied = span.end;
    }
    Some(edited + line.get(copied..)?)
}

type Edit = (Range<usize>, String);

struct Pair<'a> {
    written: (&'a str, &'a str),
    old: Vec<&'a str>,
    new: Vec<&'a str>,
    /// How many words both start with, and end with. Those stay as the agent wrote them.
    same_start: usize,
    same_end: usize,
}

impl<'a> Pair<'a> {
    fn new(old_text: &'a str, new_text: &'a str) -> Self {
        let [old, new] =
            [old_text, new_text].map(|text| text.split_whitespace().collect::<Vec<_>>());
        let same_start = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
        let ends = old[same_start..].iter().rev().zip(new[same_start..].iter().rev());
        let same_end = ends.take_while(|(a, b)| a == b).count();
        Self { written: (old_text, new_text), old, new, same_start, same_end }
    }

    /// Words that start with an option, or that `when.runs` has narrowed down, may be arguments.
    fn find<'c>(&self, command: &'c Command, is_narrowed: bool) -> Option<Vec<&'c Word>> {
        let as_arguments = || {
            let same = |words: &&[Word]| words.iter().map(|word| &word.text).eq(&self.old);
            command.args().windows(self.old.len()).find(same).map(|words| words.iter().collect())
        };
        match replaced_program(self.written.0) {
            Some(_) => {
                pattern(&self.old).find(command).or_else(|| is_narrowed.then(as_arguments)?)
            }
            None => as_arguments(),
        }
    }

    /// Whether words that are only to be added are there already: `uv run` before `pytest`.
    fn is_done(&self, words: &[&Word], commands: &[Command]) -> bool {
        let holds_them =
            |command: &&Command| command.words.iter().any(|word| word.span == words[0].span);
        let mut around = commands.iter().filter(holds_them);
        self.changed().is_empty()
            && around.any(|it| Pair::new(self.written.1, "").find(it, true).is_some())
    }

    /// The key, with each choice such as `install|i` as the command has it.
    fn as_found(&self, words: &[&Word]) -> String {
        let spelt = |(&old, word): (&&'a str, &&Word)| {
            old.split('|').find(|choice| *choice == word.text).unwrap_or(old)
        };
        self.old.iter().zip(words).map(spelt).collect::<Vec<_>>().join(" ")
    }

    fn changed(&self) -> Range<usize> {
        self.same_start..self.old.len() - self.same_end
    }

    fn edits(&self, words: &[&Word], line: &str) -> Option<Vec<Edit>> {
        let new = self.new[self.same_start..self.new.len() - self.same_end].join(" ");
        // A letter in a cluster such as `-rf` is not a word that could be replaced.
        let is_whole = |at: usize| {
            !self.old[at].starts_with('-') || self.old[at].split('|').any(|it| it == words[at].text)
        };
        let span = |at: usize| words[at].editable.then(|| words[at].span.clone());
        if self.changed().is_empty() && !new.is_empty() {
            return Some(vec![match self.same_start.checked_sub(1) {
                Some(before) => span(before).map(|it| (it.end..it.end, format!(" {new}")))?,
                None => span(0).map(|it| (it.start..it.start, format!("{new} ")))?,
            }]);
        }
        let mut new = Some(new).filter(|new| !new.is_empty());
        let edit = |at| {
            let span = span(at).filter(|_| is_whole(at))?;
            let blanks =
                line[..span.start].len() - line[..span.start].trim_end_matches([' ', '\t']).len();
            Some(
                new.take()
                    .map_or((span.start - blanks..span.end, String::new()), |new| (span, new)),
            )
        };
        self.changed().map(edit).collect()
    }
}

fn pattern(words: &[&str]) -> CommandPattern {
    CommandPattern::from_words(words.iter().map(|word| word.to_string()).collect())
}
