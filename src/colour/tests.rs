//! Holds the join to a search that knows nothing of colours, and its weights to a count of all cells.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

use super::cost::Costs;
use super::cpu::{Allowance, Processor};
use super::math::cell::{self, Cell};
use super::math::class::{COLOURS, Class, Colour, Unit};
use super::pieces::Numbering;
use super::testing::{EDITIONS, restricted_board};
use crate::board::Board;
use crate::simd::Simd;
use crate::testing::{all_solutions, bare};
use crate::work::{Counter, Edition, PieceHandle, ROUTES, Route};

/// The solutions by their white queens. On a bare even board, a class includes its mirror image.
fn classes_by_search(board: &Board) -> BTreeMap<u32, u128> {
    let n = board.size();
    let mut classes = BTreeMap::new();
    for queens in all_solutions(board) {
        let white = queens.iter().filter(|&(row, column)| (row + column) % 2 == 0).count() as u32;
        let mirrored = n.is_multiple_of(2) && *board == bare(n);
        *classes.entry(if mirrored { white.max(n - white) } else { white }).or_default() += 1;
    }
    classes
}

fn subtotals(pieces: &Numbering) -> Vec<u128> {
    let allowance = Allowance::new(pieces, usize::MAX, 1).unwrap();
    let processor = Processor::new(pieces, Simd::fastest(Simd::has_lanes), allowance);
    let count = |piece| processor.count(piece, &PieceHandle::unwatched()).unwrap();
    (0..pieces.len()).map(count).collect()
}

fn matches_a_search(board: &Board) {
    let expected = classes_by_search(board);
    for (route, edition) in
        ROUTES.into_iter().flat_map(|route| EDITIONS.map(|edition| (route, edition)))
    {
        let pieces = Numbering::new(board, route, edition);
        let case = (board, route, edition);
        let plain = Vec::from_iter((0..pieces.len()).map(|number| {
            let piece = pieces.get(number);
            cell::subtotal(&piece.class.limits, &piece.units(), &PieceHandle::unwatched()).unwrap()
        }));
        assert_eq!(subtotals(&pieces), plain, "{case:?}");
        let classes = pieces.ranges().map(|(white, range)| (white, plain[range].iter().sum()));
        assert_eq!(BTreeMap::from_iter(classes.filter(|class| class.1 > 0)), expected, "{case:?}");
    }
}

#[test]
fn bare_boards_match_a_search_class_by_class() {
    (1..=13).for_each(|n| matches_a_search(&bare(n)));
}

#[test]
fn fixed_queens_and_blocked_squares_match_a_search_class_by_class() {
    let mut rng = Rng::with_seed(1);
    for n in (4..=12).cycle().take(60) {
        matches_a_search(&restricted_board(n, &mut rng));
    }
    // Every square of these, and so every lattice, whether or not a solution has a queen there.
    for n in [1, 2, 3, 6, 7] {
        for square in (0..n).flat_map(|row| (0..n).map(move |column| (row, column))) {
            matches_a_search(&Board::new(n, &[square]).unwrap());
            matches_a_search(&bare(n).with_blocked(&[square]).unwrap());
        }
    }
}

/// White × Black, by a plain search.
fn solutions(class: &Class, cell: Cell) -> u64 {
    let count = |colour| cell::count(class, colour, cell, &PieceHandle::unwatched()).unwrap();
    COLOURS.map(count).iter().product()
}

/// The cells include those whose sets are their own reverse, or their complement's.
#[test]
fn the_weighted_cells_of_the_pieces_stand_for_all_cells() {
    for n in 2..=14 {
        for (route, edition) in
            ROUTES.into_iter().flat_map(|route| EDITIONS.map(|edition| (route, edition)))
        {
            let pieces = Numbering::new(&bare(n), route, edition);
            for class_pieces in &pieces.classes {
                let limits = &class_pieces.limits;
                let class = &class_pieces.limits.class;
                let units = (class_pieces.first..class_pieces.first + class_pieces.len())
                    .flat_map(|at| pieces.get(at).units());
                let mut weights = 0;
                for unit @ Unit { p, q } in units {
                    let [ss, ts] = limits.columns(p);
                    for (s, t) in ss.iter().flat_map(|s| ts.iter().map(move |t| (s, t))) {
                        let weight = limits.weight([p, q, s.set, t.set]);
                        let ties = limits.columns_tie(p, s) || limits.columns_tie(p, t);
                        assert!(weight == 8 || ties || limits.unit_ties(unit));
                        weights += weight as usize;
                    }
                }
                let cells: usize =
                    class.tracks().map(|tracks| tracks.sets().count()).iter().product();
                let with_mirror_class = if class.is_odd() || class.is_balanced() { 1 } else { 2 };
                assert_eq!(weights, cells * with_mirror_class, "{class:?}, {edition:?}");
            }
        }
    }
}

#[test]
fn each_class_of_an_even_board_has_the_solutions_of_all_its_cells() {
    for n in (2..=14).step_by(2) {
        let mut of_all_cells = BTreeMap::new();
        for class in Class::all(&bare(n), Route::First) {
            let [ps, qs, ss, ts] = class.tracks().map(|tracks| Vec::from_iter(tracks.sets()));
            let pairs = |a: &[u32], b: &[u32]| {
                Vec::from_iter(a.iter().flat_map(|&a| b.iter().map(move |&b| [a, b])))
            };
            let rows = pairs(&ps, &qs);
            let columns = pairs(&ss, &ts);
            let cells =
                rows.iter().flat_map(|&[p, q]| columns.iter().map(move |&[s, t]| [p, q, s, t]));
            let sum: u64 = cells.map(|cell| solutions(&class, cell)).sum();
            let with_mirror_class = if class.is_balanced() { 1 } else { 2 };
            of_all_cells.insert(class.queens(Colour::White), u128::from(sum) * with_mirror_class);
        }
        for route in ROUTES {
            let pieces = Numbering::new(&bare(n), route, Edition::Second);
            let subtotals = subtotals(&pieces);
            let classes =
                pieces.ranges().map(|(white, range)| (white, subtotals[range].iter().sum()));
            assert_eq!(BTreeMap::from_iter(classes), of_all_cells, "n = {n}, route {route}");
        }
    }
}

#[test]
fn the_routes_share_hardly_any_subtotal() {
    for n in 15..=18 {
        let [first, second] = ROUTES.map(|route| {
            let subtotals = subtotals(&Numbering::new(&bare(n), route, Edition::Second));
            BTreeSet::from_iter(subtotals.into_iter().filter(|&subtotal| subtotal > 0))
        });
        assert!(10 * first.intersection(&second).count() < first.len(), "n = {n}");
    }
}

#[test]
fn blocked_squares_leave_no_piece_that_they_rule_out() {
    let n = 26;
    let blocking = |is_blocked: &dyn Fn(u32, u32) -> bool| {
        let squares = (0..n * n).map(|at| (at / n, at % n));
        let squares = Vec::from_iter(squares.filter(|&(row, column)| is_blocked(row, column)));
        Numbering::new(&bare(n).with_blocked(&squares).unwrap(), Route::First, Edition::Second)
    };
    // White has the rows 0, 1, 4, 5, 8, 9 and so on, and black the others.
    let one_set_of_rows = blocking(&|row, column| (row + column) % 2 != row / 2 % 2);
    assert_eq!((one_set_of_rows.len(), one_set_of_rows.get(0).units().len()), (1, 1));
    assert!(Costs::new(&one_set_of_rows).of_all(&one_set_of_rows) < 1e11);
    assert_eq!(blocking(&|row, _| row == 7).len(), 0);
    assert_eq!(blocking(&|_, column| column == 7).len(), 0);
}
