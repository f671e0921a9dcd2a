//! `nqueens merge`.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;

use super::options::Machine;
use super::output::{self, Format, OutputFile, Records, Restrictions};
use super::{Usage, arguments, audit, signals, status, values, words};
use crate::board::Square;
use crate::run::checkpoint::{self, Account, Collection};

pub const EXAMPLES: &str = "Examples:
  nqueens merge q27/
  nqueens merge route1.txt route2.txt          confirms one by the other
  nqueens merge q27/ --output q27.txt          one file to publish
  nqueens merge q27.txt --audit 20 --seed 7";

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    files: status::Args,

    /// Also write the whole record as one checkpoint
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Count K random pieces again, and compare
    #[arg(long, value_name = "K", value_parser = values::within("an audit", 0..=u32::MAX), allow_negative_numbers = true)]
    audit: Option<u32>,

    /// Decides the audit's pieces [default: random]
    #[arg(long, value_name = "S", requires = "audit", allow_negative_numbers = true)]
    seed: Option<u64>,

    #[command(flatten)]
    machine: Machine,
}

pub fn run(args: &Args) -> Result<()> {
    if args.audit.is_none() && args.machine.is_given() {
        bail!(Usage(
            "only --audit counts, so --threads, --memory, --simd and --device need it".into()
        ));
    }
    let file = args.output.as_deref().map(OutputFile::check).transpose()?;
    let mut collection = status::collect(&args.files.paths)?;
    collection.accounts.iter().try_for_each(check_complete)?;

    // An audit comes before the total, since it can name the wrong piece.
    let (mut audited, mut seed) = (Vec::new(), None);
    if let Some(count) = args.audit {
        signals::defer();
        // A seed of 32 bits survives every reader of JSON.
        let seed = *seed.insert(args.seed.unwrap_or_else(|| fastrand::u32(..).into()));
        for account in &mut collection.accounts {
            let pieces = audit::run(account, count as usize, seed, &args.machine.resources());
            audited.push(pieces.with_context(|| format!("the audit failed (seed {seed})"))?);
        }
    }
    let audited = audited.into_iter().next().unwrap_or_default();
    let total = Total { audited, seed, ..Total::of(&collection)? };

    if let Some(file) = file {
        let Account { plan, entries, .. } = &collection.accounts[0];
        file.write(checkpoint::record_text(plan, None, entries))?;
        if collection.accounts.len() > 1 {
            let job = arguments::of_job(&plan.job);
            say!("a checkpoint holds one job, so the output is of `nqueens {job}` alone");
        }
    }
    total.print(args.files.format.format)
}

/// The result of `merge` and `resume`. Of several jobs, it describes the first.
#[derive(Serialize)]
pub struct Total {
    n: u32,
    count: String,
    unique: bool,
    place: Vec<Square>,
    method: &'static str,
    confirmed: bool,
    core_seconds: f64,
    #[serde(flatten)]
    restrictions: Restrictions,
    audited: Vec<usize>,
    seed: Option<u64>,
    published: bool,
}

impl Total {
    /// Says so if another route or method confirms it.
    pub fn of(collection: &Collection) -> Result<Self> {
        let count = collection.total()?.context("the checkpoints are gone")?;
        let jobs = Vec::from_iter(collection.accounts.iter().map(|account| account.plan.job));
        let job = jobs[0];
        let witness =
            jobs.iter().find(|other| (other.method, other.route) != (job.method, job.route));
        if let Some(other) = witness {
            say!(
                "the count is confirmed: {} on route {} agrees with {} on route {}",
                other.method,
                other.route,
                job.method,
                job.route
            );
        }
        let busy = collection.accounts.iter().map(|account| account.ledger.busy.as_secs_f64());
        Ok(Total {
            n: job.problem.board.size(),
            count: count.to_string(),
            unique: job.problem.unique,
            place: Vec::from_iter(job.problem.board.queens()),
            method: job.method.name(),
            confirmed: witness.is_some(),
            core_seconds: output::seconds(busy.sum()),
            restrictions: Restrictions::of(&job.problem),
            audited: Vec::new(),
            seed: None,
            published: job.problem.published().is_some(),
        })
    }

    pub fn print(&self, format: Format) -> Result<()> {
        Ok(Records::new(format).print(&self.count, self)?)
    }
}

fn check_complete(account: &Account) -> Result<()> {
    ensure!(
        account.is_complete(),
        "`nqueens {}` is incomplete, with {} of {} done; {}`nqueens resume` counts the rest",
        arguments::of_job(&account.plan.job),
        account.ledger.done,
        words::counted(account.plan.len(), "piece"),
        status::missing_shards(account).map(|missing| missing + "; ").unwrap_or_default()
    );
    Ok(())
}
