//! A unit's subtotal: the sum of weight × White × Black over its two histograms.
//!
//! White's lanes are s and its rows t, and black's are the other way round, so one of them is
//! transposed, a tile at a time. All cells are first taken at the full weight, and the few ties are
//! then put right.

use std::ops::Range;

use super::class::Set;
use super::histogram::Histogram;
use super::index::Index;
use super::limits::Limits;
use super::orbit::{Images, SYMMETRIES};
use crate::run::{Pulse, Stopped};
use crate::simd::{ByteOps, LINE, Line, transpose};

/// What the units of one p have in common.
pub struct Product<'a> {
    limits: &'a Limits,
    p: Set,
    /// White's and black's.
    indexes: [&'a Index; 2],
    s_ties: Vec<bool>,
    t_ties: Range<usize>,
}

impl<'a> Product<'a> {
    pub fn new(limits: &'a Limits, p: Set, indexes: [&'a Index; 2]) -> Self {
        Product { limits, p, indexes, s_ties: limits.s_ties(p), t_ties: limits.t_ties(p) }
    }

    pub fn subtotal<I: ByteOps>(
        &self,
        isa: I,
        q: Set,
        [white, black]: [&Histogram; 2],
        pulse: &Pulse,
    ) -> Result<u128, Stopped> {
        let mut products = 0;
        for (i, white) in white.planes().enumerate() {
            for (j, black) in black.planes().enumerate() {
                products += self.multiply_planes(isa, white, black, pulse)? << (8 * (i + j));
            }
        }
        Ok(SYMMETRIES as u128 * products - self.excess_of_ties(isa, q, white, black, pulse)?)
    }

    fn multiply_planes<I: ByteOps>(
        &self,
        isa: I,
        white: &[Line],
        black: &[Line],
        pulse: &Pulse,
    ) -> Result<u128, Stopped> {
        let [s_ranks, t_ranks] = self.indexes.map(|index| &index.ranks);
        let (mut tile, mut turned) = ([Line::ZERO; LINE], [Line::ZERO; LINE]);
        let mut sum = 0;
        for (white_strip, s_lanes) in white.chunks(t_ranks.len().max(1)).zip(s_ranks.chunks(LINE)) {
            pulse.check()?;
            for (black_strip, t_lanes) in black.chunks(s_ranks.len()).zip(t_ranks.chunks(LINE)) {
                sum += u128::from(isa.enable(
                    #[inline(always)]
                    || {
                        // Lines left over from an earlier tile meet only white's unused lanes,
                        // which are zero.
                        for (line, &s) in tile.iter_mut().zip(s_lanes) {
                            *line = black_strip[usize::from(s)];
                        }
                        transpose(isa, &tile, &mut turned);
                        let mut sums = isa.splat(0);
                        for (black, &t) in turned.iter().zip(t_lanes) {
                            sums = isa.multiply_add(
                                sums,
                                isa.load(&white_strip[usize::from(t)]),
                                isa.load(black),
                            );
                        }
                        // A tile's 4096 products of two bytes add up to less than 2^28.
                        isa.line(sums)
                            .0
                            .as_chunks()
                            .0
                            .iter()
                            .map(|&sum| u32::from_le_bytes(sum))
                            .sum::<u32>()
                    },
                ));
            }
        }
        Ok(sum)
    }

    /// By how much the full weight overcounts the cells that tie.
    fn excess_of_ties<I: ByteOps>(
        &self,
        isa: I,
        q: Set,
        white: &Histogram,
        black: &Histogram,
        pulse: &Pulse,
    ) -> Result<u128, Stopped> {
        let Limits { class, s: ss, t: ts, .. } = self.limits;
        let (unit, unit_ties) =
            (Images::of_unit(class, self.p, q), self.limits.unit_ties(self.p, q));
        let [s_lanes, t_lanes] = self.indexes.map(|index| &index.lanes);
        isa.enable(
            #[inline(always)]
            || {
                let mut excess = 0;
                for (s, &s_ties) in self.s_ties.iter().enumerate() {
                    pulse.check()?;
                    let images = unit.merge(&ss.images[s]);
                    for t in
                        if unit_ties || s_ties { 0..self.t_ties.end } else { self.t_ties.clone() }
                    {
                        let spare_weight = SYMMETRIES as u32 - images.merge(&ts.images[t]).weight();
                        let white = u64::from(spare_weight) * white.get(s_lanes[s].into(), t);
                        excess += u128::from(white) * u128::from(black.get(t_lanes[t].into(), s));
                    }
                }
                Ok(excess)
            },
        )
    }
}
