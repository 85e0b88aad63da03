//! The two searches that visit every byte of a text, 64 at a time.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

/// Where the next run of at least `LENGTH` letters, digits and `_-.` starts.
pub fn next_run<const LENGTH: usize>(text: &[u8], from: usize) -> Option<usize> {
    dispatch!(Level::new(), simd => run::<_, LENGTH>(simd, text, from))
}

#[inline(always)]
fn run<S: Simd, const LENGTH: usize>(simd: S, text: &[u8], mut start: usize) -> Option<usize> {
    const { assert!(LENGTH >= 16 && LENGTH <= 32) };
    while start + LENGTH <= text.len() {
        let bytes = load(simd, text, start);
        let letters = ((bytes | 0x20) - b'a').simd_le(b'z' - b'a');
        let digits = (bytes - b'0').simd_le(9);
        let marks = (bytes - b'-').simd_le(b'.' - b'-') | bytes.simd_eq(b'_');
        let members = (letters | digits | marks).to_bitmask();
        let starts = [1, 2, 4, 8, LENGTH - 16].iter().fold(members, |runs, by| runs & runs >> by);
        if starts != 0 {
            return Some(start + starts.trailing_zeros() as usize);
        }
        // Blocks overlap, so that every run starts with enough of its bytes in one.
        start += 65 - LENGTH;
    }
    None
}

/// Three letters each, in lower case. A type, so that the search is compiled for them.
pub trait Stems {
    const ALL: &[&[u8; 3]];
}

/// Where the next stem starts, in any letter case.
pub fn next_stem<T: Stems>(text: &[u8], from: usize) -> Option<usize> {
    dispatch!(Level::new(), simd => stem::<_, T>(simd, text, from))
}

#[inline(always)]
fn stem<S: Simd, T: Stems>(simd: S, text: &[u8], mut start: usize) -> Option<usize> {
    while start + 3 <= text.len() {
        let first = load(simd, text, start) | 0x20;
        let second = load(simd, text, start + 1) | 0x20;
        let third = load(simd, text, start + 2) | 0x20;
        let mut found = first.simd_eq(0);
        for &&[a, b, c] in T::ALL {
            found |= first.simd_eq(a) & second.simd_eq(b) & third.simd_eq(c);
        }
        match found.to_bitmask() {
            0 => start += 64,
            starts => return Some(start + starts.trailing_zeros() as usize),
        }
    }
    None
}

/// Zeros stand in after the end of the text.
#[inline(always)]
fn load<S: Simd>(simd: S, text: &[u8], start: usize) -> u8x64<S> {
    match text[start..].first_chunk() {
        Some(bytes) => u8x64::load_array_ref(simd, bytes),
        None => u8x64::load_array(simd, padded(&text[start..])),
    }
}

#[cold]
fn padded(rest: &[u8]) -> [u8; 64] {
    let mut bytes = [0; 64];
    bytes[..rest.len()].copy_from_slice(rest);
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Key;

    impl Stems for Key {
        const ALL: &[&[u8; 3]] = &[b"tok", b"key"];
    }

    #[test]
    fn a_find_may_stand_anywhere_in_a_block_or_across_two() {
        for before in 0..200 {
            let text = |middle: &str, after| " ".repeat(before) + middle + &" ".repeat(after);
            for after in [0, 1, 70] {
                let run = "aZ09_-.".repeat(3);
                assert_eq!(next_run::<20>(text(&run[..20], after).as_bytes(), 0), Some(before));
                assert_eq!(next_run::<20>(text(&run[..19], after).as_bytes(), 0), None);
                assert_eq!(next_stem::<Key>(text("kEy", after).as_bytes(), 0), Some(before));
                assert_eq!(next_stem::<Key>(text("ke", after).as_bytes(), 0), None);
            }
        }
    }
}
