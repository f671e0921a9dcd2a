//! Counts pieces by the merged join: all groups of black, and then each of white with its products.
//! Idle threads steal the groups.

use std::iter::repeat_with;
use std::time::Instant;

use fastrand::Rng;
use rayon::prelude::*;

use super::memory::Allowance;
use super::plain;
use super::product::{Edge, Factor, Product, Unit};
use super::search::{Group, Workspace};
use super::table::{CARRY_FROM, Table};
use super::tails::Tails;
use crate::colour::math::cell::spot_check;
use crate::colour::math::class::{COLOURS, Colour, Set};
use crate::colour::math::reference;
use crate::colour::pieces::Numbering;
use crate::colour::plan::{Batch, Layout, TailLength, batches};
use crate::colour::pool::{Loan, Pool};
use crate::error::Error;
use crate::simd::{LANES, Simd};
use crate::work::{Counter, PieceHandle};

/// From this size on, a sample takes only some of the seeds, so that it ends within seconds. The
/// lanes stay about as full as with all of them.
const SMALLEST_THINNED: u32 = 27;

/// One in so many groups gets a spot check. A check costs up to a twentieth of a group, in the most
/// lopsided classes.
const GROUPS_FOR_A_CHECK: usize = 16;

/// The most counts that a check looks at, to find one that is not 0.
const TRIES_FOR_A_CHECK: usize = 256;

pub struct MergedJoin<'a> {
    pieces: &'a Numbering,
    /// The processor must be able to run it.
    simd: Simd,
    allowance: Allowance,
    pub(in crate::colour) longest_tail: TailLength,
    pub(super) carry_from: u16,
    workspaces: Pool<Workspace>,
    tables: Pool<Table>,
}

/// Long tails pay only where one instruction counts the bits of a cache line.
pub fn fastest_tail(simd: Simd) -> TailLength {
    if simd == Simd::Avx512 && simd.has_counts() { TailLength::Long } else { TailLength::Short }
}

/// A batch, with all that its groups share.
pub(super) struct Task<'a> {
    pub batch: Batch<'a>,
    pub layouts: [Layout; 2],
    /// For each core.
    pub tails: [Vec<Tails>; 2],
    units: Vec<Unit>,
    pub handle: &'a PieceHandle<'a>,
}

/// The counts of a group of lanes, with its edge for each image in which the product reads them.
pub(super) struct Counted<'a> {
    pub table: Loan<'a, Table>,
    edges: Vec<Edge>,
}

impl<'a> Task<'a> {
    pub fn new(batch: Batch<'a>, handle: &'a PieceHandle<'a>) -> Self {
        let layouts = COLOURS.map(|colour| Layout::new(batch.join(colour)));
        let tails = COLOURS.map(|colour| {
            let cores = layouts[colour as usize].cores.iter();
            cores.map(|core| Tails::new(batch.join(colour), core)).collect()
        });
        Task {
            layouts,
            tails,
            units: batch.qs.iter().map(|&q| Unit::new(&batch, q)).collect(),
            batch,
            handle,
        }
    }

    pub fn groups(&self, colour: Colour) -> usize {
        self.batch.join(colour).lanes.len().div_ceil(LANES)
    }

    pub fn lanes(&self, colour: Colour, group: usize) -> &[Set] {
        self.batch.join(colour).lanes.chunks(LANES).nth(group).expect("the group exists")
    }

    /// Holds one count to a plain search, in at least one group of each colour. Many are 0 in
    /// lopsided classes, so every other check looks for one that is not.
    pub fn spot_check(&self, colour: Colour, group: usize, table: &Table) -> Result<(), Error> {
        let Task { batch, layouts, handle, .. } = self;
        let every = self.groups(colour).min(GROUPS_FOR_A_CHECK);
        if group % every != Rng::with_seed(batch.seed()).usize(..every) {
            return Ok(());
        }
        let mut rng = Rng::with_seed(batch.seed() | group as u64);
        let (targets, lanes) = (batch.join(colour).targets.len(), self.lanes(colour, group).len());
        let count = |&(unit, target, lane): &(usize, usize, usize)| {
            table.get(layouts[colour as usize].line(unit, target as u16), lane)
        };
        let draw = || (rng.usize(..batch.qs.len()), rng.usize(..targets), rng.usize(..lanes));
        let tries = if (group / every).is_multiple_of(2) { TRIES_FOR_A_CHECK } else { 1 };
        let mut draws = repeat_with(draw).take(tries).peekable();
        let first = *draws.peek().expect("there is a try");
        let chosen @ (unit, target, lane) = draws.find(|at| count(at) > 0).unwrap_or(first);
        let cell = batch.cell(colour, unit, group * LANES + lane, target);
        spot_check(&batch.limits.class, colour, cell, count(&chosen), handle)
    }
}

impl<'a> MergedJoin<'a> {
    pub fn new(pieces: &'a Numbering, simd: Simd, allowance: Allowance) -> Self {
        MergedJoin {
            longest_tail: fastest_tail(simd),
            pieces,
            simd,
            allowance,
            carry_from: CARRY_FROM,
            workspaces: Pool::new(),
            tables: Pool::new(),
        }
    }

    /// The counts are whole only if `one_in` is 1.
    pub(super) fn count_group(
        &self,
        task: &Task,
        colour: Colour,
        group: usize,
        one_in: usize,
    ) -> Result<Counted<'_>, Error> {
        let (Task { batch, handle, .. }, Allowance { n, blocks, .. }) = (task, self.allowance);
        let (join, layout, lanes) =
            (batch.join(colour), &task.layouts[colour as usize], task.lanes(colour, group));
        let mut table = self.tables.lend(|| Table::new(self.allowance.lines(), self.carry_from))?;
        table.reset(layout.lines);
        if join.cores.is_empty() {
            plain::count(join, layout, lanes, &mut table);
        } else {
            let workspace = &mut *self.workspaces.lend(|| Workspace::new(n, blocks))?;
            let (simd, tails) = (self.simd, &task.tails[colour as usize]);
            let group = Group {
                simd,
                join,
                layout,
                tails,
                lanes,
                one_in,
                table: &mut table,
                workspace,
                handle,
            };
            simd.run_lanes(group).expect("the instruction set was checked")?;
        }
        let images = [false].into_iter().chain(batch.mirrors.then_some(true));
        Ok(Counted {
            table,
            edges: images.map(|mirrored| Edge::new(batch, colour, lanes, mirrored)).collect(),
        })
    }

    fn multiply(&self, task: &Task, white: &Counted, black: &Counted) -> u128 {
        let Task { batch, units, layouts: [white_layout, black_layout], .. } = task;
        let product = |(white_edge, black_edge)| {
            let white = Factor { layout: white_layout, table: &white.table, edge: white_edge };
            let black = Factor { layout: black_layout, table: &black.table, edge: black_edge };
            self.simd
                .run_lanes(Product { batch, units, white, black })
                .expect("the instruction set was checked")
        };
        white.edges.iter().zip(&black.edges).map(product).sum()
    }

    /// The subtotal of a batch that is this `share` of its piece.
    pub(super) fn count_batch(&self, task: &Task, share: f64) -> Result<u128, Error> {
        let groups = |colour| (0..task.groups(colour)).into_par_iter().with_max_len(1);
        let step = share / (task.groups(Colour::White) + task.groups(Colour::Black)) as f64;
        let count = |colour, group| {
            let counted = self.count_group(task, colour, group, 1)?;
            task.spot_check(colour, group, &counted.table)?;
            task.handle.advance(step);
            Ok(counted)
        };
        let black =
            groups(Colour::Black).map(|group| task.handle.timed(|| count(Colour::Black, group)));
        let black: Vec<Counted> = black.collect::<Result<_, Error>>()?;
        let with_products = |group| {
            let white = count(Colour::White, group)?;
            black
                .iter()
                .map(|black| {
                    Ok(task.handle.check().map(|()| self.multiply(task, &white, black))?)
                })
                .sum()
        };
        groups(Colour::White)
            .map(|group| task.handle.timed(|| with_products(group)))
            .try_reduce(|| 0, |a, b| Ok(a + b))
    }
}

impl Counter for MergedJoin<'_> {
    fn backend(&self) -> String {
        self.simd.to_string()
    }

    fn threads(&self) -> usize {
        self.allowance.threads
    }

    fn pieces_at_once(&self) -> usize {
        self.allowance.pieces_at_once
    }

    fn peak_memory(&self) -> usize {
        self.allowance.bytes()
    }

    fn count(&self, number: usize, handle: &PieceHandle) -> Result<u128, Error> {
        let piece = self.pieces.get(number);
        let (limits, qs) = (&piece.class_pieces.limits, piece.counted_qs());
        if qs.is_empty() || limits.class.has_empty_lattice() {
            let unit = |&q| reference::unit_subtotal(&limits.class, piece.p, q);
            return Ok(handle.timed(|| qs.iter().map(unit).sum()));
        }
        let count = |own: &[Set]| {
            let task = handle
                .timed(|| Task::new(Batch::new(limits, piece.p, own, self.longest_tail), handle));
            self.count_batch(&task, own.len() as f64 / qs.len() as f64)
        };
        batches(&qs, self.allowance.units).map(count).sum()
    }

    /// Times one group of each colour in one batch, and their product.
    fn sample(&self, number: usize, rng: &mut Rng, handle: &PieceHandle) -> Result<f64, Error> {
        let piece = self.pieces.get(number);
        let (limits, qs) = (&piece.class_pieces.limits, piece.counted_qs());
        let mut lap = Instant::now();
        let mut seconds = || std::mem::replace(&mut lap, Instant::now()).elapsed().as_secs_f64();
        if qs.is_empty() || limits.class.has_empty_lattice() {
            return self.count(number, handle).map(|_| seconds());
        }
        let own = rng.choice(batches(&qs, self.allowance.units)).expect("there are units");
        let task = Task::new(Batch::new(limits, piece.p, own, self.longest_tail), handle);
        let planning = seconds();

        // The first lanes have the most states, so white and black are taken from opposite ends.
        let (whites, blacks, point) =
            (task.groups(Colour::White) as f64, task.groups(Colour::Black) as f64, rng.f64());
        let one_in = 1 << (self.allowance.n + 1).saturating_sub(SMALLEST_THINNED);
        let white = self.count_group(&task, Colour::White, (point * whites) as usize, one_in)?;
        let of_white = seconds() * whites;
        let black = self.count_group(
            &task,
            Colour::Black,
            (blacks - 1.0 - (point * blacks).floor()) as usize,
            one_in,
        )?;
        let of_black = seconds() * blacks;
        std::hint::black_box(self.multiply(&task, &white, &black));
        let batch = planning + (of_white + of_black) * one_in as f64 + seconds() * whites * blacks;
        Ok(batch * qs.len() as f64 / own.len() as f64)
    }
}
