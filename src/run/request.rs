//! From what a user asks for to a plan: the conflicts between options, and the defaults.

use super::choice;
use super::job::{Job, Problem};
use super::methods::Method;
use super::plan::Plan;
use crate::bounds::MAX_THREADS;
use crate::error::Error;
use crate::simd::Simd;
use crate::work::{Abilities, Device, Edition, Resources, Route};

/// Of a usual core.
const CYCLES_A_SECOND: f64 = 3e9;

/// A search that would take longer is no way out of a lack of memory.
const LONGEST_FALLBACK_SECONDS: f64 = 600.0;

/// Without a checkpoint, a search is split until its pieces take about this long.
const SHORT_PIECE_SECONDS: f64 = 5.0;

/// How many times as long a textbook search takes as the bitmask search.
const TEXTBOOK_SLOWNESS: f64 = 100.0;

/// Beyond this split there are too many pieces to store.
const MOST_SPLIT_ROWS: u32 = 5;

/// A count as it was asked for. `None` leaves a choice to the program.
#[derive(Clone, Debug)]
pub struct Request {
    pub problem: Problem,
    pub method: Option<Method>,
    pub split_rows: Option<u32>,
    pub route: Route,
    pub edition: Option<Edition>,
    /// Whether it names a checkpoint, whose default split is that of every release.
    pub stored: bool,
    /// Whether it counts only some shards, whose method must be that of all others.
    pub sharded: bool,
    pub resources: Resources,
}

impl Request {
    /// For going on with a stored job.
    pub fn of(job: &Job, resources: Resources) -> Self {
        let Job { problem, method, route, edition, .. } = *job;
        let split_rows = job.splits().then_some(job.split_rows);
        let (method, edition, stored, sharded) = (Some(method), Some(edition), true, false);
        Request { problem, method, split_rows, route, edition, stored, sharded, resources }
    }

    /// Refuses options that cannot work, alone or together.
    pub fn check(&self) -> Result<(), Error> {
        let Request { problem, method, resources, .. } = self;
        if let Some(threads) =
            resources.threads.filter(|threads| !(1..=MAX_THREADS).contains(threads))
        {
            return Err(Error::Threads(threads));
        }
        let gpu = (resources.device == Device::Gpu).then_some("--device gpu");
        let block = problem.board.blocked().next().map(|_| "--block");
        let squares = problem.has_fixed_queens().then_some("--place").or(block);
        let symmetry = problem.symmetry.map(|_| "--symmetry");
        let split_rows = self.split_rows.map(|_| "--split-rows");
        let vectors = resources.simd.filter(|&simd| simd != Simd::Portable).map(|_| "--simd");
        let lacking = |ability: fn(&Abilities) -> bool| {
            method.filter(|method| !ability(&method.abilities())).map(Method::option)
        };
        let no_search = method.filter(|method| method.search().is_none()).map(Method::option);
        let pairs = [
            (problem.unique.then_some("--unique"), squares),
            (gpu, lacking(|can| can.gpu)),
            // A GPU implies the colour join, which is no search.
            (lacking(Abilities::splits).or(gpu).or(symmetry), split_rows),
            (no_search.or(gpu), symmetry),
            (gpu, resources.simd.map(|_| "--simd")),
            (lacking(|can| can.vectors), vectors),
        ];
        pairs.into_iter().find_map(|(a, b)| Some(Error::Conflict(a?, b?))).map_or(Ok(()), Err)
    }

    /// The job, with the defaults filled in. For a shard it does not depend on the machine.
    pub fn job(&self) -> Job {
        self.job_by(self.method.unwrap_or_else(|| self.default_method()))
    }

    fn default_method(&self) -> Method {
        let Request { problem: Problem { board, symmetry, .. }, resources, .. } = self;
        if resources.device == Device::Gpu {
            Method::Colour
        } else if symmetry.is_some() || self.split_rows.is_some() {
            Method::Bitmask
        } else if self.sharded || !board.has_restrictions() {
            choice::fastest(board)
        } else if resources.simd.is_some_and(|simd| !simd.has_bytes()) {
            Method::Bitmask
        } else {
            choice::fastest(board)
        }
    }

    fn job_by(&self, method: Method) -> Job {
        let Request { problem, route, edition, .. } = *self;
        let job = Job { problem, method, split_rows: 0, route, edition: Edition::default() };
        let split_rows = match method.abilities().short_piece_rows.filter(|_| job.splits()) {
            Some(rows) => self.split_rows.unwrap_or_else(|| self.default_split(job, rows)),
            None => 0,
        };
        let split_rows = split_rows.min(problem.board.open_row_count());
        Job { split_rows, ..job }.in_edition(edition.unwrap_or_default())
    }

    fn default_split(&self, job: Job, short_piece_rows: u32) -> u32 {
        let board = &job.problem.board;
        let leaving = |rows| board.open_row_count().saturating_sub(rows).clamp(2, MOST_SPLIT_ROWS);
        if self.stored {
            return leaving(short_piece_rows);
        }
        let deepest = leaving(short_piece_rows - 1);
        if deepest == 2 || !board.has_restrictions() {
            return deepest;
        }
        // Fixed queens and blocked squares can leave little to do on many rows.
        let slowness = if job.method == Method::Bitmask { 1.0 } else { TEXTBOOK_SLOWNESS };
        let needed = slowness * self.search_seconds() / SHORT_PIECE_SECONDS;
        let is_enough =
            |&split_rows: &u32| Plan::new(Job { split_rows, ..job }).len() as f64 >= needed;
        (2..deepest).find(is_enough).unwrap_or(deepest)
    }

    /// Roughly the time of the bitmask search, on one core.
    fn search_seconds(&self) -> f64 {
        let board = &self.problem.board;
        let cycles = Method::Bitmask.algorithm().cycles(board).unwrap_or(f64::INFINITY);
        cycles / CYCLES_A_SECOND / if *board == board.mirrored() { 2.0 } else { 1.0 }
    }

    /// Whether a stored job is this same count, by a method that the request allows.
    pub fn can_continue(&self, stored: &Job) -> bool {
        (stored.problem, stored.route) == (self.problem, self.route)
            && self.job_after(stored) == *stored
    }

    /// The job that continues a `stored` one: its method, split and edition stand in for the defaults.
    pub fn job_after(&self, stored: &Job) -> Job {
        let split_rows = self.split_rows.or(stored.splits().then_some(stored.split_rows));
        let (method, edition) =
            (self.method.or(Some(stored.method)), self.edition.or(Some(stored.edition)));
        let resumed = Request { method, split_rows, edition, ..self.clone() };
        if resumed.check().is_ok() { resumed.job() } else { self.job() }
    }

    /// The plan, and why it is not the colour join's if that lacked the memory.
    pub fn plan(&self) -> Result<(Plan, Option<Error>), Error> {
        self.check()?;
        let plan = Plan::new(self.job());
        let Err(shortage) = plan.check_memory(self.resources.memory()) else {
            return Ok((plan, None));
        };
        // Shards on machines with different memories must still agree on the method.
        let is_bound =
            self.method.is_some() || self.resources.device == Device::Gpu || self.sharded;
        let cores = self.resources.threads().min(Resources::usable_cores());
        if is_bound || self.search_seconds() / cores as f64 > LONGEST_FALLBACK_SECONDS {
            return Err(shortage);
        }
        Ok((Plan::new(self.job_by(Method::Bitmask)), Some(shortage)))
    }
}

#[cfg(test)]
mod tests {
    use crate::{Count, Error, Method};

    #[test]
    fn a_search_is_split_at_two_rows_wherever_that_gives_short_pieces() {
        let split =
            |count: Count| count.method(Method::Bitmask).request().unwrap().job().split_rows;
        assert_eq!([8, 20, 21, 22, 24].map(|n| split(Count::new(n))), [2, 2, 3, 4, 5]);
        let far = (0..24u32 * 24).map(|at| (at / 24, at % 24)).filter(|(a, b)| a.abs_diff(*b) > 4);
        assert_eq!(split(far.fold(Count::new(24), |count, (a, b)| count.block(a, b))), 2);
        assert_eq!(split(Count::new(24).block(0, 0)), 5);
    }

    #[test]
    fn only_a_short_search_stands_in_for_the_colour_join() {
        let method = |n| {
            Count::new(n).threads(1).memory(1).request()?.plan().map(|(plan, _)| plan.job.method)
        };
        assert_eq!(method(19), Ok(Method::Bitmask));
        assert!(matches!(method(21), Err(Error::TooLittleMemory { .. })));
    }
}
