//! The sparse kernel, for joins where almost no pair survives.
//!
//! Blocks are filled without padding, and each word's spare bits say which lane it came from. One
//! pass without branches notes the queries that have any survivor in a block, and a second adds
//! those survivors to the histogram one by one.

use super::block::{BLOCK, Block, MAX_STACK, OpenSquares, SLOTS, with_lookups_and_blocks};
use super::histogram::Histogram;
use super::leaf::{Hit, Leaf, Notes, ROUND, Tables};
use super::queries::Query;
use crate::board::bits;
use crate::simd::{ByteOps, LINE};

pub fn join_leaf<I: ByteOps>(
    isa: I,
    leaf: &Leaf,
    tables: &mut Tables,
    histograms: &mut [Histogram],
) {
    let (live, rows) = (leaf.survivors.live(), histograms[0].rows());
    let Tables { open, slicer, stack, notes } = tables;
    for (words, first) in live.chunks(MAX_STACK * BLOCK).zip((0..).step_by(MAX_STACK * BLOCK)) {
        let blocks = words.len().div_ceil(BLOCK);
        isa.enable(
            #[inline(always)]
            || {
                for (place, block) in stack[..blocks].iter_mut().enumerate() {
                    let span = |byte: usize| (first + BLOCK * place + SLOTS * byte, live.len());
                    slicer.slice(isa, leaf.survivors, span, open, block);
                }
                let (first_lane, tag_shift) = (leaf.first_lane as u32, 2 * leaf.n);
                for (counter, word) in notes.counters.as_flattened_mut().iter_mut().zip(words) {
                    let lane = first_lane + word.unbounded_shr(tag_shift) as u32;
                    *counter = Histogram::counter(rows as u32, lane);
                }
            },
        );
        with_lookups_and_blocks!(
            scan,
            leaf.lists[0].lookups(),
            blocks,
            (isa, leaf, open, stack, notes, histograms)
        );
    }
}

fn scan<I: ByteOps, const LOOKUPS: usize, const BLOCKS: usize>(
    isa: I,
    leaf: &Leaf,
    open: &OpenSquares,
    stack: &mut [Block; MAX_STACK],
    notes: &mut Notes,
    histograms: &mut [Histogram],
) {
    for (unit, histogram) in histograms.iter_mut().enumerate() {
        if let Some(rows) = leaf.new_pair_rows(unit) {
            isa.enable(
                #[inline(always)]
                || open.pair_up(isa, &mut stack[..BLOCKS], rows),
            );
        }
        for round in leaf.queries(unit).chunks(ROUND) {
            let hits = notes.find_hits::<I, LOOKUPS, BLOCKS>(isa, stack, round, histogram.rows());
            for (block, hits) in hits.into_iter().enumerate().filter(|&(_, hits)| hits > 0) {
                notes.add_hits::<I, LOOKUPS>(isa, stack, block, hits, &mut histogram.pending);
            }
            histogram.settle_if_due();
        }
    }
}

impl Notes {
    /// The first pass. Returns the number of hits in each block.
    #[inline(always)]
    fn find_hits<I: ByteOps, const LOOKUPS: usize, const BLOCKS: usize>(
        &mut self,
        isa: I,
        stack: &[Block; MAX_STACK],
        round: &[Query],
        limit: usize,
    ) -> [usize; BLOCKS] {
        isa.enable(
            #[inline(always)]
            move || {
                let mut found = [0; BLOCKS];
                for query in round.iter().take_while(|query| query.rank() < limit) {
                    for (block, found) in found.iter_mut().enumerate() {
                        let bytes = isa.nonzero(stack[block].survivors::<I, LOOKUPS>(isa, query));
                        self.hits[block][*found % ROUND] = Hit { query: *query, bytes };
                        *found += usize::from(bytes != 0);
                    }
                }
                found
            },
        )
    }

    /// The second pass. It takes one byte from each hit in turn, and keeps the hits that have more
    /// for the next turn. A loop over each hit's bytes would end unpredictably.
    fn add_hits<I: ByteOps, const LOOKUPS: usize>(
        &mut self,
        isa: I,
        stack: &[Block; MAX_STACK],
        block: usize,
        hits: usize,
        pending: &mut Vec<u32>,
    ) {
        isa.enable(
            #[inline(always)]
            move || {
                let (counters, mut hits) = (&self.counters[block], &mut self.hits[block][..hits]);
                while !hits.is_empty() {
                    let (mut kept, mut added) = (0, 0);
                    for i in 0..hits.len() {
                        let Hit { query, bytes } = hits[i];
                        let byte = bytes.trailing_zeros() as usize % LINE;
                        let rest = bytes & (bytes - 1);
                        for slot in
                            bits(stack[block].survivors_in_byte::<LOOKUPS>(&query, byte).into())
                        {
                            let counter = counters[(SLOTS * byte + slot as usize) % BLOCK];
                            self.additions[added % (SLOTS * ROUND)] =
                                counter + (LINE * query.rank()) as u32;
                            added += 1;
                        }
                        hits[kept] = Hit { query, bytes: rest };
                        kept += usize::from(rest != 0);
                    }
                    pending.extend(&self.additions[..added]);
                    hits = &mut hits[..kept];
                }
            },
        )
    }
}
