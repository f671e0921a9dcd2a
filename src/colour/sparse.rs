//! The sparse kernel, for joins where almost no pair survives.
//!
//! Blocks are filled without padding, and each word's spare bits say which lane it came from. One
//! pass without branches notes the queries that have any survivor in a block, and a second adds
//! those survivors to the histogram one by one.

use super::block::{BLOCK, Block, MAX_STACK, SLOTS, with_tail_and_stack};
use super::histogram::Histogram;
use super::join::{Leaf, Tables};
use super::queries::Query;
use crate::board::bits;
use crate::simd::{ByteOps, LINE};

/// The queries in one round of the two passes. Their notes stay in the first-level cache.
const ROUND: usize = 128;

/// A query, and the bytes of a block in which it has survivors.
#[derive(Clone, Copy)]
pub struct Hit {
    query: Query,
    bytes: u64,
}

/// The sparse kernel's notes on a stack of blocks.
pub struct Notes {
    /// For each bit of a block, the counter of its placement's lane in the histogram's first row.
    counters: [[u32; BLOCK]; MAX_STACK],
    /// For each block, the hits of a round.
    hits: [[Hit; ROUND]; MAX_STACK],
    /// The counters of the survivors in one byte of each hit.
    additions: [u32; SLOTS * ROUND],
}

impl Notes {
    pub const EMPTY: Notes = Notes {
        counters: [[0; BLOCK]; MAX_STACK],
        hits: [[Hit { query: Query(0), bytes: 0 }; ROUND]; MAX_STACK],
        additions: [0; SLOTS * ROUND],
    };
}

pub fn join_leaf<I: ByteOps>(
    isa: I,
    leaf: &Leaf,
    tables: &mut Tables,
    histograms: &mut [Histogram],
) {
    let (live, rows) = (leaf.survivors.live(), histograms[0].rows());
    let Tables { open, slicer, stack, notes } = tables;
    for (words, first) in live.chunks(MAX_STACK * BLOCK).zip((0..).step_by(MAX_STACK * BLOCK)) {
        let stack = &mut stack[..words.len().div_ceil(BLOCK)];
        isa.enable(
            #[inline(always)]
            || {
                for (start, block) in (first..).step_by(BLOCK).zip(&mut *stack) {
                    let span = |byte: usize| (start + SLOTS * byte, live.len());
                    slicer.slice(isa, leaf.survivors, span, open, block);
                }
                let (first_lane, tag_shift) = (leaf.first_lane as u32, 2 * leaf.n);
                for (counter, word) in notes.counters.as_flattened_mut().iter_mut().zip(words) {
                    *counter = Histogram::counter(
                        rows as u32,
                        first_lane + word.unbounded_shr(tag_shift) as u32,
                    );
                }
            },
        );
        with_tail_and_stack!(scan, leaf.tail, &*stack, (isa, leaf, stack, notes, histograms));
    }
}

fn scan<I: ByteOps, const TAIL: usize, const STACK: usize>(
    isa: I,
    leaf: &Leaf,
    stack: &[Block],
    Notes { counters, hits, additions }: &mut Notes,
    histograms: &mut [Histogram],
) {
    for (list, histogram) in leaf.lists.iter().zip(histograms) {
        for round in list.of_leaf(leaf.number).chunks(ROUND) {
            let found = note_hits::<I, TAIL, STACK>(isa, stack, round, histogram.rows(), hits);
            for (i, found) in found.into_iter().enumerate().filter(|&(_, found)| found > 0) {
                add_hits::<I, TAIL>(
                    isa,
                    &stack[i],
                    &counters[i],
                    &mut hits[i][..found],
                    additions,
                    &mut histogram.pending,
                );
            }
            histogram.settle_if_due();
        }
    }
}

#[inline(always)]
fn note_hits<I: ByteOps, const TAIL: usize, const STACK: usize>(
    isa: I,
    stack: &[Block],
    round: &[Query],
    limit: usize,
    hits: &mut [[Hit; ROUND]; MAX_STACK],
) -> [usize; STACK] {
    isa.enable(
        #[inline(always)]
        move || {
            let (stack, mut found) = (&stack[..STACK], [0; STACK]);
            for &query in round.iter().take_while(|query| query.rank() < limit) {
                for i in 0..STACK {
                    let bytes = isa.nonzero(stack[i].survivors::<I, TAIL>(isa, query));
                    hits[i][found[i] % ROUND] = Hit { query, bytes };
                    found[i] += usize::from(bytes != 0);
                }
            }
            found
        },
    )
}

/// Takes one byte from each hit in turn, and keeps the hits that have more for the next turn. A
/// loop over each hit's bytes would end unpredictably.
fn add_hits<I: ByteOps, const TAIL: usize>(
    isa: I,
    block: &Block,
    counters: &[u32; BLOCK],
    mut hits: &mut [Hit],
    found: &mut [u32; SLOTS * ROUND],
    pending: &mut Vec<u32>,
) {
    isa.enable(
        #[inline(always)]
        move || {
            while !hits.is_empty() {
                let (mut kept, mut len) = (0, 0);
                for i in 0..hits.len() {
                    let Hit { query, bytes } = hits[i];
                    let (byte, rest) =
                        (bytes.trailing_zeros() as usize % LINE, bytes & (bytes - 1));
                    hits[kept] = Hit { query, bytes: rest };
                    kept += usize::from(rest != 0);
                    for slot in bits(block.survivors_in_byte::<TAIL>(query, byte).into()) {
                        found[len % (SLOTS * ROUND)] = counters
                            [(SLOTS * byte + slot as usize) % BLOCK]
                            + (LINE * query.rank()) as u32;
                        len += 1;
                    }
                }
                pending.extend(&found[..len]);
                hits = &mut hits[..kept];
            }
        },
    )
}
