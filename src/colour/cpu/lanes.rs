//! The states of one column set, lane by lane, on their way to a level or to the tails.

use crate::colour::plan::Diagonals;
use crate::simd::{BLOCK, LANES, Vector};

/// The diagonals that a seed and the queens added to it take.
pub type State = Diagonals;

/// Padding: a state that every queen attacks.
pub const DEAD: State = State::MAX;

/// The states of a lane that one byte holds once they are sliced.
pub const WORD: usize = 8;

/// The most states in a lane. All lanes are emptied when one is full, so with half as many they are
/// emptier, and n = 28 is 7% slower.
pub const CAPACITY: usize = 32 * WORD;

#[repr(C, align(64))]
pub struct Lanes {
    /// Past its capacity, a lane has room for a block of padding. That also makes its cache lines
    /// odd in number, so that the lanes' ends do not evict each other.
    pub states: [[State; CAPACITY + BLOCK]; LANES],
    pub lens: [u32; LANES],
}

impl Lanes {
    pub const EMPTY: Self = Lanes { states: [[0; _]; _], lens: [0; _] };

    #[inline(always)]
    pub fn longest(&self) -> usize {
        self.lens.into_iter().fold(0, u32::max) as usize
    }

    /// The lanes that have more states than this, as bits.
    #[inline(always)]
    pub fn longer_than(&self, len: usize) -> u32 {
        (0..LANES).fold(0, |all, lane| all | u32::from(self.lens[lane] > len as u32) << lane)
    }

    /// For each lane, the bits of a word that hold a state.
    #[inline(always)]
    pub fn filled(&self, word: usize) -> Vector {
        let mut filled = Vector::default();
        for (bits, len) in filled.0.iter_mut().zip(self.lens) {
            *bits = !(u32::MAX << len.saturating_sub((word * WORD) as u32).min(WORD as u32)) as u8;
        }
        filled
    }

    pub fn clear(&mut self) {
        self.lens = [0; LANES];
    }

    /// Fills each lane with its next seeds. Returns whether there may be more.
    pub fn add_seeds(&mut self, seeds: &mut [impl Iterator<Item = State>]) -> bool {
        for ((states, len), seeds) in self.states.iter_mut().zip(&mut self.lens).zip(seeds) {
            *len =
                states[..CAPACITY].iter_mut().zip(seeds).map(|(state, seed)| *state = seed).count()
                    as u32;
        }
        self.longest() == CAPACITY
    }
}
