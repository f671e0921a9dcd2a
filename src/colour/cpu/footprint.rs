//! The peak memory that a count is expected to reach, for estimates.
//!
//! An [`Allowance`] plans for the longest lists that there can be, and so for about three times this.

use fastrand::Rng;

use super::index::Index;
use super::memory::{Allowance, BASE, ClassAllowance, SIEVE_BYTES, THREAD};
use crate::colour::math::class::{COLOURS, Set};
use crate::colour::math::lattice::Lattice;
use crate::colour::pieces::{ClassPieces, Numbering, RUN};
use crate::simd::LINE;

/// In bytes, for one of so many shards.
pub fn peak(pieces: &Numbering, allowance: &Allowance, shards: usize) -> usize {
    let classes = pieces.classes.iter().zip(&allowance.classes);
    let peaks =
        classes.map(|(class_pieces, class)| peak_of_class(class_pieces, class, allowance, shards));
    BASE + peaks.max().unwrap_or(0)
}

fn peak_of_class(
    ClassPieces { limits, qs, .. }: &ClassPieces,
    &ClassAllowance { batch, keeps_indexes, .. }: &ClassAllowance,
    &Allowance { threads, shelves, .. }: &Allowance,
    shards: usize,
) -> usize {
    let (class, greatest_p) = (&limits.class, limits.ps[0]);
    let index = |&p: &Set| -> usize {
        let list =
            |colour| bytes(class.lattice_of_p(colour, p), limits.rankings(colour).0.share(p));
        COLOURS.map(list).iter().sum()
    };
    let queries = |&q: &Set| -> usize {
        let share = |colour| limits.rankings(colour).1.share(greatest_p);
        COLOURS.map(|colour| bytes(class.lattice_of_q(colour, q), share(colour))).iter().sum()
    };
    let indexes = Vec::from_iter(limits.ps.iter().map(index));
    let mut runs = Vec::from_iter(qs.chunks(RUN).map(|run| run.iter().map(queries).sum::<usize>()));
    runs.sort_unstable_by(|a, b| b.cmp(a));

    // Threads straddle two runs of q. A shard's pieces lie far apart, so each may have its own.
    let in_hand =
        threads.saturating_mul(shards).div_ceil(indexes.len()).saturating_add(1).min(threads);
    let kept =
        runs.iter().take(in_hand).chain(indexes.iter().filter(|_| keeps_indexes)).sum::<usize>();
    let own_queries = if kept <= shelves { 0 } else { batch * runs[0] / RUN.min(qs.len()) };
    let placements = indexes.iter().max().unwrap_or(&0) / size_of::<u64>();
    let own_index = placements * (size_of::<u64>() + Index::BUILD_BYTES + SIEVE_BYTES);
    let cells = limits.s.sets.len().next_multiple_of(LINE) * limits.t.sets.len();
    // Each colour has a plane, and one of them has carries or pending additions too.
    let histograms = 3 * cells * batch.min(qs.len());
    kept.min(shelves) + threads * (THREAD + own_index + own_queries + histograms)
}

/// The size of a list that holds a share of a lattice's placements.
fn bytes(lattice: Lattice, share: f64) -> usize {
    let placements = lattice.estimate_sizes(16, &mut Rng::with_seed(0))[lattice.rows.len()];
    size_of::<u64>() * (share * placements) as usize
}
