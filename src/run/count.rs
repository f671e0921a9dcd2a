//! The options of a count.

use std::path::PathBuf;

use super::job::{Job, Problem};
use super::methods::Method;
use super::shard::Shards;
use crate::MAX_THREADS;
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
    /// not fit and no method was named, the bitmask search is used, unless that should take over ten
    /// minutes or the count is a shard.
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

    /// For going on with a stored job.
    pub(crate) fn of_job(job: &Job, resources: &Resources) -> Self {
        let count = Count::of(job.problem.board).method(job.method).resources(resources.clone());
        Count { problem: job.problem, split_rows: job.split_rows(), ..count }
    }

    /// Whether it has a checkpoint or needs one.
    pub(crate) fn is_stored(&self) -> bool {
        self.checkpoint.is_some() || self.shards.is_some()
    }

    /// Refuses options that are out of range or cannot work together. Every call that counts or lists
    /// does this first.
    pub fn check(&self) -> Result<(), Error> {
        let Count { problem, fault, method, resources, .. } = self;
        fault.clone().map_or(Ok(()), Err)?;
        if let Some(threads) = resources.threads.filter(|&it| it == 0 || it > MAX_THREADS) {
            return Err(Error::Threads(threads));
        }
        let gpu = (resources.device == Device::Gpu).then_some("device gpu");
        let symmetry = problem.symmetry.map(|_| "symmetry");
        let split_rows = self.split_rows.map(|_| "split_rows");
        let vectors = resources.simd.filter(|&simd| simd != Simd::Portable).map(|_| "simd");
        let name = method.map(|method| format!("method {method}"));
        let unless = |can: fn(Method) -> bool| name.as_deref().filter(|_| !method.is_some_and(can));
        let pairs = [
            (problem.unique.then_some("unique"), problem.restriction()),
            (gpu, unless(|method| method.abilities().gpu)),
            // A GPU implies the colour join, which is no search.
            (unless(|method| method.abilities().splits()).or(gpu).or(symmetry), split_rows),
            (unless(|method| method.search().is_some()).or(gpu), symmetry),
            (gpu, resources.simd.map(|_| "simd")),
            (unless(|method| method.abilities().vectors), vectors),
        ];
        pairs.into_iter().find_map(|(a, b)| Some(Error::conflict(a?, b?))).map_or(Ok(()), Err)
    }
}
