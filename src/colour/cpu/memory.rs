//! The memory that the colour join needs, and how it does with less.

use super::search::Workspace;
use super::table::Counts;
use crate::colour::pieces::{ClassPieces, Numbering, SPAN};
use crate::colour::plan::Extent;
use crate::error::Error;
use crate::simd::Block;
use crate::work::BYTES_FOR_A_PIECE;

/// The bytes of the program with the limits of its classes, and of a thread's stack. Both are
/// rounded up from the resident memory of counts at n = 12 to 32.
const PROGRAM: usize = 12 << 20;
const THREAD: usize = 256 << 10;

/// A thread's plans, for each column set of the widest window.
const PLANS: usize = 64;

/// Black's tables for every two threads: the least that keep them at work in a simulation, on even
/// boards and on odd ones, where black can take far longer than white. A batch holds all its tables
/// until its last group of white is done.
const LEAST_TABLES: [usize; 2] = [3, 5];

/// The tables for each thread beyond which it gains nothing.
const MOST_TABLES: usize = 4;

/// A batch's share of the most row sets that a piece can have, and the speed that is left with it,
/// as timed at n = 24. Few pieces come near the most. Smaller batches share fewer heads.
const BATCHES: [(f64, f64); 8] = [
    (1.0, 1.0),
    (0.82, 0.995),
    (0.5, 0.9),
    (0.25, 0.82),
    (0.125, 0.66),
    (0.063, 0.49),
    (0.032, 0.3),
    (0.0, 0.1),
];

/// A share of a thread's levels, and its speed at n = 26. The second is interpolated. Less room
/// splits their lists, which leaves lanes emptier.
const LEVELS: [(f64, f64); 6] =
    [(1.0, 1.0), (0.75, 0.99), (0.5, 0.97), (0.25, 0.87), (0.125, 0.71), (0.063, 0.55)];

/// How a count divides its memory. None of it can change a subtotal.
#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    /// The threads to start, all of which have work.
    pub threads: usize,
    /// The groups of black that can be kept at once.
    pub tables: usize,
    /// The most row sets of one colour in a batch.
    pub row_sets: usize,
    /// The room for one thread's levels.
    pub blocks: usize,
    /// The speed of a thread with such batches and levels, as a share of its full speed.
    pub thread_speed: f64,
    /// What all threads that were asked for need for their full speed, if some have no work.
    pub bytes_for_all_threads: Option<usize>,
    pub extent: Extent,
    pieces: usize,
}

impl Allowance {
    /// The fastest allowance that fits the limit, with at most so many threads. More memory or
    /// threads only add to the choices, so they never make it slower.
    pub fn new(pieces: &Numbering, limit: usize, threads: usize) -> Result<Self, Error> {
        let most = Self::unlimited(pieces);
        let least_blocks = Workspace::least_blocks(most.extent.n);
        let choices = Vec::from_iter(BATCHES.iter().flat_map(|&(of_batch, batch_speed)| {
            LEVELS.map(|(of_levels, level_speed)| {
                let row_sets = ((most.row_sets as f64 * of_batch) as usize).max(1);
                let blocks = ((most.blocks as f64 * of_levels) as usize).max(least_blocks);
                Allowance { row_sets, blocks, thread_speed: batch_speed * level_speed, ..most }
            })
        }));
        let fitting = choices.iter().filter_map(|choice| choice.fitted(limit, threads));
        let Some(allowance) = fitting.max_by(|a, b| a.speed().total_cmp(&b.speed())) else {
            let least = choices.iter().map(|choice| choice.for_threads(1).bytes());
            let needed = least.fold(usize::MAX, usize::min) as u64;
            return Err(Error::TooLittleMemory { needed, limit: limit as u64 });
        };
        let enough = (allowance.threads < threads).then(|| most.for_threads(threads).bytes());
        Ok(Allowance { bytes_for_all_threads: enough, ..allowance })
    }

    fn unlimited(pieces: &Numbering) -> Self {
        let row_sets = |class: &ClassPieces| {
            let spans = if class.has_twins() { 2 } else { 1 };
            class.qs.len().min(spans * SPAN) << u32::from(class.limits.pairs_rows)
        };
        let extent = Extent::of(pieces.limits());
        Allowance {
            threads: 1,
            tables: 0,
            row_sets: pieces.classes.iter().map(row_sets).fold(1, usize::max),
            // Typical pieces fill this much: 16 MiB at n = 22, and twice that for every two sizes more.
            blocks: (8 << 10 << (extent.n / 2)) / size_of::<Block>(),
            thread_speed: 1.0,
            bytes_for_all_threads: None,
            extent,
            pieces: pieces.len(),
        }
    }

    /// The speed of the whole count, in threads at full speed.
    pub fn speed(&self) -> f64 {
        self.thread_speed * self.threads as f64
    }

    /// This allowance with so many threads, and the fewest tables that keep them at work.
    fn for_threads(self, threads: usize) -> Self {
        let for_two = if threads == 1 { 0 } else { LEAST_TABLES[self.extent.n as usize % 2] };
        let tables = (for_two * threads).div_ceil(2);
        Allowance { threads, tables: tables.max(self.extent.black_groups), ..self }
    }

    /// This allowance with as many threads as fit, and then as many tables as they can use.
    fn fitted(self, limit: usize, most_threads: usize) -> Option<Self> {
        let mut choices = (1..=most_threads).rev().map(|threads| self.for_threads(threads));
        let least = choices.find(|choice| choice.bytes() <= limit)?;
        let useful = self.extent.black_groups + MOST_TABLES * (least.threads - 1);
        let useful = useful.max(least.tables);
        let spare = (limit - least.bytes()) / self.table_bytes();
        Some(Allowance { tables: least.tables.saturating_add(spare).min(useful), ..least })
    }

    /// The most tallies in a table.
    pub fn tallies(&self) -> usize {
        self.row_sets * self.extent.targets
    }

    fn table_bytes(&self) -> usize {
        self.tallies() * size_of::<Counts>()
    }

    pub fn workspace(&self) -> Result<Workspace, Error> {
        Workspace::new(self.extent.width, self.blocks)
    }

    /// The most that the process holds: black's tables, and for each thread its workspace and a
    /// table of white.
    pub fn bytes(&self) -> usize {
        let width = self.extent.width;
        let table = self.table_bytes();
        let thread = THREAD + (PLANS << width) + Workspace::bytes(width, self.blocks) + table;
        PROGRAM + self.pieces * BYTES_FOR_A_PIECE + self.tables * table + self.threads * thread
    }
}
