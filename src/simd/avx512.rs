//! AVX-512. Each kernel asks only for the features that it uses.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::avx2::Avx2;
use super::{ByteOps, Isa, Line, WordOps, operations};

#[derive(Clone, Copy)]
pub struct Words(());

/// Skylake and Cascade Lake servers lack `BITALG`, and count bits with shuffles from a table.
#[derive(Clone, Copy)]
pub struct Bytes<const BITALG: bool>(pub(super) Avx2);

impl Words {
    pub fn detect() -> Option<Self> {
        let present = Avx2::detect().is_some() && is_x86_feature_detected!("avx512f");
        present.then_some(Words(()))
    }
}

impl<const BITALG: bool> Bytes<BITALG> {
    pub fn detect() -> Option<Self> {
        let present = Words::detect().is_some()
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vl")
            && (!BITALG || is_x86_feature_detected!("avx512bitalg"));
        Avx2::detect().filter(|_| present).map(Bytes)
    }
}

impl Isa for Words {
    #[inline(always)]
    fn enable<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx512f,bmi1,bmi2,popcnt")]
        fn enabled<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `detect` found these features.
        unsafe { enabled(work) }
    }
}

impl<const BITALG: bool> Isa for Bytes<BITALG> {
    #[inline(always)]
    fn enable<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx512f,avx512bw,avx512vl,avx512bitalg,bmi1,bmi2,popcnt")]
        fn with_bitalg<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        #[target_feature(enable = "avx512f,avx512bw,avx512vl,bmi1,bmi2,popcnt")]
        fn without_bitalg<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `detect` found these features.
        unsafe { if BITALG { with_bitalg(work) } else { without_bitalg(work) } }
    }
}

type V = __m512i;

impl WordOps for Words {
    const LANES: usize = 16;
    type Words = V;

    operations! {
        fn splat(word: u32) -> V { _mm512_set1_epi32(word as i32) }
        fn load(from: &[u32; 16]) -> V { _mm512_loadu_si512(from.as_ptr().cast()) }
        fn and(a: V, b: V) -> V { _mm512_and_si512(a, b) }
        fn or(a: V, b: V) -> V { _mm512_or_si512(a, b) }
        fn without(a: V, b: V) -> V { _mm512_andnot_si512(b, a) }
        fn sub(a: V, b: V) -> V { _mm512_sub_epi32(a, b) }
        fn shift_left(a: V, by: V) -> V { _mm512_sllv_epi32(a, by) }
        fn shift_right(a: V, by: V) -> V { _mm512_srlv_epi32(a, by) }
        fn both_nonzero(a: V, b: V) -> u32 {
            _mm512_mask_test_epi32_mask(_mm512_test_epi32_mask(a, a), b, b).into()
        }
        // Zen 4 is very slow at compressing to memory, and has a false dependency when zeroing.
        fn compress(a: V, lanes: u32, to: &mut [u32; 16]) {
            let packed = _mm512_mask_compress_epi32(a, lanes as u16, a);
            _mm512_storeu_si512(to.as_mut_ptr().cast(), packed)
        }
    }
}

impl<const BITALG: bool> ByteOps for Bytes<BITALG> {
    type Bytes = V;

    operations! {
        fn splat(byte: u8) -> V { _mm512_set1_epi8(byte as i8) }
        fn load(from: &Line) -> V { transmute::<Line, V>(*from) }
        fn load_words(from: &[u64; 8]) -> V { _mm512_loadu_si512(from.as_ptr().cast()) }
        fn load_quarters(from: [&Line; 4], quarter: usize) -> V {
            let at = |line: usize| from[line].0[16 * quarter..][..16].as_ptr().cast();
            let a = _mm512_castsi128_si512(_mm_loadu_si128(at(0)));
            let a = _mm512_inserti32x4::<1>(a, _mm_loadu_si128(at(1)));
            let a = _mm512_inserti32x4::<2>(a, _mm_loadu_si128(at(2)));
            _mm512_inserti32x4::<3>(a, _mm_loadu_si128(at(3)))
        }
        fn line(a: V) -> Line { transmute::<V, Line>(a) }
        fn and(a: V, b: V) -> V { _mm512_and_si512(a, b) }
        fn or(a: V, b: V) -> V { _mm512_or_si512(a, b) }
        fn xor(a: V, b: V) -> V { _mm512_xor_si512(a, b) }
        fn shift_left(a: V, by: u32) -> V { _mm512_sll_epi64(a, _mm_cvtsi32_si128(by as i32)) }
        fn shift_right(a: V, by: u32) -> V { _mm512_srl_epi64(a, _mm_cvtsi32_si128(by as i32)) }
        fn add(a: V, b: V) -> V { _mm512_add_epi8(a, b) }
        fn multiply_add(sums: V, a: V, b: V) -> V {
            let low = _mm512_set1_epi16(0xff);
            let even = _mm512_madd_epi16(_mm512_and_si512(a, low), _mm512_and_si512(b, low));
            let odd = _mm512_madd_epi16(_mm512_srli_epi16::<8>(a), _mm512_srli_epi16::<8>(b));
            _mm512_add_epi32(sums, _mm512_add_epi32(even, odd))
        }
        fn count_ones(a: V) -> V {
            if BITALG {
                return _mm512_popcnt_epi8(a);
            }
            let ones = _mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4);
            let (ones, nibble) = (_mm512_broadcast_i32x4(ones), _mm512_set1_epi8(15));
            _mm512_add_epi8(
                _mm512_shuffle_epi8(ones, _mm512_and_si512(a, nibble)),
                _mm512_shuffle_epi8(ones, _mm512_and_si512(_mm512_srli_epi16::<4>(a), nibble)),
            )
        }
        fn any_less(a: V, b: V) -> bool { _mm512_cmplt_epu8_mask(a, b) != 0 }
        fn less(a: V, b: V) -> u64 { _mm512_cmplt_epu8_mask(a, b) }
        fn nonzero(a: V) -> u64 { _mm512_test_epi8_mask(a, a) }
        fn zip(a: V, b: V) -> [V; 2] { [_mm512_unpacklo_epi8(a, b), _mm512_unpackhi_epi8(a, b)] }
        fn keep_disjoint(words: &[u64; 8], taken: u64, to: &mut [u64; 8]) -> u8 {
            let words = _mm512_loadu_si512(words.as_ptr().cast());
            let kept = _mm512_testn_epi64_mask(words, _mm512_set1_epi64(taken as i64));
            let packed = _mm512_mask_compress_epi64(words, kept, words);
            _mm512_storeu_si512(to.as_mut_ptr().cast(), packed);
            kept
        }
    }
}
