//! The few vector operations that the kernels use, once for each instruction set.
//!
//! A kernel is written once, over [`WordOps`], [`LaneOps`], [`ByteOps`] or [`CountOps`]. A value of
//! a type that implements them can be made only where the processor has every feature that they use,
//! so the operations are safe to call and `unsafe` stays in this module.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod counts;
mod lanes;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
#[cfg(test)]
mod tests;
mod transpose;

use std::fmt;

pub(crate) use counts::{CountKernel, CountOps};
pub(crate) use lanes::{BLOCK, Block, LANES, LaneKernel, LaneOps, Vector};
pub(crate) use transpose::{line_of_bit, slice_words, transpose};

/// An instruction set that the kernels can use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Simd {
    /// AVX-512. The colour join also needs its BW and VL extensions, and is faster with BITALG.
    Avx512,
    /// AVX2.
    Avx2,
    /// NEON, on 64-bit Arm.
    Neon,
    /// Plain Rust, for any processor.
    Portable,
}

macro_rules! run_with_bytes {
    ($simd:expr, $kernel:expr) => {
        match $simd {
            #[cfg(target_arch = "x86_64")]
            Simd::Avx512 => match avx512::Bytes::<true>::detect() {
                Some(isa) => Some($kernel.run(isa)),
                None => avx512::Bytes::<false>::detect().map(|isa| $kernel.run(isa)),
            },
            #[cfg(target_arch = "x86_64")]
            Simd::Avx2 => avx2::Avx2::detect().map(|isa| $kernel.run(isa)),
            #[cfg(target_arch = "aarch64")]
            Simd::Neon => neon::Neon::detect().map(|isa| $kernel.run(isa)),
            Simd::Portable => Some($kernel.run(portable::Portable)),
            _ => None,
        }
    };
}

impl Simd {
    /// Fastest first.
    pub(crate) const ALL: [Simd; 4] = [Simd::Avx512, Simd::Avx2, Simd::Neon, Simd::Portable];

    /// Runs a kernel on 32-bit words, unless the processor lacks this instruction set.
    pub(crate) fn run_words<K: WordKernel>(self, kernel: K) -> Option<K::Output> {
        match self {
            #[cfg(target_arch = "x86_64")]
            Simd::Avx512 => avx512::Words::detect().map(|isa| kernel.run(isa)),
            #[cfg(target_arch = "x86_64")]
            Simd::Avx2 => avx2::Avx2::detect().map(|isa| kernel.run(isa)),
            #[cfg(target_arch = "aarch64")]
            Simd::Neon => neon::Neon::detect().map(|isa| kernel.run(isa)),
            Simd::Portable => Some(kernel.run(portable::Portable)),
            _ => None,
        }
    }

    /// Runs a kernel on lines of bytes, unless the processor lacks this instruction set.
    pub(crate) fn run_bytes<K: ByteKernel>(self, kernel: K) -> Option<K::Output> {
        run_with_bytes!(self, kernel)
    }

    /// Runs a kernel on vectors of lanes, on any processor that can run one on lines of bytes.
    pub(crate) fn run_lanes<K: LaneKernel>(self, kernel: K) -> Option<K::Output> {
        run_with_bytes!(self, kernel)
    }

    /// Runs a kernel on lines of counts: by AVX-512 with BITALG, or by portable code.
    pub(crate) fn run_counts<K: CountKernel>(self, kernel: K) -> Option<K::Output> {
        match self {
            #[cfg(target_arch = "x86_64")]
            Simd::Avx512 => avx512::Bytes::<true>::detect().map(|isa| kernel.run(isa)),
            Simd::Portable => Some(kernel.run(portable::Portable)),
            _ => None,
        }
    }

    pub(crate) fn has_counts(self) -> bool {
        self.run_counts(Probe).is_some()
    }

    pub(crate) fn has_words(self) -> bool {
        self.run_words(Probe).is_some()
    }

    pub(crate) fn has_bytes(self) -> bool {
        self.run_bytes(Probe).is_some()
    }

    pub(crate) fn fastest(usable: fn(Simd) -> bool) -> Simd {
        Simd::ALL.into_iter().find(|&simd| usable(simd)).unwrap_or(Simd::Portable)
    }

    /// Every `usable` instruction set, with a note for each that a test has to skip.
    #[cfg(test)]
    pub(crate) fn testable(usable: fn(Simd) -> bool) -> Vec<Simd> {
        let (present, absent): (Vec<_>, Vec<_>) = Simd::ALL.iter().partition(|&&simd| usable(simd));
        for simd in absent {
            crate::testing::skipped(&format!("{simd} kernels, which this processor cannot run"));
        }
        present
    }
}

impl fmt::Display for Simd {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Simd::Avx512 => "avx512",
            Simd::Avx2 => "avx2",
            Simd::Neon => "neon",
            Simd::Portable => "portable",
        })
    }
}

/// Proof that the processor has an instruction set.
pub(crate) trait Isa: Copy {
    /// Compiles `work` for the instruction set. It and all that it calls must be
    /// `#[inline(always)]`, or each vector operation becomes a function call.
    fn enable<R>(self, work: impl FnOnce() -> R) -> R;
}

/// Operations on one register of 32-bit words, for the bitmask search.
pub(crate) trait WordOps: Isa {
    /// At most [`MAX_WORD_LANES`].
    const LANES: usize;
    type Words: Copy;

    fn splat(self, word: u32) -> Self::Words;
    /// Reads the first `LANES` words.
    fn load(self, from: &[u32; MAX_WORD_LANES]) -> Self::Words;
    fn and(self, a: Self::Words, b: Self::Words) -> Self::Words;
    fn or(self, a: Self::Words, b: Self::Words) -> Self::Words;
    /// `a & !b`.
    fn without(self, a: Self::Words, b: Self::Words) -> Self::Words;
    /// Wraps around.
    fn sub(self, a: Self::Words, b: Self::Words) -> Self::Words;
    /// `by` is under 32 in every lane.
    fn shift_left(self, a: Self::Words, by: Self::Words) -> Self::Words;
    /// `by` is under 32 in every lane.
    fn shift_right(self, a: Self::Words, by: Self::Words) -> Self::Words;
    /// Bit i is set where lane i of both is not zero.
    fn both_nonzero(self, a: Self::Words, b: Self::Words) -> u32;
    /// Packs the chosen lanes at the start of `to`, and may spoil the rest of it.
    fn compress(self, a: Self::Words, lanes: u32, to: &mut [u32; MAX_WORD_LANES]);
}

pub(crate) const MAX_WORD_LANES: usize = 16;

/// The bytes in a [`Line`].
pub(crate) const LINE: usize = 64;

/// A cache line: what [`ByteOps`] works on, in however many registers that takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, align(64))]
pub(crate) struct Line(pub [u8; LINE]);

impl Line {
    pub const ZERO: Line = Line([0; LINE]);
}

/// Operations on 64 bytes at once, for the list join and for long tails.
pub(crate) trait ByteOps: Isa {
    type Bytes: Copy;

    fn splat(self, byte: u8) -> Self::Bytes;
    fn load(self, from: &Line) -> Self::Bytes;
    /// The words' bytes, least significant first.
    fn load_words(self, from: &[u64; 8]) -> Self::Bytes;
    /// The same 16 bytes of four lines, side by side.
    fn load_quarters(self, from: [&Line; 4], quarter: usize) -> Self::Bytes;
    fn line(self, a: Self::Bytes) -> Line;
    fn and(self, a: Self::Bytes, b: Self::Bytes) -> Self::Bytes;
    fn or(self, a: Self::Bytes, b: Self::Bytes) -> Self::Bytes;
    fn xor(self, a: Self::Bytes, b: Self::Bytes) -> Self::Bytes;
    /// Shifts by under 8 bits. Bits that leave a byte may enter its neighbour.
    fn shift_left(self, a: Self::Bytes, by: u32) -> Self::Bytes;
    /// Shifts by under 8 bits. Bits that leave a byte may enter its neighbour.
    fn shift_right(self, a: Self::Bytes, by: u32) -> Self::Bytes;
    /// Wraps around.
    fn add(self, a: Self::Bytes, b: Self::Bytes) -> Self::Bytes;
    /// Takes `sums` as 32-bit words, and adds each product of two bytes to one of them.
    fn multiply_add(self, sums: Self::Bytes, a: Self::Bytes, b: Self::Bytes) -> Self::Bytes;
    fn count_ones(self, a: Self::Bytes) -> Self::Bytes;
    /// Whether any byte of `a` is less than that of `b`.
    fn any_less(self, a: Self::Bytes, b: Self::Bytes) -> bool;
    /// Bit i is set where byte i of `a` is less than that of `b`.
    fn less(self, a: Self::Bytes, b: Self::Bytes) -> u64;
    /// Bit i is set where byte i is not zero.
    fn nonzero(self, a: Self::Bytes) -> u64;
    /// Within each quarter, interleaves the low halves of `a` and `b`, and the high halves.
    fn zip(self, a: Self::Bytes, b: Self::Bytes) -> [Self::Bytes; 2];
    /// Packs the words that share no bit with `taken` at the start of `to`, and may spoil the
    /// rest of it. Bit i of the result says whether word i was kept.
    fn keep_disjoint(self, words: &[u64; 8], taken: u64, to: &mut [u64; 8]) -> u8;
}

/// Hints that the cache line at an address will soon be read. Any address is harmless.
#[inline(always)]
pub(crate) fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, and it never faults.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    let _ = address;
}

/// Work that is generic over [`WordOps`].
pub(crate) trait WordKernel {
    type Output;
    fn run<I: WordOps>(self, isa: I) -> Self::Output;
}

/// Work that is generic over [`ByteOps`].
pub(crate) trait ByteKernel {
    type Output;
    fn run<I: ByteOps>(self, isa: I) -> Self::Output;
}

/// The kernel that does nothing, to learn whether a kernel would run.
struct Probe;

impl WordKernel for Probe {
    type Output = ();
    fn run<I: WordOps>(self, _: I) {}
}

impl ByteKernel for Probe {
    type Output = ();
    fn run<I: ByteOps>(self, _: I) {}
}

impl CountKernel for Probe {
    type Output = ();
    fn run<I: CountOps>(self, _: I) {}
}

/// For each mask of lanes, the shuffle of `WIDTH` elements that packs the chosen lanes. A lane
/// may span several elements.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
const fn packing_shuffles<const MASKS: usize, const WIDTH: usize>() -> [[u8; WIDTH]; MASKS] {
    let parts = WIDTH / MASKS.ilog2() as usize;
    let mut shuffles = [[0; WIDTH]; MASKS];
    let mut mask = 0;
    while mask < MASKS {
        let (mut from, mut to) = (0, 0);
        while from < WIDTH {
            if mask >> (from / parts) & 1 == 1 {
                shuffles[mask][to] = from as u8;
                to += 1;
            }
            from += 1;
        }
        mask += 1;
    }
    shuffles
}

/// Defines operations that are one expression of intrinsics each.
///
/// SAFETY: `self` proves that the processor has the intrinsics, and the argument types are
/// references that cover every byte that is read or written.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! operations {
    ($(fn $name:ident($($arg:ident: $type:ty),*) $(-> $result:ty)? $body:block)*) => {$(
        #[inline(always)]
        fn $name(self, $($arg: $type),*) $(-> $result)? {
            unsafe { $body }
        }
    )*};
}
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
use operations;
