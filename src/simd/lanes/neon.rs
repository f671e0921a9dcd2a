//! NEON: a vector is two registers.

use std::arch::aarch64::*;
use std::mem::transmute;

use super::{BLOCK, Block, LaneOps, Vector};
use crate::simd::neon::Neon;
use crate::simd::operations;
use crate::simd::portable::Portable;

type Pair = [uint8x16_t; 2];
type Counts = [uint16x8_t; 2];

/// Evaluates an expression for both halves of a vector.
macro_rules! halves {
    ($half:ident => $value:expr) => {
        [
            {
                let $half = 0;
                $value
            },
            {
                let $half = 1;
                $value
            },
        ]
    };
}

impl LaneOps for Neon {
    type Bytes = Pair;

    operations! {
        fn splat(byte: u8) -> Pair { [vdupq_n_u8(byte); 2] }
        fn load(from: &Vector) -> Pair { transmute::<Vector, Pair>(*from) }
        fn load_words(low: &[u64; 2], high: &[u64; 2]) -> Pair {
            [vld1q_u8(low.as_ptr().cast()), vld1q_u8(high.as_ptr().cast())]
        }
        fn load_counts(low: &[u16; 8], high: &[u16; 8]) -> Pair {
            [vld1q_u8(low.as_ptr().cast()), vld1q_u8(high.as_ptr().cast())]
        }
        fn vector(a: Pair) -> Vector { transmute::<Pair, Vector>(a) }
        fn and(a: Pair, b: Pair) -> Pair { halves!(h => vandq_u8(a[h], b[h])) }
        fn or(a: Pair, b: Pair) -> Pair { halves!(h => vorrq_u8(a[h], b[h])) }
        fn xor(a: Pair, b: Pair) -> Pair { halves!(h => veorq_u8(a[h], b[h])) }
        fn without(a: Pair, b: Pair) -> Pair { halves!(h => vbicq_u8(a[h], b[h])) }
        fn shift_left(a: Pair, by: u32) -> Pair { halves!(h => vshlq_u8(a[h], vdupq_n_s8(by as i8))) }
        fn shift_right(a: Pair, by: u32) -> Pair {
            halves!(h => vshlq_u8(a[h], vdupq_n_s8(-(by as i8))))
        }
        fn add(a: Pair, b: Pair) -> Pair { halves!(h => vaddq_u8(a[h], b[h])) }
        fn count_ones(a: Pair) -> Pair { halves!(h => vcntq_u8(a[h])) }
        fn zip(a: Pair, b: Pair) -> [Pair; 2] {
            [halves!(h => vzip1q_u8(a[h], b[h])), halves!(h => vzip2q_u8(a[h], b[h]))]
        }
        fn zip_counts(a: Pair, b: Pair) -> [Pair; 2] {
            let (a, b) = (transmute::<Pair, Counts>(a), transmute::<Pair, Counts>(b));
            [
                transmute::<Counts, Pair>(halves!(h => vzip1q_u16(a[h], b[h]))),
                transmute::<Counts, Pair>(halves!(h => vzip2q_u16(a[h], b[h]))),
            ]
        }
        fn multiply_add(sums: Pair, a: Pair, b: Pair) -> Pair {
            let (a, b) = (transmute::<Pair, Counts>(a), transmute::<Pair, Counts>(b));
            halves!(h => {
                let pairs = vmlal_high_u16(vmull_u16(vget_low_u16(a[h]), vget_low_u16(b[h])), a[h], b[h]);
                vreinterpretq_u8_u64(vpadalq_u32(vreinterpretq_u64_u8(sums[h]), pairs))
            })
        }
        fn tally(counts: &mut [u16; 32], bytes: Pair, seen: Pair) -> Pair {
            halves!(h => {
                let at = counts[16 * h..].as_mut_ptr();
                let low = vaddw_u8(vld1q_u16(at), vget_low_u8(bytes[h]));
                let high = vaddw_high_u8(vld1q_u16(at.add(8)), bytes[h]);
                vst1q_u16(at, low);
                vst1q_u16(at.add(8), high);
                vorrq_u8(seen[h], vreinterpretq_u8_u16(vorrq_u16(low, high)))
            })
        }
    }

    // A register holds only two states, which is too few to pay for a shuffle.
    #[inline(always)]
    fn extend(self, block: &Block, queen: u64, to: &mut [u64; BLOCK]) -> usize {
        Portable.extend(block, queen, to)
    }
}
