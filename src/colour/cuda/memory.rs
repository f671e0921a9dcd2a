//! How a slot divides its share of a device's memory.

use crate::colour::math::limits::Limits;
use crate::colour::pieces::RUN;
use crate::colour::plan::Batch;

/// The least room of a level, in states. Less would still count, but in very many rounds.
const LEAST_ROOM: usize = 256;

/// The sizes of a slot's buffers. They hold any batch of the classes that they were made for.
#[derive(Clone, Copy, Debug)]
pub struct Sizes {
    /// The most units in a batch.
    pub units: usize,
    /// The most blocks in a launch, and the most lines of one parity.
    pub blocks: usize,
    pub width: u32,
    n: u32,
    targets: usize,
    black_lanes: usize,
    /// For each level of each block, in states.
    room: usize,
}

impl Sizes {
    /// The fastest that fit the limit, or else the bytes that the smallest need.
    pub fn new(classes: &[&Limits], blocks: u32, limit: usize) -> Result<Self, usize> {
        let most =
            |of: fn(&Limits) -> usize| classes.iter().map(|class| of(class)).fold(1, usize::max);
        let n = most(|limits| limits.class.n as usize) as u32;
        let mut sizes = Sizes {
            units: RUN,
            blocks: blocks as usize,
            width: n.div_ceil(2),
            n,
            targets: most(Batch::most_targets),
            black_lanes: most(Batch::most_black_lanes),
            room: LEAST_ROOM,
        };
        // The counts may take half, since levels that are short of room cost as much speed.
        while sizes.units > 1 && sizes.bytes() > limit / 2 {
            sizes.units /= 2;
        }
        let spare = limit.checked_sub(sizes.bytes()).ok_or(sizes.bytes())?;
        // A typical lane's widest level has about 2^(n − 8) states.
        let wanted = 1 << n.saturating_sub(7);
        sizes.room =
            (LEAST_ROOM + spare / (sizes.states() / LEAST_ROOM)).min(wanted).max(LEAST_ROOM);
        Ok(sizes)
    }

    fn bytes(&self) -> usize {
        self.description() + self.black() + self.tables() + self.lists() + self.states()
    }

    /// In bytes, as are the others. With 16 lines a description has at most 40 words for each set
    /// of them: 13 for the pairs of columns, 18 for the images, and the sets themselves.
    pub fn description(&self) -> usize {
        4 * ((48 << self.width) + (1 << 15))
    }

    pub fn black(&self) -> usize {
        4 * self.black_lanes * self.targets * self.units
    }

    pub fn tables(&self) -> usize {
        4 * self.blocks * self.targets * self.units
    }

    /// The sets of a lane's columns, and then those of q's lattice.
    pub fn lists_of_a_block(&self) -> u32 {
        2 << self.width
    }

    pub fn lists(&self) -> usize {
        8 * self.blocks * self.lists_of_a_block() as usize
    }

    /// A join has no more levels than its colour has queens.
    pub fn states(&self) -> usize {
        8 * self.blocks * self.n as usize * self.room
    }

    /// The room of each level in a launch, of which a block's all have numbers under 2^32.
    pub fn room(&self, blocks: u32, depths: u32) -> u32 {
        (self.states() / 8 / blocks as usize / depths as usize).min(1 << 26) as u32
    }
}
