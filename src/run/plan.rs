//! The numbered pieces of a job, and what each should cost.

use std::ops::Range;

use super::{Job, Method};
use crate::bitmask::symmetric;
use crate::colour;
use crate::search::{Counter, Split};

pub(super) enum Main {
    Search(Split),
    Colour(colour::Pieces),
}

/// The pieces of the job's method, followed by those of the symmetric solutions for `--unique`.
pub struct Plan {
    pub job: Job,
    pub(super) main: Main,
    pub(super) symmetric: Option<symmetric::Pieces>,
}

impl Plan {
    pub fn new(job: Job) -> Self {
        let board = job.problem.board;
        let main = match job.method {
            Method::Colour => Main::Colour(colour::Pieces::new(board.size(), job.route)),
            _ => Main::Search(Split::new(board, job.split_rows, job.route)),
        };
        Plan {
            job,
            main,
            symmetric: job.problem.unique.then(|| symmetric::Pieces::new(board.size(), job.route)),
        }
    }

    pub fn colour(&self) -> Option<&colour::Pieces> {
        match &self.main {
            Main::Colour(pieces) => Some(pieces),
            Main::Search(_) => None,
        }
    }

    fn main_len(&self) -> usize {
        match &self.main {
            Main::Search(split) => split.len(),
            Main::Colour(pieces) => pieces.len(),
        }
    }

    pub fn len(&self) -> usize {
        self.main_len() + self.symmetric.as_ref().map_or(0, symmetric::Pieces::len)
    }

    /// The symmetric pieces and this one's number among them, if it is one.
    pub(super) fn as_symmetric(&self, piece: usize) -> Option<(&symmetric::Pieces, usize)> {
        Some((self.symmetric.as_ref()?, piece.checked_sub(self.main_len())?))
    }

    /// A positive number in proportion to a piece's expected work.
    pub fn cost(&self, piece: usize) -> f64 {
        match (&self.main, self.as_symmetric(piece)) {
            (Main::Colour(pieces), None) => pieces.cost(piece),
            (Main::Colour(_), Some((pieces, piece))) => pieces.cost(piece),
            (Main::Search(split), None) => Counter::breadth(&split.board(piece)),
            // Next to a search, they are nothing.
            (Main::Search(_), Some(_)) => f64::MIN_POSITIVE,
        }
    }

    /// Named stretches of pieces whose sum is the same on both routes.
    pub fn parts(&self) -> Vec<(String, Range<usize>)> {
        let classes = self.colour().into_iter().flat_map(colour::Pieces::classes);
        let mut parts = Vec::from_iter(
            classes.map(|(white, pieces)| (format!("the class with {white} white queens"), pieces)),
        );
        parts.push(("all solutions".into(), 0..self.main_len()));
        parts.push(("the symmetric solutions".into(), self.main_len()..self.len()));
        parts
    }
}
