//! AVX-512: a block is a register, and a vector is half of one.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::{BLOCK, Block, LaneOps, Vector};
use crate::simd::avx512::Bytes;
use crate::simd::operations;

/// Operations that are those of AVX2. The compiler merges their
/// logic into three-way instructions.
macro_rules! as_avx2 {
    ($(fn $name:ident($($arg:ident: $type:ty),*) -> $result:ty;)*) => {$(
        #[inline(always)]
        fn $name(self, $($arg: $type),*) -> $result {
            LaneOps::$name(self.0, $($arg),*)
        }
    )*};
}

type Half = __m256i;

impl<const BITALG: bool> LaneOps for Bytes<BITALG> {
    type Bytes = Half;

    as_avx2! {
        fn splat(byte: u8) -> Half;
        fn load(from: &Vector) -> Half;
        fn load_words(low: &[u64; 2], high: &[u64; 2]) -> Half;
        fn load_counts(low: &[u16; 8], high: &[u16; 8]) -> Half;
        fn vector(a: Half) -> Vector;
        fn and(a: Half, b: Half) -> Half;
        fn or(a: Half, b: Half) -> Half;
        fn xor(a: Half, b: Half) -> Half;
        fn without(a: Half, b: Half) -> Half;
        fn shift_left(a: Half, by: u32) -> Half;
        fn shift_right(a: Half, by: u32) -> Half;
        fn add(a: Half, b: Half) -> Half;
        fn zip(a: Half, b: Half) -> [Half; 2];
        fn zip_counts(a: Half, b: Half) -> [Half; 2];
        fn multiply_add(sums: Half, a: Half, b: Half) -> Half;
        fn tally(counts: &mut [u16; 32], bytes: Half, seen: Half) -> Half;
    }

    operations! {
        fn extend(block: &Block, queen: u64, to: &mut [u64; BLOCK]) -> usize {
            let states = transmute::<Block, __m512i>(*block);
            let queen = _mm512_set1_epi64(queen as i64);
            let (safe, states) = (_mm512_testn_epi64_mask(states, queen), _mm512_or_si512(states, queen));
            _mm512_storeu_si512(to.as_mut_ptr().cast(), _mm512_mask_compress_epi64(states, safe, states));
            safe.count_ones() as usize
        }
    }

    #[inline(always)]
    fn count_ones(self, a: Half) -> Half {
        // SAFETY: `self` proves that the processor has the intrinsic.
        if BITALG { unsafe { _mm256_popcnt_epi8(a) } } else { self.0.count_ones(a) }
    }
}
