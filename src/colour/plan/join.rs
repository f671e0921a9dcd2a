//! One search of one colour: a family of lanes, for all rows of a batch.

use super::cover::{Head, TailLength};
use super::lanes::{Family, Lane};
use super::lattice::Lattice;
use super::layout::Layout;
use super::view::{Of, View, Window};
use crate::board::bits;
use crate::colour::math::class::Set;

/// In place of a target's number: a column set whose count is not wanted.
pub const NO_TARGET: u16 = u16::MAX;

/// A search that gives a count for each lane, row set and target.
pub struct Join {
    /// The lattice of p. Its placements are the *seeds*.
    pub of_p: Lattice,
    /// The lattice of q, with the rows of all row sets.
    pub of_q: Lattice,
    pub window: Window,
    pub views: Vec<View>,
    /// The lanes, with the heaviest first, so that neighbours have about as many states.
    pub lanes: Vec<Lane>,
    /// The column sets in the lattice of q.
    pub targets: Vec<Set>,
    /// For each column set, its index in `targets`.
    pub target_of: Vec<u16>,
    /// For each size up to a head's, the column sets that lie within a target, in ascending order.
    pub column_sets: Vec<Vec<Set>>,
    pub layout: Layout,
    pub tail_length: TailLength,
}

impl Join {
    pub fn new(
        [of_p, of_q]: [Lattice; 2],
        Family { window, mut lanes, targets }: Family,
        heads: &[Head],
        tail_length: TailLength,
    ) -> Self {
        let mut target_of = vec![NO_TARGET; 1 << of_q.width];
        (0..).zip(&targets).for_each(|(target, &set)| target_of[set as usize] = target);
        let mut column_sets = subsets(&target_of, heads[0].rows.len());
        // A fixed queen's row comes first in every head, so only the sets with her column have states.
        for (size, sets) in column_sets.iter_mut().enumerate() {
            let needed: Set = of_q.fixed.iter().take(size).map(|column| 1 << column).sum();
            sets.retain(|set| set & needed == needed);
        }
        // Queens far from the centre attack the least.
        let first = window.tracks(Of::P).0;
        let from_centre = |column: u32| (2 * (first + 2 * column) + 1).abs_diff(window.size());
        let spread = |lane: &Lane| bits(lane.set).map(|at| from_centre(at).pow(2)).sum::<u32>();
        lanes.sort_by_cached_key(|lane| std::cmp::Reverse(spread(lane)));
        let layout = Layout::new(heads, targets.len());
        let views = window.sharing.views().collect();
        Join {
            of_p,
            of_q,
            window,
            views,
            lanes,
            targets,
            target_of,
            column_sets,
            layout,
            tail_length,
        }
    }

    /// The target under which a view has a column set of the board.
    #[inline]
    pub fn target(&self, view: View, set: Set) -> u16 {
        self.target_of[self.window.lay(view, set) as usize]
    }
}

/// The sets that lie within a target, by size up to `most`.
fn subsets(target_of: &[u16], most: usize) -> Vec<Vec<Set>> {
    let mut wanted = Vec::from_iter(target_of.iter().map(|&target| target != NO_TARGET));
    for column in 0..target_of.len().ilog2() {
        for pair in wanted.chunks_mut(2 << column) {
            let (without, with) = pair.split_at_mut(1 << column);
            without.iter_mut().zip(with).for_each(|(without, with)| *without |= *with);
        }
    }
    let mut by_size = vec![Vec::new(); most + 1];
    for set in (0..target_of.len() as Set).filter(|&set| wanted[set as usize]) {
        if let Some(same_size) = by_size.get_mut(set.count_ones() as usize) {
            same_size.push(set);
        }
    }
    by_size
}
