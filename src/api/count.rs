//! The options of a count.

use std::path::PathBuf;

use crate::board::{Board, Square, Symmetry};
use crate::error::Error;
use crate::run::{Cancel, Method, Problem, Request, Shards};
use crate::simd::Simd;
use crate::work::{Device, Edition, Resources, Route};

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
    n: u32,
    queens: Vec<Square>,
    blocked: Vec<Square>,
    unique: bool,
    symmetry: Option<Symmetry>,
    method: Option<Method>,
    split_rows: Option<u32>,
    route: Route,
    edition: Option<Edition>,
    resources: Resources,
    pub(super) checkpoint: Option<PathBuf>,
    pub(super) shards: Option<Result<Shards, Error>>,
    pub(super) cancel: Cancel,
}

impl Count {
    /// All solutions of an n × n board, by the fastest method, on every core.
    pub fn new(n: u32) -> Self {
        Count {
            n,
            queens: Vec::new(),
            blocked: Vec::new(),
            unique: false,
            symmetry: None,
            method: None,
            split_rows: None,
            route: Route::First,
            edition: None,
            resources: Resources::default(),
            checkpoint: None,
            shards: None,
            cancel: Cancel::new(),
        }
    }

    /// Fixes a queen, so that only the completions are counted. Rows and columns count from 0.
    pub fn place(mut self, row: u32, column: u32) -> Self {
        self.queens.push((row, column));
        self
    }

    /// Allows no queen on this square.
    pub fn block(mut self, row: u32, column: u32) -> Self {
        self.blocked.push((row, column));
        self
    }

    /// Counts only the solutions that this turn leaves unchanged.
    pub fn symmetry(mut self, symmetry: Symmetry) -> Self {
        self.symmetry = Some(symmetry);
        self
    }

    /// Counts solutions that differ by a rotation or a reflection once.
    pub fn unique(mut self, unique: bool) -> Self {
        self.unique = unique;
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
        self.cancel = cancel.clone();
        self
    }

    /// Records finished pieces in this file, and resumes from those that it holds, by the file's
    /// own method. The `nqueens` command reads and writes the same files.
    #[cfg(feature = "checkpoint")]
    pub fn checkpoint(mut self, path: impl Into<PathBuf>) -> Self {
        self.checkpoint = Some(path.into());
        self
    }

    /// Counts only part `number` of `of`, counted from 1. Run it with [`Count::run_with`] and a
    /// checkpoint of its own; [`merge`](crate::merge) adds those up. A new shard takes the method and
    /// the pieces of the same count in its checkpoint's folder.
    #[cfg(feature = "checkpoint")]
    pub fn shard(mut self, number: u32, of: u32) -> Self {
        self.shards = Some(Shards::one(number, of));
        self
    }

    /// With a board's fixed queens and blocked squares in place of its own.
    pub(crate) fn board(self, board: &Board) -> Self {
        Count { queens: board.queens().collect(), blocked: board.blocked().collect(), ..self }
    }

    pub(crate) fn shards(mut self, shards: Shards) -> Self {
        self.shards = Some(Ok(shards));
        self
    }

    pub(crate) fn resources(mut self, resources: Resources) -> Self {
        self.resources = resources;
        self
    }

    pub(crate) fn split_rows(mut self, rows: u32) -> Self {
        self.split_rows = Some(rows);
        self
    }

    pub(crate) fn route(mut self, route: Route) -> Self {
        self.route = route;
        self
    }

    pub(crate) fn edition(mut self, edition: Edition) -> Self {
        self.edition = Some(edition);
        self
    }

    /// What was asked for, not yet checked for conflicts.
    pub(crate) fn request(&self) -> Result<Request, Error> {
        Ok(Request {
            problem: Problem {
                board: Board::new(self.n, &self.queens)?.with_blocked(&self.blocked)?,
                unique: self.unique,
                symmetry: self.symmetry,
            },
            method: self.method,
            split_rows: self.split_rows,
            route: self.route,
            edition: self.edition,
            stored: self.checkpoint.is_some() || self.shards.is_some(),
            sharded: self.shards.is_some(),
            resources: self.resources.clone(),
        })
    }
}
