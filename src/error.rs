//! Why a count or a listing failed.

use std::path::PathBuf;

use crate::simd::Simd;
use crate::{MAX_SIZE, MAX_THREADS};

/// Why a count or a listing failed. Squares are `(row, column)`, from 0 at the top left.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The size of the board is not 1 to 32.
    #[error("a size is 1 to {MAX_SIZE}, not {0}")]
    Size(u32),

    /// The number of threads is not 1 to 4096.
    #[error("a thread count is 1 to {MAX_THREADS}, not {0}")]
    Threads(usize),

    /// A square is not on the board.
    #[error("the square {},{} is off the {n}×{n} board, whose rows and columns count from 0", square.0, square.1)]
    #[non_exhaustive]
    OffBoard {
        /// The square.
        square: (u32, u32),
        /// The size of the board.
        n: u32,
    },

    /// A row is not on the board.
    #[error("row {row} is off the {n}×{n} board, whose rows count from 0")]
    #[non_exhaustive]
    RowOffBoard {
        /// The row.
        row: u32,
        /// The size of the board.
        n: u32,
    },

    /// Two fixed queens attack each other.
    #[error("the queens at {},{} and {},{} attack each other", .0.0, .0.1, .1.0, .1.1)]
    Attack((u32, u32), (u32, u32)),

    /// A fixed queen stands on a blocked square.
    #[error("the square {},{} has a queen, and is blocked too", .0.0, .0.1)]
    Blocked((u32, u32)),

    /// Two options cannot work together. Each is named as the method of [`Count`](crate::Count) that
    /// sets it, followed by its value if that matters.
    #[error("`{0}` cannot be used with `{1}`")]
    Conflict(String, String),

    /// A shard was run without a checkpoint, or by [`Count::run`](crate::Count::run).
    #[error("a shard has no count of its own; give it a checkpoint, and call `run_with`")]
    ShardHasNoCount,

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

    /// A search has more pieces than the memory limit can list.
    #[error("the pieces of this search need {} MiB of memory, but may use only {} MiB; allow more, or split fewer rows", needed.div_ceil(1 << 20), limit >> 20)]
    #[non_exhaustive]
    TooManyPieces {
        /// The least limit that would do, in bytes.
        needed: u64,
        /// The limit, in bytes.
        limit: u64,
    },

    /// The operating system would not start the threads.
    #[error("cannot start the threads ({0}); ask for fewer")]
    Spawn(String),

    /// A shard's number is not 1 to the number of shards.
    #[error("there is no shard {number} of {of}; shards count from 1")]
    #[non_exhaustive]
    Shard {
        /// The number that was asked for.
        number: u32,
        /// The number of shards.
        of: u32,
    },

    /// The count was cancelled. A checkpoint holds the pieces that were finished.
    #[error("the count was cancelled")]
    Cancelled,

    /// A check showed that some subtotal is wrong, so there is no count.
    #[error("{0}")]
    Miscount(String),

    /// The system refused memory that was within the limit.
    #[error("the system refused {} MiB of memory; set a lower limit, or split fewer rows", bytes.div_ceil(1 << 20))]
    #[non_exhaustive]
    OutOfMemory {
        /// The size of the allocation that failed.
        bytes: u64,
    },

    /// There is no GPU that could count: no driver, no device, or none new enough.
    #[error("{0}")]
    NoGpu(String),

    /// A GPU failed, or lacks the memory.
    #[error("{0}")]
    Gpu(String),

    /// A checkpoint cannot be read or written, or belongs to another count.
    #[error("{message}")]
    #[non_exhaustive]
    Checkpoint {
        /// The file.
        path: PathBuf,
        /// What is wrong, as a sentence that names the file.
        message: String,
    },

    /// The checkpoints lack some pieces, so there is no count yet.
    #[error("the count is incomplete, with {done} of {pieces} pieces done")]
    #[non_exhaustive]
    Incomplete {
        /// The pieces that they hold.
        done: usize,
        /// The pieces of the whole count.
        pieces: usize,
    },
}

impl Error {
    pub(crate) fn conflict(one: &str, other: &str) -> Self {
        Error::Conflict(one.into(), other.into())
    }
}
