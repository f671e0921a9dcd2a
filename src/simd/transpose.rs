//! The transpose of 64 × 64 bytes, and the bit slices of 512 words.

use super::{ByteOps, LINE, Line};

/// Sets byte j of `to[i]` to byte i of `from[j]`.
#[inline(always)]
pub fn transpose<I: ByteOps>(isa: I, from: &[Line; LINE], to: &mut [Line; LINE]) {
    // The loads put each 16 × 16 tile in its place, and four rounds of zips turn the tiles. The
    // rounds are written out, since the compiler keeps an array that a loop indexes in memory.
    for (quarter, to) in to.as_chunks_mut::<16>().0.iter_mut().enumerate() {
        macro_rules! row {
            ($i:expr) => {
                isa.load_quarters(
                    [&from[$i], &from[$i + 16], &from[$i + 32], &from[$i + 48]],
                    quarter,
                )
            };
        }
        macro_rules! two_rounds {
            ($i:expr) => {
                zip_twice(isa, [row!($i), row!($i + 4), row!($i + 8), row!($i + 12)])
            };
        }
        let (a, b, c, d) = (two_rounds!(0), two_rounds!(1), two_rounds!(2), two_rounds!(3));
        macro_rules! finish {
            ($($i:expr),*) => {$(
                let [w, x, y, z] = zip_twice(isa, [a[$i], b[$i], c[$i], d[$i]]);
                (to[4 * $i], to[4 * $i + 1]) = (isa.line(w), isa.line(x));
                (to[4 * $i + 2], to[4 * $i + 3]) = (isa.line(y), isa.line(z));
            )*};
        }
        finish!(0, 1, 2, 3);
    }
}

/// Within each quarter, interleaves the bytes of four rows.
#[inline(always)]
fn zip_twice<I: ByteOps>(isa: I, [a, b, c, d]: [I::Bytes; 4]) -> [I::Bytes; 4] {
    let ([ac_low, ac_high], [bd_low, bd_high]) = (isa.zip(a, c), isa.zip(b, d));
    let ([w, x], [y, z]) = (isa.zip(ac_low, bd_low), isa.zip(ac_high, bd_high));
    [w, x, y, z]
}

/// Slices the low `bits` bits of 512 words, eight to a line. Bit j of byte i of `to[line_of_bit(d)]`
/// becomes bit d of word j in `from[i]`.
#[inline(always)]
pub fn slice_words<I: ByteOps>(isa: I, from: &[Line; LINE], bits: usize, to: &mut [Line; LINE]) {
    // After the transpose, line 8j + b holds byte b of every j-th word. Swapping bits between the
    // eight lines of each b leaves the slice of bit 8b + j there.
    transpose(isa, from, to);
    for byte in 0..bits.div_ceil(8).min(8) {
        let mut lines = [isa.splat(0); 8];
        for (word, line) in lines.iter_mut().enumerate() {
            *line = isa.load(&to[8 * word + byte]);
        }
        swap_bits::<I, 4>(isa, &mut lines, 0x0f);
        swap_bits::<I, 2>(isa, &mut lines, 0x33);
        swap_bits::<I, 1>(isa, &mut lines, 0x55);
        for (bit, line) in lines.into_iter().enumerate() {
            to[8 * bit + byte] = isa.line(line);
        }
    }
}

/// Where [`slice_words`] leaves the slice of a bit.
#[inline(always)]
pub fn line_of_bit(bit: u32) -> usize {
    (bit % 8 * 8 + bit / 8 % 8) as usize
}

/// One round of the transpose of 8 × 8 bits, for every byte of eight lines.
#[inline(always)]
fn swap_bits<I: ByteOps, const STEP: usize>(isa: I, lines: &mut [I::Bytes; 8], low_bits: u8) {
    for low in 0..8 {
        if low & STEP == 0 {
            let (a, b) = (lines[low], lines[low | STEP]);
            let differences =
                isa.and(isa.xor(isa.shift_right(a, STEP as u32), b), isa.splat(low_bits));
            lines[low] = isa.xor(a, isa.shift_left(differences, STEP as u32));
            lines[low | STEP] = isa.xor(b, differences);
        }
    }
}
