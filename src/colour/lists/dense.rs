//! The dense kernel, for joins where many pairs survive.
//!
//! Byte i of every block belongs to lane i of the window, so the population counts of a query's
//! survivors are a row of the histogram as they stand. A lane with more than eight placements goes
//! on in the next block, and shorter lanes are padded.

use super::block::{Block, MAX_STACK, OpenSquares, SLOTS, with_lookups_and_blocks};
use super::histogram::Histogram;
use super::leaf::{Leaf, Tables};
use crate::simd::{ByteOps, LINE};

pub fn join_leaf<I: ByteOps>(
    isa: I,
    leaf: &Leaf,
    tables: &mut Tables,
    histograms: &mut [Histogram],
) {
    let ends = &leaf.survivors.ends;
    let mut starts = [0; LINE];
    starts[1..].copy_from_slice(&ends[..LINE - 1]);
    let longest = ends.iter().zip(starts).map(|(end, start)| end - start).max().unwrap_or(0);
    let layers = (longest as usize).div_ceil(SLOTS);
    let Tables { open, slicer, stack, .. } = tables;
    for first in (0..layers).step_by(MAX_STACK) {
        let blocks = MAX_STACK.min(layers - first);
        isa.enable(
            #[inline(always)]
            || {
                for (place, block) in stack[..blocks].iter_mut().enumerate() {
                    let skipped = SLOTS * (first + place);
                    let span = |lane: usize| (starts[lane] as usize + skipped, ends[lane] as usize);
                    slicer.slice(isa, leaf.survivors, span, open, block);
                }
            },
        );
        with_lookups_and_blocks!(
            scan,
            leaf.lists[0].lookups(),
            blocks,
            (isa, leaf, open, stack, histograms)
        );
    }
}

fn scan<I: ByteOps, const LOOKUPS: usize, const BLOCKS: usize>(
    isa: I,
    leaf: &Leaf,
    open: &OpenSquares,
    stack: &mut [Block; MAX_STACK],
    histograms: &mut [Histogram],
) {
    isa.enable(
        #[inline(always)]
        move || {
            for (unit, histogram) in histograms.iter_mut().enumerate() {
                if let Some(rows) = leaf.new_pair_rows(unit) {
                    open.pair_up(isa, &mut stack[..BLOCKS], rows);
                }
                let ranks = histogram.rows();
                let strip_start = leaf.first_lane / LINE * ranks;
                let strip = &mut histogram.low[strip_start..][..ranks];
                for query in leaf.queries(unit) {
                    // The queries ascend by rank, so all that follow are past p's limit too.
                    let Some(counters) = strip.get_mut(query.rank()) else { break };
                    // At most eight come from a block, so the sum fits a byte.
                    let mut found = isa.splat(0);
                    for block in &stack[..BLOCKS] {
                        let alive = block.survivors::<I, LOOKUPS>(isa, query);
                        found = isa.add(found, isa.count_ones(alive));
                    }
                    let sum = isa.add(isa.load(counters), found);
                    *counters = isa.line(sum);
                    if isa.any_less(sum, found) {
                        histogram.carries.add(strip_start + query.rank(), isa.less(sum, found));
                    }
                }
            }
        },
    )
}
