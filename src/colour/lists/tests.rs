//! Holds the list join to the reference join, whatever its tuning.

use fastrand::Rng;

use super::batch::{Batch, Unit, Workspace};
use super::histogram::Histogram;
use super::index::Index;
use super::join::Kernel;
use super::product::Product;
use super::queries::{MAX_TAIL, Queries};
use crate::colour::math::class::{COLOURS, Class, Set};
use crate::colour::math::limits::Limits;
use crate::colour::math::orbit::weight;
use crate::colour::math::reference;
use crate::colour::testing::random_pieces;
use crate::error::Error;
use crate::simd::{ByteKernel, ByteOps, LINE, Simd};
use crate::testing::bare;
use crate::work::{PieceHandle, Route};

#[test]
fn no_kernel_depth_or_batch_changes_a_cell_or_a_subtotal() {
    let (mut rng, simds) = (Rng::with_seed(1), Simd::testable(Simd::has_bytes));
    // One workspace serves all, so that anything left over in it would show.
    let (mut workspace, handle) = (Workspace::default(), &PieceHandle::unwatched());
    for n in (6..=18).cycle().take(130) {
        let pieces = random_pieces(n, &mut rng);
        let piece = pieces.get(rng.usize(..pieces.len()));
        let (limits, p, qs) = (&piece.class_pieces.limits, piece.p, piece.counted_qs());
        let qs = Vec::from_iter(
            qs.iter().copied().skip(rng.usize(..qs.len().max(1))).take(rng.usize(1..5)),
        );
        let shapes = COLOURS.map(|colour| {
            let queens = limits.class.lattice_of_q(colour, piece.qs[0]).rows.len();
            (
                rng.choice([Kernel::Dense, Kernel::Sparse]).unwrap(),
                rng.usize(queens.saturating_sub(MAX_TAIL)..queens),
            )
        });
        let indexes = COLOURS.map(|colour| Index::new(limits, colour, p));
        let lists = Vec::from_iter(qs.iter().map(|&q| {
            COLOURS.map(|colour| {
                Queries::new(
                    limits,
                    colour,
                    limits.class.lattice_of_q(colour, q),
                    shapes[colour as usize].1,
                )
            })
        }));
        let units = qs.iter().zip(&lists).map(|(&q, [white, black])| Unit {
            q,
            joins: [(shapes[0].0, white), (shapes[1].0, black)],
        });
        let batch =
            Batch { limits, p, indexes: indexes.each_ref(), units: &Vec::from_iter(units), handle };
        let subtotal: u128 =
            qs.iter().map(|&q| reference::unit_subtotal(&limits.class, p, q)).sum();

        for &simd in &simds {
            let case = format!("{:?}, p = {p}, {qs:?}, {shapes:?}, {simd}", limits.class);
            assert_eq!(batch.count(simd, &mut workspace), Ok(subtotal), "{case}");
            for (colour, unit) in
                COLOURS.into_iter().flat_map(|colour| (0..qs.len()).map(move |unit| (colour, unit)))
            {
                let (histogram, expected) = (
                    &workspace.histograms[colour as usize][unit],
                    reference::join(&limits.class, colour, p, qs[unit]),
                );
                for (lane, row) in counters(&indexes[colour as usize], histogram) {
                    let [_, _, s, t] = batch.cell(colour, unit, lane, row);
                    assert_eq!(
                        expected.get(&(s, t)).copied().unwrap_or(0),
                        histogram.get(lane, row).into(),
                        "{case}"
                    );
                }
            }
        }
        if !qs.is_empty() {
            assert_eq!(batch.spot_check(&workspace, &mut rng), Ok(()));
            workspace.histograms[1]
                .iter_mut()
                .flat_map(|histogram| &mut histogram.low)
                .for_each(|line| line.0 = line.0.map(|count| count ^ 1));
            assert!(matches!(batch.spot_check(&workspace, &mut rng), Err(Error::Miscount(_))));
        }
    }
}

fn counters(index: &Index, histogram: &Histogram) -> impl Iterator<Item = (usize, usize)> {
    (0..index.ranks.len()).flat_map(|lane| (0..histogram.rows()).map(move |row| (lane, row)))
}

impl ByteKernel for (&Product<'_>, Set, &[Histogram; 2]) {
    type Output = u128;

    fn run<I: ByteOps>(self, isa: I) -> u128 {
        self.0.subtotal(isa, self.1, self.2.each_ref(), &PieceHandle::unwatched()).unwrap()
    }
}

#[test]
fn products_of_wide_counters_are_exact() {
    let (mut rng, limits) =
        (Rng::with_seed(3), Limits::new(Class::all(&bare(16), Route::First)[0]));
    let (p, q) = (limits.ps[0], limits.t.sets[9]);
    let (indexes, sets) = (COLOURS.map(|colour| Index::new(&limits, colour, p)), limits.s.limit(p));
    let histograms = indexes.each_ref().map(|index| {
        let mut histogram = Histogram::default();
        histogram.reset(sets, sets);
        for (lane, row) in Vec::from_iter(counters(index, &histogram)) {
            let count = if rng.u8(..) == 0 { rng.usize(..200_000) } else { rng.usize(..600) };
            histogram
                .pending
                .resize(count, Histogram::counter(sets as u32, lane as u32) + (LINE * row) as u32);
            histogram.settle();
        }
        assert_eq!(histogram.planes().count(), 3);
        histogram
    });
    let cell = |(lane, t): (usize, usize)| {
        let s = usize::from(indexes[0].ranks[lane]);
        let product = histograms[0].get(lane, t) * histograms[1].get(indexes[1].lanes[t].into(), s);
        u128::from(weight(&limits.class, [p, q, limits.s.sets[s], limits.t.sets[t]]))
            * u128::from(product)
    };
    let expected = counters(&indexes[0], &histograms[0]).map(cell).sum();
    let product = Product::new(&limits, p, indexes.each_ref());
    for simd in Simd::testable(Simd::has_bytes) {
        assert_eq!(simd.run_bytes((&product, q, &histograms)), Some(expected), "{simd}");
    }
}
