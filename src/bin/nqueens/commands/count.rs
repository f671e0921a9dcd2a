//! `nqueens count`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use nqueens::checkpoint::Saving;
use nqueens::{Basis, Count, Error, Outcome, Route, Shards, Symmetry};
use serde_json::json;

use super::saving;
use crate::Usage;
use crate::options::values::{self, List};
use crate::options::{self, Counting};
use crate::output::watch::{ProgressOption, Watch};
use crate::output::{self, FormatOption, Records, words};

#[derive(clap::Args)]
#[command(after_long_help = "Examples:
  nqueens 20                                   prints 39029188884
  nqueens 4..16 --format csv                   a table
  nqueens 17 --method bitmask -t 4 --time      the classic search, timed
  nqueens 8 --place b4                         the solutions with a queen on b4
  nqueens 24 --checkpoint q24.txt              keeps a record of its pieces")]
pub struct Args {
    /// From 1 to 32, as 8, 8,12 or 4..16
    #[arg(required = true, value_parser = values::sizes)]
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

    /// Count from the start, and leave a saved run alone
    ///
    /// Without --checkpoint, a count that has run for 10 s is saved in your state folder, and the
    /// same command resumes it.
    #[arg(long, conflicts_with_all = ["checkpoint", "shard"], hide_short_help = true)]
    fresh: bool,

    /// Count only shard I of K; needs --checkpoint
    ///
    /// Several shards go into one checkpoint as 1-3,7/16.
    #[arg(long, value_name = "I/K", requires = "checkpoint")]
    shard: Option<Shards>,
}

pub fn run(args: &Args) -> Result<()> {
    let sizes = Vec::from_iter(args.sizes.iter().flat_map(|list| &list.numbers));
    ensure!(
        args.checkpoint.is_none() || sizes.len() == 1,
        Usage("--checkpoint cannot be used with more than one size".into())
    );
    let counts = sizes.iter().map(|&&n| args.counting.count(n)).collect::<Result<Vec<_>>>()?;
    let single = matches!(&args.sizes[..], [list] if list.single);
    let mut records = Records::new(args.format.format);
    for (&n, count) in sizes.into_iter().zip(counts) {
        let count = options::stored(count, args.checkpoint.as_ref(), args.shard.as_ref());
        saving::until_delivered(args.fresh, |saving| {
            let outcomes = count_routes(args, count, n, saving)?;
            report(args, &outcomes, single, &mut records)
        })?;
    }
    Ok(())
}

/// The outcome of each route that was asked for.
fn count_routes(args: &Args, count: Count, n: u32, saving: &mut Saving) -> Result<Vec<Outcome>> {
    let mut run = |count: &Count, route: Route| {
        let route = if args.double_check { format!(", route {route}") } else { String::new() };
        let mut watch = Watch::new(args.progress.progress, format!("n = {n}{route}"));
        let outcome = saving.run(count, &mut watch);
        watch.finish(outcome, args.checkpoint.is_some() || saving.file().is_some())
    };
    let first = run(&count, Route::First)?;
    if !args.double_check {
        return Ok(vec![first]);
    }
    let second = run(&count.method(first.method()).route(Route::Second), Route::Second)?;
    let advice = "to find the bad pieces, give each route a --checkpoint, and audit those";
    first.confirm(&second).map_err(|error| Error::Miscount(format!("{error}; {advice}")))?;
    say!("n = {n}: confirmed by both routes");
    Ok(vec![first, second])
}

fn report(args: &Args, outcomes: &[Outcome], single: bool, records: &mut Records) -> Result<()> {
    let seconds = outcomes.iter().map(|outcome| outcome.elapsed().as_secs_f64()).sum();
    let (outcome, problem) = (&outcomes[0], outcomes[0].job().problem);
    let n = problem.board.size();
    if args.time {
        let is_resumed = outcomes.iter().any(Outcome::is_resumed);
        say!(
            "n = {n}: {}{}, method {}, back end {}, {}",
            words::duration(seconds),
            if is_resumed { " with the earlier runs that were resumed" } else { "" },
            outcome.method(),
            outcome.backend(),
            words::counted(outcome.threads(), "thread")
        );
    }
    if let Some(shard) = &args.shard {
        say!("shard {shard} is done; `nqueens merge` adds up the shards");
    }
    let Some(count) = outcome.count() else { return Ok(()) };
    if let Some(basis @ Basis::ComputedOnce { .. }) = outcome.basis() {
        say!("n = {n}: {basis}");
    }
    let text = if single { count.to_string() } else { format!("{n} {count}") };
    let record = json!({
        "n": n,
        "count": count.to_string(),
        "unique": problem.unique,
        "place": Vec::from_iter(problem.board.queens()),
        "method": outcome.method().name(),
        "backend": outcome.backend(),
        "threads": outcome.threads(),
        "seconds": output::seconds(seconds),
        "block": Vec::from_iter(problem.board.blocked()),
        "symmetry": problem.symmetry.map(Symmetry::name),
    });
    Ok(records.print(&text, &record)?)
}
