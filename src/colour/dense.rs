//! The dense kernel, for joins where many pairs survive.
//!
//! Byte i of every block belongs to lane i of the window, so the population counts of a query's
//! survivors are a row of the histogram as they stand. A lane with more than eight placements goes
//! on in the next block, and shorter lanes are padded.

use super::block::{Block, MAX_STACK, SLOTS, with_tail_and_stack};
use super::histogram::Histogram;
use super::join::{Leaf, Tables};
use super::queries::Query;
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
    let blocks = (longest as usize).div_ceil(SLOTS);
    for first in (0..blocks).step_by(MAX_STACK) {
        let stack = &mut tables.stack[..MAX_STACK.min(blocks - first)];
        isa.enable(
            #[inline(always)]
            || {
                for (layer, block) in (first..).zip(&mut *stack) {
                    let span =
                        |lane: usize| (starts[lane] as usize + SLOTS * layer, ends[lane] as usize);
                    tables.slicer.slice(isa, leaf.survivors, span, &tables.open, block);
                }
            },
        );
        with_tail_and_stack!(scan, leaf.tail, &*stack, (isa, leaf, stack, histograms));
    }
}

fn scan<I: ByteOps, const TAIL: usize, const STACK: usize>(
    isa: I,
    leaf: &Leaf,
    stack: &[Block],
    histograms: &mut [Histogram],
) {
    isa.enable(
        #[inline(always)]
        || {
            let stack = &stack[..STACK];
            for (list, histogram) in leaf.lists.iter().zip(histograms) {
                let (rows, strip_start) =
                    (histogram.rows(), leaf.first_lane / LINE * histogram.rows());
                let strip = &mut histogram.low[strip_start..][..rows];
                for &query in list.of_leaf(leaf.number) {
                    // The queries ascend by rank, so all that follow are past p's limit too.
                    let Some(row) = strip.get_mut(query.rank()) else { break };
                    let found = count::<I, TAIL>(isa, stack, query);
                    let sum = isa.add(isa.load(row), found);
                    *row = isa.line(sum);
                    if isa.any_less(sum, found) {
                        histogram.carries.add(strip_start + query.rank(), isa.less(sum, found));
                    }
                }
            }
        },
    )
}

/// A query's survivors in each lane. At most eight come from a block, so the sum fits a byte.
#[inline(always)]
fn count<I: ByteOps, const TAIL: usize>(isa: I, stack: &[Block], query: Query) -> I::Bytes {
    let mut found = isa.splat(0);
    for block in stack {
        found = isa.add(found, isa.count_ones(block.survivors::<I, TAIL>(isa, query)));
    }
    found
}
