//! Times samples of the colour join, for estimates and for the benchmark.

use std::time::Instant;

use fastrand::Rng;

use super::batch::{Detached, Workspace};
use super::engine::{Engine, SMALLEST_FAST, batches};
use super::tuning::Model;
use crate::colour::math::class::{COLOURS, Colour, Set};
use crate::colour::pieces::{ClassPieces, Numbering, Piece, RUN};
use crate::error::Error;
use crate::simd::Simd;
use crate::work::{PieceHandle, Route, Stopped};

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
    pub fn sample(
        &self,
        number: usize,
        shards: usize,
        rng: &mut Rng,
        handle: &PieceHandle,
    ) -> Result<f64, Error> {
        let piece = self.lists.pieces.get(number);
        let (limits, places) = (&piece.class_pieces.limits, Vec::from_iter(piece.units()));
        if limits.class.n < SMALLEST_FAST || places.is_empty() {
            return seconds(|| self.count(number, handle));
        }
        let batch =
            rng.choice(batches(&places, self.lists.batch(&piece))).expect("there are units");
        let (qs, shapes) = (
            Vec::from_iter(batch.iter().map(|&place| piece.qs[place])),
            COLOURS.map(|colour| self.shapes(&piece, colour)),
        );
        let shape = |colour: Colour, unit: usize| shapes[colour as usize][batch[unit]];

        let began = Instant::now();
        let mut lists = Detached::new(limits, piece.p, &qs, shape, Some(0), handle)?;
        let indexing = began.elapsed().as_secs_f64();
        let mut workspace = Workspace::default();
        let mut join = |lists: &Detached| {
            seconds(|| lists.with_batch(handle, |batch| self.hardware.count(batch, &mut workspace)))
        };
        // The first join pays for fresh memory, and the second shows the cost without queries.
        join(&lists)?;
        let bare = join(&lists)?;

        let batches = places.len() as f64 / batch.len() as f64;
        let columns = limits.class.n / 2;
        let thinned = self.models[piece.class_place].piece_cycles(&piece) / batches > LONGEST_WHOLE;
        let (column, scale) = if thinned {
            (Some(1 << rng.u32(..columns)), f64::from(limits.class.n) / 2.0)
        } else {
            (None, 1.0)
        };
        let listing = scale * seconds(|| lists.set_units(&qs, shape, column, handle))?;
        let joining = bare + scale * (join(&lists)? - bare).max(0.0);

        let allowance = &self.lists.allowance.classes[piece.class_place];
        let runs = piece.class_pieces.len() / limits.ps.len();
        // Pieces share a list, but each of the `shards` builds its own.
        let share_among = |pieces: usize| shards.min(pieces) as f64 / pieces as f64;
        let indexings = if allowance.keeps_indexes { share_among(runs) } else { 1.0 };
        let listings = allowance.rebuilt_queries.max(share_among(limits.ps.len()));
        Ok(indexings * indexing + batches * (listings * listing + joining))
    }
}

/// Times the units of every `one_in`-th p and q, without the time to build their lists. Each is
/// joined in the batch that a count gives it, and is charged its share. Returns each class's white
/// queens, and its core-seconds as projected by cells. The size is 6 to 32.
pub fn time_sample(n: u32, one_in: usize) -> Vec<(u32, f64)> {
    let pieces = Numbering::new(n, Route::First);
    let every = |len: usize| (one_in.min(len) / 2..len).step_by(one_in);
    let time_class = |class_pieces: &ClassPieces| {
        let (limits, mut workspace) = (&class_pieces.limits, Workspace::default());
        let cells = |p| (limits.s.limit(p) * limits.t.limit(p)) as f64;
        let (mut spent, mut sampled) = (0.0, 0.0);
        for p_place in every(limits.ps.len()).map(|place| limits.ps.len() - 1 - place) {
            let p = limits.ps[p_place];
            let qs = every(limits.t.sets.len()).map(|rank| limits.t.sets[rank]);
            for q in qs.filter(|&q| limits.counts_unit(p, q)) {
                let run = class_pieces.qs.chunks(RUN).position(|run| run.contains(&q));
                let number =
                    class_pieces.first + run.expect("q is in a run") * limits.ps.len() + p_place;
                spent += time_unit(&pieces.get(number), q, &mut workspace).expect("none stops it");
                sampled += cells(p);
            }
        }
        let all: f64 = limits.ps.iter().map(|&p| cells(p) * limits.t.limit(p) as f64).sum();
        (limits.class.white_queens(), spent * all / sampled)
    };
    pieces.classes.iter().map(time_class).collect()
}

fn time_unit(piece: &Piece, q: Set, workspace: &mut Workspace) -> Result<f64, Stopped> {
    let limits = &piece.class_pieces.limits;
    let model = Model::new(limits);
    let (places, handle) = (Vec::from_iter(piece.units()), PieceHandle::unwatched());
    let holds_q = |batch: &&[usize]| batch.iter().any(|&place| piece.qs[place] == q);
    let batch = batches(&places, model.batch).find(holds_q).expect("q is counted");
    let qs = Vec::from_iter(batch.iter().map(|&place| piece.qs[place]));
    let shapes = COLOURS.map(|colour| model.shapes(limits, colour, piece.qs, model.batch));
    let shape = |colour: Colour, unit: usize| shapes[colour as usize][batch[unit]];
    let lists = Detached::new(limits, piece.p, &qs, shape, None, &handle)?;
    let simd = Simd::fastest(Simd::has_bytes);
    let all = seconds(|| lists.with_batch(&handle, |batch| batch.count(simd, workspace)))?;
    Ok(all / qs.len() as f64)
}
