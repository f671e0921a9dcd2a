//! A batch: units of one p that are joined at once, from their lists to their subtotal.

use std::sync::Arc;

use super::histogram::Histogram;
use super::index::Index;
use super::join::{Join, Joiner, Kernel};
use super::product::Product;
use super::queries::Queries;
use super::tuning::JoinShape;
use crate::colour::math::class::{COLOURS, Colour, Set};
use crate::colour::math::limits::Limits;
use crate::simd::{ByteKernel, ByteOps, Simd};
use crate::work::{PieceHandle, Stopped};

/// A unit, with the kernel and the queries of its white join and of its black one.
pub struct Unit {
    pub q: Set,
    pub joins: [(Kernel, Arc<Queries>); 2],
}

#[derive(Clone, Copy)]
pub struct Batch<'a> {
    pub limits: &'a Limits,
    pub p: Set,
    /// White's and black's.
    pub indexes: [&'a Index; 2],
    pub units: &'a [Unit],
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
            (group[0].joins[side].0, group.iter().map(|unit| &*unit.joins[side].1).collect())
        })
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

/// A batch with lists of its own, for samples and checks.
pub struct Detached<'a> {
    limits: &'a Limits,
    p: Set,
    pub indexes: [Index; 2],
    pub units: Vec<Unit>,
}

impl<'a> Detached<'a> {
    /// `shape` is asked for each colour and place in `qs`. With `first_columns`, the queries are
    /// only those whose first queen stands in one of these, so the counts are partial.
    pub fn new(
        limits: &'a Limits,
        p: Set,
        qs: &[Set],
        shape: impl Fn(Colour, usize) -> JoinShape,
        first_columns: Option<Set>,
        handle: &PieceHandle,
    ) -> Result<Self, Stopped> {
        let indexes = [
            Index::new(limits, Colour::White, p, handle)?,
            Index::new(limits, Colour::Black, p, handle)?,
        ];
        let mut detached = Detached { limits, p, indexes, units: Vec::new() };
        detached.set_units(qs, shape, first_columns, handle)?;
        Ok(detached)
    }

    /// Replaces the units, and keeps the indexes.
    pub fn set_units(
        &mut self,
        qs: &[Set],
        shape: impl Fn(Colour, usize) -> JoinShape,
        first_columns: Option<Set>,
        handle: &PieceHandle,
    ) -> Result<(), Stopped> {
        self.units.clear();
        for (place, &q) in qs.iter().enumerate() {
            let join = |colour| {
                let (mut lattice, JoinShape { kernel, depth }) =
                    (self.limits.class.lattice_of_q(colour, q), shape(colour, place));
                lattice.first_columns &= first_columns.unwrap_or(Set::MAX);
                Ok((kernel, Arc::new(Queries::new(self.limits, colour, lattice, depth, handle)?)))
            };
            self.units.push(Unit { q, joins: [join(Colour::White)?, join(Colour::Black)?] });
        }
        Ok(())
    }

    pub fn with_batch<R>(&self, handle: &PieceHandle, work: impl FnOnce(&Batch) -> R) -> R {
        work(&Batch {
            limits: self.limits,
            p: self.p,
            indexes: self.indexes.each_ref(),
            units: &self.units,
            handle,
        })
    }
}
