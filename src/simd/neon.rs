//! NEON, on 64-bit Arm. A line is four registers.

use std::arch::aarch64::*;
use std::mem::transmute;

use super::portable::Portable;
use super::{ByteOps, Isa, Line, WordOps, operations, packing_shuffles};

#[derive(Clone, Copy)]
pub struct Neon(());

impl Neon {
    pub fn detect() -> Option<Self> {
        let present =
            cfg!(target_endian = "little") && std::arch::is_aarch64_feature_detected!("neon");
        present.then_some(Neon(()))
    }
}

impl Isa for Neon {
    #[inline(always)]
    fn enable<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "neon")]
        fn enabled<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `detect` found the feature.
        unsafe { enabled(work) }
    }
}

type W = uint32x4_t;
type Quad = [uint8x16_t; 4];

static PACK_4_WORDS: [[u8; 16]; 16] = packing_shuffles();

/// Evaluates an expression for all four quarters of a line.
macro_rules! quarters {
    ($q:ident => $value:expr) => {
        [
            {
                let $q = 0;
                $value
            },
            {
                let $q = 1;
                $value
            },
            {
                let $q = 2;
                $value
            },
            {
                let $q = 3;
                $value
            },
        ]
    };
}

macro_rules! any {
    ($quad:expr) => {{
        let [a, b, c, d] = $quad;
        vmaxvq_u32(vreinterpretq_u32_u8(vorrq_u8(vorrq_u8(a, b), vorrq_u8(c, d)))) != 0
    }};
}

impl WordOps for Neon {
    const LANES: usize = 4;
    type Words = W;

    operations! {
        fn splat(word: u32) -> W { vdupq_n_u32(word) }
        fn load(from: &[u32; 16]) -> W { vld1q_u32(from.as_ptr()) }
        fn and(a: W, b: W) -> W { vandq_u32(a, b) }
        fn or(a: W, b: W) -> W { vorrq_u32(a, b) }
        fn without(a: W, b: W) -> W { vbicq_u32(a, b) }
        fn sub(a: W, b: W) -> W { vsubq_u32(a, b) }
        fn shift_left(a: W, by: W) -> W { vshlq_u32(a, vreinterpretq_s32_u32(by)) }
        fn shift_right(a: W, by: W) -> W { vshlq_u32(a, vnegq_s32(vreinterpretq_s32_u32(by))) }
        fn both_nonzero(a: W, b: W) -> u32 {
            let both = vandq_u32(vtstq_u32(a, a), vtstq_u32(b, b));
            vaddvq_u32(vandq_u32(both, vld1q_u32([1, 2, 4, 8].as_ptr())))
        }
        fn compress(a: W, lanes: u32, to: &mut [u32; 16]) {
            let order = vld1q_u8(PACK_4_WORDS[lanes as usize % 16].as_ptr());
            vst1q_u8(to.as_mut_ptr().cast(), vqtbl1q_u8(vreinterpretq_u8_u32(a), order))
        }
    }
}

impl ByteOps for Neon {
    type Bytes = Quad;

    operations! {
        fn splat(byte: u8) -> Quad { [vdupq_n_u8(byte); 4] }
        fn load(from: &Line) -> Quad { transmute::<Line, Quad>(*from) }
        fn load_words(from: &[u64; 8]) -> Quad { transmute::<[u64; 8], Quad>(*from) }
        fn load_quarters(from: [&Line; 4], quarter: usize) -> Quad {
            quarters!(q => vld1q_u8(from[q].0[16 * quarter..][..16].as_ptr()))
        }
        fn line(a: Quad) -> Line { transmute::<Quad, Line>(a) }
        fn and(a: Quad, b: Quad) -> Quad { quarters!(q => vandq_u8(a[q], b[q])) }
        fn or(a: Quad, b: Quad) -> Quad { quarters!(q => vorrq_u8(a[q], b[q])) }
        fn xor(a: Quad, b: Quad) -> Quad { quarters!(q => veorq_u8(a[q], b[q])) }
        fn shift_left(a: Quad, by: u32) -> Quad { quarters!(q => vshlq_u8(a[q], vdupq_n_s8(by as i8))) }
        fn shift_right(a: Quad, by: u32) -> Quad {
            quarters!(q => vshlq_u8(a[q], vdupq_n_s8(-(by as i8))))
        }
        fn add(a: Quad, b: Quad) -> Quad { quarters!(q => vaddq_u8(a[q], b[q])) }
        fn multiply_add(sums: Quad, a: Quad, b: Quad) -> Quad {
            quarters!(q => {
                let low = vpadalq_u16(vreinterpretq_u32_u8(sums[q]), vmull_u8(vget_low_u8(a[q]), vget_low_u8(b[q])));
                vreinterpretq_u8_u32(vpadalq_u16(low, vmull_high_u8(a[q], b[q])))
            })
        }
        fn count_ones(a: Quad) -> Quad { quarters!(q => vcntq_u8(a[q])) }
        fn any_less(a: Quad, b: Quad) -> bool { any!(quarters!(q => vcltq_u8(a[q], b[q]))) }
        fn less(a: Quad, b: Quad) -> u64 { Neon(()).nonzero(quarters!(q => vcltq_u8(a[q], b[q]))) }
        // Gives each byte its own bit, and folds eight neighbours into one byte.
        fn nonzero(a: Quad) -> u64 {
            let bits = vreinterpretq_u8_u64(vdupq_n_u64(0x8040_2010_0804_0201));
            let [a, b, c, d] = quarters!(q => vandq_u8(vtstq_u8(a[q], a[q]), bits));
            let fours = vpaddq_u8(vpaddq_u8(a, b), vpaddq_u8(c, d));
            vgetq_lane_u64::<0>(vreinterpretq_u64_u8(vpaddq_u8(fours, fours)))
        }
        fn zip(a: Quad, b: Quad) -> [Quad; 2] {
            [quarters!(q => vzip1q_u8(a[q], b[q])), quarters!(q => vzip2q_u8(a[q], b[q]))]
        }
    }

    // A register holds only two of these words, which is too few to pay for a shuffle.
    #[inline(always)]
    fn keep_disjoint(self, words: &[u64; 8], taken: u64, to: &mut [u64; 8]) -> u8 {
        Portable.keep_disjoint(words, taken, to)
    }
}
