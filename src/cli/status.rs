//! `nqueens status`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Result, bail};
use serde::Serialize;

use super::output::{self, FormatOption, Records, Restrictions};
use super::{arguments, words};
use crate::board::Square;
use crate::run::Origin;
use crate::run::checkpoint::{self, Account, Collection};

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

/// Reads checkpoints, of which there must be one.
pub fn collect(paths: &[PathBuf]) -> Result<Collection> {
    let mut collection = Collection::of(paths)?;
    let last_failure = collection.accounts.is_empty().then(|| collection.unreadable.pop());
    let collection = warn_of_damage(collection);
    match last_failure {
        Some(Some(failure)) => bail!(failure),
        Some(None) => bail!("there is no checkpoint in {:?}", paths[0]),
        None => Ok(collection),
    }
}

pub fn warn_of_damage(collection: Collection) -> Collection {
    for (path, lines) in &collection.damaged {
        say!("nqueens: passing over {} in {path:?}", words::counted(*lines, "damaged line"));
    }
    for error in &collection.unreadable {
        say!("nqueens: passing over a file: {error}");
    }
    collection
}

/// Says which shards lack a piece, if the files are shards and any does.
pub fn missing_shards(account: &Account) -> Option<String> {
    let shards = account.shards()?;
    let missing = Some(account.missing_shards(shards)).filter(|missing| !missing.is_empty())?;
    Some(format!("missing shards (of {shards}): {}", words::ranges(&missing)))
}

/// Says what counted the pieces and when, if the files know.
fn origins(account: &Account) -> Option<String> {
    let stamps = || account.entries.iter().filter_map(|entry| entry.stamp.as_ref());
    let all = |field: fn(&Origin) -> &str| {
        let names = BTreeSet::from_iter(stamps().map(|stamp| field(&stamp.origin)));
        match names.len() {
            ..=4 => Vec::from_iter(names).join(", ").escape_debug().to_string(),
            many => format!("{many} different ones"),
        }
    };
    let seconds = || stamps().map(|stamp| stamp.second);
    Some(format!(
        "from {} to {}; version {}; back end {}; machine {}",
        checkpoint::date(seconds().min()?),
        checkpoint::date(seconds().max()?),
        all(|origin| &origin.version),
        all(|origin| &origin.backend),
        all(|origin| &origin.machine),
    ))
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
    #[serde(flatten)]
    restrictions: Restrictions,
    seconds_left: Option<f64>,
}

pub fn run(args: &Args) -> Result<()> {
    let collection = collect(&args.paths)?;
    let mut records = Records::new(args.format.format);
    for account @ Account { plan, ledger, files, .. } in &collection.accounts {
        let (share, job) = (ledger.share_done(plan, None), &plan.job);
        let (shards, elapsed, left) = (account.shards(), account.elapsed(), account.seconds_left());
        let mut text = format!(
            "nqueens {}\n  {} of {} done, {} of the work, in {}\n  {} on cores; the longest file ran for {}",
            arguments::of_job(job),
            ledger.done,
            words::counted(plan.len(), "piece"),
            words::percent(share),
            words::counted(files.len(), "file"),
            words::duration(ledger.busy.as_secs_f64()),
            words::duration(elapsed.as_secs_f64()),
        );
        let time_left = left.filter(|_| !account.is_complete()).map(|left| {
            let runs = words::counted(account.unfinished_files().count().max(1), "run");
            format!(
                "about {} left for the whole count, with {runs} at this pace",
                words::duration(left)
            )
        });
        let lines = [origins(account), time_left, missing_shards(account)];
        text.extend(lines.into_iter().flatten().map(|line| format!("\n  {line}")));
        let record = StatusRecord {
            n: job.problem.board.size(),
            unique: job.problem.unique,
            place: Vec::from_iter(job.problem.board.queens()),
            method: job.method.name(),
            route: job.route as u8,
            done: ledger.done,
            total: plan.len(),
            share,
            shards,
            missing_shards: shards.map_or_else(Vec::new, |shards| account.missing_shards(shards)),
            seconds: output::seconds(elapsed.as_secs_f64()),
            core_seconds: output::seconds(ledger.busy.as_secs_f64()),
            restrictions: Restrictions::of(&job.problem),
            seconds_left: left.map(output::seconds),
        };
        records.print(&text, &record)?;
    }
    Ok(())
}
