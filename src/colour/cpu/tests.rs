//! Holds the merged join to its plain twin, to the reference join, and to plain searches of cells.

use fastrand::Rng;

use super::counter::{MergedJoin, Task};
use super::memory::Allowance;
use super::plain;
use super::search::Workspace;
use super::table::{CARRY_FROM, Table};
use crate::board::Board;
use crate::colour::math::class::{COLOURS, Class, Colour, Set};
use crate::colour::math::{cell, reference};
use crate::colour::pieces::Numbering;
use crate::colour::plan::{Batch, Join};
use crate::colour::testing::random_pieces;
use crate::error::Error;
use crate::simd::{LANES, Simd};
use crate::testing::{bare, random_solution};
use crate::work::{Counter, PieceHandle, ROUTES, Route};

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
    for n in (8..=22).cycle().take(60) {
        let pieces = random_pieces(n, &mut rng);
        let piece = pieces.get(rng.usize(..pieces.len()));
        let qs = piece.counted_qs();
        let qs = &qs[..qs.len().min(if n < 18 { 64 } else { 5 })];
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
    for n in (9..=17).cycle().take(36) {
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

/// Counts only the lane and the target of one cell, and so only what leads to it.
fn count_one_cell(
    pieces: &Numbering,
    place: usize,
    colour: Colour,
    [p, q, s, t]: cell::Cell,
    simd: Simd,
) -> u64 {
    let (limits, qs, handle) = (&pieces.classes[place].limits, [q], PieceHandle::unwatched());
    let class = &limits.class;
    let join = |colour, lane, target| Join::new(class, colour, p, &qs, vec![lane], vec![target]);
    let (white, black) = (
        join(Colour::White, s, t),
        join(Colour::Black, class.other.complement(t), class.lead.complement(s)),
    );
    let task = Task::new(Batch { limits, p, qs: &qs, white, black, mirrors: false }, &handle);
    let join = MergedJoin::new(pieces, simd, unlimited(class.n, pieces));
    join.count_group(&task, colour, 0, 1).unwrap().table.get(0, 0)
}

/// The cell of a solution, and its white queens.
fn cell_of(queens: &[(u32, u32)], lead_parity: u32) -> (cell::Cell, u32) {
    let mut cell = [0; 4];
    for &(row, column) in queens.iter().filter(|(row, column)| (row + column) % 2 == 0) {
        let other = usize::from(row % 2 != lead_parity);
        cell[other] |= 1 << (row / 2);
        cell[2 + other] |= 1 << (column / 2);
    }
    (cell, cell[0].count_ones() + cell[1].count_ones())
}

#[test]
fn cells_of_solutions_of_the_largest_boards_match_a_plain_search() {
    let (mut rng, simds) = (Rng::with_seed(3), Simd::testable(Simd::has_bytes));
    for n in 25..=32 {
        // A fixed queen lifts the limits, so that the solution's own cell is counted.
        let (queens, route) = (random_solution(n, &mut rng), rng.choice(ROUTES).unwrap());
        let pieces = Numbering::new(&Board::new(n, &queens[..1]).unwrap(), route);
        let (cell, white) = cell_of(&queens, u32::from(route == Route::Second));
        let place = pieces.ranges().position(|(own, _)| own == white).unwrap();
        for colour in COLOURS {
            let expected = cell::count(
                &pieces.classes[place].limits.class,
                colour,
                cell,
                &PieceHandle::unwatched(),
            )
            .unwrap();
            assert!(expected > 0);
            for &simd in &simds {
                assert_eq!(
                    count_one_cell(&pieces, place, colour, cell, simd),
                    expected,
                    "n = {n}, {simd}"
                );
            }
        }
    }
}

/// A set like `like`. For the colour with more queens, it has the outermost lines, since only those
/// leave room for them.
fn roomy_set(class: &Class, like: Set, parity: u32, rng: &mut Rng) -> Set {
    let mut lines = Vec::from_iter(0..(class.n + 1 - parity) / 2);
    lines.sort_by_cached_key(|i| (4 * i + 2 * parity + 1).abs_diff(class.n) + rng.u32(..8));
    if 2 * class.white_queens() > class.n {
        lines.reverse();
    }
    lines[..like.count_ones() as usize].iter().map(|i| 1 << i).sum()
}

#[test]
fn cells_of_every_class_of_the_largest_boards_match_a_plain_search() {
    let (mut rng, handle) = (Rng::with_seed(4), PieceHandle::unwatched());
    let mut most_queens_found = 0;
    for n in 25..=32 {
        // Blocked squares lift the limits, and keep the lists of lopsided classes short.
        let squares = (0..n).flat_map(|row| (0..n).map(move |column| (row, column)));
        let blocked = Vec::from_iter(squares.filter(|_| rng.u32(..100) < 2 * n - 35));
        let pieces = Numbering::new(&bare(n).with_blocked(&blocked).unwrap(), Route::First);
        for (place, own) in pieces.classes.iter().enumerate() {
            let (class, likes) = (&own.limits.class, [own.limits.ps[0], own.qs[0]]);
            let cell = [0, 1, 0, 1]
                .map(|parity| roomy_set(class, likes[parity as usize], parity, &mut rng));
            for colour in COLOURS {
                let expected = cell::count(class, colour, cell, &handle).unwrap();
                let counted =
                    count_one_cell(&pieces, place, colour, cell, Simd::fastest(Simd::has_bytes));
                assert_eq!(counted, expected, "{class:?}, {colour:?}");
                let queens = class.lattice_of_p(colour, cell[0]).rows.len();
                most_queens_found = most_queens_found.max(if counted > 0 { queens } else { 0 });
            }
        }
    }
    assert!(most_queens_found >= 10);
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
