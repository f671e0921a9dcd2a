//! From what a user asks for to a plan: the conflicts between options, and the defaults.

use super::job::{Job, Problem};
use super::methods::Method;
use super::plan::Plan;
use crate::bounds::MAX_THREADS;
use crate::error::Error;
use crate::simd::Simd;
use crate::work::{Abilities, Device, Resources, Route};

/// Below this size the bitmask search is done before the colour join has built its lists.
const SMALLEST_FOR_COLOUR: u32 = 14;

/// A count as it was asked for. `None` leaves a choice to the program.
#[derive(Clone, Debug)]
pub struct Request {
    pub problem: Problem,
    pub method: Option<Method>,
    pub split_rows: Option<u32>,
    pub route: Route,
    /// Whether the pieces will be stored, so that they should be short, and alike on all machines.
    pub stored: bool,
    pub resources: Resources,
}

impl Request {
    /// For going on with a stored job.
    pub fn of(job: &Job, resources: Resources) -> Self {
        let Job { problem, method, route, .. } = *job;
        let split_rows = method.abilities().splits().then_some(job.split_rows);
        Request { problem, method: Some(method), split_rows, route, stored: true, resources }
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
        let place = problem.has_fixed_queens().then_some("--place");
        let split_rows = self.split_rows.map(|_| "--split-rows");
        let vectors = resources.simd.filter(|&simd| simd != Simd::Portable).map(|_| "--simd");
        let lacking = |ability: fn(&Abilities) -> bool| {
            method.filter(|method| !ability(&method.abilities())).map(Method::option)
        };
        // Where no method is named, a GPU implies the colour join.
        let gpu_lacking =
            |ability: fn(&Abilities) -> bool| gpu.filter(|_| !ability(&Method::Colour.abilities()));
        let pairs = [
            (problem.unique.then_some("--unique"), place),
            (gpu, lacking(|can| can.gpu)),
            (lacking(|can| can.fixed_queens).or(gpu_lacking(|can| can.fixed_queens)), place),
            (lacking(Abilities::splits).or(gpu_lacking(Abilities::splits)), split_rows),
            (gpu, resources.simd.map(|_| "--simd")),
            (lacking(|can| can.vectors), vectors),
        ];
        pairs.into_iter().find_map(|(a, b)| Some(Error::Conflict(a?, b?))).map_or(Ok(()), Err)
    }

    /// The job, with the defaults filled in. It does not depend on the machine.
    pub fn job(&self) -> Job {
        let suits_colour = self.problem.board.size() >= SMALLEST_FOR_COLOUR
            && !self.problem.has_fixed_queens()
            && self.split_rows.is_none();
        let colour = suits_colour || self.resources.device == Device::Gpu;
        self.job_by(self.method.unwrap_or(if colour { Method::Colour } else { Method::Bitmask }))
    }

    fn job_by(&self, method: Method) -> Job {
        let open = self.problem.board.open_row_count();
        let split_rows = method.abilities().short_piece_rows.map_or(0, |short_piece_rows| {
            // Beyond five split rows there are too many pieces to store.
            let short = open.saturating_sub(short_piece_rows).clamp(2, 5);
            self.split_rows.unwrap_or(if self.stored { short } else { 2 }).min(open)
        });
        Job { problem: self.problem, method, split_rows, route: self.route }
    }

    /// The job that continues a `stored` one: its method and split stand in for the defaults.
    pub fn job_after(&self, stored: &Job) -> Job {
        let split_rows =
            self.split_rows.or(stored.method.abilities().splits().then_some(stored.split_rows));
        let resumed =
            Request { method: self.method.or(Some(stored.method)), split_rows, ..self.clone() };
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
        let may_differ = self.stored && self.resources.memory.is_none();
        if self.method.is_some() || self.resources.device == Device::Gpu || may_differ {
            return Err(shortage);
        }
        Ok((Plan::new(self.job_by(Method::Bitmask)), Some(shortage)))
    }
}
