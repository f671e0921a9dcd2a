//! The states of one column set, lane by lane, on their way to a level or to the tails.

use crate::colour::plan::Diagonals;
use crate::simd::{BLOCK, LANES};

/// The diagonals that a seed and the queens added to it take.
pub type State = Diagonals;

/// Padding: a state that every queen attacks.
pub const DEAD: State = State::MAX;

/// The states of a lane that one byte holds once they are sliced.
pub const WORD: usize = 8;

/// The most states in a lane. All lanes are emptied when one is full, so with half as many they are
/// emptier, and n = 28 is up to 4% slower.
pub const CAPACITY: usize = 64 * WORD;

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

/// The lanes that have more states than this, as bits.
#[inline(always)]
pub fn longer_than<T: PartialOrd>(lens: &[T; LANES], len: T) -> u32 {
    (0..LANES).fold(0, |all, lane| all | u32::from(lens[lane] > len) << lane)
}

/// For lists of these lengths, the bits of a word that hold a state.
#[inline(always)]
pub fn filled<const N: usize>(lens: &[u16; N], word: usize) -> [u8; N] {
    let mut filled = [0; N];
    for (bits, len) in filled.iter_mut().zip(lens) {
        *bits = !(u16::MAX << len.saturating_sub((word * WORD) as u16).min(WORD as u16)) as u8;
    }
    filled
}
