//! The pass that visits every byte of a text, 64 at a time, and marks where to look closer.

use std::sync::LazyLock;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

use super::rare;
use super::sieve::{self, Sieve};

const SHORTEST_TOKEN: u32 = 20;

/// Every telling name holds one of these, in some letter case.
const STEMS: [&str; 8] = ["key", "toke", "ecre", "pass", "pwd", "auth", "cred", "arer"];

/// The sieves that share the rare phrases.
const PARTS: usize = 3;

struct Sieves {
    stems: Sieve,
    phrases: [Sieve; PARTS],
}

static SIEVES: LazyLock<Sieves> = LazyLock::new(|| Sieves {
    stems: Sieve::new(STEMS.into_iter()),
    phrases: std::array::from_fn(|part| Sieve::new(rare::phrases().skip(part).step_by(PARTS))),
});

const BLOCK: usize = 64;
/// A block, and the rest of a sign that starts at its end.
type Window = [u8; BLOCK + sieve::WIDTH - 1];

/// The blocks that have a mark.
pub struct Landmarks(Vec<Marks>);

/// Where a block starts, and then a bit per byte for tokens, stems and phrases. Zeroed arrays take
/// no memory until they are written.
type Marks = [u64; 4];

impl Landmarks {
    pub fn of(text: &[u8]) -> Self {
        let mut blocks = vec![[0; _]; text.len() / BLOCK + 1];
        let marked = dispatch!(Level::new(), simd => survey(simd, text, &mut blocks));
        blocks.truncate(marked);
        Self(blocks)
    }

    /// Where enough letters, digits and `_-.` start, after anything but a letter or digit.
    pub fn tokens(&self) -> impl Iterator<Item = usize> {
        places(self.0.iter().map(|&[start, tokens, _, _]| (start, tokens)))
    }

    /// Where a stem starts, and a few places where none does.
    pub fn stems(&self) -> impl Iterator<Item = usize> {
        places(self.0.iter().map(|&[start, _, stems, _]| (start, stems)))
    }

    /// The same for the rare phrases.
    pub fn phrases(&self) -> impl Iterator<Item = usize> {
        places(self.0.iter().map(|&[start, _, _, phrases]| (start, phrases)))
    }
}

fn places(blocks: impl Iterator<Item = (u64, u64)>) -> impl Iterator<Item = usize> {
    let mut marked = blocks.filter(|&(_, bits)| bits != 0);
    let (mut start, mut bits) = (0, 0);
    std::iter::from_fn(move || {
        if bits == 0 {
            (start, bits) = marked.next()?;
        }
        let place = start as usize + bits.trailing_zeros() as usize;
        bits &= bits - 1;
        Some(place)
    })
}

/// Returns how many of `blocks` it has filled.
///
/// No branch may stand between a comparison and its use. The compiler would take the mask apart,
/// at five times the cost.
#[inline(always)]
fn survey<S: Simd>(simd: S, text: &[u8], blocks: &mut [Marks]) -> usize {
    let sieves = &*SIEVES;
    let (mut last, mut follows_word, mut marked) = ([0; 4], 0, 0);
    let mut keep = |[start, tokens, stems, phrases]: Marks, runs_on| {
        let tokens = tokens & with_room(runs_on);
        blocks[marked] = [start, tokens, stems, phrases];
        marked += usize::from(tokens | stems | phrases != 0);
    };
    for start in (0..text.len()).step_by(BLOCK) {
        let window = match text[start..].first_chunk() {
            Some(window) => window,
            None => &padded(&text[start..]),
        };
        let (alphanumeric, in_tokens) = token_bytes(u8x64::from_slice(simd, &window[..BLOCK]));
        let (stems, phrases) = sieves.sift(simd, window);
        let tokens = long_runs(in_tokens) & !(alphanumeric << 1 | follows_word);
        keep(last, in_tokens.trailing_ones());
        last = [start as u64, tokens, stems & alphanumeric, phrases];
        follows_word = alphanumeric >> (BLOCK - 1);
    }
    keep(last, 0);
    marked
}

impl Sieves {
    #[inline(always)]
    fn sift<S: Simd>(&self, simd: S, window: &Window) -> (u64, u64) {
        let mut halves = [u8x64::splat(simd, 15); sieve::WIDTH];
        for (shift, halves) in halves.iter_mut().enumerate() {
            *halves &= u8x64::from_slice(simd, &window[shift..shift + BLOCK]);
        }
        let mut phrases = u8x64::splat(simd, 0);
        for sieve in &self.phrases {
            phrases |= sieve.sift(simd, &halves);
        }
        let stems = self.stems.sift(simd, &halves);
        (!stems.simd_eq(0).to_bitmask(), !phrases.simd_eq(0).to_bitmask())
    }
}

/// The letters and digits, and then those with `_-.`.
#[inline(always)]
fn token_bytes<S: Simd>(bytes: u8x64<S>) -> (u64, u64) {
    let alphanumeric = ((bytes | 0x20) - b'a').simd_le(b'z' - b'a') | (bytes - b'0').simd_le(9);
    let separators = (bytes - b'-').simd_le(b'.' - b'-') | bytes.simd_eq(b'_');
    (alphanumeric.to_bitmask(), (alphanumeric | separators).to_bitmask())
}

/// The bits from which enough are set for a token, or all up to the end of the block.
#[inline(always)]
fn long_runs(bits: u64) -> u64 {
    ![1, 2, 4, 8, SHORTEST_TOKEN - 16].iter().fold(!bits, |gaps, by| gaps | gaps >> by)
}

/// The places in a block that leave room for a token, with so many bytes of the next.
#[inline(always)]
fn with_room(more: u32) -> u64 {
    u64::MAX >> (SHORTEST_TOKEN - 1).saturating_sub(more)
}

#[cold]
fn padded(rest: &[u8]) -> Window {
    let mut window = [0; _];
    window[..rest.len()].copy_from_slice(rest);
    window
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mark_may_stand_anywhere_in_a_block_or_across_two() {
        let run = "aZ09_bcd.".repeat(3);
        for (before, after) in (0..200).flat_map(|before| [0, 1, 70].map(|after| (before, after))) {
            let marks = |middle: &str| {
                let landmarks =
                    Landmarks::of((" ".repeat(before) + middle + &" ".repeat(after)).as_bytes());
                let tokens: Vec<_> = landmarks.tokens().map(|at| at - before).collect();
                (tokens, landmarks.stems().map(|at| at - before).collect::<Vec<_>>())
            };
            assert_eq!(marks(&run[..19]), (vec![], vec![]));
            assert_eq!(marks(&run[..20]), (vec![0], vec![]));
            assert_eq!(marks(&run), (vec![0, 5], vec![]));
            assert_eq!(marks("kEy"), (vec![], vec![0]));
            assert_eq!(marks("a PASS"), (vec![], vec![2]));
            assert_eq!(marks("ke"), (vec![], vec![]));
        }
    }

    #[test]
    fn every_rare_phrase_is_marked_even_at_the_end() {
        for (phrase, before) in rare::phrases().flat_map(|it| (60..66).map(move |at| (it, at))) {
            let landmarks = Landmarks::of(("\n".repeat(before) + phrase).as_bytes());
            assert!(landmarks.phrases().any(|at| at == before), "{phrase}");
        }
    }
}
