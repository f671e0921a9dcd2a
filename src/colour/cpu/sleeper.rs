//! Stands in for the kernels in a simulation. The plans, the memory's division and the schedule are
//! the real ones, but each step sleeps for its expected time.

use std::collections::HashMap;
use std::ops::Range;
use std::thread::sleep;
use std::time::Duration;

use rayon::prelude::*;

use super::schedule::{Stage, Stages};
use crate::colour::cost::{Costs, PLANNING};
use crate::colour::math::class::{COLOURS, Unit};
use crate::colour::pieces::Numbering;
use crate::colour::plan::{self, Batch, Begun, Group, Side, Tuning};
use crate::error::Error;
use crate::simd::LANES;
use crate::work::PieceHandle;

/// The share of a batch's time that its products take, as at n = 24.
const PRODUCTS: f64 = 0.05;

/// The seconds that each step of a batch takes.
#[derive(Clone)]
pub struct Times {
    planning: f64,
    /// The time of each group of white, and of black.
    groups: [Vec<f64>; 2],
    /// The time of multiplying one group of white in one unit.
    products: f64,
    units: usize,
}

/// The times by piece, and by the first unit of the batch. Planning takes a real core, so it is done first.
pub struct Sleeper(HashMap<(usize, Unit), Times>);

impl Sleeper {
    /// A sleeper that takes `pace` seconds for a cycle.
    pub fn new(
        numbering: &Numbering,
        pieces: &[usize],
        row_sets: usize,
        tuning: Tuning,
        pace: f64,
    ) -> Self {
        let costs = &Costs::new(numbering);
        let of_piece = |&number: &usize| {
            let piece = numbering.get(number);
            let all = match plan::begin(&piece, row_sets, &PieceHandle::unwatched()) {
                Ok(Begun::Batches(all)) => all,
                _ => Vec::new(),
            };
            let limits = &piece.class.limits;
            let pace = pace / all.len() as f64;
            let seconds = COLOURS.map(|colour| pace * costs.of_colour(&piece, colour));
            all.into_iter().map(move |units| {
                let sides = Batch::new(limits, &units, tuning).sides;
                let groups = [0, 1].map(|at| shared(&sides[at], (1.0 - PRODUCTS) * seconds[at]));
                let products =
                    PRODUCTS * (seconds[0] + seconds[1]) / (groups[0].len() * units.len()) as f64;
                (
                    (number, units[0]),
                    Times { planning: pace * PLANNING, groups, products, units: units.len() },
                )
            })
        };
        Sleeper(pieces.par_iter().flat_map_iter(of_piece).collect())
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

fn sleep_through(seconds: f64, handle: &PieceHandle) -> Result<(), Error> {
    sleep(Duration::from_secs_f64(seconds));
    Ok(handle.check()?)
}

impl Stages for Sleeper {
    type Task = Times;
    type Black = ();
    type Worker = ();

    fn plan(&self, piece: usize, units: &[Unit]) -> (Times, [usize; 2]) {
        let mut times = self.0[&(piece, units[0])].clone();
        // The units of a twin are taken to cost as much as the piece's own.
        let factor = units.len() as f64 / times.units as f64;
        times.groups.iter_mut().flatten().for_each(|seconds| *seconds *= factor);
        sleep(Duration::from_secs_f64(times.planning));
        let groups = times.groups.each_ref().map(Vec::len);
        (times, groups)
    }

    fn black(&self, stage: Stage<Self>, _: Option<()>) -> Result<(), Error> {
        sleep_through(stage.task.groups[1][stage.group], stage.handle)
    }

    fn white(&self, stage: Stage<Self>) -> Result<(), Error> {
        sleep_through(stage.task.groups[0][stage.group], stage.handle)
    }

    fn multiply(&self, stage: Stage<Self>, _: &[()], units: Range<usize>) -> Result<u128, Error> {
        sleep_through(stage.task.products * units.len() as f64, stage.handle).map(|()| 0)
    }
}
