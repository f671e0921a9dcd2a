//! What a total is checked against.

use std::fmt;

use super::growth::Growth;
use super::job::Problem;
use crate::board::{Symmetry, published};
use crate::error::Error;
use crate::search::up_to_symmetry;

/// The strongest check that a total has met.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Basis {
    /// The total is the published count.
    Published,
    /// Others have computed the count once. They may be the ones who are wrong.
    ComputedOnce {
        /// The count that they published.
        theirs: u128,
        /// Whether the total equals their count.
        agrees: bool,
    },
    /// The total fits the published numbers of symmetric solutions modulo 8, and is near what
    /// the [`Growth`] of the smaller counts predicts.
    Symmetries,
    /// The total is only known to be at most n!.
    Nothing,
}

impl Basis {
    /// Fails if `total` cannot be the answer.
    pub fn of(problem: &Problem, total: u128) -> Result<Self, Error> {
        let wrong = |how: &str| {
            Err(Error::Miscount(format!("the total for {problem} {how}, so a subtotal is wrong")))
        };
        let n = problem.board.size();
        let is_bare = !problem.board.has_restrictions();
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
        let Some(symmetric) = published::symmetric_share(n).filter(|_| is_bare) else {
            return Ok(Basis::Nothing);
        };
        // A count up to symmetry has met this already, when it was divided by 8.
        if !problem.unique && !(total + symmetric).is_multiple_of(8) {
            return wrong("does not divide into families of symmetric images");
        }
        if let Some(growth) = Growth::of(problem, total)
            && !growth.is_plausible()
        {
            return wrong(&format!("is {}", growth.nearness()));
        }
        let as_asked = |all| if problem.unique { (all + symmetric) / 8 } else { all };
        Ok(match published::computed_once(n).map(as_asked) {
            Some(theirs) => Basis::ComputedOnce { theirs, agrees: theirs == total },
            None => Basis::Symmetries,
        })
    }
}

/// The published count of the same problem on a bare board.
fn published_count(problem: &Problem) -> Option<u128> {
    let n = problem.board.size();
    match (problem.symmetry, problem.unique) {
        (None, unique) => published::count(n, unique),
        (Some(Symmetry::Half), false) => published::half_turn(n),
        (Some(Symmetry::Quarter), false) => published::quarter_turn(n),
        (Some(turn), true) => {
            let half = if turn == Symmetry::Half { published::half_turn(n)? } else { 0 };
            up_to_symmetry(n, Some(turn), half + published::quarter_turn(n)?)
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
                "there is no published count, so the total was checked only against the growth of the smaller counts and, modulo 8, against the symmetric solutions"
            ),
            Basis::Nothing => write!(
                f,
                "there is no published count, so the total was checked against nothing but n!"
            ),
        }
    }
}
