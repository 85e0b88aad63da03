//! The first sieve for rules: a hash of a word or a kind of access that the action must show.
//! It needs no decoding, which is what keeps hundreds of rules cheap.

use hookwright_shell::Command;

use super::Trigger;
use super::subject::Kinds;

const BITS: u16 = 4096;

#[derive(Clone, Copy)]
enum Clue<'a> {
    Word(&'a str),
    Access(Kinds),
    Assignment,
    Evaluation,
    Content,
}

impl Clue<'_> {
    fn bit(self) -> u16 {
        match self {
            Self::Assignment => 0,
            Self::Evaluation => 1,
            Self::Content => 2,
            Self::Access(kinds) => 3 + kinds as u16,
            Self::Word(word) => {
                let mix = |hash: u16, byte| hash.wrapping_mul(31).wrapping_add(u16::from(byte));
                16 + word.bytes().fold(0, mix) % (BITS - 16)
            }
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
            show(Clue::Word(step.program()), true);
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
        bits.any(|bit| self.0[usize::from(bit / 64)] >> (bit % 64) & 1 == 1)
    }
}

impl Trigger {
    /// Clues of which an action that passes shows at least one, two bytes each.
    pub fn clues(&self) -> Option<Vec<u8>> {
        let clues = match self {
            Self::Runs(patterns) => {
                let mut clues = Vec::new();
                for pattern in patterns {
                    match pattern.telling_words() {
                        Some(words) => clues.extend(words.into_iter().map(Clue::Word)),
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
        Some(clues.into_iter().flat_map(|clue| clue.bit().to_le_bytes()).collect())
    }
}
