//! The index: the list of a join that belongs to p.

use std::cmp::Reverse;

use crate::colour::math::class::{Colour, Set};
use crate::colour::math::lattice::Placement;
use crate::colour::math::limits::Limits;

/// The placements of one lattice within p's limit, grouped by column set. Each set has a *lane*.
pub struct Index {
    /// The placements' diagonals. The bits above those hold the low bits of the lane.
    pub words: Vec<u64>,
    /// Where each lane's words start, and where the last one's end.
    pub starts: Vec<u32>,
    /// Each lane's column set, by rank. Neighbouring lanes are about equally long, so that they
    /// need little padding to stand side by side.
    pub ranks: Vec<u16>,
    /// Each rank's lane.
    pub lanes: Vec<u16>,
}

impl Index {
    pub fn new(limits: &Limits, colour: Colour, p: Set) -> Self {
        let lattice = limits.class.lattice_of_p(colour, p);
        let ranking = limits.rankings(colour).0;
        let mut lengths = vec![0u32; ranking.limit(p)];
        let (mut found_words, mut found_ranks) = (Vec::new(), Vec::new());
        lattice.extend(Placement::default(), lattice.rows.len(), &mut |placement| {
            let rank = ranking.rank(colour, placement.columns);
            if let Some(length) = lengths.get_mut(usize::from(rank)) {
                *length += 1;
                found_words.push(placement.diagonals);
                found_ranks.push(rank);
            }
        });

        let mut ranks = Vec::from_iter(0..lengths.len() as u16);
        ranks.sort_by_key(|&rank| Reverse(lengths[usize::from(rank)]));
        let (mut lanes, mut starts) = (vec![0; ranks.len()], vec![0]);
        for (lane, &rank) in ranks.iter().enumerate() {
            lanes[usize::from(rank)] = lane as u16;
            starts.push(starts[lane] + lengths[usize::from(rank)]);
        }

        let (mut words, mut next) = (vec![0; found_words.len()], starts.clone());
        for (&diagonals, &rank) in found_words.iter().zip(&found_ranks) {
            let lane = lanes[usize::from(rank)];
            let at = &mut next[usize::from(lane)];
            words[*at as usize] = diagonals | u64::from(lane) << (2 * lattice.n);
            *at += 1;
        }
        Index { words, starts, ranks, lanes }
    }
}
