//! Holds the merged join to its plain twin, to the reference join, and to plain searches of cells.

use fastrand::Rng;

use super::counter::{MergedJoin, Task, fastest_tail};
use super::memory::Allowance;
use super::plain;
use super::search::Workspace;
use super::table::{CARRY_FROM, Table};
use super::tails::Tails;
use crate::colour::math::class::{COLOURS, Colour};
use crate::colour::math::{cell, reference};
use crate::colour::pieces::Numbering;
use crate::colour::plan::{Batch, Layout, TailLength};
use crate::colour::testing::{LargeCell, random_pieces};
use crate::error::Error;
use crate::simd::{LANES, Simd};
use crate::testing::bare;
use crate::work::{Counter, PieceHandle, Route};

fn unlimited(n: u32, pieces: &Numbering) -> Allowance {
    Allowance::new(n, pieces, usize::MAX, 1).unwrap()
}

/// Each instruction set with each length of tail that it can count.
fn kernels() -> Vec<(Simd, TailLength)> {
    let simds = Simd::testable(Simd::has_bytes).into_iter();
    let long = simds.clone().filter(|simd| simd.has_counts()).map(|simd| (simd, TailLength::Long));
    simds.map(|simd| (simd, TailLength::Short)).chain(long).collect()
}

/// Every count of a table with its carries, by unit, target and lane.
fn counts(task: &Task, colour: Colour, table: &Table) -> Vec<u64> {
    let (layout, targets) = (&task.layouts[colour as usize], task.batch.join(colour).targets.len());
    let lines = (0..table.lines.len()).map(|at| layout.line(at / targets, (at % targets) as u16));
    lines.flat_map(|line| (0..LANES).map(move |lane| table.get(line, lane))).collect()
}

#[test]
fn merged_groups_match_the_plain_twin_with_any_memory_and_carries() {
    let (mut rng, kernels) = (Rng::with_seed(1), kernels());
    let handle = PieceHandle::unwatched();
    for n in (8..=21).cycle().take(42) {
        let pieces = random_pieces(n, &mut rng);
        let piece = pieces.get(rng.usize(..pieces.len()));
        let qs = piece.counted_qs();
        let qs = &qs[..qs.len().min(if n < 18 { 64 } else { 3 })];
        if qs.is_empty() {
            continue;
        }
        let limits = &piece.class_pieces.limits;
        let task = |tail| Task::new(Batch::new(limits, piece.p, qs, tail), &handle);
        let mut allowance = unlimited(n, &pieces);
        allowance.blocks = rng.choice([allowance.blocks, Workspace::least_blocks(n)]).unwrap();
        let carry_from = rng.choice([CARRY_FROM, 8]).unwrap();
        for colour in COLOURS {
            let twin = task(TailLength::Short);
            let (layout, group) =
                (&twin.layouts[colour as usize], rng.usize(..twin.groups(colour)));
            let mut table = Table::new(layout.lines, CARRY_FROM).unwrap();
            table.reset(layout.lines);
            plain::count(twin.batch.join(colour), layout, twin.lanes(colour, group), &mut table);
            let expected = counts(&twin, colour, &table);
            for &(simd, tail) in &kernels {
                let (task, mut join) = (task(tail), MergedJoin::new(&pieces, simd, allowance));
                join.carry_from = carry_from;
                let table = join.count_group(&task, colour, group, 1).unwrap().table;
                let same = counts(&task, colour, &table) == expected;
                assert!(same, "{:?}, {colour:?}, {simd}, {tail:?}", limits.class);
                assert!(table.lines.iter().flat_map(|line| line.0).all(|count| count < carry_from));
            }
        }
    }
}

#[test]
fn merged_subtotals_match_the_reference_with_any_batch_and_carries() {
    let (mut rng, kernels) = (Rng::with_seed(2), kernels());
    for n in (9..=16).cycle().take(32) {
        let pieces = random_pieces(n, &mut rng);
        let number = rng.usize(..pieces.len());
        let piece = pieces.get(number);
        let unit = |&q| reference::unit_subtotal(&piece.class_pieces.limits.class, piece.p, q);
        let expected = piece.qs.iter().map(unit).sum();
        for &(simd, tail) in &kernels {
            let mut allowance = unlimited(n, &pieces);
            allowance.units = 1 << rng.u32(..=6);
            let mut join = MergedJoin::new(&pieces, simd, allowance);
            join.longest_tail = tail;
            join.carry_from = rng.choice([CARRY_FROM, 2]).unwrap();
            assert_eq!(
                join.count(number, &PieceHandle::unwatched()),
                Ok(expected),
                "n = {n}, {simd}, {tail:?}"
            );
        }
    }
}

/// Holds both of a cell's counts by each kernel to a plain search, and returns them.
fn check_cell(large: &LargeCell, kernels: &[(Simd, TailLength)]) -> [u64; 2] {
    let (class, handle) = (&large.limits.class, PieceHandle::unwatched());
    let no_pieces = Numbering { classes: Vec::new() };
    COLOURS.map(|colour| {
        let expected = cell::count(class, colour, large.cell, &handle).unwrap();
        for &(simd, tail) in kernels {
            let task = Task::new(large.batch(tail), &handle);
            let join = MergedJoin::new(&no_pieces, simd, unlimited(class.n, &no_pieces));
            let counted = join.count_group(&task, colour, 0, 1).unwrap().table.get(0, 0);
            assert_eq!(counted, expected, "{class:?}, {colour:?}, {simd}, {tail:?}");
        }
        expected
    })
}

#[test]
fn cells_of_solutions_of_the_largest_boards_match_a_plain_search() {
    let (mut rng, kernels) = (Rng::with_seed(3), kernels());
    for n in 25..=32 {
        for queens in [n / 4 + 1, n / 4 + 2, n / 4 + 3] {
            let counts = check_cell(&LargeCell::of_a_solution(n, queens, &mut rng), &kernels);
            assert!(!counts.contains(&0));
        }
    }
}

#[test]
fn cells_of_every_class_of_the_largest_boards_match_a_plain_search() {
    let (mut rng, simd) = (Rng::with_seed(4), Simd::fastest(Simd::has_bytes));
    let cells = (25..=32).flat_map(|n| LargeCell::of_each_class(n, &mut rng));
    let counts =
        Vec::from_iter(cells.flat_map(|large| check_cell(&large, &[(simd, fastest_tail(simd))])));
    assert!(3 * counts.iter().filter(|&&count| count > 0).count() > counts.len(), "{counts:?}");
}

#[test]
fn a_planted_fault_fails_the_spot_check() {
    let (pieces, handle) = (Numbering::new(&bare(16), Route::First), PieceHandle::unwatched());
    let (piece, join) =
        (pieces.get(0), MergedJoin::new(&pieces, Simd::Portable, unlimited(16, &pieces)));
    let qs = piece.counted_qs();
    for tail in [TailLength::Short, TailLength::Long] {
        let task =
            || Task::new(Batch::new(&piece.class_pieces.limits, piece.p, &qs, tail), &handle);
        assert!(join.count_batch(&task(), 1.0).is_ok());
        for colour in COLOURS {
            // Each tail's ways go to the line of the next.
            let mut faulty = task();
            let half = faulty.batch.join(colour);
            let mut cores = Layout::new(half).cores;
            cores.iter_mut().for_each(|core| core.tails.rotate_right(1));
            faulty.tails[colour as usize] =
                cores.iter().map(|core| Tails::new(half, core)).collect();
            let counted = join.count_batch(&faulty, 1.0);
            assert!(matches!(counted, Err(Error::Miscount(_))), "{colour:?}, {tail:?}");
        }
    }
}

#[test]
fn the_largest_boards_fit_their_stated_memory() {
    let allowance = |n, limit: usize, threads| {
        Allowance::new(n, &Numbering::new(&bare(n), Route::First), limit, threads)
    };
    for (n, limit, threads) in
        [(26, 512 << 20, 2), (28, 2 << 30, 2), (28, 16 << 30, 64), (32, 16 << 30, 2)]
    {
        let allowance = allowance(n, limit, threads).unwrap();
        assert!(
            allowance.threads == threads && allowance.units >= if n < 32 { 64 } else { 32 },
            "{allowance:?}"
        );
    }
    let Err(Error::TooLittleMemory { needed, .. }) = allowance(25, 1 << 20, 64) else { panic!() };
    assert_eq!(allowance(25, needed as usize, 64).unwrap().threads, 1);
    assert!(allowance(25, needed as usize - 1, 64).is_err());
}
