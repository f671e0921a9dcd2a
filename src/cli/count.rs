//! `nqueens count`.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use serde::Serialize;

use super::options::{self, Counting};
use super::output::{self, FormatOption, Records};
use super::progress::{Indicator, ProgressOption};
use super::values::{self, List};
use super::{notices, signals, words};
use crate::board::Square;
use crate::run::Shard;
use crate::work::Route;
use crate::{Cancel, Count, Error, Outcome};

pub const EXAMPLES: &str = "Examples:
  nqueens 20                                   prints 39029188884
  nqueens 4..16 --format csv                   a table
  nqueens 17 --method bitmask -t 4 --time      the classic search, timed
  nqueens 8 --place b4                         the solutions with a queen on b4
  nqueens 24 --checkpoint q24.txt              can be stopped, and resumed";

#[derive(clap::Args)]
pub struct Args {
    /// From 1 to 32, as 8, 8,12 or 4..16
    #[arg(required = true, value_parser = values::sizes, allow_negative_numbers = true)]
    sizes: Vec<List>,

    #[command(flatten)]
    counting: Counting,

    #[command(flatten)]
    format: FormatOption,

    /// Report time, method and threads on standard error
    #[arg(long)]
    time: bool,

    #[command(flatten)]
    progress: ProgressOption,

    /// Run both routes, and print only if they agree
    #[arg(long, conflicts_with_all = ["route", "checkpoint", "shard"])]
    double_check: bool,

    /// Record finished pieces there, and resume from them
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,

    /// Do only part I of K; needs --checkpoint
    #[arg(long, value_name = "I/K", value_parser = values::shard)]
    shard: Option<Shard>,
}

pub fn run(args: &Args) -> Result<()> {
    let sizes = Vec::from_iter(args.sizes.iter().flat_map(|list| &list.numbers));
    match (&args.checkpoint, args.shard) {
        (Some(_), _) if sizes.len() > 1 => {
            bail!(Error::Conflict("--checkpoint", "more than one size"))
        }
        (None, Some(_)) => {
            bail!(super::Usage("--shard needs --checkpoint, to record its pieces in".into()))
        }
        _ => {}
    }
    let counts = sizes.iter().map(|&&n| args.counting.count(n)).collect::<Result<Vec<_>>>()?;
    let single = matches!(&args.sizes[..], [list] if list.single);
    signals::defer();
    let mut records = Records::new(args.format.format);
    for (&n, count) in sizes.into_iter().zip(counts) {
        let count = options::stored(count, args.checkpoint.as_ref(), args.shard);
        let (outcome, seconds) = count_size(args, count, &format!("n = {n}"))?;
        if args.time {
            let (time, threads) =
                (words::duration(seconds), words::counted(outcome.threads(), "thread"));
            say!(
                "n = {n}: {time}, method {}, back end {}, {threads}",
                outcome.method(),
                outcome.backend()
            );
        }
        if let Some(shard) = args.shard {
            say!("shard {shard} is done; `nqueens merge` adds up the shards");
        }
        if let Some(count) = outcome.count() {
            let text = if single { count.to_string() } else { format!("{n} {count}") };
            let record = CountRecord {
                n,
                count: count.to_string(),
                unique: outcome.job.problem.unique,
                place: outcome.job.problem.board.queens().collect(),
                method: outcome.method().name(),
                backend: outcome.backend(),
                threads: outcome.threads(),
                seconds: output::seconds(seconds),
            };
            records.print(&text, &record)?;
        }
    }
    Ok(())
}

#[derive(Serialize)]
struct CountRecord<'a> {
    n: u32,
    count: String,
    unique: bool,
    place: Vec<Square>,
    method: &'a str,
    backend: &'a str,
    threads: usize,
    seconds: f64,
}

/// The outcome on the first route that was asked for, and the seconds of all routes.
fn count_size(args: &Args, count: Count, label: &str) -> Result<(Outcome, f64)> {
    if !args.double_check {
        let outcome = count_route(args, count, label)?;
        let seconds = outcome.elapsed().as_secs_f64();
        return Ok((outcome, seconds));
    }
    let first = count_route(args, count.clone(), &format!("{label}, route 1"))?;
    let other = count.method(first.method()).route(Route::Second);
    let second = count_route(args, other, &format!("{label}, route 2"))?;
    first.parts.compare(&second.parts)?;
    say!("{label}: confirmed by both routes");
    let seconds = (first.elapsed() + second.elapsed()).as_secs_f64();
    Ok((first, seconds))
}

/// Runs a count with its progress shown, until it ends or a signal cancels it.
fn count_route(args: &Args, count: Count, label: &str) -> Result<Outcome> {
    let (mut indicator, cancel) =
        (Indicator::new(args.progress.progress, label.into()), Cancel::new());
    let outcome = count.cancel_on(&cancel).run_with_notices(
        |notice| notices::tell(label, notice),
        |progress| {
            indicator.show(progress);
            if signals::check().is_err() {
                cancel.cancel();
            }
        },
    );
    if let Err(Error::Cancelled) = outcome {
        let (share, time) = (words::percent(indicator.latest.share()), indicator.elapsed());
        let next = match args.checkpoint {
            Some(_) => "run the same command to resume",
            None => "with --checkpoint, a run can resume",
        };
        signals::check().context(format!("{label} stopped at {share} after {time} ({next})"))?;
    }
    let outcome = outcome?;
    indicator.finish();
    Ok(outcome)
}
