//! The options that several commands share.

use std::path::PathBuf;

use anyhow::Result;

use super::queens::Queens;
use super::values::{self, DeviceChoice, MethodChoice, SimdChoice};
use crate::Count;
use crate::run::Shard;
use crate::work::Route;

/// How a method runs.
#[derive(clap::Args)]
pub struct Tuning {
    /// auto, avx512, avx2, neon or portable
    ///
    /// The instruction set. `auto` takes the fastest that the processor has.
    #[arg(long, value_name = "SET", ignore_case = true, hide_possible_values = true)]
    simd: Option<SimdChoice>,

    /// Rows that a search fills before it splits
    ///
    /// At least 2, and cut down to fit the board. The default is 2, or with a checkpoint as many as
    /// keep the pieces short.
    #[arg(long, value_name = "K", value_parser = values::within("a split", 2..=u32::MAX), allow_negative_numbers = true)]
    split_rows: Option<u32>,

    /// The most memory to use, as 512M or 4G
    ///
    /// In powers of 1024. The default is half of what the machine or the cgroup has.
    #[arg(long, value_name = "SIZE", value_parser = values::memory, allow_hyphen_values = true)]
    memory: Option<u64>,
}

impl Tuning {
    pub fn apply(&self, count: Count) -> Count {
        let count = with(count, self.simd.and_then(SimdChoice::chosen), Count::simd);
        let count = with(count, self.memory, Count::memory);
        with(count, self.split_rows, Count::split_rows)
    }
}

/// Sets an option of a count, if it was given.
pub fn with<T>(count: Count, value: Option<T>, set: impl FnOnce(Count, T) -> Count) -> Count {
    match value {
        Some(value) => set(count, value),
        None => count,
    }
}

/// What to count, and how.
#[derive(clap::Args)]
pub struct Counting {
    /// Threads [default: the usable cores]
    #[arg(short, long, short_alias = 'j', value_name = "N", value_parser = values::threads, allow_negative_numbers = true)]
    threads: Option<u32>,

    /// auto, colour, bitmask, iterative or recursive
    ///
    /// The default, `auto`, takes the fastest that can do the job: the colour join from n = 14, and
    /// otherwise, or with --place or --split-rows, the bitmask search.
    #[arg(short, long, value_name = "NAME", ignore_case = true, hide_possible_values = true)]
    method: Option<MethodChoice>,

    /// Count rotations and reflections once
    #[arg(long)]
    unique: bool,

    #[command(flatten)]
    queens: Queens,

    #[command(flatten)]
    tuning: Tuning,

    /// cpu, or gpu for every visible CUDA device
    #[arg(long, ignore_case = true, hide_possible_values = true)]
    device: Option<DeviceChoice>,

    /// Route 2 gets there by other intermediate results
    #[arg(long, value_name = "1|2", value_parser = values::route)]
    route: Option<Route>,
}

impl Counting {
    /// The count of one size, with its options checked.
    pub fn count(&self, n: u32) -> Result<Count> {
        let count = Count::new(n).unique(self.unique).route(self.route.unwrap_or_default());
        let count = self
            .queens
            .board(n)?
            .queens()
            .fold(count, |count, (row, column)| count.place(row, column));
        let count = with(count, self.method.and_then(MethodChoice::chosen), Count::method);
        let count = with(count, self.threads.map(|threads| threads as usize), Count::threads);
        let count = with(count, self.device.map(DeviceChoice::chosen), Count::device);
        let count = self.tuning.apply(count);
        count.request()?.check()?;
        Ok(count)
    }
}

/// Adds `--checkpoint` and `--shard` to a count.
pub fn stored(count: Count, checkpoint: Option<&PathBuf>, shard: Option<Shard>) -> Count {
    let count = with(count, checkpoint, Count::checkpoint);
    with(count, shard, |count, Shard { number, of }| count.shard(number, of))
}
