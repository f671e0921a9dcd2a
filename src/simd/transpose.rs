//! The transpose of 64 × 64 bytes.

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
