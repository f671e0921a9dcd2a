//! The options of `nqueens scale`, and the counts that they ask for.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::layout::LayoutOption;
use super::workload;
use crate::Count;
use crate::cli::Usage;
use crate::cli::options::with;
use crate::cli::progress::ProgressOption;
use crate::cli::values::{self, List, MethodChoice, SimdChoice};
use crate::measure::{Machine, standard};

#[derive(clap::Args)]
pub struct Args {
    /// From 1 to 32, as 17 or 15..18; none for the standard run
    #[arg(value_parser = values::sizes, allow_negative_numbers = true)]
    sizes: Vec<List>,

    /// Thread counts, as 1,2,4 or 1..8
    ///
    /// The default is the powers of two, and the physical and logical core counts.
    #[arg(short, long, short_alias = 'j', value_name = "LIST", value_parser = values::thread_counts, allow_hyphen_values = true)]
    threads: Option<List>,

    /// May be repeated [default: bitmask]
    #[arg(short, long, value_name = "NAME", default_value = "bitmask", value_delimiter = ',')]
    #[arg(ignore_case = true, hide_possible_values = true, hide_default_value = true)]
    method: Vec<MethodChoice>,

    /// Timed runs at each thread count
    #[arg(long, value_name = "R", default_value = "5", value_parser = values::within("a number of runs", 1..=100_000), allow_negative_numbers = true)]
    pub runs: u32,

    /// Untimed runs before those
    #[arg(long, value_name = "W", default_value = "1", value_parser = values::within("a number of runs", 0..=100_000), allow_negative_numbers = true)]
    pub warmup: u32,

    /// One worker to a core, physical cores first
    #[arg(long)]
    pub pin: bool,

    /// Draw speed-up and efficiency
    #[arg(long, value_name = "FILE.svg")]
    pub plot: Option<PathBuf>,

    #[command(flatten)]
    pub layout: LayoutOption,

    /// Also write a .json, .csv or .md file; may be repeated
    #[arg(long, value_name = "FILE")]
    pub output: Vec<PathBuf>,

    /// auto, avx512, avx2, neon or portable; may be repeated
    #[arg(long, value_name = "SET", default_value = "auto", value_delimiter = ',')]
    #[arg(ignore_case = true, hide_possible_values = true, hide_default_value = true)]
    simd: Vec<SimdChoice>,

    /// Rows that a search fills before it splits
    #[arg(long, value_name = "K", value_parser = values::within("a split", 2..=u32::MAX), allow_negative_numbers = true)]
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

    /// Each once, ascending.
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

    /// One for each size, method and instruction set.
    pub fn counts(&self) -> Result<Vec<Count>> {
        let own_method = self.method.iter().all(|it| it.chosen() == Some(standard::METHOD));
        let option = if own_method { "--split-rows" } else { "this --method" };
        ensure!(
            !self.is_standard() || own_method && self.split_rows.is_none(),
            Usage(format!("the standard run's work is fixed, so {option} needs a size"))
        );
        let mut counts = Vec::new();
        for n in self.sizes() {
            let plain =
                self.method.iter().map(|it| with(Count::new(n), it.chosen(), Count::method));
            let plain = plain.map(|count| with(count, self.memory, Count::memory)).collect();
            let split = offer(plain, |count| with(count, self.split_rows, Count::split_rows))?;
            let on =
                |simd: &SimdChoice| offer(split.clone(), |it| with(it, simd.chosen(), Count::simd));
            let by_simd = self.simd.iter().map(on).collect::<Result<Vec<_>>>()?;
            for method in 0..split.len() {
                counts.extend(by_simd.iter().map(|counts| counts[method].clone()));
            }
        }
        Ok(counts)
    }
}

/// Gives an option to those counts that can use it. At least one must.
fn offer(counts: Vec<Count>, option: impl Fn(Count) -> Count) -> Result<Vec<Count>> {
    let check = |count: &Count| workload::check(&option(count.clone()));
    if counts.iter().all(|count| check(count).is_err()) {
        check(&counts[0])?;
    }
    Ok(counts.into_iter().map(|it| if check(&it).is_ok() { option(it) } else { it }).collect())
}
