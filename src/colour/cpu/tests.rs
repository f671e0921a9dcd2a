//! Holds the fast join to the reference join, and both to searches that know nothing of colours.

use std::collections::BTreeMap;

use fastrand::Rng;

use super::batch::{Detached, Workspace};
use super::engine::Engine;
use super::histogram::Histogram;
use super::index::Index;
use super::join::{Join, Joiner, Kernel};
use super::memory::Allowance;
use super::product::Product;
use super::queries::{MAX_TAIL, Queries};
use super::tuning::JoinShape;
use crate::board::{Board, Square, attack};
use crate::colour::math::class::{COLOURS, Class, Colour, Set};
use crate::colour::math::limits::Limits;
use crate::colour::math::orbit::weight;
use crate::colour::math::reference;
use crate::colour::pieces::Numbering;
use crate::search::{Search, Solutions};
use crate::simd::{ByteKernel, ByteOps, LINE, Simd};
use crate::work::{PieceHandle, ROUTES, Route};

const KERNELS: [Kernel; 2] = [Kernel::Dense, Kernel::Sparse];

fn with_handle<R>(work: impl FnOnce(&PieceHandle) -> R) -> R {
    work(&PieceHandle::unwatched())
}

/// The solutions by their white queens. On an even board, a class includes its mirror image.
fn classes_by_search(n: u32) -> BTreeMap<u32, u128> {
    let mut classes = BTreeMap::new();
    for solution in Solutions::new(Board::new(n, &[]).unwrap(), Search::Bitmask) {
        let white =
            (0..).zip(solution.columns()).filter(|&(row, column)| (row + column) % 2 == 0).count()
                as u32;
        *classes.entry(if n % 2 == 1 { white } else { white.max(n - white) }).or_default() += 1;
    }
    classes
}

#[test]
fn both_joins_match_a_search_class_by_class() {
    for n in 1..=14 {
        let expected = classes_by_search(n);
        for route in ROUTES {
            let mut plain = BTreeMap::from_iter(Class::all(n, route).iter().map(|class| {
                let units = class.lead.sets().flat_map(|p| class.other.sets().map(move |q| (p, q)));
                (
                    class.white_queens(),
                    units.map(|(p, q)| reference::unit_subtotal(class, p, q)).sum(),
                )
            }));
            let (pieces, hardware) =
                (Numbering::new(n, route), Box::new(Simd::fastest(Simd::has_bytes)));
            let engine =
                Engine::new(&pieces, hardware, Allowance::new(&pieces, 1 << 30, 1).unwrap());
            let count = |piece| with_handle(|handle| engine.count(piece, handle).unwrap());
            let fast = BTreeMap::from_iter(
                pieces.ranges().map(|(white, own)| (white, own.map(count).sum::<u128>())),
            );
            assert_eq!(fast, plain, "n = {n}, route {route}");
            plain.retain(|_, &mut solutions| solutions > 0);
            assert_eq!(plain, expected, "n = {n}, route {route}");
        }
    }
}

#[test]
fn no_kernel_depth_or_batch_changes_a_cell_or_a_subtotal() {
    let (mut rng, simds) = (Rng::with_seed(1), Simd::testable(Simd::has_bytes));
    // One workspace serves all, so that anything left over in it would show.
    let mut workspace = Workspace::default();
    for n in (6..=18).cycle().take(130) {
        let route = rng.choice(ROUTES).unwrap();
        let pieces = Numbering::new(n, route);
        let piece = pieces.get(rng.usize(..pieces.len()));
        let (limits, p) = (&piece.class_pieces.limits, piece.p);
        let qs = Vec::from_iter(piece.units().map(|place| piece.qs[place]));
        let qs = Vec::from_iter(
            qs.iter().copied().skip(rng.usize(..qs.len().max(1))).take(rng.usize(1..5)),
        );
        let shapes = COLOURS.map(|colour| {
            let queens = limits.class.lattice_of_q(colour, piece.qs[0]).rows.len();
            JoinShape {
                kernel: rng.choice(KERNELS).unwrap(),
                depth: rng.usize(queens.saturating_sub(MAX_TAIL)..queens),
            }
        });
        let lists = with_handle(|handle| {
            Detached::new(limits, p, &qs, |colour, _| shapes[colour as usize], None, handle)
        })
        .unwrap();
        let subtotal: u128 =
            qs.iter().map(|&q| reference::unit_subtotal(&limits.class, p, q)).sum();
        let cells = COLOURS.map(|colour| {
            Vec::from_iter(qs.iter().map(|&q| reference::join(&limits.class, colour, p, q)))
        });

        for &simd in &simds {
            let case = format!("n = {n}, route {route}, p = {p}, {qs:?}, {shapes:?}, {simd}");
            let counted = with_handle(|handle| {
                lists.with_batch(handle, |batch| batch.count(simd, &mut workspace))
            });
            assert_eq!(counted, Ok(subtotal), "{case}");
            for (side, colour) in COLOURS.into_iter().enumerate() {
                for (histogram, expected) in workspace.histograms[side].iter().zip(&cells[side]) {
                    for (columns, count) in counts(limits, colour, &lists.indexes[side], histogram)
                    {
                        assert_eq!(
                            expected.get(&columns).copied().unwrap_or(0),
                            count.into(),
                            "{case}"
                        );
                    }
                }
            }
        }
    }
}

/// Each (s, t) of a histogram, with its count.
fn counts(
    limits: &Limits,
    colour: Colour,
    index: &Index,
    histogram: &Histogram,
) -> Vec<((Set, Set), u64)> {
    let (of_lanes, of_rows) = limits.rankings(colour);
    let cells =
        (0..index.ranks.len()).flat_map(|lane| (0..histogram.rows()).map(move |row| (lane, row)));
    let cell = |(lane, row): (usize, usize)| {
        let (a, b) = (of_lanes.sets[usize::from(index.ranks[lane])], of_rows.sets[row]);
        (if colour == Colour::White { (a, b) } else { (b, a) }, histogram.get(lane, row))
    };
    cells.map(cell).collect()
}

impl ByteKernel for (&Join<'_>, &mut Histogram) {
    type Output = ();

    fn run<I: ByteOps>(self, isa: I) {
        Joiner::default().join(isa, self.0, std::slice::from_mut(self.1)).unwrap();
    }
}

/// The ways to put a queen on each of `rows`, in `columns` and on squares of one colour.
fn search_cell(colour: Colour, rows: &[u32], columns: &[u32], queens: &mut Vec<Square>) -> u64 {
    let Some(&row) = rows.get(queens.len()) else { return 1 };
    let mut ways = 0;
    for &column in columns.iter().filter(|&column| (row + column) % 2 == colour as u32) {
        if queens.iter().all(|&queen| !attack(queen, (row, column))) {
            queens.push((row, column));
            ways += search_cell(colour, rows, columns, queens);
            queens.pop();
        }
    }
    ways
}

#[test]
fn cells_of_large_boards_match_a_direct_search() {
    let (mut rng, simds) = (Rng::with_seed(2), Simd::testable(Simd::has_bytes));
    let black =
        [(19, 9), (23, 15), (25, 17), (27, 19), (28, 18), (29, 21), (30, 22), (31, 23), (32, 24)];
    let white = [(20, 12), (21, 11), (24, 14), (26, 14)];
    let cases = black
        .map(|case| (case, Colour::Black))
        .into_iter()
        .chain(white.map(|case| (case, Colour::White)));
    let mut greatest = 0;
    for ((n, white), colour) in cases {
        let limits = Limits::new(
            Class::all(n, Route::First)
                .into_iter()
                .find(|class| class.white_queens() == white)
                .unwrap(),
        );
        // A small p has few cells, which keeps the join short.
        let (p, q) = (
            limits.ps[limits.ps.len().saturating_sub(100)],
            limits.t.sets[limits.t.sets.len() / 2],
        );
        let lines = |even: Set, odd: Set| {
            let is_white = |line: u32| [even, odd][line as usize % 2] >> (line / 2) & 1 == 1;
            Vec::from_iter((0..n).filter(|&line| is_white(line) == (colour == Colour::White)))
        };
        let lattice = limits.class.lattice_of_q(colour, q);
        let depth = lattice.rows.len() / 2 - 1;
        let index = with_handle(|handle| Index::new(&limits, colour, p, handle)).unwrap();
        let queries =
            with_handle(|handle| Queries::new(&limits, colour, lattice, depth, handle)).unwrap();
        let mut all = Vec::new();
        for (&simd, kernel) in simds.iter().flat_map(|simd| KERNELS.map(|kernel| (simd, kernel))) {
            let mut histogram = Histogram::default();
            histogram.reset(index.ranks.len(), limits.rankings(colour).1.limit(p));
            with_handle(|handle| {
                simd.run_bytes((
                    &Join { kernel, index: &index, lists: &[&queries], handle },
                    &mut histogram,
                ))
            });
            all.push(counts(&limits, colour, &index, &histogram));
        }
        assert!(all.iter().all(|counts| *counts == all[0]), "n = {n}");
        let fullest = *all[0].iter().max_by_key(|cell| cell.1).unwrap();
        assert!(fullest.1 > 0, "n = {n}");
        greatest = greatest.max(fullest.1);
        for ((s, t), count) in
            rng.choose_multiple(all[0].iter().copied(), 12).into_iter().chain([fullest])
        {
            assert_eq!(
                count,
                search_cell(colour, &lines(p, q), &lines(s, t), &mut Vec::new()),
                "n = {n}"
            );
        }
    }
    assert!(greatest > 255, "no counter carried");
}

impl ByteKernel for (&Product<'_>, Set, &[Histogram; 2]) {
    type Output = u128;

    fn run<I: ByteOps>(self, isa: I) -> u128 {
        with_handle(|handle| self.0.subtotal(isa, self.1, self.2.each_ref(), handle)).unwrap()
    }
}

#[test]
fn products_of_wide_counters_are_exact() {
    let (mut rng, limits) = (Rng::with_seed(3), Limits::new(Class::all(16, Route::First)[0]));
    let (p, q) = (limits.ps[0], limits.t.sets[9]);
    let indexes =
        COLOURS.map(|colour| with_handle(|handle| Index::new(&limits, colour, p, handle)).unwrap());
    let sets = limits.s.limit(p);
    let histograms = COLOURS.map(|_| {
        let mut histogram = Histogram::default();
        histogram.reset(sets, sets);
        for (lane, row) in (0..sets).flat_map(|lane| (0..sets).map(move |row| (lane as u32, row))) {
            let count = if rng.u8(..) == 0 { rng.usize(..200_000) } else { rng.usize(..600) };
            histogram
                .pending
                .resize(count, Histogram::counter(sets as u32, lane) + (LINE * row) as u32);
            histogram.settle();
        }
        assert_eq!(histogram.planes().count(), 3);
        histogram
    });
    let [white, black] = COLOURS.map(|colour| {
        BTreeMap::from_iter(counts(
            &limits,
            colour,
            &indexes[colour as usize],
            &histograms[colour as usize],
        ))
    });
    let cell = |(&(s, t), &white): (&(Set, Set), &u64)| {
        u128::from(weight(&limits.class, [p, q, s, t])) * u128::from(white * black[&(s, t)])
    };
    let product = Product::new(&limits, p, indexes.each_ref());
    for simd in Simd::testable(Simd::has_bytes) {
        assert_eq!(
            simd.run_bytes((&product, q, &histograms)),
            Some(white.iter().map(cell).sum()),
            "{simd}"
        );
    }
}
