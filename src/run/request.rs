//! From what a user asks for to a plan: the conflicts between options, and the defaults.

use super::{Device, Job, MAX_THREADS, Method, Plan, Problem, Resources, Route};
use crate::colour::Allowance;
use crate::{Error, Simd};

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
    pub fn new(problem: Problem) -> Self {
        Request {
            problem,
            method: None,
            split_rows: None,
            route: Route::First,
            stored: false,
            resources: Resources::default(),
        }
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
        let colour = method.filter(|&method| method == Method::Colour).map(Method::option);
        let textbook =
            method.filter(|method| matches!(method, Method::Iterative | Method::Recursive));
        let pairs = [
            (problem.unique.then_some("--unique"), self.has_fixed_queens().then_some("--place")),
            (colour.or(gpu), self.needs_search()),
            (gpu, resources.simd.map(|_| "--simd")),
            (
                textbook.map(Method::option),
                resources.simd.filter(|&simd| simd != Simd::Portable).map(|_| "--simd"),
            ),
        ];
        pairs.into_iter().find_map(|(a, b)| Some(Error::Conflict(a?, b?))).map_or(Ok(()), Err)
    }

    fn has_fixed_queens(&self) -> bool {
        self.problem.board.queens().next().is_some()
    }

    /// An option that the colour join cannot serve.
    fn needs_search(&self) -> Option<&'static str> {
        let search = self.method.filter(|&method| method != Method::Colour).map(Method::option);
        search
            .or(self.has_fixed_queens().then_some("--place"))
            .or(self.split_rows.map(|_| "--split-rows"))
    }

    /// The job, with the defaults filled in. It does not depend on the machine.
    pub fn job(&self) -> Job {
        let large = self.problem.board.size() >= SMALLEST_FOR_COLOUR;
        let colour = self.resources.device == Device::Gpu || large && self.needs_search().is_none();
        self.job_by(self.method.unwrap_or(if colour { Method::Colour } else { Method::Bitmask }))
    }

    fn job_by(&self, method: Method) -> Job {
        let open = self.problem.board.open_row_count();
        // With this many rows left, a piece takes a minute or so at most. Beyond five split rows
        // there are too many pieces to store.
        let short =
            open.saturating_sub(if method == Method::Bitmask { 19 } else { 16 }).clamp(2, 5);
        let rows = self.split_rows.unwrap_or(if self.stored { short } else { 2 });
        let split_rows = if method == Method::Colour { 0 } else { rows.min(open) };
        Job { problem: self.problem, method, split_rows, route: self.route }
    }

    /// The job that continues a `stored` one: its method and split stand in for the defaults.
    pub fn job_after(&self, stored: &Job) -> Job {
        let split_rows =
            self.split_rows.or((stored.method != Method::Colour).then_some(stored.split_rows));
        let resumed =
            Request { method: self.method.or(Some(stored.method)), split_rows, ..self.clone() };
        if resumed.check().is_ok() { resumed.job() } else { self.job() }
    }

    /// The plan, and why it is not the colour join's if that lacked the memory.
    pub fn plan(&self) -> Result<(Plan, Option<Error>), Error> {
        self.check()?;
        let plan = Plan::new(self.job());
        let Some(pieces) = plan.colour() else { return Ok((plan, None)) };
        let Err(shortage) = Allowance::new(pieces, self.resources.memory(), 1) else {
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
