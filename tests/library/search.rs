//! Holds the searches, their kernels and their lists to the plain steps.

use std::io::Write;
use std::ops::ControlFlow::{Break, Continue};

use fastrand::Rng;
use nqueens::{Board, Count, Method, Route, Simd, Solution, Square, Step, Symmetry};

use crate::attack;

const SEARCHES: [Method; 3] = [Method::Recursive, Method::Iterative, Method::Bitmask];

fn queens_of(solution: &Solution) -> Vec<Square> {
    (0..).zip(solution.columns().iter().map(|&column| column.into())).collect()
}

/// The solutions that the steps reach, with no kernel and no looking ahead.
fn by_steps(count: &Count) -> Vec<Solution> {
    let mut all = Vec::new();
    let collect = |step, board: &Board| {
        if step == Step::Solved {
            let columns = Vec::from_iter(board.queens().map(|queen| queen.1 as u8));
            all.push(Solution::from_columns(&columns).unwrap());
        }
        Continue::<()>(())
    };
    count.steps(collect).unwrap();
    all
}

/// Holds the list and both routes to `all`.
#[track_caller]
fn assert_solutions(count: &Count, all: &[Solution]) {
    assert_eq!(Vec::from_iter(count.solutions().unwrap()), all, "{count:?}");
    for route in [Route::First, Route::Second] {
        assert_eq!(count.clone().threads(1).route(route).run(), Ok(all.len() as u128), "{count:?}");
    }
}

/// The bitmask search of a board, on each instruction set that the processor has.
fn on_each_simd() -> impl Fn(Board) -> Vec<Count> {
    let mut simds = vec![Simd::Avx512, Simd::Avx2, Simd::Neon, Simd::Portable];
    let is_missing = |&mut simd: &mut Simd| {
        matches!(Count::new(1).simd(simd).run(), Err(nqueens::Error::MissingSimd(_)))
    };
    for simd in simds.extract_if(.., is_missing) {
        // The harness hides what a passing test prints.
        let _ = writeln!(std::io::stderr(), "SKIPPED: {simd}, which this processor cannot run");
    }
    move |board| {
        simds.iter().map(|&simd| Count::of(board).method(Method::Bitmask).simd(simd)).collect()
    }
}

/// A random solution, from the top row down. With `turned`, a half turn leaves it unchanged.
fn random_solution(n: u32, turned: bool, rng: &mut Rng) -> Vec<Square> {
    let centre = (turned && n % 2 == 1).then_some((n / 2, n / 2));
    let mut queens = Vec::from_iter(centre);
    loop {
        let board = Board::new(n, &queens).unwrap();
        let image = |(row, column): Square| turned.then_some((n - 1 - row, n - 1 - column));
        let is_safe =
            |&at: &Square| !board.is_attacked(at) && image(at).is_none_or(|it| !attack(at, it));
        let safe = |row| Vec::from_iter((0..n).map(|column| (row, column)).filter(is_safe));
        match board.open_rows().map(safe).min_by_key(Vec::len).map(|squares| rng.choice(squares)) {
            None => return board.queens().collect(),
            Some(None) => queens = Vec::from_iter(centre),
            Some(Some(square)) => queens.extend([square].into_iter().chain(image(square))),
        }
    }
}

/// A board that has a solution, with at most `open` rows open, anywhere or at the bottom.
fn nearly_full(n: u32, open: u32, rng: &mut Rng) -> Board {
    let mut queens = random_solution(n, false, rng);
    if rng.bool() {
        rng.shuffle(&mut queens);
    }
    Board::new(n, &queens[..n.saturating_sub(open) as usize]).unwrap()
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

/// Holds a search of a board to its solutions, without a symmetry and with each.
fn assert_with_turns(board: Board, method: Method, all: &[Solution]) {
    let count = Count::of(board).method(method);
    assert_solutions(&count, all);
    let half = Vec::from_iter(all.iter().copied().filter(|one| one.turned().turned() == *one));
    assert_solutions(&count.clone().symmetry(Symmetry::Half), &half);
    let quarter = Vec::from_iter(half.into_iter().filter(|one| one.turned() == *one));
    assert_solutions(&count.symmetry(Symmetry::Quarter), &quarter);
}

#[test]
fn every_search_takes_the_same_steps() {
    let mut rng = Rng::with_seed(1);
    for n in (4..=32).chain([1]) {
        let board = nearly_full(n, rng.u32(0..=8), &mut rng);
        let [recursive, iterative, bitmask] = SEARCHES.map(|method| {
            let mut steps = Vec::new();
            let note = |step, _: &Board| {
                steps.push(step);
                Continue::<()>(())
            };
            Count::of(board).method(method).steps(note).unwrap();
            steps
        });
        assert!(recursive.contains(&Step::Solved));
        assert!(recursive == iterative && recursive == bitmask, "{board:?}");
    }
}

#[test]
fn the_steps_end_when_they_are_told_to_and_solve_only_what_is_counted() {
    let first_back =
        |step, _: &Board| if let Step::Backtrack(at) = step { Break(at) } else { Continue(()) };
    assert_eq!(Count::new(32).steps(first_back).unwrap().map(|at| at.0 > 0), Some(true));
    assert_eq!(Count::new(4).steps(first_back), Ok(Some((1, 2))));
    assert_eq!(by_steps(&Count::new(8).unique(true)).len(), 12);
    assert_eq!(by_steps(&Count::new(8).symmetry(Symmetry::Half)).len(), 4);
}

/// Holds each kernel to the steps of the plain search, on a board with so many open rows.
fn assert_kernels_match(cases: impl Iterator<Item = (u32, u32)>) {
    let mut rng = Rng::with_seed(2);
    let counts = on_each_simd();
    for (n, open) in cases {
        let board = nearly_full(n, open, &mut rng);
        let all = by_steps(&Count::of(board));
        assert!(!all.is_empty() && all.is_sorted_by(|a, b| a < b));
        counts(board).iter().for_each(|count| assert_solutions(count, &all));
    }
}

#[test]
fn the_kernels_match_the_steps_on_subtrees_of_every_size() {
    assert_kernels_match((4..=32).flat_map(|n| [0, 1, 2, 3, 7, 10].map(|open| (n, open))));
}

#[test]
#[ignore = "takes a minute; .ci/run calls it"]
fn the_kernels_match_the_steps_on_the_deepest_subtrees() {
    // The second kind is still the deepest leaf after a split at two rows.
    let deep = (4..=32).map(|n| (n, 10 + n / 6));
    assert_kernels_match(deep.chain((24..=32).map(|n| (n, 14 + n / 8))));
}

#[test]
fn the_half_turn_kernel_matches_the_steps_at_every_size() {
    let mut rng = Rng::with_seed(6);
    let counts = on_each_simd();
    for n in 4..=32 {
        let mut queens = random_solution(n, true, &mut rng);
        let open = rng.choose_multiple(0..n / 2, 6 + n as usize / 16);
        queens.retain(|&(row, _)| !open.contains(&row.min(n - 1 - row)));
        let board = Board::new(n, &queens).unwrap();
        let all = by_steps(&Count::of(board).symmetry(Symmetry::Half));
        assert!(!all.is_empty());
        for count in counts(board) {
            assert_solutions(&count.symmetry(Symmetry::Half), &all);
        }
    }
}

#[test]
fn restrictions_and_symmetries_agree_with_filtering_all_solutions() {
    let mut rng = Rng::with_seed(4);
    for n in [1, 4, 5, 6, 7, 8, 9] {
        let bare = Board::new(n, &[]).unwrap();
        let all = by_steps(&Count::new(n).method(Method::Recursive));
        for case in 0..12 {
            let queens = queens_of(rng.choice(&all).unwrap());
            let mirrored = [(0, 0), (0, n - 1), (n / 2, n / 2), (n / 2, (n - 1) / 2)];
            let board = match case {
                0 => bare,
                1 => bare.with_blocked(&mirrored).unwrap(),
                _ => restricted(&queens, case % 3, rng.u32(3..30), &mut rng),
            };
            let fits = |solution: &Solution| {
                let queens = queens_of(solution);
                board.queens().all(|queen| queens.contains(&queen))
                    && board.blocked().all(|square| !queens.contains(&square))
            };
            let fitting = Vec::from_iter(all.iter().copied().filter(fits));
            SEARCHES.into_iter().for_each(|method| assert_with_turns(board, method, &fitting));
        }
    }
}

#[test]
#[ignore = "slow; .ci/run calls it"]
fn the_textbook_searches_list_boards_that_are_larger_than_their_leaves() {
    let mut rng = Rng::with_seed(3);
    for (n, open) in [(14, 13), (25, 16), (32, 16)] {
        let count = Count::of(nearly_full(n, open, &mut rng));
        for method in SEARCHES {
            assert_solutions(&count.clone().method(method), &by_steps(&count));
        }
    }
}

#[test]
#[ignore = "slow; .ci/run calls it"]
fn looking_ahead_loses_no_solution() {
    let mut rng = Rng::with_seed(5);
    for (n, open) in [(16, 16), (17, 17), (20, 18), (21, 18), (28, 20), (31, 19), (32, 20)] {
        let turn = if n % 4 < 2 { Symmetry::Quarter } else { Symmetry::Half };
        let symmetric = Count::new(n).symmetry(turn).solutions().unwrap().next().unwrap();
        for queens in [random_solution(n, false, &mut rng), queens_of(&symmetric)] {
            let board = restricted(&queens, n as usize - open, 2, &mut rng);
            let all = by_steps(&Count::of(board));
            assert!(!all.is_empty());
            assert_with_turns(board, Method::Bitmask, &all);
        }
    }
}

#[test]
fn a_dead_end_far_below_is_seen_at_once() {
    let bare = Board::new(32, &[]).unwrap();
    let dead_column = Vec::from_iter((0..32).map(|row| (row, 31)));
    let three_rows_in_two_columns =
        [25, 28, 31].map(|row| Vec::from_iter((0..30).map(|at| (row, at))));
    let rows = [8, 16, 20, 21, 22, 24, 26, 27, 28, 29, 30];
    let dead_row = Vec::from_iter(rows.into_iter().zip([7, 16, 17, 19, 12, 20, 10, 22, 11, 2, 24]));
    for board in [
        bare.with_blocked(&dead_column),
        bare.with_blocked(&three_rows_in_two_columns.concat()),
        Board::new(32, &dead_row),
    ] {
        assert_solutions(&Count::of(board.clone().unwrap()).split_rows(2), &[]);
        for turn in Symmetry::ALL {
            assert_solutions(&Count::of(board.clone().unwrap()).symmetry(turn), &[]);
        }
    }
}

/// A count fails unless it is the published one.
#[test]
fn symmetric_counts_are_the_published_ones_and_the_lengths_of_their_lists() {
    for (turn, largest) in [(Symmetry::Half, 19), (Symmetry::Quarter, 25)] {
        for (n, unique) in (1..=largest).flat_map(|n| [(n, false), (n, true)]) {
            let count = Count::new(n).symmetry(turn).unique(unique);
            assert_solutions(&count, &Vec::from_iter(count.solutions().unwrap()));
        }
    }
}
