//! What is counted, and how. A job fixes its pieces for good, whatever machine counts them.

use std::fmt;

use super::methods::Method;
use crate::board::{Board, Symmetry, published};
use crate::work::Route;

/// Each symmetry's name in checkpoints, records and arguments, which may never change.
pub const SYMMETRIES: [(Symmetry, &str); 2] =
    [(Symmetry::Half, "half"), (Symmetry::Quarter, "quarter")];

/// The question.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Problem {
    pub board: Board,
    /// Whether solutions that differ by a rotation or a reflection count once.
    pub unique: bool,
    /// Counts only the solutions that this turn leaves unchanged.
    pub symmetry: Option<Symmetry>,
}

impl Problem {
    pub fn has_fixed_queens(&self) -> bool {
        self.board.queens().next().is_some()
    }

    /// Whether it has fixed queens or blocked squares.
    pub fn names_squares(&self) -> bool {
        self.has_fixed_queens() || self.board.blocked().next().is_some()
    }

    pub fn symmetry_name(&self) -> Option<&'static str> {
        SYMMETRIES.into_iter().find(|known| Some(known.0) == self.symmetry).map(|known| known.1)
    }

    /// Only bare boards have a published count.
    pub fn published(&self) -> Option<u128> {
        let is_bare = !self.names_squares() && self.symmetry.is_none();
        published::count(self.board.size(), self.unique).filter(|_| is_bare)
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "n = {}{}", self.board.size(), if self.unique { ", unique" } else { "" })?;
        self.board
            .queens()
            .try_for_each(|(row, column)| write!(f, ", a queen on {row},{column}"))?;
        self.board.blocked().try_for_each(|(row, column)| write!(f, ", {row},{column} blocked"))?;
        self.symmetry_name().map_or(Ok(()), |turn| write!(f, ", unchanged by a {turn} turn"))
    }
}

/// A problem, and all that decides its pieces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Job {
    pub problem: Problem,
    pub method: Method,
    /// The open rows that a search fills before it splits, and 0 for a method that does not split.
    pub split_rows: u32,
    pub route: Route,
}

impl Job {
    /// Whether a request can lead to this job.
    pub fn is_valid(&self) -> bool {
        let (abilities, open) = (self.method.abilities(), self.problem.board.open_row_count());
        let splits = if abilities.splits() { open.min(2)..=open } else { 0..=0 };
        let takes_squares = abilities.fixed_queens && !self.problem.unique;
        splits.contains(&self.split_rows) && (takes_squares || !self.problem.names_squares())
    }
}

impl fmt::Display for Job {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}, method {}", self.problem, self.method)?;
        if self.method.abilities().splits() {
            write!(f, ", {} split rows", self.split_rows)?;
        }
        write!(f, ", route {}", self.route)
    }
}
