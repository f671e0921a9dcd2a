//! From what a user asks for to a plan: the conflicts between options, and the defaults.

use super::choice;
use super::job::{Job, Problem};
use super::methods::Method;
use super::plan::Plan;
use crate::bounds::MAX_THREADS;
use crate::error::Error;
use crate::simd::Simd;
use crate::work::{Abilities, Device, Edition, Resources, Route};

/// A count as it was asked for. `None` leaves a choice to the program.
#[derive(Clone, Debug)]
pub struct Request {
    pub problem: Problem,
    pub method: Option<Method>,
    pub split_rows: Option<u32>,
    pub route: Route,
    /// Whether the pieces will be stored, so that they should be short, and alike on all machines.
    pub stored: bool,
    /// Whether it counts only some shards, whose method must be that of all others.
    pub sharded: bool,
    pub resources: Resources,
}

impl Request {
    /// For going on with a stored job.
    pub fn of(job: &Job, resources: Resources) -> Self {
        let Job { problem, method, route, .. } = *job;
        let split_rows = job.splits().then_some(job.split_rows);
        let (method, stored, sharded) = (Some(method), true, false);
        Request { problem, method, split_rows, route, stored, sharded, resources }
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
            choice::lasting(board)
        } else if resources.simd.is_some_and(|simd| !simd.has_bytes()) {
            Method::Bitmask
        } else {
            choice::fastest(board)
        }
    }

    /// The method that the same request would get if it were not for some shards, if that differs.
    pub fn faster_without_shards(&self) -> Option<Method> {
        let free = self.sharded.then(|| Request { sharded: false, ..self.clone() }.job().method);
        free.filter(|&free| free != self.job().method)
    }

    fn job_by(&self, method: Method) -> Job {
        let open = self.problem.board.open_row_count();
        let short_piece_rows =
            method.abilities().short_piece_rows.filter(|_| self.problem.symmetry.is_none());
        let split_rows = short_piece_rows.map_or(0, |short_piece_rows| {
            // Beyond five split rows there are too many pieces to store.
            let short = open.saturating_sub(short_piece_rows).clamp(2, 5);
            self.split_rows.unwrap_or(if self.stored { short } else { 2 }).min(open)
        });
        Job {
            problem: self.problem,
            method,
            split_rows,
            route: self.route,
            edition: Edition::default(),
        }
    }

    /// The job that continues a `stored` one: its method, split and edition stand in for the defaults.
    pub fn job_after(&self, stored: &Job) -> Job {
        let split_rows = self.split_rows.or(stored.splits().then_some(stored.split_rows));
        let resumed =
            Request { method: self.method.or(Some(stored.method)), split_rows, ..self.clone() };
        if resumed.check().is_ok() { resumed.job().in_edition(stored.edition) } else { self.job() }
    }

    /// The plan, and why it is not the colour join's if that lacked the memory.
    pub fn plan(&self) -> Result<(Plan, Option<Error>), Error> {
        self.check()?;
        let plan = Plan::new(self.job());
        let Err(shortage) = plan.check_memory(self.resources.memory()) else {
            return Ok((plan, None));
        };
        // Shards on machines with different memories must still agree on the method.
        let may_differ = self.stored && self.resources.memory.is_none();
        if self.method.is_some() || self.resources.device == Device::Gpu || may_differ {
            return Err(shortage);
        }
        Ok((Plan::new(self.job_by(Method::Bitmask)), Some(shortage)))
    }
}
