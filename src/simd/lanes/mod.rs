//! The operations of the merged join, whose vectors have a byte for each of 32 lanes.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;

use super::Isa;

/// The bytes in a [`Vector`].
pub(crate) const LANES: usize = 32;

/// What [`LaneOps`] works on, as it lies in memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(32))]
pub(crate) struct Vector(pub [u8; LANES]);

/// The states in a [`Block`].
pub(crate) const BLOCK: usize = 8;

/// What [`LaneOps::extend`] takes at once: a cache line.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
pub(crate) struct Block(pub [u64; BLOCK]);

/// Operations on 32 bytes at once, for the merged join.
pub(crate) trait LaneOps: Isa {
    type Bytes: Copy;

    /// Whether a zip is an instruction or two. The compiler makes a chain of portable ones move
    /// single bytes.
    const ZIPS_FAST: bool = true;

    fn splat(self, byte: u8) -> Self::Bytes;
    fn load(self, from: &Vector) -> Self::Bytes;
    /// The bytes of four words, least significant first.
    fn load_words(self, low: &[u64; 2], high: &[u64; 2]) -> Self::Bytes;
    /// The bytes of sixteen counts, least significant first.
    fn load_counts(self, low: &[u16; 8], high: &[u16; 8]) -> Self::Bytes;
    fn vector(self, a: Self::Bytes) -> Vector;
    fn and(self, a: Self::Bytes, b: Self::Bytes) -> Self::Bytes;
    fn or(self, a: Self::Bytes, b: Self::Bytes) -> Self::Bytes;
    fn xor(self, a: Self::Bytes, b: Self::Bytes) -> Self::Bytes;
    /// `a & !b`.
    fn without(self, a: Self::Bytes, b: Self::Bytes) -> Self::Bytes;
    /// Shifts by under 8 bits. Bits that leave a byte may enter its neighbour.
    fn shift_left(self, a: Self::Bytes, by: u32) -> Self::Bytes;
    /// Shifts by under 8 bits. Bits that leave a byte may enter its neighbour.
    fn shift_right(self, a: Self::Bytes, by: u32) -> Self::Bytes;
    /// Wraps around.
    fn add(self, a: Self::Bytes, b: Self::Bytes) -> Self::Bytes;
    fn count_ones(self, a: Self::Bytes) -> Self::Bytes;
    /// Within each half, interleaves the first eight bytes of `a` and `b`, and the last eight.
    fn zip(self, a: Self::Bytes, b: Self::Bytes) -> [Self::Bytes; 2];
    /// The same for counts of 16 bits.
    fn zip_counts(self, a: Self::Bytes, b: Self::Bytes) -> [Self::Bytes; 2];
    /// Takes `sums` as words of 64 bits, and adds each product of two counts to one of them. The
    /// counts are under 2^15.
    fn multiply_add(self, sums: Self::Bytes, a: Self::Bytes, b: Self::Bytes) -> Self::Bytes;
    /// Adds each byte to its count, wrapping around, and ORs the new counts into those of `seen`.
    fn tally(self, counts: &mut [u16; LANES], bytes: Self::Bytes, seen: Self::Bytes)
    -> Self::Bytes;
    /// Takes the states that share no bit with `queen`, and adds its bits to them.
    /// Packs them at the start of `to`, may spoil the rest of it, and returns their number.
    fn extend(self, block: &Block, queen: u64, to: &mut [u64; BLOCK]) -> usize;
}

/// Work that is generic over [`LaneOps`].
pub(crate) trait LaneKernel {
    type Output;
    fn run<I: LaneOps>(self, isa: I) -> Self::Output;
}
