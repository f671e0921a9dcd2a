//! The memory that the merged join needs, and how it does with less.

use super::search::Workspace;
use super::table::Line;
use crate::colour::pieces::{Numbering, RUN};
use crate::colour::plan::Batch;
use crate::error::Error;
use crate::simd::{Block, LANES};

/// The program itself and the limits of its classes, and a thread's stack and plans. Both are
/// rounded up from the resident memory of counts at n = 12 to 32.
const PROGRAM: usize = 10 << 20;
const THREAD: usize = 1 << 20;

/// The runner's record of a piece.
const PIECE: usize = 32;

/// A piece keeps about a quarter as many threads busy as it has groups. With more, they would wait
/// for its last groups.
const GROUPS_FOR_A_THREAD: usize = 4;

/// How a count divides its memory. None of it can change a subtotal.
#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    pub threads: usize,
    /// Each piece in hand has all of black's counts. Its threads share it by groups of lanes.
    pub pieces_at_once: usize,
    /// The most units in a batch. Fewer need less for their counts, but share fewer cores.
    pub units: usize,
    /// The room for one thread's levels. Less splits their lists, which leaves lanes emptier.
    pub blocks: usize,
    pub n: u32,
    /// The most targets of any join, and the most groups that black has.
    targets: usize,
    groups: usize,
    pieces: usize,
}

impl Allowance {
    /// The fastest that fits the limit, with at most so many threads.
    pub fn new(n: u32, pieces: &Numbering, limit: usize, threads: usize) -> Result<Self, Error> {
        let mut allowance = Self::unlimited(n, pieces, threads);
        let (blocks, least_blocks) = (allowance.blocks, Workspace::least_blocks(n));
        // Each step gives up what costs the least speed.
        while allowance.bytes() > limit {
            match &mut allowance {
                Allowance { pieces_at_once: more @ 2.., .. } => *more -= more.div_ceil(8),
                Allowance { blocks: more, .. } if *more > least_blocks.max(blocks / 4) => {
                    *more = least_blocks.max(*more / 2)
                }
                Allowance { units: more @ 17.., .. } => *more /= 2,
                Allowance { threads: more @ 2.., .. } => *more -= more.div_ceil(8),
                Allowance { units: more @ 2.., .. } => *more /= 2,
                Allowance { blocks: more, .. } if *more > least_blocks.max(blocks / 16) => {
                    *more = least_blocks.max(*more / 2)
                }
                _ => {
                    return Err(Error::TooLittleMemory {
                        needed: allowance.bytes() as u64,
                        limit: limit as u64,
                    });
                }
            }
        }
        Ok(allowance)
    }

    fn unlimited(n: u32, pieces: &Numbering, threads: usize) -> Self {
        let (mut targets, mut lanes) = (1, 1);
        for class in pieces.classes.iter().map(|class| &class.limits) {
            targets = targets.max(Batch::most_targets(class));
            lanes = lanes.max(Batch::most_black_lanes(class));
        }
        let groups = usize::div_ceil(lanes, LANES);
        // Typical pieces fill this much: 16 MiB at n = 22, and twice that for every two sizes more.
        let blocks = ((8 << 10 << (n / 2)) / size_of::<Block>()).max(Workspace::least_blocks(n));
        // One more piece gives work to the threads that wait for the last groups of another.
        let pieces_at_once = threads.min(threads * GROUPS_FOR_A_THREAD / groups + 2);
        Allowance {
            threads,
            pieces_at_once,
            units: RUN,
            blocks,
            n,
            targets,
            groups,
            pieces: pieces.len(),
        }
    }

    /// The most lines in a table.
    pub fn lines(&self) -> usize {
        self.units * self.targets
    }

    /// The most that the process holds: a table for each group of black in each piece, and for
    /// each thread its workspace and a table of white.
    pub fn bytes(&self) -> usize {
        let tables = self.pieces_at_once * self.groups + self.threads;
        let threads = self.threads * (THREAD + Workspace::bytes(self.n, self.blocks));
        PROGRAM + self.pieces * PIECE + tables * self.lines() * size_of::<Line>() + threads
    }
}
