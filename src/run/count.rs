//! The options of a count.

use std::path::PathBuf;

use super::conflicts;
use super::job::Problem;
use super::methods::Method;
use super::shard::Shards;
use crate::board::{Board, Symmetry};
use crate::error::Error;
use crate::simd::Simd;
use crate::work::{Cancel, Device, Edition, Resources, Route};

/// A count with options.
///
/// ```
/// use nqueens::{Count, Method};
///
/// assert_eq!(Count::new(12).method(Method::Colour).threads(2).run()?, 14_200);
/// assert_eq!(Count::new(8).unique(true).run()?, 12);
/// assert_eq!(Count::new(8).place(0, 0).run()?, 4);
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "nothing is counted until `run` is called"]
pub struct Count {
    pub(crate) problem: Problem,
    /// The first option that was out of range. It is told when the count is used.
    pub(super) fault: Option<Error>,
    pub(crate) method: Option<Method>,
    pub(crate) split_rows: Option<u32>,
    pub(crate) route: Route,
    pub(crate) edition: Option<Edition>,
    pub(crate) resources: Resources,
    pub(crate) checkpoint: Option<PathBuf>,
    pub(crate) shards: Option<Shards>,
}

impl Count {
    /// All solutions of an n × n board, by the fastest method, on every core.
    pub fn new(n: u32) -> Self {
        let stand_in = Board::new(1, &[]).expect("1 is a size");
        Count::of(stand_in).with_board(Board::new(n, &[]))
    }

    /// The solutions that complete a board.
    pub fn of(board: Board) -> Self {
        Count {
            problem: Problem { board, unique: false, symmetry: None },
            fault: None,
            method: None,
            split_rows: None,
            route: Route::First,
            edition: None,
            resources: Resources::default(),
            checkpoint: None,
            shards: None,
        }
    }

    pub(super) fn with_board(mut self, board: Result<Board, Error>) -> Self {
        match board {
            Ok(board) => self.problem.board = board,
            Err(fault) => self.fault = self.fault.or(Some(fault)),
        }
        self
    }

    /// Fixes a queen, so that only the completions are counted. Rows and columns count from 0.
    pub fn place(self, row: u32, column: u32) -> Self {
        let board = self.problem.board.with_queen((row, column));
        self.with_board(board)
    }

    /// Allows no queen on this square.
    pub fn block(self, row: u32, column: u32) -> Self {
        let board = self.problem.board.with_blocked(&[(row, column)]);
        self.with_board(board)
    }

    /// Counts only the solutions that this turn leaves unchanged.
    pub fn symmetry(mut self, symmetry: Symmetry) -> Self {
        self.problem.symmetry = Some(symmetry);
        self
    }

    /// Counts solutions that differ by a rotation or a reflection once.
    pub fn unique(mut self, unique: bool) -> Self {
        self.problem.unique = unique;
        self
    }

    /// Counts by this method.
    pub fn method(mut self, method: Method) -> Self {
        self.method = Some(method);
        self
    }

    /// Uses this many threads, from 1 to 4096.
    pub fn threads(mut self, threads: usize) -> Self {
        self.resources.threads = Some(threads);
        self
    }

    /// Uses this instruction set.
    pub fn simd(mut self, simd: Simd) -> Self {
        self.resources.simd = Some(simd);
        self
    }

    /// Uses at most this many bytes, and not half of the machine's memory. If the colour join does
    /// not fit, a short bitmask search may stand in, which
    /// [`Notice::FellBack`](crate::Notice::FellBack) tells.
    pub fn memory(mut self, bytes: u64) -> Self {
        self.resources.memory = Some(bytes);
        self
    }

    /// Counts on this device.
    pub fn device(mut self, device: Device) -> Self {
        self.resources.device = device;
        self
    }

    /// Ends with [`Error::Cancelled`] soon after `cancel` is used, from any thread.
    ///
    /// ```
    /// use nqueens::{Cancel, Count, Error};
    ///
    /// let cancel = Cancel::new();
    /// let count = Count::new(22).cancel_on(&cancel);
    /// let counting = std::thread::spawn(move || count.run());
    /// cancel.cancel();
    /// assert_eq!(counting.join().unwrap(), Err(Error::Cancelled));
    /// ```
    pub fn cancel_on(mut self, cancel: &Cancel) -> Self {
        self.resources.cancel = cancel.clone();
        self
    }

    /// Records finished pieces in this file, and resumes from those that it holds, by the file's
    /// own method. The `nqueens` command reads and writes the same files.
    #[cfg(feature = "checkpoint")]
    pub fn checkpoint(mut self, path: impl Into<PathBuf>) -> Self {
        self.checkpoint = Some(path.into());
        self
    }

    /// Counts only shard `number` of `of`, counted from 1. Run it with [`Count::run_with`] and a
    /// checkpoint of its own; [`merge`](crate::merge) adds those up. A new shard takes the method and
    /// the pieces of the same count in its checkpoint's folder.
    #[cfg(feature = "checkpoint")]
    pub fn shard(self, number: u32, of: u32) -> Self {
        match Shards::one(number, of) {
            Ok(shard) => self.shards(shard),
            Err(fault) => self.with_board(Err(fault)),
        }
    }

    /// As [`Count::shard`], with several shards in one checkpoint.
    #[cfg(feature = "checkpoint")]
    pub fn shards(self, shards: Shards) -> Self {
        Count { shards: Some(shards), ..self }
    }

    /// Sets the threads, the instruction set, the memory, the device and the [`Cancel`] at once.
    pub fn resources(self, resources: Resources) -> Self {
        Count { resources, ..self }
    }

    /// Has a search fill this many rows before it splits: at least 2, and at most the open rows.
    pub fn split_rows(self, rows: u32) -> Self {
        Count { split_rows: Some(rows.max(2)), ..self }
    }

    /// Counts by this route. See [`Outcome::confirm`](crate::Outcome::confirm).
    pub fn route(self, route: Route) -> Self {
        Count { route, ..self }
    }

    /// Counts these pieces, whichever the other shards in the folder have.
    pub fn edition(self, edition: Edition) -> Self {
        Count { edition: Some(edition), ..self }
    }

    /// Whether the count has a checkpoint or needs one.
    pub(crate) fn is_stored(&self) -> bool {
        self.checkpoint.is_some() || self.shards.is_some()
    }

    /// Refuses options that are out of range or cannot work together. Every call that counts or lists
    /// does this first.
    pub fn check(&self) -> Result<(), Error> {
        if let Some(fault) = &self.fault {
            return Err(fault.clone());
        }
        let has_split = self.split_rows.is_some();
        conflicts::check_problem(&self.problem, self.method, has_split)?;
        conflicts::check_resources(&self.resources, &self.problem, self.method, has_split)
    }
}
