//! The options of `nqueens scale`, and the counts that they ask for.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::layout::LayoutOption;
use crate::Count;
use crate::cli::Usage;
use crate::cli::options::with;
use crate::cli::progress::ProgressOption;
use crate::cli::values::{self, List, MethodChoice, SimdChoice};
use crate::measure::{Processor, standard};
use crate::run::Request;
use crate::work::Abilities;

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

    pub fn thread_counts(&self, processor: &Processor) -> BTreeSet<usize> {
        match &self.threads {
            Some(list) => list.numbers.iter().map(|&count| count as usize).collect(),
            None => processor.thread_counts().into_iter().collect(),
        }
    }

    /// A request for each size, method and instruction set.
    pub fn requests(&self) -> Result<Vec<Request>> {
        let mut sizes = BTreeSet::from_iter(self.sizes.iter().flat_map(|list| &list.numbers));
        if self.is_standard() {
            let own_method = self.method.iter().all(|it| it.chosen() == Some(standard::METHOD));
            let option = if own_method { "--split-rows" } else { "this --method" };
            ensure!(
                own_method && self.split_rows.is_none(),
                Usage(format!("the standard run's work is fixed, so {option} needs a size"))
            );
            sizes.insert(&standard::SIZE);
        }
        let mut requests = Vec::new();
        for &n in sizes {
            for &method in &self.method {
                for &simd in &self.simd {
                    requests.push(self.request(n, method, simd)?);
                }
            }
        }
        Ok(requests)
    }

    /// An option that only some of the methods can use goes to those.
    fn request(&self, n: u32, method: MethodChoice, simd: SimdChoice) -> Result<Request> {
        let can = |choice: &MethodChoice, ability: fn(&Abilities) -> bool| {
            choice.chosen().is_none_or(|method| ability(&method.abilities()))
        };
        let gets = |ability: fn(&Abilities) -> bool| {
            can(&method, ability) || !self.method.iter().any(|other| can(other, ability))
        };
        let count = with(Count::new(n), method.chosen(), Count::method);
        let count = with(count, self.memory, Count::memory);
        let count = with(count, simd.chosen().filter(|_| gets(|can| can.vectors)), Count::simd);
        let split_rows = self.split_rows.filter(|_| gets(Abilities::splits));
        let request = with(count, split_rows, Count::split_rows).request()?;
        request.check()?;
        Ok(request)
    }
}
