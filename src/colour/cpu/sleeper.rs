//! Stands in for the kernels in a simulation. The plans, the memory's division and the schedule are
//! the real ones, but each step sleeps for its expected time.

use std::collections::HashMap;
use std::thread::sleep;
use std::time::Duration;

use fastrand::Rng;
use rayon::prelude::*;

use super::counter::Processor;
use super::schedule::{Begun, Schedule, Step, Steps};
use crate::colour::cost::{Costs, PLANNING};
use crate::colour::math::class::{COLOURS, Unit};
use crate::colour::plan::{Batch, Group, Side, batches};
use crate::error::Error;
use crate::simd::LANES;
use crate::work::{Counter, Feed, PieceHandle};

/// The share of a batch's time that its products take, as at n = 24.
const PRODUCTS: f64 = 0.05;

/// A batch's seconds.
#[derive(Clone)]
pub struct Times {
    planning: f64,
    /// For each group of white, and of black.
    groups: [Vec<f64>; 2],
    /// For each group of white.
    products: f64,
}

pub struct Sleeper<'a> {
    processor: Processor<'a>,
    /// By piece, and by the first unit of the batch. Planning takes a real core, so it is done first.
    times: HashMap<(usize, Unit), Times>,
}

impl<'a> Sleeper<'a> {
    /// It sleeps `pace` seconds for a cycle.
    pub fn new(processor: Processor<'a>, costs: &Costs, pieces: &[usize], pace: f64) -> Self {
        let of_piece = |&number: &usize| {
            let (piece, tuning) = (processor.pieces.get(number), processor.tuning);
            let (limits, units) = (&piece.class.limits, piece.units());
            let units = if limits.class.has_tails() { &units[..] } else { &[] };
            let all = batches(&limits.class, units, processor.allowance.row_sets);
            let pace = pace / all.len() as f64;
            let seconds = COLOURS.map(|colour| pace * costs.of_colour(&piece, colour));
            all.into_iter().map(move |units| {
                let sides = Batch::new(limits, &units, tuning).sides;
                let groups = [0, 1].map(|at| shared(&sides[at], (1.0 - PRODUCTS) * seconds[at]));
                let products = PRODUCTS * (seconds[0] + seconds[1]) / groups[0].len() as f64;
                ((number, units[0]), Times { planning: pace * PLANNING, groups, products })
            })
        };
        let times = pieces.par_iter().flat_map_iter(of_piece).collect();
        Sleeper { processor, times }
    }
}

/// Shares a side's seconds among its groups, by their targets and lanes. The heaviest lanes of a
/// join are taken to need three times as long as the lightest.
fn shared(side: &Side, seconds: f64) -> Vec<f64> {
    let weight = |&group: &Group| {
        let join = &side.joins[group.join];
        let heaviness = 1.5 - group.first_lane as f64 / join.lanes.len() as f64;
        (join.targets.len() * (LANES + side.lanes(group).len())) as f64 * heaviness
    };
    let all: f64 = side.groups.iter().map(weight).sum();
    side.groups.iter().map(|group| seconds * weight(group) / all).collect()
}

fn pass(seconds: f64, handle: &PieceHandle) -> Result<(), Error> {
    sleep(Duration::from_secs_f64(seconds));
    Ok(handle.check()?)
}

impl Steps for Sleeper<'_> {
    type Task = Times;
    type Black = ();
    type Worker = ();

    fn begin(&self, piece: usize, handle: &PieceHandle) -> Result<Begun, Error> {
        self.processor.begin(piece, handle)
    }

    fn plan(&self, piece: usize, units: &[Unit]) -> (Times, [usize; 2]) {
        let times = &self.times[&(piece, units[0])];
        sleep(Duration::from_secs_f64(times.planning));
        (times.clone(), times.groups.each_ref().map(Vec::len))
    }

    fn black(&self, step: Step<Self>, _: Option<()>) -> Result<(), Error> {
        pass(step.task.groups[1][step.group], step.handle)
    }

    fn white(&self, step: Step<Self>) -> Result<(), Error> {
        pass(step.task.groups[0][step.group], step.handle)
    }

    fn multiply(&self, step: Step<Self>, _: &[()]) -> Result<u128, Error> {
        pass(step.task.products, step.handle).map(|()| 0)
    }
}

impl Counter for Sleeper<'_> {
    fn backend(&self) -> String {
        "simulation".into()
    }

    fn threads(&self) -> usize {
        self.processor.threads()
    }

    fn thread_speed(&self) -> f64 {
        self.processor.allowance.thread_speed
    }

    fn peak_memory(&self) -> usize {
        self.processor.peak_memory()
    }

    fn count(&self, piece: usize, handle: &PieceHandle) -> Result<u128, Error> {
        self.processor.count(piece, handle)
    }

    fn count_all(&self, feed: &Feed) {
        let schedule = Schedule::new(self, feed, self.processor.allowance.tables, Vec::new());
        rayon::broadcast(|_| schedule.work(&mut ()));
    }

    fn sample(&self, piece: usize, rng: &mut Rng, handle: &PieceHandle) -> Result<f64, Error> {
        self.processor.sample(piece, rng, handle)
    }
}
