//! What is counted, and how. A job fixes its pieces for good, whatever machine counts them.

use std::fmt;

use super::methods::Method;
use crate::board::{Board, Symmetry};
use crate::work::{Edition, Route};

/// What a count is asked: a board, and which of its solutions count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// The size, the fixed queens and the blocked squares.
    pub board: Board,
    /// Whether solutions that differ by a rotation or a reflection count once.
    pub unique: bool,
    /// Counts only the solutions that this turn leaves unchanged.
    pub symmetry: Option<Symmetry>,
}

impl Problem {
    /// The first of the problem's options that names a square, if there is one.
    pub(crate) fn restriction(&self) -> Option<&'static str> {
        if self.board.white_rows().is_some() {
            return Some("white_rows");
        }
        if self.board.queens().next().is_some() {
            return Some("place");
        }
        if self.board.blocked().next().is_some() {
            return Some("block");
        }
        None
    }

    /// The ways to give each open row a column of its own.
    pub(crate) fn most_solutions(&self) -> u128 {
        (1..=u128::from(self.board.open_row_count())).product()
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "n = {}{}", self.board.size(), if self.unique { ", unique" } else { "" })?;
        self.board
            .queens()
            .try_for_each(|(row, column)| write!(f, ", a queen on {row},{column}"))?;
        if let Some(rows) = self.board.white_rows() {
            write!(f, ", white rows {rows:?}")?;
        }
        for (row, column) in self.board.blocked_beyond_white_rows() {
            write!(f, ", {row},{column} blocked")?;
        }
        self.symmetry.map_or(Ok(()), |turn| write!(f, ", unchanged by a {} turn", turn.name()))
    }
}

/// A problem, and all that decides its pieces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Job {
    /// What is counted.
    pub problem: Problem,
    /// The method that counts the problem.
    pub method: Method,
    /// The rows that a search fills before it splits, or 0 for a job that has no split.
    pub(crate) split_rows: u32,
    /// Which of the two ways to the count the job takes.
    pub route: Route,
    /// The edition of the pieces. It is the default wherever the method has only one, so that such
    /// a job has one spelling.
    pub edition: Edition,
}

impl Job {
    /// The same job with that edition's pieces.
    pub(crate) fn in_edition(self, edition: Edition) -> Self {
        let matters = self.method.algorithm().has_two_editions(&self.problem.board);
        Job { edition: if matters { edition } else { Edition::default() }, ..self }
    }

    /// The open rows that a search fills before it splits, unless the job has no split.
    pub fn split_rows(&self) -> Option<u32> {
        self.splits().then_some(self.split_rows)
    }

    /// Whether the job has a split into rows. Symmetric solutions are split in a way of their own.
    pub(crate) fn splits(&self) -> bool {
        self.method.abilities().splits() && self.problem.symmetry.is_none()
    }

    /// Whether a count can lead to this job.
    pub(crate) fn is_valid(&self) -> bool {
        let Problem { board, unique, symmetry } = self.problem;
        if unique && board.has_restrictions() {
            return false;
        }
        if symmetry.is_some() && self.method.search().is_none() {
            return false;
        }
        let open = board.open_row_count();
        let splits = if self.splits() { open.min(2)..=open } else { 0..=0 };
        splits.contains(&self.split_rows)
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
