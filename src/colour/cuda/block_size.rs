//! The block sizes of a launch. None can change a count.

use crate::colour::plan::MAX_TRACKS;

/// The kernels' registers leave a multiprocessor room for so many threads.
const THREADS_OF_A_MULTIPROCESSOR: u32 = 768;

/// How many threads share a lane. Wide blocks keep fewer lanes in hand, whose levels so stay in
/// the cache. Narrow ones wait less for each other.
#[derive(Clone, Copy, Debug)]
pub struct BlockSize {
    pub name: &'static str,
    pub threads: u32,
}

/// Every block size, the narrowest first.
pub const BLOCK_SIZES: [BlockSize; 3] = [
    BlockSize { name: "narrow", threads: 128 },
    BlockSize { name: "medium", threads: 384 },
    BlockSize { name: "wide", threads: 768 },
];

impl BlockSize {
    /// As many blocks as can run at once.
    pub fn blocks(self, multiprocessors: u32) -> u32 {
        multiprocessors * (THREADS_OF_A_MULTIPROCESSOR / self.threads)
    }

    /// A `BlockMemory`, and for each warp a `WarpMemory` and a slice for each square of a tail row.
    pub fn shared_bytes(self, tail_rows: u32) -> u32 {
        16 + self.threads / 32 * (1408 + tail_rows * MAX_TRACKS as u32 * 16)
    }
}
