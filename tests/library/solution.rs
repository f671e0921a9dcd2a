//! Boards, and building, checking, turning and reflecting solutions.

use std::collections::BTreeSet;

use fastrand::Rng;
use nqueens::{Board, Error, Solution, Square, any_solution, check_solution};

use crate::attack;

#[test]
fn only_solutions_can_be_built() {
    assert_eq!(Solution::from_columns(&[]), Err(Error::Size(0)));
    assert_eq!(Solution::from_columns(&[0; 33]), Err(Error::Size(33)));
    assert!(matches!(
        Solution::from_columns(&[1, 3, 0, 4]),
        Err(Error::OffBoard { square: (3, 4), .. })
    ));
    assert_eq!(Solution::from_columns(&[1, 3, 0, 1]), Err(Error::Attack((0, 1), (3, 1))));
    for solution in [1, 7, 8].into_iter().flat_map(|n| nqueens::solutions(n).unwrap()) {
        assert_eq!(Solution::from_columns(solution.columns()), Ok(solution));
    }
}

#[test]
fn a_turn_is_clockwise_and_a_reflection_swaps_left_and_right() {
    let solution = Solution::from_columns(&[0, 2, 4, 1, 3]).unwrap();
    assert_eq!(solution.turned().columns(), [4, 1, 3, 0, 2]);
    assert_eq!(solution.reflected().columns(), [4, 2, 0, 3, 1]);
}

#[test]
fn turns_and_reflections_give_the_symmetry_classes() {
    let least = |solution: Solution| {
        let turns = std::iter::successors(Some(solution), |solution| Some(solution.turned()));
        turns.take(4).flat_map(|image| [image, image.reflected()]).min()
    };
    for (n, classes) in [(8, 12), (9, 46)] {
        assert_eq!(BTreeSet::from_iter(nqueens::solutions(n).unwrap().map(least)).len(), classes);
    }
}

/// Every pair of queens that attack each other, by the lower of the two.
fn clashes(columns: &[u32]) -> Vec<(Square, Square)> {
    let queens = Vec::from_iter((0..).zip(columns.iter().copied()));
    let pairs = queens.iter().flat_map(|&b| queens[..b.0 as usize].iter().map(move |&a| (a, b)));
    pairs.filter(|&(a, b)| attack(a, b)).collect()
}

#[test]
fn the_construction_solves_every_size_that_has_a_solution() {
    assert_eq!([0, 2, 3].map(any_solution), [None, None, None]);
    for n in (4..200).chain([1]).chain(100_000..100_006) {
        let columns = any_solution(n).unwrap();
        assert_eq!((columns.len(), check_solution(&columns)), (n as usize, Ok(())));
        assert!(n > 200 || clashes(&columns).is_empty());
    }
}

#[test]
fn the_check_names_a_clash_whenever_there_is_one() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..2000 {
        let n = rng.u32(1..12);
        let mut columns = Vec::from_iter(0..n);
        rng.shuffle(&mut columns);
        if rng.bool() {
            columns[rng.usize(..n as usize)] = rng.u32(..n);
        }
        let clashes = clashes(&columns);
        match check_solution(&columns) {
            Err(Error::Attack(a, b)) => assert!(clashes.contains(&(a, b)) && b == clashes[0].1),
            other => assert!(other.is_ok() && clashes.is_empty(), "{columns:?}"),
        }
    }
    assert!(matches!(check_solution(&[1, 3, 0, 4]), Err(Error::OffBoard { square: (3, 4), .. })));
    assert_eq!(check_solution(&[]), Err(Error::Size(0)));
}

#[test]
fn bad_boards_are_refused() {
    assert_eq!([0, 33].map(|n| Board::new(n, &[])), [Err(Error::Size(0)), Err(Error::Size(33))]);
    assert!(matches!(Board::new(8, &[(0, 8)]), Err(Error::OffBoard { square: (0, 8), n: 8, .. })));
    for attacker in [(4, 6), (0, 1), (6, 3), (5, 0)] {
        assert_eq!(Board::new(8, &[(4, 1), attacker]), Err(Error::Attack((4, 1), attacker)));
    }
}

#[test]
fn a_board_knows_which_squares_its_queens_attack() {
    let queens = [(0, 31), (17, 0), (31, 5)];
    let board = Board::new(32, &[queens, queens].concat()).unwrap();
    assert!(board.queens().eq(queens));
    for square in board.open_rows().flat_map(|row| (0..32).map(move |column| (row, column))) {
        assert_eq!(board.is_attacked(square), queens.iter().any(|&queen| attack(queen, square)));
    }
}
