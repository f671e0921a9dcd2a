//! A unit's subtotal: the sum of weight × White × Black over its two histograms.
//!
//! White's lanes are s and its rows t, and black's are the other way round, so one of them is
//! transposed, a tile at a time. All cells are first taken at the full weight, and the few ties are
//! then put right.

use std::ops::Range;

use super::histogram::Histogram;
use super::index::Index;
use crate::colour::math::class::Set;
use crate::colour::math::limits::Limits;
use crate::colour::math::orbit::{Images, SYMMETRIES, full_weight};
use crate::simd::{ByteOps, LINE, Line, prefetch, transpose};
use crate::work::{PieceHandle, Stopped};

/// What the units of one p have in common.
pub struct Product<'a> {
    limits: &'a Limits,
    p: Set,
    /// White's and black's.
    indexes: [&'a Index; 2],
    s_ties: Vec<bool>,
    t_ties: Range<usize>,
    /// For each rank, its [`Images::tying`].
    s_rivals: Vec<u32>,
    t_rivals: Vec<u32>,
}

impl<'a> Product<'a> {
    pub fn new(limits: &'a Limits, p: Set, indexes: [&'a Index; 2]) -> Self {
        let [s_rivals, t_rivals] = [&limits.s, &limits.t]
            .map(|sets| sets.images.iter().map(|images| images.tying(p)).collect());
        Product {
            limits,
            p,
            indexes,
            s_ties: (0..limits.s.limit(p)).map(|rank| limits.s_ties(p, rank)).collect(),
            t_ties: limits.t_ties(p),
            s_rivals,
            t_rivals,
        }
    }

    pub fn subtotal<I: ByteOps>(
        &self,
        isa: I,
        q: Set,
        [white, black]: [&Histogram; 2],
        handle: &PieceHandle,
    ) -> Result<u128, Stopped> {
        let mut products = 0;
        for (i, white) in white.planes().enumerate() {
            for (j, black) in black.planes().enumerate() {
                products += self.multiply_planes(isa, white, black, handle)? << (8 * (i + j));
            }
        }
        Ok(u128::from(full_weight(&self.limits.class)) * products
            - self.excess_of_ties(isa, q, white, black, handle)?)
    }

    fn multiply_planes<I: ByteOps>(
        &self,
        isa: I,
        white: &[Line],
        black: &[Line],
        handle: &PieceHandle,
    ) -> Result<u128, Stopped> {
        let [s_ranks, t_ranks] = self.indexes.map(|index| &index.ranks);
        let (mut tile, mut turned) = ([Line::ZERO; LINE], [Line::ZERO; LINE]);
        let mut sum = 0;
        for (white_strip, s_lanes) in white.chunks(t_ranks.len()).zip(s_ranks.chunks(LINE)) {
            handle.check()?;
            for (black_strip, t_lanes) in black.chunks(s_ranks.len()).zip(t_ranks.chunks(LINE)) {
                let sums = isa.enable(
                    #[inline(always)]
                    || {
                        t_lanes.iter().for_each(|&t| prefetch(&white_strip[usize::from(t)]));
                        // Lines left over from an earlier tile meet only white's unused lanes,
                        // which are zero.
                        for (line, &s) in tile.iter_mut().zip(s_lanes) {
                            *line = black_strip[usize::from(s)];
                        }
                        transpose(isa, &tile, &mut turned);
                        let mut sums = isa.splat(0);
                        for (black, &t) in turned.iter().zip(t_lanes) {
                            let white = isa.load(&white_strip[usize::from(t)]);
                            sums = isa.multiply_add(sums, white, isa.load(black));
                        }
                        isa.line(sums)
                    },
                );
                // A tile's 4096 products of two bytes add up to less than 2^28.
                let sums = sums.0.as_chunks().0.iter().map(|&sum| u32::from_le_bytes(sum));
                sum += u128::from(sums.sum::<u32>());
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
        handle: &PieceHandle,
    ) -> Result<u128, Stopped> {
        let Limits { class, s: ss, t: ts, .. } = self.limits;
        let (unit, unit_ties) =
            (Images::of_unit(class, self.p, q), self.limits.unit_ties(self.p, q));
        let [s_lanes, t_lanes] = self.indexes.map(|index| &index.lanes);
        let (unit_rivals, mut excess) = (unit.tying(self.p), 0);
        isa.enable(
            #[inline(always)]
            || {
                for (s, &s_ties) in self.s_ties.iter().enumerate() {
                    handle.check()?;
                    let (images, tying) =
                        (unit.merge(&ss.images[s]), unit_rivals | self.s_rivals[s]);
                    let first = if unit_ties || s_ties { 0 } else { self.t_ties.start };
                    for (t, &t_lane) in (first..).zip(&t_lanes[first..self.t_ties.end]) {
                        let weight = images.weight(&ts.images[t], tying | self.t_rivals[t]);
                        let white =
                            u64::from(SYMMETRIES as u32 - weight) * white.get(s_lanes[s].into(), t);
                        excess += u128::from(white) * u128::from(black.get(t_lane.into(), s));
                    }
                }
                Ok(excess)
            },
        )
    }
}
