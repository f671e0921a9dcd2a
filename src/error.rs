//! Why a count or a listing was refused.

use crate::Simd;
use crate::board::MAX_SIZE;
use crate::run::MAX_THREADS;

/// Why a count or a listing was refused. Squares are `(row, column)`, from 0 at the top left.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The size of the board is not 1 to 32.
    #[error("a size is 1 to {MAX_SIZE}, not {0}")]
    Size(u32),

    /// The number of threads is not 1 to 4096.
    #[error("a thread count is 1 to {MAX_THREADS}, not {0}")]
    Threads(usize),

    /// A fixed queen is not on the board.
    #[error("the square {},{} is off the {n}×{n} board, whose rows and columns count from 0", square.0, square.1)]
    #[non_exhaustive]
    OffBoard {
        /// The queen's square.
        square: (u32, u32),
        /// The size of the board.
        n: u32,
    },

    /// Two fixed queens attack each other.
    #[error("the queens at {},{} and {},{} attack each other", .0.0, .0.1, .1.0, .1.1)]
    Attack((u32, u32), (u32, u32)),

    /// Two options cannot work together. They are named as on the command line.
    #[error("{0} cannot be used with {1}")]
    Conflict(&'static str, &'static str),

    /// The processor lacks an instruction set that was asked for.
    #[error(
        "this processor lacks the {0} instructions that the method needs; leave the choice to the program"
    )]
    MissingSimd(Simd),

    /// The colour join cannot run within the memory limit.
    #[error("the colour join needs {} MiB of memory for this size, but may use only {} MiB", needed.div_ceil(1 << 20), limit >> 20)]
    #[non_exhaustive]
    TooLittleMemory {
        /// The least limit that would do, in bytes.
        needed: u64,
        /// The limit, in bytes.
        limit: u64,
    },

    /// The operating system would not start the threads.
    #[error("cannot start the threads ({0}); ask for fewer")]
    Spawn(String),
}
