//! What is left of a window of the index, once the queens of a prefix have struck their diagonals.

use std::ops::Range;

use super::index::Index;
use crate::simd::{ByteOps, LINE};

/// Padding: a word that every queen attacks.
pub const DEAD: u64 = u64::MAX;

/// The placements that survive a prefix, in the index's order.
pub struct Survivors {
    /// `len` words, then at least eight that are [`DEAD`].
    words: Vec<u64>,
    len: usize,
    /// Where the words of the window's first 64 lanes end, if the sieve was asked to track them.
    pub ends: [u32; LINE],
}

impl Default for Survivors {
    fn default() -> Self {
        Survivors { words: Vec::new(), len: 0, ends: [0; LINE] }
    }
}

impl Survivors {
    pub fn live(&self) -> &[u64] {
        &self.words[..self.len]
    }

    /// The eight words from `at`, which is at most the number of survivors.
    #[inline(always)]
    pub fn eight(&self, at: usize) -> &[u64; 8] {
        &self.words[at..at + 8].as_chunks().0[0]
    }

    /// Starts over with all placements in a window of lanes.
    pub fn reset(&mut self, index: &Index, lanes: Range<usize>) {
        let start = index.starts[lanes.start];
        self.words.clear();
        self.words.extend(&index.words[start as usize..index.starts[lanes.end] as usize]);
        self.len = self.words.len();
        self.words.extend([DEAD; 8]);
        self.ends =
            std::array::from_fn(|lane| index.starts[lanes.end.min(lanes.start + lane + 1)] - start);
    }

    /// Keeps those of `parent` that have none of the diagonals `taken`.
    ///
    /// With `LANES`, the ends of the lanes are then found from `marks`, a note of what each step
    /// kept. That is cheaper than a short loop for each lane, whose end would be mispredicted.
    pub fn sieve<I: ByteOps, const LANES: bool>(
        &mut self,
        isa: I,
        parent: &Self,
        taken: u64,
        marks: &mut Vec<(u32, u8)>,
    ) {
        let steps = parent.len / 8 + 1;
        if self.words.len() < 8 * steps + 8 {
            // Room for all is reserved, but pages of zeros cost nothing until they are written.
            self.words = vec![0; 8 * steps + 8];
        }
        if marks.len() < steps {
            marks.resize(steps, (0, 0));
        }
        isa.enable(
            #[inline(always)]
            || {
                let (words, mut len) = (&mut self.words[..], 0);
                for (eight, mark) in parent.words[..8 * steps].as_chunks().0.iter().zip(&mut *marks)
                {
                    let kept = isa.keep_disjoint(
                        eight,
                        taken,
                        &mut words[len..len + 8].as_chunks_mut().0[0],
                    );
                    if LANES {
                        *mark = (len as u32, kept);
                    }
                    len += kept.count_ones() as usize;
                }
                words[len..len + 8].fill(DEAD);
                self.len = len;
                if LANES {
                    for (end, &parent_end) in self.ends.iter_mut().zip(&parent.ends) {
                        let (before, kept) = marks[parent_end as usize / 8];
                        *end =
                            before + (u32::from(kept) & ((1 << (parent_end % 8)) - 1)).count_ones();
                    }
                }
            },
        )
    }
}
