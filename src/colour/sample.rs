//! Times samples of the colour join, for estimates and for the benchmark.

use std::time::Instant;

use fastrand::Rng;

use super::batch::{Detached, Workspace};
use super::class::{COLOURS, Colour};
use super::engine::{Engine, SMALLEST_FAST};
use super::pieces::Pieces;
use crate::run::{Fault, Meter, Pulse, Route};
use crate::simd::Simd;

/// A batch that should take more cycles than this is not timed whole.
const LONGEST_WHOLE: f64 = 2e8;

fn seconds<T, E>(work: impl FnOnce() -> Result<T, E>) -> Result<f64, E> {
    let began = Instant::now();
    work()?;
    Ok(began.elapsed().as_secs_f64())
}

impl Engine<'_> {
    /// Estimates a piece's seconds from one of its batches. A long batch is sampled in turn: only
    /// the queries with their first queen in one column are built and joined.
    pub fn sample(&self, number: usize, rng: &mut Rng, pulse: &Pulse) -> Result<f64, Fault> {
        let piece = self.lists.pieces.get(number);
        let (limits, places) = (&piece.section.limits, Vec::from_iter(piece.units()));
        if limits.class.n < SMALLEST_FAST || places.is_empty() {
            return seconds(|| self.count(number, pulse));
        }
        let batch = rng.choice(self.batches(&piece, &places)).expect("there are units");
        let (qs, shapes) = (
            Vec::from_iter(batch.iter().map(|&place| piece.qs[place])),
            COLOURS.map(|colour| self.shapes(&piece, colour)),
        );
        let shape = |colour: Colour, unit: usize| shapes[colour as usize][batch[unit]];

        let began = Instant::now();
        let mut lists = Detached::new(limits, piece.p, &qs, shape, Some(0), pulse)?;
        let indexing = began.elapsed().as_secs_f64();
        let mut workspace = Workspace::default();
        let mut join = |lists: &Detached| {
            seconds(|| lists.with_batch(pulse, |batch| self.count_batch(batch, &mut workspace)))
        };
        // The first join pays for fresh memory, and the second shows the cost without queries.
        join(&lists)?;
        let bare = join(&lists)?;

        let batches = places.len() as f64 / batch.len() as f64;
        let columns = limits.class.n / 2;
        let thinned = self.lists.pieces.cost(number) / batches > LONGEST_WHOLE;
        let (column, scale) = if thinned {
            (Some(1 << rng.u32(..columns)), f64::from(limits.class.n) / 2.0)
        } else {
            (None, 1.0)
        };
        let listing = scale * seconds(|| lists.set_units(&qs, shape, column, pulse))?;
        let joining = bare + scale * (join(&lists)? - bare).max(0.0);

        let allowance = &self.lists.allowance.classes[piece.class_place];
        let runs = piece.section.len() / limits.ps.len();
        let indexings = if allowance.keeps_indexes { 1.0 / runs as f64 } else { 1.0 };
        let listings = allowance.rebuilt_queries.max(1.0 / limits.ps.len() as f64);
        Ok(indexings * indexing + batches * (listings * listing + joining))
    }
}

/// Joins the units of every `one_in`-th p and q one at a time, without the time to build their
/// lists. Returns each class's white queens, and its core-seconds as projected by cells. The size
/// is 6 to 32.
pub fn time_sample(n: u32, one_in: usize) -> Vec<(u32, f64)> {
    const NO_STOP: &str = "nothing stops a sample";
    let simd = Simd::fastest(Simd::has_bytes);
    let meter = Meter::default();
    let pulse = meter.pulse(0.0);
    let every = |len: usize| (one_in.min(len) / 2..len).step_by(one_in);
    let mut classes = Vec::new();
    for section in &Pieces::new(n, Route::First).sections {
        let (limits, mut workspace) = (&section.limits, Workspace::default());
        let cells = |p| (limits.s.limit(p) * limits.t.limit(p)) as f64;
        let (mut spent, mut sampled) = (0.0, 0.0);
        for p in every(limits.ps.len()).map(|place| limits.ps[limits.ps.len() - 1 - place]) {
            for q in every(limits.t.sets.len())
                .map(|rank| limits.t.sets[rank])
                .filter(|&q| limits.counts_unit(p, q))
            {
                let shape = |colour, _| section.model.shapes(limits, colour, &[q], 1)[0];
                let lists = Detached::new(limits, p, &[q], shape, None, &pulse).expect(NO_STOP);
                spent +=
                    seconds(|| lists.with_batch(&pulse, |batch| batch.count(simd, &mut workspace)))
                        .expect(NO_STOP);
                sampled += cells(p);
            }
        }
        let all: f64 = limits.ps.iter().map(|&p| cells(p) * limits.t.limit(p) as f64).sum();
        classes.push((limits.class.white_queens(), spent * all / sampled));
    }
    classes
}
