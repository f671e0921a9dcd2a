//! The operations of long tails, which take a line as a count of 16 bits for each of 32 lanes.
//!
//! They pay only where one instruction counts the bits of a whole line. The portable ones let every
//! processor test the kernel.

use std::array::from_fn;

use super::portable::Portable;
use super::{ByteOps, LANES, LINE};

pub(crate) trait CountOps: ByteOps {
    fn load_bytes(self, from: &[u8; LINE]) -> Self::Bytes;
    /// The counts' bytes, least significant first.
    fn load_counts(self, from: &[u16; LANES]) -> Self::Bytes;
    fn counts(self, a: Self::Bytes) -> [u16; LANES];
    /// Adds to each count the number of ones in the same 16 bits of `a`. Wraps around.
    fn add_ones(self, counts: Self::Bytes, a: Self::Bytes) -> Self::Bytes;
}

/// Work that is generic over [`CountOps`].
pub(crate) trait CountKernel {
    type Output;
    fn run<I: CountOps>(self, isa: I) -> Self::Output;
}

#[cfg(target_arch = "x86_64")]
mod avx512 {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    use super::{CountOps, LANES, LINE};
    use crate::simd::avx512::Bytes;
    use crate::simd::operations;

    type V = __m512i;

    impl CountOps for Bytes<true> {
        operations! {
            fn load_bytes(from: &[u8; LINE]) -> V { _mm512_loadu_si512(from.as_ptr().cast()) }
            fn load_counts(from: &[u16; LANES]) -> V { _mm512_loadu_si512(from.as_ptr().cast()) }
            fn counts(a: V) -> [u16; LANES] { transmute::<V, [u16; LANES]>(a) }
            fn add_ones(counts: V, a: V) -> V { _mm512_add_epi16(counts, _mm512_popcnt_epi16(a)) }
        }
    }
}

impl CountOps for Portable {
    fn load_bytes(self, from: &[u8; LINE]) -> [u8; LINE] {
        *from
    }

    fn load_counts(self, from: &[u16; LANES]) -> [u8; LINE] {
        from_fn(|i| from[i / 2].to_le_bytes()[i % 2])
    }

    fn counts(self, a: [u8; LINE]) -> [u16; LANES] {
        from_fn(|i| u16::from_le_bytes(a.as_chunks().0[i]))
    }

    // Inlined into the unrolled kernel, it would only lengthen the build.
    #[inline(never)]
    fn add_ones(self, counts: [u8; LINE], a: [u8; LINE]) -> [u8; LINE] {
        let (counts, a) = (self.counts(counts), self.counts(a));
        self.load_counts(&from_fn(|i| counts[i].wrapping_add(a[i].count_ones() as u16)))
    }
}
