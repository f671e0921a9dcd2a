//! The counts of one colour for the cells of a unit.
//!
//! Nearly all counts are small, so a counter is one byte, and one addition serves 64 cells. Every
//! addition is checked for a carry, which goes to a further *plane* of bytes. Planes are added as
//! they are needed, so a counter has no greatest value and cannot wrap.

use crate::simd::{LINE, Line};

/// A row for each column set of the queries, and a byte in it for each lane of the index.
///
/// The rows of a *strip* of 64 lanes lie together, since a join works on one strip at a time.
#[derive(Default)]
pub struct Histogram {
    rows: usize,
    /// The lowest byte of every counter.
    pub low: Vec<Line>,
    pub carries: Carries,
    /// Single additions wait here, since the units of a batch take turns and each would find its
    /// counters gone from the cache.
    pub pending: Vec<u32>,
}

/// The higher bytes of every counter.
#[derive(Default)]
pub struct Carries {
    lines: usize,
    planes: Vec<Vec<Line>>,
    /// The counters that have a carry to come. Their planes are seldom in the cache, and in one
    /// loop the misses overlap.
    due: Vec<u32>,
    /// Planes of earlier units. Fresh memory would cost a page fault for every 4096 cells.
    spare: Vec<Vec<Line>>,
}

impl Histogram {
    pub fn reset(&mut self, lanes: usize, rows: usize) {
        self.rows = rows;
        self.pending.clear();
        self.low.clear();
        self.low.resize(lanes.div_ceil(LINE) * rows, Line::ZERO);
        self.carries.reset(self.low.len());
    }

    #[inline(always)]
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The least significant first.
    #[inline(always)]
    pub fn planes(&self) -> impl Iterator<Item = &Vec<Line>> {
        std::iter::once(&self.low).chain(&self.carries.planes)
    }

    #[inline(always)]
    pub fn get(&self, lane: usize, row: usize) -> u64 {
        let (line, byte) = (lane / LINE * self.rows + row, lane % LINE);
        let high = self
            .carries
            .planes
            .iter()
            .rev()
            .fold(0, |high, plane| high << 8 | u64::from(plane[line].0[byte]));
        high << 8 | u64::from(self.low[line].0[byte])
    }

    /// The number of a lane's counter in the first row. Each further row adds 64. There are at
    /// most 12,870 lanes and as many rows, so the number fits.
    #[inline(always)]
    pub fn counter(rows: u32, lane: u32) -> u32 {
        lane / LINE as u32 * rows * LINE as u32 + lane % LINE as u32
    }

    /// Adds one to each counter in `pending`, and takes in all carries. Only then are counts whole.
    pub fn settle(&mut self) {
        for counter in self.pending.drain(..) {
            let (line, byte) = (counter as usize / LINE, counter as usize % LINE);
            let low = &mut self.low[line].0[byte];
            *low = low.wrapping_add(1);
            if *low == 0 {
                self.carries.add(line, 1 << byte);
            }
        }
        self.carries.settle();
    }

    /// Settles once there are enough additions to pay for bringing their lines into the cache.
    #[inline(always)]
    pub fn settle_if_due(&mut self) {
        const PENDING_FOR_EACH_LINE: usize = 12;
        if self.pending.len() >= PENDING_FOR_EACH_LINE * self.low.len() {
            self.settle();
        }
    }
}

impl Carries {
    fn reset(&mut self, lines: usize) {
        self.lines = lines;
        self.due.clear();
        self.spare.append(&mut self.planes);
    }

    /// Takes the carries out of the low bytes of a line, given as a mask.
    #[cold]
    pub fn add(&mut self, line: usize, mut bytes: u64) {
        const MOST_DUE: usize = 1 << 12;
        while bytes != 0 {
            self.due.push((line * LINE) as u32 + bytes.trailing_zeros());
            bytes &= bytes - 1;
        }
        if self.due.len() >= MOST_DUE {
            self.settle();
        }
    }

    fn settle(&mut self) {
        for counter in self.due.drain(..) {
            let (line, byte) = (counter as usize / LINE, counter as usize % LINE);
            for plane in 0.. {
                if plane == self.planes.len() {
                    let mut fresh = self.spare.pop().unwrap_or_default();
                    fresh.clear();
                    fresh.resize(self.lines, Line::ZERO);
                    self.planes.push(fresh);
                }
                let counter = &mut self.planes[plane][line].0[byte];
                *counter = counter.wrapping_add(1);
                if *counter != 0 {
                    break;
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counters_grow_past_8_16_and_32_bits() {
        let mut histogram = Histogram::default();
        histogram.reset(100, 3);
        histogram.pending = vec![Histogram::counter(3, 65) + 2 * 64; 70_000];
        histogram.settle();
        assert_eq!(histogram.get(65, 2), 70_000);
        (0..1 << 24).for_each(|_| histogram.carries.add(3 + 2, 1 << 1));
        histogram.settle();
        assert_eq!(histogram.get(65, 2), (1 << 32) + 70_000);
        assert_eq!([histogram.get(64, 2), histogram.get(66, 2), histogram.get(65, 1)], [0; 3]);

        // Planes that are used again hold nothing of their last unit.
        histogram.reset(100, 3);
        histogram.carries.add(3 + 2, 1 << 2);
        histogram.settle();
        assert_eq!([histogram.get(65, 2), histogram.get(66, 2)], [0, 256]);
    }
}
