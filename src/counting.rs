//! The library's way to count.

use crate::board::{Board, Square};
use crate::run::{self, Backend, Fault, Problem, Request, Resources};
use crate::{Error, Method, Simd};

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
    unique: bool,
    method: Option<Method>,
    resources: Resources,
}

impl Count {
    /// All solutions of an n × n board, by the fastest method, on every core.
    pub fn new(n: u32) -> Self {
        Count {
            n,
            queens: Vec::new(),
            unique: false,
            method: None,
            resources: Resources::default(),
        }
    }

    /// Fixes a queen, so that only the completions are counted. Rows and columns count from 0.
    pub fn place(mut self, row: u32, column: u32) -> Self {
        self.queens.push((row, column));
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
    /// not fit and no method was named, the bitmask search is used.
    pub fn memory(mut self, bytes: u64) -> Self {
        self.resources.memory = Some(bytes);
        self
    }

    /// Counts, and returns when the count is done.
    ///
    /// # Errors
    ///
    /// If an option is out of range, if two cannot work together, or if the machine cannot do what
    /// was asked. All of these are found before the counting starts.
    pub fn run(&self) -> Result<u128, Error> {
        let problem = Problem { board: Board::new(self.n, &self.queens)?, unique: self.unique };
        let request = Request {
            method: self.method,
            resources: self.resources.clone(),
            ..Request::new(problem)
        };
        let (plan, _) = request.plan()?;
        match Backend::new(&plan, &request.resources)
            .and_then(|backend| run::count(&backend, |_| Ok(())))
        {
            Ok((count, _)) => Ok(count),
            Err(Fault::Refused(error)) => Err(error),
            Err(fault) => unreachable!(
                "nothing stops this run, it uses no GPU, and its pieces add up: {fault}"
            ),
        }
    }
}
