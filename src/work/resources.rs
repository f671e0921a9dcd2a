//! The share of the machine that a count may use.

use super::machine;
use crate::bounds::MAX_THREADS;
use crate::error::Error;
use crate::simd::Simd;

/// What does the counting.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Device {
    /// The processor.
    #[default]
    Cpu,
    /// Every visible CUDA device. It needs the feature `cuda`, and the colour join.
    Gpu,
}

/// The share of the machine that a count may use. None of it can change a subtotal.
#[derive(Clone, Debug, Default)]
pub struct Resources {
    pub threads: Option<usize>,
    pub simd: Option<Simd>,
    pub device: Device,
    /// In bytes.
    pub memory: Option<u64>,
    /// The cores to pin the threads to, in turn. With none, they are not pinned.
    pub cores: Vec<core_affinity::CoreId>,
}

impl Resources {
    /// The cores that affinity allows, and the least quota of the cgroup and its ancestors.
    pub fn usable_cores() -> usize {
        std::thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS)
    }

    /// By default, the usable cores.
    pub fn threads(&self) -> usize {
        self.threads.unwrap_or_else(Self::usable_cores)
    }

    /// Idle rayon threads all search each other for work, so thousands of them on a few cores
    /// would take a minute to settle, and would not hear of a stop meanwhile.
    pub fn useful_threads(&self) -> usize {
        const ALWAYS_GRANTED: usize = 512;
        match self.threads().min(machine::most_threads()) {
            threads if threads <= ALWAYS_GRANTED => threads,
            threads => threads.min(ALWAYS_GRANTED.max(4 * Self::usable_cores())),
        }
    }

    /// By default, half of what the machine or the cgroup has.
    pub fn memory(&self) -> usize {
        let bytes = self.memory.unwrap_or_else(|| machine::memory() / 2);
        usize::try_from(bytes).unwrap_or(usize::MAX)
    }

    /// The instruction set that was asked for, or else the fastest that is `usable`.
    pub fn simd(&self, usable: fn(Simd) -> bool) -> Result<Simd, Error> {
        match self.simd {
            Some(simd) if usable(simd) => Ok(simd),
            Some(simd) => Err(Error::MissingSimd(simd)),
            None => Ok(Simd::fastest(usable)),
        }
    }
}
