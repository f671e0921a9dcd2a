//! `nqueens estimate`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use serde_json::json;

use super::options::Counting;
use super::output::{self, FormatOption, Records};
use super::progress::{ProgressOption, When};
use super::{count, values, words};
use crate::run::journal::{JournalError, Reader, Trouble};
use crate::run::{self, Backend, Job, Ledger, Plan, Route, Shard};

pub const EXAMPLES: &str = "Examples:
  nqueens estimate 24                          on this machine's cores
  nqueens estimate 22 --method bitmask
  nqueens estimate 28 --shard 1/1000 -f json   one shard of a thousand";

#[derive(clap::Args)]
pub struct Args {
    /// The size, from 1 to 32
    #[arg(value_parser = values::size, allow_negative_numbers = true)]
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

    /// Estimate only part I of K
    #[arg(long, value_name = "I/K")]
    shard: Option<Shard>,
}

pub fn run(args: &Args) -> Result<()> {
    let request =
        args.counting.request(args.n, args.checkpoint.is_some() || args.shard.is_some())?;
    let plan = count::plan(&request, args.checkpoint.as_ref())?;
    let mut ledger = Ledger::new(&plan);
    if let Some(path) = args.checkpoint.as_ref().filter(|path| path.exists()) {
        Reader::open(path)
            .and_then(|reader| read(reader, &plan, &mut ledger))
            .map_err(JournalError::at(path))?;
    }
    let cost = |pieces: &mut dyn Iterator<Item = usize>| {
        pieces.map(|piece| plan.cost(piece)).fold(0.0, |sum, cost| sum + cost)
    };
    let share = cost(&mut ledger.missing(args.shard).into_iter())
        / cost(&mut (0..plan.len())).max(f64::MIN_POSITIVE);

    // Samples of larger boards take longer each.
    let budget =
        Duration::from_secs(if args.n <= 24 { 3 } else { 6 * u64::from(args.n.min(28) - 24) });
    if args.progress.progress == When::Always || args.progress.progress == When::Auto && args.n > 24
    {
        say!("sampling for about {} s", budget.as_secs());
    }
    let shards = args.shard.map_or(1, |shard| shard.of as usize);
    let mut backend = Backend::new(&plan, &request.resources)?;
    let mut core_seconds = share * run::core_seconds(&backend, shards, budget)?;
    let other = args.double_check.then(|| Plan::new(Job { route: Route::Second, ..plan.job }));
    if let Some(other) = &other {
        backend = Backend::new(other, &request.resources)?;
        core_seconds += run::core_seconds(&backend, shards, budget)?;
    }

    let seconds = core_seconds / backend.workers as f64;
    let memory = backend.peak_memory(shards);
    let text = format!(
        "time     about {} ({} on one core or GPU)\nmemory   about {} MiB\nrun      method {}, back end {}, {}, {}",
        words::duration(seconds),
        words::duration(core_seconds),
        memory.div_ceil(1 << 20),
        plan.job.method,
        backend.name,
        words::counted(backend.threads, "thread"),
        words::counted(plan.len(), "piece"),
    );
    let record = json!({
        "n": args.n,
        "seconds": output::seconds(seconds),
        "memory_bytes": memory,
        "core_seconds": output::seconds(core_seconds),
        "share": share,
        "pieces": plan.len(),
        "method": plan.job.method.name(),
        "backend": backend.name,
        "threads": backend.threads,
    });
    Ok(Records::new(args.format.format).print(&text, &record)?)
}

fn read(reader: Reader, plan: &Plan, ledger: &mut Ledger) -> Result<(), Trouble> {
    if reader.header.job != plan.job {
        return Err(Trouble::Mismatch {
            found: reader.header.job.to_string(),
            wanted: plan.job.to_string(),
        });
    }
    reader.read_into(plan, ledger).map(drop)
}
