//! What counts a plan's pieces on this machine.

use fastrand::Rng;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::plan::Main;
use super::{Discrepancy, Meter, Plan, Pulse, Stopped};
use crate::colour::{self, Allowance, GpuError, Hardware};
use crate::search::{Counter, Search, Split};
use crate::{Error, Simd};

pub const MAX_THREADS: usize = 4096;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Device {
    #[default]
    Cpu,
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
    /// By default, the cores that affinity and the cgroup's quota allow.
    pub fn threads(&self) -> usize {
        self.threads.unwrap_or_else(|| num_cpus::get().min(MAX_THREADS))
    }

    /// Idle rayon threads all search each other for work, so thousands of them on a few cores
    /// would take a minute to settle, and would not hear of a stop meanwhile.
    fn useful_threads(&self) -> usize {
        const ALWAYS_GRANTED: usize = 512;
        match self.threads() {
            threads if threads <= ALWAYS_GRANTED => threads,
            threads => threads.min(ALWAYS_GRANTED.max(4 * num_cpus::get())),
        }
    }

    /// By default, half of what the machine or the cgroup has.
    pub fn memory(&self) -> usize {
        let bytes = self.memory.unwrap_or_else(|| super::machine::memory() / 2);
        usize::try_from(bytes).unwrap_or(usize::MAX)
    }
}

/// Why a piece has no subtotal, or a back end cannot start.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("the run was stopped")]
    Stopped,
    #[error(transparent)]
    Refused(#[from] Error),
    #[error(transparent)]
    Gpu(#[from] GpuError),
    #[error(transparent)]
    Discrepancy(#[from] Discrepancy),
}

impl From<Stopped> for Fault {
    fn from(_: Stopped) -> Self {
        Fault::Stopped
    }
}

enum Engine<'a> {
    Search(&'a Split, Counter),
    Colour(Box<colour::Engine<'a>>),
}

pub struct Backend<'a> {
    pub plan: &'a Plan,
    /// The instruction set, or `cuda`.
    pub name: String,
    /// As many as were asked for, or as the memory and the cores can bear.
    pub threads: usize,
    /// How many pieces can be at work at once: the threads, unless they wait for GPUs.
    pub workers: usize,
    pub(super) pool: ThreadPool,
    engine: Engine<'a>,
}

impl<'a> Backend<'a> {
    pub fn new(plan: &'a Plan, resources: &Resources) -> Result<Self, Fault> {
        let (engine, name, threads, workers) = match (&plan.main, plan.job.method.search()) {
            (Main::Search(split), Some(search)) => {
                let simd = Simd::choose(resources.simd, Simd::has_words)?;
                let simd = if search == Search::Bitmask { simd } else { Simd::Portable };
                let (board, threads) = (plan.job.problem.board, resources.useful_threads());
                let counter = Counter::new(
                    search,
                    simd,
                    board.size(),
                    board.open_row_count() - plan.job.split_rows,
                );
                (Engine::Search(split, counter), simd.to_string(), threads, threads)
            }
            (Main::Colour(pieces), _) => {
                let allowance =
                    Allowance::new(pieces, resources.memory(), resources.useful_threads())?;
                let hardware = match resources.device {
                    Device::Cpu => Hardware::Cpu(Simd::choose(resources.simd, Simd::has_bytes)?),
                    Device::Gpu => Hardware::Gpu(colour::Gpus::open(pieces)?),
                };
                let (name, threads) = (hardware.name(), allowance.threads);
                let workers = hardware.workers(threads);
                (
                    Engine::Colour(Box::new(colour::Engine::new(pieces, hardware, allowance))),
                    name,
                    threads,
                    workers,
                )
            }
            (Main::Search(_), None) => unreachable!("only a search is split"),
        };
        let cores = resources.cores.clone();
        let pool = ThreadPoolBuilder::new().num_threads(threads).start_handler(move |thread| {
            if !cores.is_empty() {
                core_affinity::set_for_current(cores[thread % cores.len()]);
            }
        });
        let pool = pool.build().map_err(|error| Error::Spawn(error.to_string()))?;
        Ok(Backend { plan, name, threads, workers, pool, engine })
    }

    /// The expected peak of memory, in bytes, for one of so many shards.
    pub fn peak_memory(&self, shards: usize) -> usize {
        match &self.engine {
            Engine::Search(..) => (6 << 20) + self.threads * (1 << 18) + 48 * self.plan.len(),
            Engine::Colour(engine) => engine.peak_memory(shards),
        }
    }

    pub(super) fn count(&self, piece: usize, pulse: &Pulse) -> Result<u128, Fault> {
        Ok(match (self.plan.as_symmetric(piece), &self.engine) {
            (Some((pieces, piece)), _) => pulse.timed(|| pieces.count(piece, pulse))?,
            (None, Engine::Colour(engine)) => engine.count(piece, pulse)?,
            (None, Engine::Search(split, counter)) => {
                let board = split.board(piece);
                split.weight(&board) * counter.count(&board, 1.0, pulse)?
            }
        })
    }

    /// Estimates a piece's seconds on one worker, from a small part of it.
    pub(super) fn sample(&self, piece: usize, shards: usize, rng: &mut Rng) -> Result<f64, Fault> {
        let meter = Meter::default();
        let pulse = meter.pulse(0.0);
        match (self.plan.as_symmetric(piece), &self.engine) {
            (Some(_), _) => self.count(piece, &pulse).map(|_| pulse.finish().as_secs_f64()),
            (None, Engine::Colour(engine)) => engine.sample(piece, shards, rng, &pulse),
            (None, Engine::Search(split, counter)) => Ok(counter.sample(split.board(piece), rng)),
        }
    }
}
