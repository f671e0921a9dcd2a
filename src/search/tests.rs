//! Holds the searches to each other.

use fastrand::Rng;

use super::bitmask::vector;
use super::*;
use crate::board::{Board, Solution, attack};
use crate::simd::Simd;
use crate::testing::random_solution;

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
                assert_eq!(vector::count(&board, simd), expected.len() as u64, "{simd} {board:?}");
                assert_eq!(vector::list(&board, simd), expected, "{simd} {board:?}");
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
            Search::ALL.map(|search| Vec::from_iter(Solutions::new(board, search)));
        assert_eq!(recursive.len() as u64, vector::count(&board, Simd::Portable));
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
