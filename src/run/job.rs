//! What is counted, and how. A job fixes its pieces for good, whatever machine counts them.

use std::fmt;

use super::methods::Method;
use crate::board::{Board, Symmetry};
use crate::work::Route;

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
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "n = {}{}", self.board.size(), if self.unique { ", unique" } else { "" })?;
        self.board.queens().try_for_each(|(row, column)| write!(f, ", a queen on {row},{column}"))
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
        let takes_fixed_queens = abilities.fixed_queens && !self.problem.unique;
        splits.contains(&self.split_rows)
            && (takes_fixed_queens || !self.problem.has_fixed_queens())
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
