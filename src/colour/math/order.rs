//! The order of the sets that can stand in p's place. It decides which cell of an orbit is counted.

use super::class::{Set, Tracks};

/// The ways to rank sets. Checkpoints depend on them, so none may change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    ByValue,
    /// Puts a set next to its reflection and its shifts, so that a limit seldom parts them.
    ByNecklace,
    /// By descending necklace, and otherwise alike. Route 2 needs it: an order that is blind to
    /// reflection would make that route the mirror image of route 1, which confirms nothing.
    AgainstNecklace,
}

impl Order {
    /// A set's necklace, which the order compares first. It is the same for a set, its reverse and
    /// their turns.
    pub fn necklace(self, tracks: Tracks, set: Set) -> Set {
        let turns = |set| (0..tracks.width).map(move |by| tracks.turned(set, by));
        let greatest = || turns(set).chain(turns(tracks.reversed(set))).fold(0, Set::max);
        match self {
            Order::ByValue => 0,
            Order::ByNecklace => greatest(),
            Order::AgainstNecklace => tracks.complement(greatest()),
        }
    }

    /// For each set with as many tracks as white has, its rank from 1 up.
    pub fn ranks(self, tracks: Tracks) -> Vec<u16> {
        let mut sets = Vec::from_iter(tracks.all_sets());
        if self != Order::ByValue {
            sets.sort_by_cached_key(|&set| {
                (self.necklace(tracks, set), set.max(tracks.reversed(set)), set)
            });
        }
        let mut ranks = vec![0; 1 << tracks.width];
        (1..).zip(sets).for_each(|(rank, set)| ranks[set as usize] = rank);
        ranks
    }
}
