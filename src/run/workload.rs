//! The numbered pieces of a job, and what each should cost.

use super::job::{Job, Problem};
use crate::error::Error;
use crate::search::{SearchPieces, SymmetricPieces, most_pieces, up_to_symmetry};
use crate::work::{BYTES_FOR_A_PIECE, Pieces, Section};

/// The name of the section that has all the pieces of the job's method.
pub const ALL_SOLUTIONS: &str = "all solutions";

/// The pieces of the job's method, followed in a count up to symmetry by those of the symmetric
/// solutions.
pub struct Workload {
    pub job: Job,
    pub pieces: Box<dyn Pieces>,
    pub(super) symmetric: Option<SymmetricPieces>,
}

impl Workload {
    /// Lays out the pieces of a job, which must be valid.
    pub fn new(job: Job) -> Self {
        let Job { problem, method, split_rows, route, edition } = job;
        let Problem { board, unique, symmetry } = problem;
        let pieces = match symmetry.zip(method.search()) {
            Some((turn, search)) => {
                Box::new(SearchPieces::of_turn(search, &board, turn, unique, route))
            }
            None => method.algorithm().pieces(&board, split_rows, route, edition),
        };
        let adds_symmetric = unique && symmetry.is_none();
        Workload {
            job,
            pieces,
            symmetric: adds_symmetric.then(|| SymmetricPieces::new(board, route)),
        }
    }

    /// As [`Workload::new`], but it fails if the system refuses the memory to list a deep split.
    /// Rust would abort.
    pub fn try_new(job: Job) -> Result<Self, Error> {
        let bytes = BYTES_FOR_A_PIECE * most_pieces(&job.problem.board, job.split_rows);
        let mut room = Vec::<u8>::new();
        room.try_reserve_exact(bytes).map_err(|_| Error::OutOfMemory { bytes: bytes as u64 })?;
        // An allocation that nothing uses would be optimised away.
        drop(std::hint::black_box(room));
        Ok(Workload::new(job))
    }

    /// The answer, from the sum of all subtotals. `None` means that the sum is wrong.
    pub(super) fn answer(&self, sum: u128) -> Option<u128> {
        let Problem { board, unique, symmetry } = self.job.problem;
        if unique { up_to_symmetry(board.size(), symmetry, sum) } else { Some(sum) }
    }

    pub fn len(&self) -> usize {
        self.pieces.len() + self.symmetric.as_ref().map_or(0, SymmetricPieces::len)
    }

    /// The symmetric pieces and this one's number among them, if it is one.
    pub(super) fn as_symmetric(&self, piece: usize) -> Option<(&SymmetricPieces, usize)> {
        Some((self.symmetric.as_ref()?, piece.checked_sub(self.pieces.len())?))
    }

    /// A positive number in proportion to a piece's expected work.
    pub fn cost(&self, piece: usize) -> f64 {
        match self.as_symmetric(piece) {
            None => self.pieces.cost(piece),
            Some((pieces, piece)) if self.job.method.abilities().costs_in_cycles => {
                pieces.cost(piece)
            }
            // Next to a search, they are nothing.
            Some(_) => f64::MIN_POSITIVE,
        }
    }

    /// The stretches of pieces whose sum is the same on both routes, the smallest kind first.
    pub fn sections(&self) -> Vec<Section> {
        let mut sections = self.pieces.sections();
        let end = self.pieces.len();
        sections.push(Section { name: ALL_SOLUTIONS.into(), pieces: 0..end });
        sections.push(Section { name: "the symmetric solutions".into(), pieces: end..self.len() });
        sections
    }
}
