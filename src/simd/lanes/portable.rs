//! Plain Rust. The compiler vectorises what it can.

use std::array::from_fn;

use super::{BLOCK, Block, LANES, LaneOps, Vector};
use crate::simd::portable::{Portable, operations};

type B = [u8; LANES];

#[inline(always)]
fn each(mut byte: impl FnMut(usize) -> u8) -> B {
    let mut bytes = [0; LANES];
    for (i, slot) in bytes.iter_mut().enumerate() {
        *slot = byte(i);
    }
    bytes
}

#[inline(always)]
fn count(a: &B, i: usize) -> u16 {
    u16::from_le_bytes(a.as_chunks().0[i])
}

/// Within each half, interleaves elements of `WIDTH` bytes.
#[inline(always)]
fn zip<const WIDTH: usize>(a: B, b: B) -> [B; 2] {
    let mut zipped = [[0; LANES]; 2];
    for half in [0, 16] {
        let mut both = [0; 32];
        for i in (0..16).step_by(WIDTH) {
            both[2 * i..][..WIDTH].copy_from_slice(&a[half + i..][..WIDTH]);
            both[2 * i + WIDTH..][..WIDTH].copy_from_slice(&b[half + i..][..WIDTH]);
        }
        zipped[0][half..][..16].copy_from_slice(&both[..16]);
        zipped[1][half..][..16].copy_from_slice(&both[16..]);
    }
    zipped
}

impl LaneOps for Portable {
    type Bytes = B;

    const ZIPS_FAST: bool = false;

    operations! {
        fn splat(byte: u8) -> B { [byte; LANES] }
        fn load(from: &Vector) -> B { from.0 }
        fn load_words(low: &[u64; 2], high: &[u64; 2]) -> B {
            let mut bytes = [0; LANES];
            bytes[..16].copy_from_slice(low.map(u64::to_le_bytes).as_flattened());
            bytes[16..].copy_from_slice(high.map(u64::to_le_bytes).as_flattened());
            bytes
        }
        fn load_counts(low: &[u16; 8], high: &[u16; 8]) -> B {
            let mut bytes = [0; LANES];
            bytes[..16].copy_from_slice(low.map(u16::to_le_bytes).as_flattened());
            bytes[16..].copy_from_slice(high.map(u16::to_le_bytes).as_flattened());
            bytes
        }
        fn vector(a: B) -> Vector { Vector(a) }
        fn and(a: B, b: B) -> B { each(|i| a[i] & b[i]) }
        fn or(a: B, b: B) -> B { each(|i| a[i] | b[i]) }
        fn xor(a: B, b: B) -> B { each(|i| a[i] ^ b[i]) }
        fn without(a: B, b: B) -> B { each(|i| a[i] & !b[i]) }
        fn shift_left(a: B, by: u32) -> B { each(|i| a[i] << by) }
        fn shift_right(a: B, by: u32) -> B { each(|i| a[i] >> by) }
        fn add(a: B, b: B) -> B { each(|i| a[i].wrapping_add(b[i])) }
        fn count_ones(a: B) -> B { each(|i| a[i].count_ones() as u8) }
        fn zip(a: B, b: B) -> [B; 2] { zip::<1>(a, b) }
        fn zip_counts(a: B, b: B) -> [B; 2] { zip::<2>(a, b) }
        fn multiply_add(sums: B, a: B, b: B) -> B {
            let products = (0..16).map(|i| u64::from(u32::from(count(&a, i)) * u32::from(count(&b, i))));
            let mut sums = sums;
            let first = &mut sums.as_chunks_mut().0[0];
            *first = (u64::from_le_bytes(*first) + products.sum::<u64>()).to_le_bytes();
            sums
        }
        fn tally(counts: &mut [u16; LANES], bytes: B, seen: B) -> B {
            *counts = from_fn(|i| counts[i].wrapping_add(bytes[i].into()));
            let [a, b, c, d] = counts.as_chunks().0 else { unreachable!() };
            let both = Portable.or(Portable.load_counts(a, b), Portable.load_counts(c, d));
            Portable.or(seen, both)
        }
        fn extend(block: &Block, queen: u64, to: &mut [u64; BLOCK]) -> usize {
            let mut len = 0;
            for state in block.0 {
                to[len] = state | queen;
                len += usize::from(state & queen == 0);
            }
            len
        }
    }
}
