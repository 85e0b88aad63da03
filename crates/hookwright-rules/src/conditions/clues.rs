//! The first sieve for rules: a hash of a word or a kind of access that the action must show.
//! It needs no decoding, which is what keeps hundreds of rules cheap.

use std::collections::BTreeSet;

use hookwright_shell::Command;

use super::Trigger;
use super::subject::Kinds;

const BITS: u16 = 4096;

#[derive(Clone, Copy)]
enum Clue<'a> {
    Word(&'a str),
    /// The first bytes of a program's name.
    Start(&'a [u8; 3]),
    Access(Kinds),
    Assignment,
    Evaluation,
    Content,
}

impl<'a> Clue<'a> {
    /// What a word that matches `pattern` shows. Only a program's name may have a `*`.
    fn of(pattern: &'a str) -> Option<Self> {
        match pattern.split_once('*') {
            Some((head, _)) => head.as_bytes().first_chunk().map(Self::Start),
            None => Some(Self::Word(pattern)),
        }
    }

    fn bit(self) -> u16 {
        let hash = |seed: u16, bytes: &[u8]| {
            let mix = |hash: u16, &byte| hash.wrapping_mul(31).wrapping_add(u16::from(byte));
            16 + bytes.iter().fold(seed, mix) % (BITS - 16)
        };
        match self {
            Self::Assignment => 0,
            Self::Evaluation => 1,
            Self::Content => 2,
            Self::Access(kinds) => 3 + kinds as u16,
            Self::Word(word) => hash(0, word.as_bytes()),
            Self::Start(bytes) => hash(1, bytes),
        }
    }
}

/// What an action shows.
pub struct Clues([u64; BITS as usize / 64]);

impl Clues {
    pub fn of(steps: &[Command]) -> Self {
        let mut clues = Self([0; _]);
        let mut show = |clue: Clue<'_>, is_shown: bool| {
            clues.0[usize::from(clue.bit() / 64)] |= u64::from(is_shown) << (clue.bit() % 64);
        };
        for step in steps {
            let program = step.program();
            show(Clue::Word(program), true);
            program.as_bytes().first_chunk().into_iter().for_each(|it| show(Clue::Start(it), true));
            step.args().iter().for_each(|word| show(Clue::Word(&word.text), true));
            show(Clue::Assignment, !step.assignments.is_empty());
            show(Clue::Evaluation, !step.evaluates.is_empty());
            for access in &step.accesses {
                show(Clue::Content, access.content.is_some());
                for kinds in Kinds::ALL {
                    show(Clue::Access(kinds), kinds.include(access.kind));
                }
            }
        }
        clues
    }

    /// `needed` comes from [`Trigger::clues`].
    pub fn include_any(&self, needed: &[u8]) -> bool {
        let mut bits = needed.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair));
        bits.any(|bit| self.0[usize::from(bit % BITS / 64)] >> (bit % 64) & 1 == 1)
    }
}

impl Trigger {
    /// Clues of which an action that passes shows at least one, two bytes each.
    pub fn clues(&self) -> Option<Vec<u8>> {
        let clues = match self {
            Self::Runs(patterns) => {
                let mut clues = Vec::new();
                for pattern in patterns {
                    let told = pattern.telling_words().map(|it| it.into_iter().map(Clue::of));
                    match told.and_then(Iterator::collect::<Option<Vec<_>>>) {
                        Some(told) => clues.extend(told),
                        None if pattern.has_assignment() => clues.push(Clue::Assignment),
                        None => return None,
                    }
                }
                clues
            }
            Self::Evaluates => vec![Clue::Evaluation],
            Self::Path(kinds, _) => vec![Clue::Access(*kinds)],
            Self::Content => vec![Clue::Content],
            _ => return None,
        };
        let bits: BTreeSet<_> = clues.into_iter().map(Clue::bit).collect();
        Some(bits.into_iter().flat_map(u16::to_le_bytes).collect())
    }
}

#[cfg(test)]
mod tests {
    use hookwright_shell::Word;

    use super::*;
    use crate::packs;
    use crate::patterns::CommandPattern;

    fn command(words: impl IntoIterator<Item = String>) -> Command {
        let words = words.into_iter().map(|text| Word { text, ..Word::default() }).collect();
        Command { words, ..Command::default() }
    }

    /// A rule whose clues are missed would never act, and nobody would notice.
    #[test]
    fn a_command_that_matches_a_pattern_shows_its_clues() {
        let own =
            ["*", "a*", "ab*|abc", "*ctl get", "py*3 -m", "./bin/déploy*", "é*"].map(String::from);
        let built_in = packs::rules().iter().flat_map(|rule| rule.when.runs.iter());
        let mut matched = 0;
        for pattern in built_in.chain(&own).filter_map(|it| CommandPattern::parse(it)) {
            let needed = Trigger::Runs(vec![pattern.clone()]).clues();
            for (choice, wild) in (0..20).flat_map(|choice| [(choice, ""), (choice, "x1")]) {
                let pick =
                    |word: &String| word.split('|').cycle().nth(choice).unwrap().replace('*', wild);
                let command = command(pattern.words().iter().map(pick));
                if let Some(needed) = needed.as_ref().filter(|_| pattern.find(&command).is_some()) {
                    assert!(Clues::of(&[command]).include_any(needed), "{pattern:?}");
                    matched += 1;
                }
            }
        }
        assert!(matched > 1000);
    }

    #[test]
    fn the_start_of_a_name_is_a_clue() {
        let needed =
            Trigger::Runs(vec![CommandPattern::parse("python*").unwrap()]).clues().unwrap();
        let shows =
            |program: &str| Clues::of(&[command([program.to_owned()])]).include_any(&needed);
        assert!(shows("/usr/bin/python3.12") && !shows("git"));
    }
}
