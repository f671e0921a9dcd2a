//! One colour's counts for a group of lanes.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::error::Error;
use crate::simd::LANES;

/// A count that reaches this is moved to the carries before the next addition, which is under 2^10.
/// So none wraps, and two products of counts add up to less than 2^31.
pub const CARRY_FROM: u16 = 1 << 15;

/// A tally of a table: the counts of one row set and one target, for each lane.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Counts(pub [u16; LANES]);

pub struct Table {
    pub tallies: Vec<Counts>,
    /// What must be added to a count, by tally and lane. It is empty on all but the largest boards.
    pub carries: BTreeMap<(usize, usize), u64>,
    /// The count from which to carry, which is a power of two.
    pub carry_from: u16,
}

impl Table {
    pub fn new(most_tallies: usize, carry_from: u16) -> Result<Self, Error> {
        Ok(Table { tallies: reserve(most_tallies)?, carries: BTreeMap::new(), carry_from })
    }

    pub fn reset(&mut self, tallies: usize) {
        self.tallies.clear();
        self.tallies.resize(tallies, Counts([0; LANES]));
        self.carries.clear();
    }

    /// Moves the large counts of these tallies to the carries.
    #[cold]
    pub fn carry(&mut self, tallies: Range<usize>) {
        for tally in tallies {
            for (lane, count) in self.tallies[tally].0.iter_mut().enumerate() {
                if *count >= self.carry_from {
                    *self.carries.entry((tally, lane)).or_default() +=
                        u64::from(std::mem::take(count));
                }
            }
        }
    }

    #[inline(always)]
    pub fn get(&self, tally: usize, lane: usize) -> u64 {
        let carried = if self.carries.is_empty() { None } else { self.carries.get(&(tally, lane)) };
        u64::from(self.tallies[tally].0[lane]) + carried.unwrap_or(&0)
    }
}

/// An empty vector with this capacity. Its pages take no memory until they are used.
pub fn reserve<T>(capacity: usize) -> Result<Vec<T>, Error> {
    let mut vector = Vec::new();
    let bytes = (capacity * size_of::<T>()) as u64;
    vector.try_reserve_exact(capacity).map_err(|_| Error::OutOfMemory { bytes })?;
    Ok(vector)
}
