//! AVX2: a vector is a register, and a block is two.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::{BLOCK, Block, LaneOps, Vector};
use crate::simd::avx2::Avx2;
use crate::simd::{operations, packing_shuffles};

type V = __m256i;

/// A shuffle at its full width, which saves the busiest loop an instruction.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
struct Order([u32; 8]);

static PACK_4_STATES: [Order; 16] = {
    let (narrow, mut wide) = (packing_shuffles::<16, 8>(), [Order([0; 8]); 16]);
    let mut i = 0;
    while i < 16 * 8 {
        wide[i / 8].0[i % 8] = narrow[i / 8][i % 8] as u32;
        i += 1;
    }
    wide
};

impl LaneOps for Avx2 {
    type Bytes = V;

    operations! {
        fn splat(byte: u8) -> V { _mm256_set1_epi8(byte as i8) }
        fn load(from: &Vector) -> V { transmute::<Vector, V>(*from) }
        fn load_words(low: &[u64; 2], high: &[u64; 2]) -> V {
            _mm256_loadu2_m128i(high.as_ptr().cast(), low.as_ptr().cast())
        }
        fn load_counts(low: &[u16; 8], high: &[u16; 8]) -> V {
            _mm256_loadu2_m128i(high.as_ptr().cast(), low.as_ptr().cast())
        }
        fn vector(a: V) -> Vector { transmute::<V, Vector>(a) }
        fn and(a: V, b: V) -> V { _mm256_and_si256(a, b) }
        fn or(a: V, b: V) -> V { _mm256_or_si256(a, b) }
        fn xor(a: V, b: V) -> V { _mm256_xor_si256(a, b) }
        fn without(a: V, b: V) -> V { _mm256_andnot_si256(b, a) }
        fn shift_left(a: V, by: u32) -> V { _mm256_sll_epi64(a, _mm_cvtsi32_si128(by as i32)) }
        fn shift_right(a: V, by: u32) -> V { _mm256_srl_epi64(a, _mm_cvtsi32_si128(by as i32)) }
        fn add(a: V, b: V) -> V { _mm256_add_epi8(a, b) }
        fn count_ones(a: V) -> V {
            let ones = _mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4);
            let (ones, nibble) = (_mm256_broadcastsi128_si256(ones), _mm256_set1_epi8(15));
            _mm256_add_epi8(
                _mm256_shuffle_epi8(ones, _mm256_and_si256(a, nibble)),
                _mm256_shuffle_epi8(ones, _mm256_and_si256(_mm256_srli_epi16::<4>(a), nibble)),
            )
        }
        fn zip(a: V, b: V) -> [V; 2] { [_mm256_unpacklo_epi8(a, b), _mm256_unpackhi_epi8(a, b)] }
        fn zip_counts(a: V, b: V) -> [V; 2] { [_mm256_unpacklo_epi16(a, b), _mm256_unpackhi_epi16(a, b)] }
        // Two products are under 2^31, so two of those sums still fit 32 bits.
        fn multiply_add(sums: V, a: V, b: V) -> V {
            let pairs = _mm256_madd_epi16(a, b);
            let fours = _mm256_add_epi32(pairs, _mm256_slli_epi64::<32>(pairs));
            _mm256_add_epi64(sums, _mm256_srli_epi64::<32>(fours))
        }
        fn tally(counts: &mut [u16; 32], bytes: V, seen: V) -> V {
            let at = counts.as_mut_ptr().cast::<V>();
            let low = _mm256_cvtepu8_epi16(_mm256_castsi256_si128(bytes));
            let high = _mm256_cvtepu8_epi16(_mm256_extracti128_si256::<1>(bytes));
            let low = _mm256_add_epi16(low, _mm256_loadu_si256(at));
            let high = _mm256_add_epi16(high, _mm256_loadu_si256(at.add(1)));
            _mm256_storeu_si256(at, low);
            _mm256_storeu_si256(at.add(1), high);
            _mm256_or_si256(seen, _mm256_or_si256(low, high))
        }
        fn extend(block: &Block, queen: u64, to: &mut [u64; BLOCK]) -> usize {
            let (queen, mut len) = (_mm256_set1_epi64x(queen as i64), 0);
            for states in transmute::<Block, [V; 2]>(*block) {
                let safe = _mm256_cmpeq_epi64(_mm256_and_si256(states, queen), _mm256_setzero_si256());
                let safe = _mm256_movemask_pd(_mm256_castsi256_pd(safe)) as usize % 16;
                let order = transmute::<Order, V>(PACK_4_STATES[safe]);
                let packed = _mm256_permutevar8x32_epi32(_mm256_or_si256(states, queen), order);
                _mm256_storeu_si256(to[len..][..4].as_mut_ptr().cast(), packed);
                len += safe.count_ones() as usize;
            }
            len
        }
    }
}
