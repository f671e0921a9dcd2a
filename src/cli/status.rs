//! `nqueens status`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde::Serialize;

use super::output::{self, FormatOption, Records};
use super::{arguments, words};
use crate::board::Square;
use crate::run::checkpoint::{Account, Collection};

pub const EXAMPLES: &str = "Examples:
  nqueens status q24.txt
  nqueens status q27/ --format json";

#[derive(clap::Args)]
pub struct Args {
    /// Checkpoints, or folders of them
    #[arg(required = true)]
    pub paths: Vec<PathBuf>,

    #[command(flatten)]
    pub format: FormatOption,
}

/// Reads checkpoints, and warns of the damage in them.
pub fn collect(paths: &[PathBuf]) -> Result<Collection> {
    let collection = Collection::of(paths)?;
    for (path, lines) in &collection.damaged {
        say!("nqueens: passing over {} in {path:?}", words::counted(*lines, "damaged line"));
    }
    for error in &collection.unreadable {
        say!("nqueens: passing over a file: {error}");
    }
    Ok(collection)
}

/// Says which shards lack a piece, if the files are shards and any does.
pub fn missing_shards(account: &Account) -> Option<String> {
    let shards = account.shards?;
    let missing = Some(account.missing_shards(shards)).filter(|missing| !missing.is_empty())?;
    Some(format!("missing shards (of {shards}): {}", words::ranges(&missing)))
}

#[derive(Serialize)]
struct StatusRecord<'a> {
    n: u32,
    unique: bool,
    place: Vec<Square>,
    method: &'a str,
    route: u8,
    done: usize,
    total: usize,
    share: f64,
    shards: Option<u32>,
    missing_shards: Vec<u32>,
    seconds: f64,
    core_seconds: f64,
}

pub fn run(args: &Args) -> Result<()> {
    let collection = collect(&args.paths)?;
    ensure!(!collection.accounts.is_empty(), "there is no checkpoint in {:?}", args.paths[0]);
    let mut records = Records::new(args.format.format);
    for account @ Account { plan, ledger, files, shards, elapsed } in &collection.accounts {
        let (share, job) = (ledger.share_done(plan, None), &plan.job);
        let mut text = format!(
            "nqueens {}\n  {} of {} done, {} of the work, in {}\n  {} on cores; the longest file ran for {}",
            arguments::of_job(job),
            ledger.done,
            words::counted(plan.len(), "piece"),
            words::percent(share),
            words::counted(*files, "file"),
            words::duration(ledger.busy.as_secs_f64()),
            words::duration(elapsed.as_secs_f64()),
        );
        text.extend(missing_shards(account).map(|missing| format!("\n  {missing}")));
        let record = StatusRecord {
            n: job.problem.board.size(),
            unique: job.problem.unique,
            place: Vec::from_iter(job.problem.board.queens()),
            method: job.method.name(),
            route: job.route as u8,
            done: ledger.done,
            total: plan.len(),
            share,
            shards: *shards,
            missing_shards: shards.map_or_else(Vec::new, |shards| account.missing_shards(shards)),
            seconds: output::seconds(elapsed.as_secs_f64()),
            core_seconds: output::seconds(ledger.busy.as_secs_f64()),
        };
        records.print(&text, &record)?;
    }
    Ok(())
}
