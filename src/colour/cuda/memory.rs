//! How a workspace divides its share of a device's memory.

use crate::colour::plan::Extent;

/// The most row sets that a batch can have of one colour.
const MOST_ROW_SETS: usize = 128;

/// The least room of a level, in states. Less would still count, but in very many rounds.
const LEAST_ROOM: usize = 256;

/// The sizes of a workspace's buffers.
#[derive(Clone, Copy, Debug)]
pub struct Sizes {
    pub extent: Extent,
    /// The most row sets of one colour in a batch.
    pub row_sets: usize,
    /// The most blocks in a launch.
    pub blocks: usize,
    /// The states that each level of each block has room for.
    room: usize,
}

impl Sizes {
    /// The fastest sizes that fit the limit, or else the bytes that the smallest need.
    pub fn new(extent: Extent, blocks: u32, limit: usize) -> Result<Self, usize> {
        let mut sizes =
            Sizes { extent, row_sets: MOST_ROW_SETS, blocks: blocks as usize, room: LEAST_ROOM };
        // The counts may take half, since levels that are short of room cost as much speed.
        while sizes.row_sets > 1 && sizes.bytes() > limit / 2 {
            sizes.row_sets -= 1;
        }
        let spare = limit.checked_sub(sizes.bytes()).ok_or(sizes.bytes())?;
        // A typical lane's widest level has about 2^(n − 8) states.
        let wanted = 1 << extent.n.saturating_sub(7);
        sizes.room =
            (LEAST_ROOM + spare / (sizes.states() / LEAST_ROOM)).min(wanted).max(LEAST_ROOM);
        Ok(sizes)
    }

    fn bytes(&self) -> usize {
        self.description() + self.black() + self.tables() + self.lists() + self.states()
    }

    /// The bytes of a description. For each set of a window's columns, each of four joins has under
    /// 13 words, most of them for pairs of columns. The images of s and t have under 12.
    pub fn description(&self) -> usize {
        4 * ((64 << self.extent.width) + (1 << 16))
    }

    pub fn black(&self) -> usize {
        4 * self.extent.cells * self.row_sets
    }

    pub fn tables(&self) -> usize {
        4 * self.blocks * self.extent.targets * self.row_sets
    }

    /// The lists of one block: one for each set of a lane's columns, and then one for each of q's
    /// lattice.
    pub fn lists_of_a_block(&self) -> u32 {
        2 << self.extent.width
    }

    pub fn lists(&self) -> usize {
        8 * self.blocks * self.lists_of_a_block() as usize
    }

    /// The bytes of all levels. A join has no more levels than its colour has queens.
    pub fn states(&self) -> usize {
        8 * self.blocks * self.extent.n as usize * self.room
    }

    /// The states that each level has room for in a launch. All of a block's states have numbers
    /// under 2^32.
    pub fn room(&self, blocks: u32, depths: u32) -> u32 {
        (self.states() / 8 / blocks as usize / depths as usize).min(1 << 26) as u32
    }
}
