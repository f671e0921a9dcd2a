//! `nqueens estimate`.

use std::path::PathBuf;

use anyhow::Result;
use nqueens::{Estimate, Route, Shards};
use serde_json::json;

use crate::options::{self, Counting, values};
use crate::output::watch::{Notices, ProgressOption, When};
use crate::output::{self, FormatOption, Records, words};

#[derive(clap::Args)]
#[command(after_long_help = "Examples:
  nqueens estimate 24                          on this machine's cores
  nqueens estimate 22 --method bitmask
  nqueens estimate 28 --shard 1/1000 -f json   one shard of a thousand")]
pub struct Args {
    /// The size, from 1 to 32
    #[arg(value_parser = values::size)]
    n: u32,

    #[command(flatten)]
    counting: Counting,

    #[command(flatten)]
    format: FormatOption,

    #[command(flatten)]
    progress: ProgressOption,

    /// Estimate both routes together
    #[arg(long, conflicts_with_all = ["route", "checkpoint", "shard"])]
    double_check: bool,

    /// Estimate only what this checkpoint lacks
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,

    /// Estimate only part I of K, or several as 1-3,7/16
    #[arg(long, value_name = "I/K")]
    shard: Option<Shards>,
}

pub fn run(args: &Args) -> Result<()> {
    let count = args.counting.count(args.n)?;
    let count = options::stored(count, args.checkpoint.as_ref(), args.shard.as_ref());
    let when = args.progress.progress;
    if when == When::Always || when == When::Auto && args.n > 24 {
        say!("sampling for about {} s", Estimate::sampling_time(args.n).as_secs());
    }
    let first = count.estimate_observed(&mut Notices(&format!("n = {}", args.n)))?;
    let (mut seconds, mut core_seconds, mut memory) =
        (first.seconds(), first.core_seconds(), first.memory());
    if args.double_check {
        let second = count.method(first.method()).route(Route::Second).estimate()?;
        seconds += second.seconds();
        core_seconds += second.core_seconds();
        memory = memory.max(second.memory());
    }

    let text = format!(
        "time     about {} ({} on one core or GPU)\nmemory   about {} MiB\nrun      method {}, back end {}, {}, {}",
        words::duration(seconds),
        words::duration(core_seconds),
        memory.div_ceil(1 << 20),
        first.method(),
        first.backend(),
        words::counted(first.threads(), "thread"),
        words::counted(first.pieces(), "piece"),
    );
    let record = json!({
        "n": args.n,
        "seconds": output::seconds(seconds),
        "memory_bytes": memory,
        "core_seconds": output::seconds(core_seconds),
        "share": first.share(),
        "pieces": first.pieces(),
        "method": first.method().name(),
        "backend": first.backend(),
        "threads": first.threads(),
    });
    Ok(Records::new(args.format.format).print(&text, &record)?)
}
