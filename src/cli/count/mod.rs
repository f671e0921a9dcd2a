//! `nqueens count`.

mod session;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};

use self::session::{Outcome, Session};
use super::options::{self, Counting};
use super::output::{FormatOption, Records};
use super::progress::ProgressOption;
use super::values::{self, List};
use super::{signals, words};
use crate::Error;
use crate::run::journal::Reader;
use crate::run::{Job, Ledger, Plan, Request, Route, Shard};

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
    #[arg(long, value_name = "I/K")]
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
    let requests = sizes.into_iter().map(|&n| args.counting.request(n, args.checkpoint.is_some()));
    let requests = requests.collect::<Result<Vec<_>>>()?;
    let single = matches!(&args.sizes[..], [list] if list.single);
    signals::defer();
    let mut records = Records::new(args.format.format);
    for request in requests {
        let plan = plan(&request, args.checkpoint.as_ref())?;
        let outcome = count(args, &request, &plan)?;
        let n = plan.job.problem.board.size();
        if args.time {
            let (time, threads) = (
                words::duration(outcome.elapsed.as_secs_f64()),
                words::counted(outcome.threads, "thread"),
            );
            say!(
                "n = {n}: {time}, method {}, back end {}, {threads}",
                plan.job.method,
                outcome.backend
            );
        }
        if let Some(shard) = args.shard {
            say!("shard {shard} is done; `nqueens merge` adds up the shards");
        } else {
            let count = outcome.ledger.total(&plan)?.context("some pieces were not counted")?;
            let text = if single { count.to_string() } else { format!("{n} {count}") };
            records.print(
                &text,
                &record(&plan.job, count, &outcome.backend, outcome.threads, outcome.elapsed),
            )?;
        }
    }
    Ok(())
}

/// The plan of a request, with the method and the split that its checkpoint names. Whatever is
/// wrong with that file is reported when it is opened for good.
pub fn plan(request: &Request, checkpoint: Option<&PathBuf>) -> Result<Plan> {
    match checkpoint.and_then(|path| Reader::open(path).ok()) {
        Some(stored) => Ok(Plan::new(request.job_after(&stored.header.job))),
        None => options::plan(request),
    }
}

fn count(args: &Args, request: &Request, plan: &Plan) -> Result<Outcome> {
    let session = Session {
        resources: &request.resources,
        checkpoint: args.checkpoint.as_deref(),
        shard: args.shard,
        progress: args.progress.progress,
    };
    let label = format!("n = {}", plan.job.problem.board.size());
    if !args.double_check {
        return session.run(plan, &label);
    }
    let other = Plan::new(Job { route: Route::Second, ..plan.job });
    let first = session.run(plan, &format!("{label}, route 1"))?;
    let second = session.run(&other, &format!("{label}, route 2"))?;
    Ledger::compare([(plan, &first.ledger), (&other, &second.ledger)])?;
    say!("{label}: confirmed by both routes");
    Ok(Outcome { elapsed: first.elapsed + second.elapsed, ..first })
}

fn record(job: &Job, count: u128, backend: &str, threads: usize, elapsed: Duration) -> Value {
    json!({
        "n": job.problem.board.size(),
        "count": count.to_string(),
        "unique": job.problem.unique,
        "place": Vec::from_iter(job.problem.board.queens()),
        "method": job.method.name(),
        "backend": backend,
        "threads": threads,
        "seconds": super::output::seconds(elapsed.as_secs_f64()),
    })
}
