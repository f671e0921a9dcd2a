//! Plain Rust, for any processor. The compiler vectorises what it can.

use std::array::from_fn;

use super::{ByteOps, Isa, LINE, Line, WordOps};

#[derive(Clone, Copy)]
pub struct Portable;

impl Isa for Portable {
    // A function of its own, as on the other instruction sets, keeps the kernels' loops small.
    #[inline(never)]
    fn enable<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

macro_rules! operations {
    ($(fn $name:ident($($arg:ident: $type:ty),*) $(-> $result:ty)? $body:block)*) => {$(
        #[inline(always)]
        fn $name(self, $($arg: $type),*) $(-> $result)? $body
    )*};
}
pub(super) use operations;

impl WordOps for Portable {
    const LANES: usize = 1;
    type Words = u32;

    operations! {
        fn splat(word: u32) -> u32 { word }
        fn load(from: &[u32; 16]) -> u32 { from[0] }
        fn and(a: u32, b: u32) -> u32 { a & b }
        fn or(a: u32, b: u32) -> u32 { a | b }
        fn without(a: u32, b: u32) -> u32 { a & !b }
        fn sub(a: u32, b: u32) -> u32 { a.wrapping_sub(b) }
        fn shift_left(a: u32, by: u32) -> u32 { a << by }
        fn shift_right(a: u32, by: u32) -> u32 { a >> by }
        fn both_nonzero(a: u32, b: u32) -> u32 { u32::from(a != 0) & u32::from(b != 0) }
        fn compress(a: u32, _lanes: u32, to: &mut [u32; 16]) { to[0] = a }
    }
}

type B = [u8; LINE];

#[inline(always)]
fn each(mut byte: impl FnMut(usize) -> u8) -> B {
    let mut bytes = [0; LINE];
    for (i, slot) in bytes.iter_mut().enumerate() {
        *slot = byte(i);
    }
    bytes
}

#[inline(always)]
fn words(a: B) -> [u64; 8] {
    from_fn(|i| u64::from_le_bytes(a.as_chunks().0[i]))
}

#[inline(always)]
fn any(a: B) -> bool {
    words(a).into_iter().fold(0, |all, word| all | word) != 0
}

impl ByteOps for Portable {
    type Bytes = B;

    operations! {
        fn splat(byte: u8) -> B { [byte; LINE] }
        fn load(from: &Line) -> B { from.0 }
        fn load_words(from: &[u64; 8]) -> B {
            let mut bytes = [0; LINE];
            bytes.copy_from_slice(from.map(u64::to_le_bytes).as_flattened());
            bytes
        }
        fn load_quarters(from: [&Line; 4], quarter: usize) -> B {
            let mut bytes = [0; LINE];
            for (to, line) in bytes.as_chunks_mut::<16>().0.iter_mut().zip(from) {
                *to = line.0.as_chunks().0[quarter];
            }
            bytes
        }
        fn line(a: B) -> Line { Line(a) }
        fn and(a: B, b: B) -> B { each(|i| a[i] & b[i]) }
        fn or(a: B, b: B) -> B { each(|i| a[i] | b[i]) }
        fn xor(a: B, b: B) -> B { each(|i| a[i] ^ b[i]) }
        fn shift_left(a: B, by: u32) -> B { each(|i| a[i] << by) }
        fn shift_right(a: B, by: u32) -> B { each(|i| a[i] >> by) }
        fn add(a: B, b: B) -> B { each(|i| a[i].wrapping_add(b[i])) }
        fn multiply_add(sums: B, a: B, b: B) -> B {
            let products: u32 = a.into_iter().zip(b).map(|(a, b)| u32::from(a) * u32::from(b)).sum();
            let mut sums = sums;
            let first = &mut sums.as_chunks_mut().0[0];
            *first = (u32::from_le_bytes(*first) + products).to_le_bytes();
            sums
        }
        fn count_ones(a: B) -> B { each(|i| a[i].count_ones() as u8) }
        fn any_less(a: B, b: B) -> bool { any(each(|i| b[i].saturating_sub(a[i]))) }
        fn less(a: B, b: B) -> u64 { Portable.nonzero(each(|i| b[i].saturating_sub(a[i]))) }
        // The multiplication gathers the low bits of eight bytes in the top one.
        fn nonzero(a: B) -> u64 {
            let flags = words(each(|i| a[i].min(1)));
            u64::from_le_bytes(flags.map(|word| (word.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8))
        }
        fn zip(a: B, b: B) -> [B; 2] {
            let mut zipped = [[0; LINE]; 2];
            for quarter in (0..LINE).step_by(16) {
                let mut both = [0; 32];
                for i in 0..16 {
                    (both[2 * i], both[2 * i + 1]) = (a[quarter + i], b[quarter + i]);
                }
                zipped[0][quarter..][..16].copy_from_slice(&both[..16]);
                zipped[1][quarter..][..16].copy_from_slice(&both[16..]);
            }
            zipped
        }
        fn keep_disjoint(words: &[u64; 8], taken: u64, to: &mut [u64; 8]) -> u8 {
            let (mut kept, mut len) = (0, 0);
            for (i, &word) in words.iter().enumerate() {
                let free = word & taken == 0;
                to[len] = word;
                len += usize::from(free);
                kept |= u8::from(free) << i;
            }
            kept
        }
    }
}
