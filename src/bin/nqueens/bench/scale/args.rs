//! The options of `nqueens scale`, and the counts that they ask for.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use nqueens::{Count, Error, Method, Resources, Shards, Simd};

use crate::bench::format::FormatOption;
use crate::bench::machine::Machine;
use crate::bench::standard;
use crate::options::values::{self, Auto, List};
use crate::options::with;
use crate::output::watch::ProgressOption;
use crate::{Usage, signals};

#[derive(clap::Args)]
#[command(after_long_help = "Examples:
  nqueens scale --output mine.json             the standard run, with its scores
  nqueens scale 17 --plot scaling.svg
  nqueens scale 19 -m bitmask -m colour --threads 1,2,4,8 --pin
  nqueens scale 26 -m colour --shard 1/2000    a part of a real workload
  nqueens scale 14..17 --simd avx2 --simd portable --output runs.csv")]
pub struct Args {
    /// From 1 to 32, as 17 or 15..18; none for the standard run
    #[arg(value_parser = values::sizes)]
    sizes: Vec<List>,

    /// Thread counts, as 1,2,4 or 1..8
    ///
    /// The default is the powers of two, and the physical and logical core counts.
    #[arg(short, long, short_alias = 'j', value_name = "LIST", value_parser = values::thread_counts, allow_hyphen_values = true)]
    threads: Option<List>,

    /// May be repeated [default: bitmask]
    #[arg(short, long, value_name = "NAME", default_value = "bitmask", value_delimiter = ',')]
    #[arg(hide_default_value = true, value_parser = values::method())]
    method: Vec<Auto<Method>>,

    /// Time only shard I of K, as `count` would take it
    #[arg(long, value_name = "I/K", requires = "sizes")]
    pub shard: Option<Shards>,

    /// Timed runs at each thread count
    #[arg(long, value_name = "R", default_value = "5", value_parser = values::within("a number of runs", 1..=100_000))]
    pub runs: u32,

    /// Untimed runs before those
    #[arg(long, value_name = "W", default_value = "1", value_parser = values::within("a number of runs", 0..=100_000))]
    pub warmup: u32,

    /// One worker to a core, physical cores first
    #[arg(long)]
    pub pin: bool,

    /// Draw speed-up and efficiency
    #[arg(long, value_name = "FILE.svg")]
    pub plot: Option<PathBuf>,

    #[command(flatten)]
    pub format: FormatOption,

    /// Also write a .json, .csv, .md or .txt; may be repeated
    #[arg(long, value_name = "FILE")]
    pub output: Vec<PathBuf>,

    /// auto, avx512, avx2, neon or portable; may be repeated
    #[arg(long, value_name = "SET", default_value = "auto", value_delimiter = ',')]
    #[arg(hide_default_value = true, value_parser = values::simd())]
    simd: Vec<Auto<Simd>>,

    /// Rows that a search fills before it splits
    #[arg(long, value_name = "K", value_parser = values::within("a split", 2..=u32::MAX))]
    split_rows: Option<u32>,

    /// The most memory to use, as 512M or 4G
    #[arg(long, value_name = "SIZE", value_parser = values::memory, allow_hyphen_values = true)]
    memory: Option<u64>,

    #[command(flatten)]
    pub progress: ProgressOption,
}

impl Args {
    pub fn is_standard(&self) -> bool {
        self.sizes.is_empty()
    }

    /// The sizes, each once and in ascending order.
    pub fn sizes(&self) -> Vec<u32> {
        let sizes = self.sizes.iter().flat_map(|list| list.numbers.iter().copied());
        Vec::from_iter(BTreeSet::from_iter(
            sizes.chain(self.is_standard().then_some(standard::SIZE)),
        ))
    }

    pub fn thread_counts(&self, machine: &Machine) -> BTreeSet<usize> {
        match &self.threads {
            Some(list) => list.numbers.iter().map(|&count| count as usize).collect(),
            None => machine.cores.thread_counts().collect(),
        }
    }

    /// A count for each size, method and instruction set.
    pub fn counts(&self) -> Result<Vec<(Count, Resources)>> {
        let has_standard_method =
            self.method.iter().all(|&method| method == Some(standard::METHOD));
        let option = if has_standard_method { "--split-rows" } else { "this --method" };
        ensure!(
            !self.is_standard() || has_standard_method && self.split_rows.is_none(),
            Usage(format!("the standard run's work is fixed, so {option} needs a size"))
        );
        let on = |simd| Resources {
            simd,
            memory: self.memory,
            cancel: signals::cancel(),
            ..Resources::default()
        };
        let mut counts = Vec::new();
        for n in self.sizes() {
            let count = with(Count::new(n), self.shard.clone(), Count::shards);
            let by = |&method| with(count.clone(), method, Count::method);
            let plain = Vec::from_iter(self.method.iter().map(by));
            let split = |count: &Count| with(count.clone(), self.split_rows, Count::split_rows);
            let all = Vec::from_iter(plain.iter().map(|count| {
                if split(count).check().is_ok() { split(count) } else { count.clone() }
            }));
            any_works(plain.iter().map(split))?;
            for &simd in &self.simd {
                any_works(all.iter().map(|count| count.clone().resources(on(simd))))?;
            }
            for (count, &simd) in
                all.iter().flat_map(|count| self.simd.iter().map(move |simd| (count, simd)))
            {
                let resources = on(simd.filter(|&simd| count.clone().simd(simd).check().is_ok()));
                counts.push((count.clone().resources(resources.clone()), resources));
            }
        }
        Ok(counts)
    }
}

/// An option goes to those counts that can use it. At least one must.
fn any_works(counts: impl Iterator<Item = Count>) -> Result<(), Error> {
    counts.map(|count| count.check()).reduce(|first, next| next.or(first)).unwrap_or(Ok(()))
}
