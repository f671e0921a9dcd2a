//! Holds every join to a search that knows nothing of colours.

use std::collections::BTreeMap;

use fastrand::Rng;

use super::cpu::{Allowance, MergedJoin};
use super::lists::ListJoin;
use super::math::reference;
use super::pieces::Numbering;
use super::plan::TailLength;
use super::testing::restricted_board;
use crate::board::Board;
use crate::simd::Simd;
use crate::testing::{all_solutions, bare};
use crate::work::{Counter, PieceHandle, ROUTES};

/// The solutions by their white queens. On a bare even board, a class includes its mirror image.
fn classes_by_search(board: &Board) -> BTreeMap<u32, u128> {
    let (n, mut classes) = (board.size(), BTreeMap::new());
    for queens in all_solutions(board) {
        let white = queens.iter().filter(|&(row, column)| (row + column) % 2 == 0).count() as u32;
        let mirrored = n % 2 == 0 && *board == bare(n);
        *classes.entry(if mirrored { white.max(n - white) } else { white }).or_default() += 1;
    }
    classes
}

fn all_joins_match_a_search(board: &Board) {
    let (n, expected, simd) =
        (board.size(), classes_by_search(board), Simd::fastest(Simd::has_bytes));
    for route in ROUTES {
        let pieces = Numbering::new(board, route);
        let plain = Vec::from_iter((0..pieces.len()).map(|number| {
            let piece = pieces.get(number);
            piece
                .qs
                .iter()
                .map(|&q| reference::unit_subtotal(&piece.class_pieces.limits.class, piece.p, q))
                .sum::<u128>()
        }));
        let classes = pieces.ranges().map(|(white, own)| (white, plain[own].iter().sum()));
        assert_eq!(
            BTreeMap::from_iter(classes.filter(|class| class.1 > 0)),
            expected,
            "{board:?}, route {route}"
        );

        let allowance = Allowance::new(n, &pieces, usize::MAX, 1).unwrap();
        let merged = [TailLength::Short, TailLength::Long].map(|tail| {
            let can_run = tail == TailLength::Short || simd.has_counts();
            let mut join =
                MergedJoin::new(&pieces, if can_run { simd } else { Simd::Portable }, allowance);
            join.longest_tail = tail;
            join
        });
        let lists = ListJoin::new(n, &pieces, simd, usize::MAX, 1);
        for join in lists
            .iter()
            .map(|lists| lists as &dyn Counter)
            .chain(merged.iter().map(|join| join as _))
        {
            let fast = (0..pieces.len())
                .map(|number| join.count(number, &PieceHandle::unwatched()).unwrap());
            assert_eq!(Vec::from_iter(fast), plain, "{board:?}, route {route}");
        }
    }
}

#[test]
fn bare_boards_match_a_search_class_by_class() {
    (1..=13).for_each(|n| all_joins_match_a_search(&bare(n)));
}

#[test]
fn fixed_queens_and_blocked_squares_match_a_search_class_by_class() {
    let mut rng = Rng::with_seed(1);
    for n in (4..=12).cycle().take(60) {
        all_joins_match_a_search(&restricted_board(n, &mut rng));
    }
    // Every square of these, and so every lattice, whether or not a solution has a queen there.
    for n in [1, 2, 3, 6, 7] {
        for square in (0..n).flat_map(|row| (0..n).map(move |column| (row, column))) {
            all_joins_match_a_search(&Board::new(n, &[square]).unwrap());
            all_joins_match_a_search(&bare(n).with_blocked(&[square]).unwrap());
        }
    }
}
