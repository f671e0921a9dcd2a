//! Holds the searches to each other.

use fastrand::Rng;

use super::bitmask::vector;
use super::subtree::Subtree;
use super::*;
use crate::board::{Board, Solution, Square, Symmetry, attack, published};
use crate::simd::Simd;
use crate::testing::random_solution;
use crate::work::{Algorithm, PieceHandle, Pieces, ROUTES, Resources, Route};

fn steps(search: Search, board: &Board) -> Vec<Step> {
    let mut steps = Vec::new();
    search.all_steps(board, |step| steps.push(step));
    steps
}

/// A board that has a solution, with at most `open` rows open, anywhere or at the bottom.
fn nearly_full(n: u32, open: u32, rng: &mut Rng) -> Board {
    let mut queens = random_solution(n, rng);
    if rng.bool() {
        rng.shuffle(&mut queens);
    }
    Board::new(n, &queens[..n.saturating_sub(open) as usize]).unwrap()
}

#[test]
fn every_search_takes_the_same_steps() {
    let mut rng = Rng::with_seed(1);
    for n in (4..=32).chain([1]) {
        let board = nearly_full(n, rng.u32(0..=8), &mut rng);
        let [recursive, iterative, bitmask] = Search::ALL.map(|search| steps(search, &board));
        assert!(recursive.contains(&Step::Solved));
        assert_eq!(recursive, iterative, "{board:?}");
        assert_eq!(recursive, bitmask, "{board:?}");
    }
}

#[test]
fn vector_kernels_match_the_plain_recursion_on_deep_subtrees_of_every_size() {
    let (mut rng, simds) = (Rng::with_seed(2), Simd::testable(Simd::has_words));
    for n in 4..=32 {
        for open in [0, 1, 2, 3, 7, 10, 10 + n / 6] {
            let board = nearly_full(n, open, &mut rng);
            let (mut solution, mut expected) = (Solution::begin(&board), Vec::new());
            Search::Bitmask.all_steps(&board, |step| match step {
                Step::Place(square) => solution.place(square),
                Step::Backtrack(_) => {}
                Step::Solved => expected.push(solution),
            });
            assert!(!expected.is_empty());
            for &simd in &simds {
                assert_eq!(
                    vector::count::<false>(&board, simd),
                    expected.len() as u64,
                    "{simd} {board:?}"
                );
                assert_eq!(vector::list::<false>(&board, simd), expected, "{simd} {board:?}");
            }
        }
    }
}

#[test]
fn solutions_are_valid_ascending_and_the_same_for_every_search() {
    let mut rng = Rng::with_seed(3);
    for (n, open) in [(1, 1), (6, 6), (9, 9), (14, 13), (25, 16), (32, 16)] {
        let board = nearly_full(n, open, &mut rng);
        let [recursive, iterative, bitmask] =
            Search::ALL.map(|search| Vec::from_iter(Solutions::new(board, None, search)));
        assert_eq!(recursive.len() as u64, vector::count::<false>(&board, Simd::Portable));
        assert!(
            recursive.is_sorted_by(|a, b| a < b) && recursive == iterative && recursive == bitmask
        );
        for columns in recursive.iter().map(Solution::columns) {
            let queens = Vec::from_iter((0..).zip(columns.iter().map(|&column| u32::from(column))));
            assert!(queens.iter().all(|&a| queens.iter().all(|&b| a == b || !attack(a, b))));
            assert!(board.queens().all(|queen| queens.contains(&queen)));
        }
    }
}

fn sum(pieces: &dyn Pieces) -> u128 {
    let counter = pieces.counter(&Resources::default()).unwrap();
    (0..pieces.len()).map(|piece| counter.count(piece, &PieceHandle::unwatched()).unwrap()).sum()
}

fn queens_of(solution: &Solution) -> Vec<Square> {
    (0..).zip(solution.columns().iter().map(|&column| column.into())).collect()
}

/// A board with some of these queens, and about one in `rarity` of the other squares blocked.
fn restricted(queens: &[Square], fixed: usize, rarity: u32, rng: &mut Rng) -> Board {
    let n = queens.len() as u32;
    let squares = (0..n * n).map(|index| (index / n, index % n));
    let blocked =
        Vec::from_iter(squares.filter(|at| !queens.contains(at) && rng.u32(..rarity) == 0));
    let fixed = rng.choose_multiple(queens.iter().copied(), fixed);
    Board::new(n, &fixed).unwrap().with_blocked(&blocked).unwrap()
}

/// Holds every way to count and to list a board to its solutions.
fn assert_solutions(board: Board, all: &[Solution], searches: &[Search]) {
    for &search in searches {
        assert_eq!(
            Vec::from_iter(Solutions::new(board, None, search)),
            all,
            "{search:?} {board:?}"
        );
        for route in ROUTES {
            let pieces =
                search.pieces(&board, board.open_row_count().min(2), route, Default::default());
            assert_eq!(sum(&*pieces), all.len() as u128, "{search:?} {board:?}");
        }
        for turn in [Symmetry::Half, Symmetry::Quarter] {
            let kept = Vec::from_iter(all.iter().copied().filter(|one| one.keeps(turn)));
            assert_eq!(Vec::from_iter(Solutions::new(board, Some(turn), search)), kept);
            for route in ROUTES {
                assert_eq!(
                    sum(&TurnPieces::new(Search::Bitmask, &board, turn, false, route)),
                    kept.len() as u128
                );
            }
        }
    }
}

#[test]
fn restrictions_and_symmetries_agree_with_filtering_all_solutions() {
    let mut rng = Rng::with_seed(4);
    for n in [1, 4, 5, 6, 7, 8, 9] {
        let bare = Board::new(n, &[]).unwrap();
        let all = Vec::from_iter(Solutions::new(bare, None, Search::Recursive));
        for case in 0..12 {
            let queens = queens_of(rng.choice(&all).unwrap());
            let board = match case {
                0 => bare,
                // The mirror halves this one.
                1 => bare
                    .with_blocked(&[(0, 0), (0, n - 1), (n / 2, n / 2), (n / 2, (n - 1) / 2)])
                    .unwrap(),
                _ => restricted(&queens, case % 3, rng.u32(3..30), &mut rng),
            };
            let fits = |solution: &Solution| {
                let queens = queens_of(solution);
                board.queens().all(|queen| queens.contains(&queen))
                    && board.blocked().all(|square| !queens.contains(&square))
            };
            assert_solutions(
                board,
                &Vec::from_iter(all.iter().copied().filter(fits)),
                &Search::ALL,
            );
        }
    }
}

#[test]
fn looking_ahead_loses_no_solution_of_the_plain_search() {
    let mut rng = Rng::with_seed(5);
    for (n, open) in [(16, 16), (17, 17), (20, 18), (21, 18), (28, 20), (31, 19), (32, 20)] {
        let bare = Board::new(n, &[]).unwrap();
        let turn = if n % 4 < 2 { Symmetry::Quarter } else { Symmetry::Half };
        let symmetric = Solutions::new(bare, Some(turn), Search::Bitmask).next().unwrap();
        for queens in [random_solution(n, &mut rng), queens_of(&symmetric)] {
            let board = restricted(&queens, n as usize - open, 2, &mut rng);
            let (mut solution, mut all) = (Solution::begin(&board), Vec::new());
            Search::Bitmask.all_steps(&board, |step| match step {
                Step::Place(square) => solution.place(square),
                Step::Backtrack(_) => {}
                Step::Solved => all.push(solution),
            });
            assert!(!all.is_empty());
            assert_solutions(board, &all, &[Search::Bitmask]);
        }
    }
}

#[test]
fn a_dead_end_far_below_is_seen_at_once() {
    let bare = Board::new(32, &[]).unwrap();
    let dead_column = Vec::from_iter((0..32).map(|row| (row, 31)));
    let three_rows_in_two_columns = Vec::from_iter(
        [25, 28, 31].iter().flat_map(|&row| (0..30).map(move |column| (row, column))),
    );
    let dead_row = [
        (8, 7),
        (16, 16),
        (20, 17),
        (21, 19),
        (22, 12),
        (24, 20),
        (26, 10),
        (27, 22),
        (28, 11),
        (29, 2),
        (30, 24),
    ];
    for board in [
        bare.with_blocked(&dead_column),
        bare.with_blocked(&three_rows_in_two_columns),
        Board::new(32, &dead_row),
    ] {
        assert_solutions(board.unwrap(), &[], &[Search::Bitmask]);
    }
}

#[test]
fn the_half_turn_kernel_matches_the_plain_recursion_at_every_size() {
    fn plain(tree: Subtree) -> Vec<Solution> {
        let below = tree.board.next_squares().flat_map(|square| plain(tree.with(square)));
        below.chain(tree.is_full().then(|| Solution::begin(&tree.board))).collect()
    }
    let (mut rng, simds) = (Rng::with_seed(6), Simd::testable(Simd::has_words));
    for n in 4..=32 {
        let mut tree = Subtree::symmetric(&Board::new(n, &[]).unwrap(), Symmetry::Half).unwrap();
        while tree.board.open_row_count() > 14 {
            let row = rng.choice(Vec::from_iter(tree.board.open_rows())).unwrap();
            let columns = Vec::from_iter(crate::board::bits(tree.board.safe_columns(row)));
            tree = tree.with((row, rng.choice(columns).unwrap()));
        }
        let expected = plain(tree);
        for &simd in &simds {
            assert_eq!(tree.list(Search::Bitmask, simd), expected, "{simd} {tree:?}");
            assert_eq!(tree.count(Search::Bitmask, simd), expected.len() as u64, "{simd} {tree:?}");
        }
    }
}

#[test]
fn symmetric_counts_are_the_published_ones_and_classes_are_counted_once() {
    let cases = [
        (Symmetry::Half, 19, published::half_turn as fn(_) -> _),
        (Symmetry::Quarter, 25, published::quarter_turn),
    ];
    for (turn, largest, published) in cases {
        for n in 1..=largest {
            let board = Board::new(n, &[]).unwrap();
            for route in ROUTES {
                assert_eq!(
                    Some(sum(&TurnPieces::new(Search::Bitmask, &board, turn, false, route))),
                    published(n)
                );
            }
            let least =
                Solutions::new(board, Some(turn), Search::Bitmask).filter(Solution::is_least);
            let total = sum(&TurnPieces::new(Search::Bitmask, &board, turn, true, Route::First));
            assert_eq!(TurnPieces::classes(n, turn, total), Some(least.count() as u128), "{n}");
        }
    }
}
