//! `nqueens count`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use serde::Serialize;

use super::options::{self, Counting};
use super::output::{self, FormatOption, Records, Restrictions};
use super::progress::ProgressOption;
use super::values::{self, List};
use super::{notices, running, signals, words};
use crate::board::Square;
use crate::run::{Session, Shards};
use crate::work::Route;
use crate::{Count, Error, Outcome};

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
    ///
    /// Several parts go into one checkpoint as 1-3,7/16.
    #[arg(long, value_name = "I/K")]
    shard: Option<Shards>,
}

pub fn run(args: &Args) -> Result<()> {
    let sizes = Vec::from_iter(args.sizes.iter().flat_map(|list| &list.numbers));
    match (&args.checkpoint, &args.shard) {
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
        let count = options::stored(count, args.checkpoint.as_ref(), args.shard.as_ref());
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
        if let Some(shard) = &args.shard {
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
                restrictions: Restrictions::of(&outcome.job.problem),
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
    #[serde(flatten)]
    restrictions: Restrictions,
}

/// The outcome on the first route that was asked for, and the seconds of all routes.
fn count_size(args: &Args, count: Count, label: &str) -> Result<(Outcome, f64)> {
    let (request, mut sessions) = (count.request()?, vec![count.session()?]);
    notices::slow_method(&sessions[0], &request)?;
    if args.double_check {
        sessions.push(count.method(sessions[0].plan.job.method).route(Route::Second).session()?);
    }
    let run = |session: &mut Session| {
        let route = args.double_check.then(|| format!(", route {}", session.plan.job.route));
        let label = format!("{label}{}", route.unwrap_or_default());
        running::run(session, &request.resources, args.progress.progress, &label)
    };
    let outcomes = sessions.iter_mut().map(run).collect::<Result<Vec<_>, _>>();
    let mut outcomes = outcomes
        .map_err(|error| running::ended(error, &sessions, &request.resources, Path::new(".")))?;
    if let [first, second] = &outcomes[..] {
        first.parts.compare(&second.parts)?;
        say!("{label}: confirmed by both routes");
    }
    let seconds = outcomes.iter().map(|outcome| outcome.elapsed().as_secs_f64()).sum();
    Ok((outcomes.swap_remove(0), seconds))
}
