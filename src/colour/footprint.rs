//! The peak memory that a count is expected to reach, for estimates.
//!
//! An [`Allowance`] plans for the longest lists that there can be, and so for about three times this.

use fastrand::Rng;

use super::class::{COLOURS, Set};
use super::index::Index;
use super::lattice::Lattice;
use super::memory::{Allowance, BASE, ClassAllowance, SIEVE_BYTES, THREAD};
use super::pieces::{Pieces, RUN, Section};
use crate::simd::LINE;

/// In bytes, for one of so many shards.
pub fn peak(pieces: &Pieces, allowance: &Allowance, shards: usize) -> usize {
    let classes = pieces.sections.iter().zip(&allowance.classes);
    let peaks = classes.map(|(section, class)| peak_of_class(section, class, allowance, shards));
    BASE + peaks.max().unwrap_or(0)
}

fn peak_of_class(
    Section { limits, qs, .. }: &Section,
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::run::Route;

    #[test]
    fn a_shard_of_many_holds_more_lists_but_stays_within_the_limit() {
        let pieces = Pieces::new(25, Route::First);
        let peak = |limit, threads, shards| {
            peak(&pieces, &Allowance::new(&pieces, limit, threads).unwrap(), shards)
        };
        assert!(peak(64 << 30, 8, 1000) > peak(64 << 30, 8, 1));
        assert_eq!(peak(64 << 30, 1, 1000), peak(64 << 30, 1, 1));
        assert!(peak(512 << 20, 8, 1000) <= 512 << 20);
        assert!(peak(512 << 20, 64, 1) <= 512 << 20);
    }
}
