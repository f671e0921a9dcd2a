//! Holds the merged join to its plain twin, to the reference join, and to plain searches of cells.

use fastrand::Rng;

use super::counter::{MergedJoin, Task};
use super::memory::Allowance;
use super::plain;
use super::search::Workspace;
use super::table::{CARRY_FROM, Table};
use crate::colour::math::class::COLOURS;
use crate::colour::math::{cell, reference};
use crate::colour::pieces::Numbering;
use crate::colour::plan::Batch;
use crate::colour::testing::{LargeCell, random_pieces};
use crate::error::Error;
use crate::simd::{LANES, Simd};
use crate::testing::bare;
use crate::work::{Counter, PieceHandle, Route};

fn unlimited(n: u32, pieces: &Numbering) -> Allowance {
    Allowance::new(n, pieces, usize::MAX, 1).unwrap()
}

/// Every count of a table, with its carries.
fn counts(table: &Table) -> Vec<u64> {
    (0..table.lines.len() * LANES).map(|at| table.get(at / LANES, at % LANES)).collect()
}

#[test]
fn merged_groups_match_the_plain_twin_with_any_memory_and_carries() {
    let (mut rng, simds) = (Rng::with_seed(1), Simd::testable(Simd::has_bytes));
    let handle = PieceHandle::unwatched();
    for n in (8..=21).cycle().take(42) {
        let pieces = random_pieces(n, &mut rng);
        let piece = pieces.get(rng.usize(..pieces.len()));
        let qs = piece.counted_qs();
        let qs = &qs[..qs.len().min(if n < 18 { 64 } else { 3 })];
        if qs.is_empty() {
            continue;
        }
        let task = Task::new(Batch::new(&piece.class_pieces.limits, piece.p, qs), &handle);
        let mut allowance = unlimited(n, &pieces);
        allowance.blocks = rng.choice([allowance.blocks, Workspace::least_blocks(n)]).unwrap();
        let carry_from = rng.choice([CARRY_FROM, 8]).unwrap();
        for colour in COLOURS {
            let (layout, group) =
                (&task.layouts[colour as usize], rng.usize(..task.groups(colour)));
            let mut expected = Table::new(layout.lines, CARRY_FROM).unwrap();
            expected.reset(layout.lines);
            plain::count(task.batch.join(colour), layout, task.lanes(colour, group), &mut expected);
            for &simd in &simds {
                let mut join = MergedJoin::new(&pieces, simd, allowance);
                join.carry_from = carry_from;
                let table = join.count_group(&task, colour, group, 1).unwrap().table;
                assert!(
                    counts(&table) == counts(&expected),
                    "{:?}, {colour:?}, {simd}",
                    task.batch.limits.class
                );
                assert!(table.lines.iter().flat_map(|line| line.0).all(|count| count < carry_from));
            }
        }
    }
}

#[test]
fn merged_subtotals_match_the_reference_with_any_batch_and_carries() {
    let (mut rng, simds) = (Rng::with_seed(2), Simd::testable(Simd::has_bytes));
    for n in (9..=16).cycle().take(32) {
        let pieces = random_pieces(n, &mut rng);
        let number = rng.usize(..pieces.len());
        let piece = pieces.get(number);
        let unit = |&q| reference::unit_subtotal(&piece.class_pieces.limits.class, piece.p, q);
        let expected = piece.qs.iter().map(unit).sum();
        for &simd in &simds {
            let mut allowance = unlimited(n, &pieces);
            allowance.units = 1 << rng.u32(..=6);
            let mut join = MergedJoin::new(&pieces, simd, allowance);
            join.carry_from = rng.choice([CARRY_FROM, 2]).unwrap();
            assert_eq!(
                join.count(number, &PieceHandle::unwatched()),
                Ok(expected),
                "n = {n}, {simd}"
            );
        }
    }
}

/// Holds both of a cell's counts to a plain search on each instruction set, and returns them.
fn check_cell(large: &LargeCell, simds: &[Simd]) -> [u64; 2] {
    let (class, handle) = (&large.limits.class, PieceHandle::unwatched());
    let (task, no_pieces) = (Task::new(large.batch(), &handle), Numbering { classes: Vec::new() });
    COLOURS.map(|colour| {
        let expected = cell::count(class, colour, large.cell, &handle).unwrap();
        for &simd in simds {
            let join = MergedJoin::new(&no_pieces, simd, unlimited(class.n, &no_pieces));
            let counted = join.count_group(&task, colour, 0, 1).unwrap().table.get(0, 0);
            assert_eq!(counted, expected, "{class:?}, {colour:?}, {simd}");
        }
        expected
    })
}

#[test]
fn cells_of_solutions_of_the_largest_boards_match_a_plain_search() {
    let (mut rng, simds) = (Rng::with_seed(3), Simd::testable(Simd::has_bytes));
    for n in 25..=32 {
        for queens in [n / 4 + 1, n / 4 + 2, n / 4 + 3] {
            let counts = check_cell(&LargeCell::of_a_solution(n, queens, &mut rng), &simds);
            assert!(!counts.contains(&0));
        }
    }
}

#[test]
fn cells_of_every_class_of_the_largest_boards_match_a_plain_search() {
    let (mut rng, simd) = (Rng::with_seed(4), Simd::fastest(Simd::has_bytes));
    let cells = (25..=32).flat_map(|n| LargeCell::of_each_class(n, &mut rng));
    let counts = Vec::from_iter(cells.flat_map(|large| check_cell(&large, &[simd])));
    assert!(3 * counts.iter().filter(|&&count| count > 0).count() > counts.len(), "{counts:?}");
}

#[test]
fn a_planted_fault_fails_the_spot_check() {
    let (pieces, handle) = (Numbering::new(&bare(16), Route::First), PieceHandle::unwatched());
    let (piece, join) =
        (pieces.get(0), MergedJoin::new(&pieces, Simd::Portable, unlimited(16, &pieces)));
    let qs = piece.counted_qs();
    let task = || Task::new(Batch::new(&piece.class_pieces.limits, piece.p, &qs), &handle);
    assert!(join.count_batch(&task(), 1.0).is_ok());
    for colour in COLOURS {
        // Each tail counts twice, and even where its two queens attack each other.
        let mut faulty = task();
        for core in &mut faulty.layouts[colour as usize].cores {
            core.safe_at = std::array::from_fn(|_| core.safe_at[0].repeat(2));
        }
        assert!(matches!(join.count_batch(&faulty, 1.0), Err(Error::Miscount(_))), "{colour:?}");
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
