//! Looks for eight short signs at once, by the low halves of their first bytes.
//!
//! The low half is the same in either letter case, and little else has all four halves right.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x64};

/// The bytes of a sign that are compared.
pub const WIDTH: usize = 4;

/// For each byte of a sign and each low half, the signs that allow it, as bits.
pub struct Sieve([[u8; 16]; WIDTH]);

impl Sieve {
    /// Beyond eight, signs share a bit and more gets through.
    pub fn new<'a>(signs: impl Iterator<Item = &'a str>) -> Self {
        let mut table = [[0; 16]; WIDTH];
        for (index, sign) in signs.enumerate() {
            for (at, halves) in table.iter_mut().enumerate() {
                let allowed = match sign.as_bytes().get(at) {
                    Some(byte) => std::slice::from_mut(&mut halves[usize::from(byte % 16)]),
                    None => halves,
                };
                allowed.iter_mut().for_each(|signs| *signs |= 1 << (index % 8));
            }
        }
        Self(table)
    }

    /// Not zero where a sign may start. `halves` are those of a block, each shifted by one more.
    #[inline(always)]
    pub fn sift<S: Simd>(&self, simd: S, halves: &[u8x64<S>; WIDTH]) -> u8x64<S> {
        let mut signs = u8x64::splat(simd, u8::MAX);
        for (table, &halves) in self.0.iter().zip(halves) {
            let table = u8x64::block_splat(u8x16::load_array_ref(simd, table));
            signs &= table.swizzle_dyn_within_blocks(halves);
        }
        signs
    }
}
