//! A batch: units of one p that are joined at once, from their lists to their subtotal.

use fastrand::Rng;

use super::histogram::Histogram;
use super::index::Index;
use super::join::{Join, Joiner, Kernel};
use super::product::Product;
use super::queries::Queries;
use crate::colour::math::cell::{Cell, spot_check};
use crate::colour::math::class::{COLOURS, Colour, Set};
use crate::colour::math::limits::Limits;
use crate::error::Error;
use crate::simd::{ByteKernel, ByteOps, Simd};
use crate::work::{PieceHandle, Stopped};

/// A unit, with the kernel and the queries of its white join and of its black one.
pub struct Unit<'a> {
    pub q: Set,
    pub joins: [(Kernel, &'a Queries); 2],
}

#[derive(Clone, Copy)]
pub struct Batch<'a> {
    pub limits: &'a Limits,
    pub p: Set,
    /// White's and black's.
    pub indexes: [&'a Index; 2],
    pub units: &'a [Unit<'a>],
    pub handle: &'a PieceHandle<'a>,
}

/// One thread's memory for batches.
#[derive(Default)]
pub struct Workspace {
    joiner: Joiner,
    /// White's and black's, one for each unit of the last batch.
    pub histograms: [Vec<Histogram>; 2],
}

impl Batch<'_> {
    /// The rows of a colour's histograms.
    pub fn rows(&self, colour: Colour) -> usize {
        self.limits.rankings(colour).1.limit(self.p)
    }

    /// The units in their order, in groups that can share a walk over the prefixes.
    pub fn groups(&self, colour: Colour) -> impl Iterator<Item = (Kernel, Vec<&Queries>)> {
        let side = colour as usize;
        let alike = move |a: &Unit, b: &Unit| {
            let (a, b) = (&a.joins[side], &b.joins[side]);
            a.0 == b.0 && a.1.prefix_rows() == b.1.prefix_rows()
        };
        self.units.chunk_by(alike).map(move |group| {
            (group[0].joins[side].0, group.iter().map(|unit| unit.joins[side].1).collect())
        })
    }

    /// Holds a count of each colour, the greatest of a row, to a plain search. The workspace has
    /// just counted this batch.
    pub fn spot_check(&self, workspace: &Workspace, rng: &mut Rng) -> Result<(), Error> {
        COLOURS.into_iter().try_for_each(|colour| {
            let (unit, row) = (rng.usize(..self.units.len()), rng.usize(..self.rows(colour)));
            let histogram = &workspace.histograms[colour as usize][unit];
            let lanes = 0..self.indexes[colour as usize].ranks.len();
            let lane = lanes.max_by_key(|&lane| histogram.get(lane, row)).unwrap_or(0);
            let cell = self.cell(colour, unit, lane, row);
            spot_check(&self.limits.class, colour, cell, histogram.get(lane, row), self.handle)
        })
    }

    /// The cell of which a colour's histogram has this count.
    pub fn cell(&self, colour: Colour, unit: usize, lane: usize, row: usize) -> Cell {
        let (of_lanes, of_rows) = self.limits.rankings(colour);
        let rank = self.indexes[colour as usize].ranks[lane];
        let (a, b) = (of_lanes.sets[usize::from(rank)], of_rows.sets[row]);
        let (s, t) = if colour == Colour::White { (a, b) } else { (b, a) };
        [self.p, self.units[unit].q, s, t]
    }

    /// The sum of the units' subtotals. The processor must be able to run `simd`.
    pub fn count(&self, simd: Simd, workspace: &mut Workspace) -> Result<u128, Stopped> {
        simd.run_bytes((self, workspace)).expect("the instruction set was checked")
    }
}

impl ByteKernel for (&Batch<'_>, &mut Workspace) {
    type Output = Result<u128, Stopped>;

    fn run<I: ByteOps>(self, isa: I) -> Self::Output {
        let (batch @ &Batch { limits, p, indexes, units, handle }, workspace) = self;
        for ((colour, index), histograms) in
            COLOURS.into_iter().zip(indexes).zip(&mut workspace.histograms)
        {
            histograms.resize_with(histograms.len().max(units.len()), Histogram::default);
            let mut rest = &mut histograms[..];
            for (kernel, lists) in batch.groups(colour) {
                let histograms =
                    rest.split_off_mut(..lists.len()).expect("every unit has a histogram");
                histograms
                    .iter_mut()
                    .for_each(|histogram| histogram.reset(index.ranks.len(), batch.rows(colour)));
                workspace.joiner.join(
                    isa,
                    &Join { kernel, index, lists: &lists, handle },
                    histograms,
                )?;
            }
        }
        let (product, [white, black]) = (Product::new(limits, p, indexes), &workspace.histograms);
        let histograms = white.iter().zip(black);
        units
            .iter()
            .zip(histograms)
            .map(|(unit, (white, black))| product.subtotal(isa, unit.q, [white, black], handle))
            .sum()
    }
}
