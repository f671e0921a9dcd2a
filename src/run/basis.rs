//! What a total is checked against.

use std::fmt;

use super::job::Problem;
use crate::board::{Symmetry, published};
use crate::error::Error;
use crate::search::TurnPieces;

/// The strongest check that a total has met.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Basis {
    /// It is the published count.
    Published,
    /// Others have computed the count once. They may be the ones who are wrong.
    ComputedOnce {
        /// Their count.
        theirs: u128,
        /// Whether it is this total.
        agrees: bool,
    },
    /// It fits the published numbers of symmetric solutions, modulo 8.
    Symmetries,
    /// It is only known to be at most n!.
    Nothing,
}

impl Basis {
    /// Fails if `total` cannot be the answer.
    pub fn of(problem: &Problem, total: u128) -> Result<Self, Error> {
        let wrong = |how: &str| {
            Err(Error::Miscount(format!("the total for {problem} {how}, so a subtotal is wrong")))
        };
        let (n, is_bare) = (problem.board.size(), !problem.board.has_restrictions());
        if let Some(published) = published_count(problem).filter(|_| is_bare) {
            let side = if total > published { "high" } else { "low" };
            return match total.abs_diff(published) {
                0 => Ok(Basis::Published),
                gap => wrong(&format!("is {gap} too {side} to be the published count")),
            };
        }
        if total > problem.most_solutions() {
            return wrong("is more than the ways to give each row a column of its own");
        }
        let Some(symmetric) = symmetric_share(n).filter(|_| is_bare) else {
            return Ok(Basis::Nothing);
        };
        // A count up to symmetry has met this already, when it was divided by 8.
        if !problem.unique && !(total + symmetric).is_multiple_of(8) {
            return wrong("does not divide into symmetry classes");
        }
        let as_asked = |all| if problem.unique { (all + symmetric) / 8 } else { all };
        Ok(match published::computed_once(n).map(as_asked) {
            Some(theirs) => Basis::ComputedOnce { theirs, agrees: theirs == total },
            None => Basis::Symmetries,
        })
    }
}

/// What Burnside's lemma adds to the count of all solutions, before it divides by 8.
fn symmetric_share(n: u32) -> Option<u128> {
    Some(published::half_turn(n)? + 2 * published::quarter_turn(n)?)
}

/// For the same problem on a bare board.
fn published_count(problem: &Problem) -> Option<u128> {
    let n = problem.board.size();
    match (problem.symmetry, problem.unique) {
        (None, false) => published::count(n, false),
        (None, true) => published::count(n, true)
            .or_else(|| Some((published::count(n, false)? + symmetric_share(n)?) / 8)),
        (Some(Symmetry::Half), false) => published::half_turn(n),
        (Some(Symmetry::Quarter), false) => published::quarter_turn(n),
        (Some(turn), true) => {
            let half = if turn == Symmetry::Half { published::half_turn(n)? } else { 0 };
            TurnPieces::classes(n, turn, half + published::quarter_turn(n)?)
        }
    }
}

/// A sentence about the total.
impl fmt::Display for Basis {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        const ONCE: &str = "the published count, which has been computed only once";
        match self {
            Basis::Published => write!(f, "the total equals the published count"),
            Basis::ComputedOnce { agrees: true, .. } => write!(f, "the total agrees with {ONCE}"),
            Basis::ComputedOnce { theirs, .. } => {
                write!(f, "the total disagrees with {ONCE}, as {theirs}; one of the two is wrong")
            }
            Basis::Symmetries => write!(
                f,
                "there is no published count, so the total was checked only against n! and, modulo 8, against the symmetric solutions"
            ),
            Basis::Nothing => write!(
                f,
                "there is no published count, so the total was checked against nothing but n!"
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::bare;

    #[test]
    fn totals_beyond_the_published_ones_are_held_to_what_is_known() {
        let basis = |board, unique, total| {
            Basis::of(&Problem { board, unique, symmetry: None }, total).ok()
        };
        let [q28, theirs] = [2_564_269_152_506_723_832, 28_898_919_943_828_158_328];
        assert_eq!(basis(bare(28), false, q28), Some(Basis::Published));
        assert_eq!(basis(bare(28), true, (q28 + 1_250_967_232) / 8), Some(Basis::Published));
        assert_eq!(basis(bare(28), false, q28 + 8), None);
        for (total, agrees) in [(theirs, true), (theirs + 8, false)] {
            assert_eq!(basis(bare(29), false, total), Some(Basis::ComputedOnce { theirs, agrees }));
        }
        assert_eq!(basis(bare(30), false, 10 * theirs), Some(Basis::Symmetries));
        for (n, total) in [(29, theirs + 4), (30, 1), (31, 4), (30, 1 << 110)] {
            assert_eq!(basis(bare(n), false, total), None);
        }
        let placed = bare(5).with((0, 0));
        assert_eq!([24, 25].map(|total| basis(placed, false, total)), [Some(Basis::Nothing), None]);
    }

    #[test]
    fn the_published_counts_fit_each_other() {
        for n in 2..=27 {
            let sum = published::count(n, false).unwrap() + symmetric_share(n).unwrap();
            assert_eq!(sum, 8 * published::count(n, true).unwrap());
        }
    }
}
