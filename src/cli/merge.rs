//! `nqueens merge`.

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;

use super::output::{self, Records};
use super::progress::{Indicator, When};
use super::{arguments, signals, status, values, words};
use crate::board::Square;
use crate::run::checkpoint::Account;
use crate::run::{self, Backend, Event};
use crate::work::Resources;

pub const EXAMPLES: &str = "Examples:
  nqueens merge q27/
  nqueens merge route1.txt route2.txt          confirms one by the other
  nqueens merge q27/ --audit 20";

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    files: status::Args,

    /// Count K random pieces again, and compare
    #[arg(long, value_name = "K", value_parser = values::within("an audit", 0..=u32::MAX), allow_negative_numbers = true)]
    audit: Option<u32>,
}

#[derive(Serialize)]
struct MergeRecord<'a> {
    n: u32,
    count: String,
    unique: bool,
    place: Vec<Square>,
    method: &'a str,
    confirmed: bool,
    core_seconds: f64,
}

pub fn run(args: &Args) -> Result<()> {
    let mut collection = status::collect(&args.files.paths)?;
    collection.accounts.iter().try_for_each(check_complete)?;
    let Some(count) = collection.total()? else {
        bail!("there is no checkpoint in {:?}", args.files.paths[0])
    };
    let accounts = &mut collection.accounts;
    if let Some(pieces) = args.audit {
        signals::defer();
        accounts
            .iter_mut()
            .try_for_each(|account| audit(account, pieces as usize))
            .context("the audit failed")?;
    }

    let job = accounts[0].plan.job;
    let independent = |account: &&Account| {
        (account.plan.job.method, account.plan.job.route) != (job.method, job.route)
    };
    let witness = accounts.iter().find(independent).map(|account| account.plan.job);
    if let Some(other) = witness {
        say!(
            "the count is confirmed: {} on route {} agrees with {} on route {}",
            other.method,
            other.route,
            job.method,
            job.route
        );
    }
    let record = MergeRecord {
        n: job.problem.board.size(),
        count: count.to_string(),
        unique: job.problem.unique,
        place: Vec::from_iter(job.problem.board.queens()),
        method: job.method.name(),
        confirmed: witness.is_some(),
        core_seconds: output::seconds(
            accounts.iter().map(|account| account.ledger.busy.as_secs_f64()).sum(),
        ),
    };
    Ok(Records::new(args.files.format.format).print(&count.to_string(), &record)?)
}

fn check_complete(account: &Account) -> Result<()> {
    let Account { plan, ledger, .. } = account;
    ensure!(
        ledger.done == plan.len(),
        "`nqueens {}` is incomplete, with {} of {} done; {}",
        arguments::of_job(&plan.job),
        ledger.done,
        words::counted(plan.len(), "piece"),
        status::missing_shards(account).unwrap_or_else(|| "resume it with its checkpoint".into())
    );
    Ok(())
}

fn audit(Account { plan, ledger, .. }: &mut Account, count: usize) -> Result<()> {
    let mut pieces = fastrand::choose_multiple(0..plan.len(), count.min(plan.len()));
    pieces.sort_unstable();
    let mut progress = Indicator::new(When::Auto, "audit".into());
    run::run(&Backend::new(plan, &Resources::default())?, &pieces, |event| -> Result<()> {
        match event {
            Event::Finished(record) => ledger.enter(record)?,
            Event::Tick(done) => progress.show_share(done),
        }
        Ok(signals::check()?)
    })?;
    drop(progress);
    say!(
        "audit: {} of route {} counted again, with the same subtotals",
        words::counted(pieces.len(), "piece"),
        plan.job.route
    );
    Ok(())
}
