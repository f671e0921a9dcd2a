//! The greatest board and the most threads that are accepted.

/// A row's columns fit 32 bits, and a colour's diagonals 64.
pub const MAX_SIZE: u32 = 32;

pub const MAX_THREADS: usize = 4096;
