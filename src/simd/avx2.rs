//! AVX2. It has no compress and no population count, so shuffles from small tables stand in.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::{ByteOps, Isa, Line, WordOps, operations, packing_shuffles};

#[derive(Clone, Copy)]
pub struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Avx2(()))
    }
}

impl Isa for Avx2 {
    #[inline(always)]
    fn enable<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn enabled<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `detect` found these features.
        unsafe { enabled(work) }
    }
}

type V = __m256i;
type Pair = [V; 2];

static PACK_8_WORDS: [[u8; 8]; 256] = packing_shuffles();
static PACK_4_DOUBLE_WORDS: [[u8; 8]; 16] = packing_shuffles();

macro_rules! shuffle {
    ($a:expr, $order:expr) => {
        _mm256_permutevar8x32_epi32(
            $a,
            _mm256_cvtepu8_epi32(_mm_loadl_epi64($order.as_ptr().cast())),
        )
    };
}

/// Evaluates an expression for both halves of a line.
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

impl WordOps for Avx2 {
    const LANES: usize = 8;
    type Words = V;

    operations! {
        fn splat(word: u32) -> V { _mm256_set1_epi32(word as i32) }
        fn load(from: &[u32; 16]) -> V { _mm256_loadu_si256(from.as_ptr().cast()) }
        fn and(a: V, b: V) -> V { _mm256_and_si256(a, b) }
        fn or(a: V, b: V) -> V { _mm256_or_si256(a, b) }
        fn without(a: V, b: V) -> V { _mm256_andnot_si256(b, a) }
        fn sub(a: V, b: V) -> V { _mm256_sub_epi32(a, b) }
        fn shift_left(a: V, by: V) -> V { _mm256_sllv_epi32(a, by) }
        fn shift_right(a: V, by: V) -> V { _mm256_srlv_epi32(a, by) }
        fn both_nonzero(a: V, b: V) -> u32 {
            let zero = _mm256_setzero_si256();
            let either = _mm256_or_si256(_mm256_cmpeq_epi32(a, zero), _mm256_cmpeq_epi32(b, zero));
            _mm256_movemask_ps(_mm256_castsi256_ps(either)) as u32 ^ 0xff
        }
        fn compress(a: V, lanes: u32, to: &mut [u32; 16]) {
            _mm256_storeu_si256(to.as_mut_ptr().cast(), shuffle!(a, PACK_8_WORDS[lanes as usize % 256]))
        }
    }
}

impl ByteOps for Avx2 {
    type Bytes = Pair;

    operations! {
        fn splat(byte: u8) -> Pair { [_mm256_set1_epi8(byte as i8); 2] }
        fn load(from: &Line) -> Pair { transmute::<Line, Pair>(*from) }
        fn load_words(from: &[u64; 8]) -> Pair {
            halves!(h => _mm256_loadu_si256(from[4 * h..].as_ptr().cast()))
        }
        fn load_quarters(from: [&Line; 4], quarter: usize) -> Pair {
            let at = |line: usize| from[line].0[16 * quarter..][..16].as_ptr().cast();
            halves!(h => _mm256_loadu2_m128i(at(2 * h + 1), at(2 * h)))
        }
        fn line(a: Pair) -> Line { transmute::<Pair, Line>(a) }
        fn and(a: Pair, b: Pair) -> Pair { halves!(h => _mm256_and_si256(a[h], b[h])) }
        fn or(a: Pair, b: Pair) -> Pair { halves!(h => _mm256_or_si256(a[h], b[h])) }
        fn xor(a: Pair, b: Pair) -> Pair { halves!(h => _mm256_xor_si256(a[h], b[h])) }
        fn shift_left(a: Pair, by: u32) -> Pair {
            halves!(h => _mm256_sll_epi64(a[h], _mm_cvtsi32_si128(by as i32)))
        }
        fn shift_right(a: Pair, by: u32) -> Pair {
            halves!(h => _mm256_srl_epi64(a[h], _mm_cvtsi32_si128(by as i32)))
        }
        fn add(a: Pair, b: Pair) -> Pair { halves!(h => _mm256_add_epi8(a[h], b[h])) }
        fn multiply_add(sums: Pair, a: Pair, b: Pair) -> Pair {
            let low = _mm256_set1_epi16(0xff);
            halves!(h => {
                let even = _mm256_madd_epi16(_mm256_and_si256(a[h], low), _mm256_and_si256(b[h], low));
                let odd = _mm256_madd_epi16(_mm256_srli_epi16::<8>(a[h]), _mm256_srli_epi16::<8>(b[h]));
                _mm256_add_epi32(sums[h], _mm256_add_epi32(even, odd))
            })
        }
        fn count_ones(a: Pair) -> Pair {
            let ones = _mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4);
            let (ones, nibble) = (_mm256_broadcastsi128_si256(ones), _mm256_set1_epi8(15));
            halves!(h => _mm256_add_epi8(
                _mm256_shuffle_epi8(ones, _mm256_and_si256(a[h], nibble)),
                _mm256_shuffle_epi8(ones, _mm256_and_si256(_mm256_srli_epi16::<4>(a[h]), nibble)),
            ))
        }
        fn any_less(a: Pair, b: Pair) -> bool {
            let [low, high] = halves!(h => _mm256_subs_epu8(b[h], a[h]));
            let excess = _mm256_or_si256(low, high);
            _mm256_testz_si256(excess, excess) == 0
        }
        fn less(a: Pair, b: Pair) -> u64 { Avx2(()).nonzero(halves!(h => _mm256_subs_epu8(b[h], a[h]))) }
        fn nonzero(a: Pair) -> u64 {
            let zero = _mm256_setzero_si256();
            let [low, high] = halves!(h => _mm256_movemask_epi8(_mm256_cmpeq_epi8(a[h], zero)) as u32);
            !(u64::from(high) << 32 | u64::from(low))
        }
        fn zip(a: Pair, b: Pair) -> [Pair; 2] {
            [
                halves!(h => _mm256_unpacklo_epi8(a[h], b[h])),
                halves!(h => _mm256_unpackhi_epi8(a[h], b[h])),
            ]
        }
        fn keep_disjoint(words: &[u64; 8], taken: u64, to: &mut [u64; 8]) -> u8 {
            let mut kept = 0u32;
            for half in 0..2 {
                let words = _mm256_loadu_si256(words[4 * half..].as_ptr().cast());
                let shared = _mm256_and_si256(words, _mm256_set1_epi64x(taken as i64));
                let free = _mm256_cmpeq_epi64(shared, _mm256_setzero_si256());
                let lanes = _mm256_movemask_pd(_mm256_castsi256_pd(free)) as u32 % 16;
                let packed = shuffle!(words, PACK_4_DOUBLE_WORDS[lanes as usize]);
                _mm256_storeu_si256(to[kept.count_ones() as usize..][..4].as_mut_ptr().cast(), packed);
                kept |= lanes << (4 * half);
            }
            kept as u8
        }
    }
}
