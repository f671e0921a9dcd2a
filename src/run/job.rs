//! What is counted, and how. A job fixes its pieces for good, whatever machine counts them.

use std::fmt;

use super::methods::Method;
use crate::board::{Board, Symmetry};
use crate::work::{Edition, Route};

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

    /// The ways to give each open row a column of its own.
    pub fn most_solutions(&self) -> u128 {
        (1..=u128::from(self.board.open_row_count())).product()
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "n = {}{}", self.board.size(), if self.unique { ", unique" } else { "" })?;
        self.board
            .queens()
            .try_for_each(|(row, column)| write!(f, ", a queen on {row},{column}"))?;
        self.board.blocked().try_for_each(|(row, column)| write!(f, ", {row},{column} blocked"))?;
        self.symmetry.map_or(Ok(()), |turn| write!(f, ", unchanged by a {} turn", turn.name()))
    }
}

/// A problem, and all that decides its pieces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Job {
    pub problem: Problem,
    pub method: Method,
    /// The open rows that a search fills before it splits, and 0 for a job that has no split.
    pub split_rows: u32,
    pub route: Route,
    /// The default wherever the method has only one, so that such a job has one spelling.
    pub edition: Edition,
}

impl Job {
    /// The same job with that edition's pieces.
    pub fn in_edition(self, edition: Edition) -> Self {
        let matters = self.method.algorithm().has_two_editions(&self.problem.board);
        Job { edition: if matters { edition } else { Edition::default() }, ..self }
    }

    /// Whether [`Job::split_rows`] has a meaning. Symmetric solutions have a split of their own.
    pub fn splits(&self) -> bool {
        self.method.abilities().splits() && self.problem.symmetry.is_none()
    }

    /// Whether a request can lead to this job.
    pub fn is_valid(&self) -> bool {
        let Problem { board, unique, symmetry } = self.problem;
        let open = board.open_row_count();
        let splits = if self.splits() { open.min(2)..=open } else { 0..=0 };
        splits.contains(&self.split_rows)
            && !(unique && board.has_restrictions())
            && (symmetry.is_none() || self.method.search().is_some())
    }
}

impl fmt::Display for Job {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}, method {}", self.problem, self.method)?;
        if self.splits() {
            write!(f, ", {} split rows", self.split_rows)?;
        }
        if self.edition == Edition::First {
            write!(f, ", the pieces of formats 1 and 2")?;
        }
        write!(f, ", route {}", self.route)
    }
}
