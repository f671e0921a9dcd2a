//! Building, turning and reflecting solutions.

use std::collections::BTreeSet;

use nqueens::{Error, Solution};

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
