//! `nqueens resume`.

use std::path::Path;

use anyhow::Result;

use super::options::Machine;
use super::progress::ProgressOption;
use super::{merge, notices, running, signals, status};
use crate::run::{Request, checkpoint};

pub const EXAMPLES: &str = "Examples:
  nqueens resume q24.txt
  nqueens resume q27/ -t 32                    finishes here what a cluster left";

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    files: status::Args,

    #[command(flatten)]
    machine: Machine,

    #[command(flatten)]
    progress: ProgressOption,
}

pub fn run(args: &Args) -> Result<()> {
    let (mut collection, resources) =
        (status::collect(&args.files.paths)?, args.machine.resources());
    let request = |job| Request::of(job, resources.clone());
    collection.accounts.iter().try_for_each(|account| request(&account.plan.job).check())?;
    signals::defer();
    let unfinished = collection.accounts.extract_if(.., |account| !account.is_complete());
    let unfinished = Vec::from_iter(unfinished);
    let counts_any = !unfinished.is_empty();
    for account in unfinished {
        let job = account.plan.job;
        let (mut session, path) = checkpoint::resume_account(account)?;
        let label = format!("n = {}, route {}", job.problem.board.size(), job.route);
        say!("{label}: recording in {path:?}");
        let afresh =
            Request { method: None, split_rows: None, ..Request::of(&job, resources.clone()) };
        notices::slow_method(&session, &afresh)?;
        if let Err(error) = running::run(&mut session, &resources, args.progress.progress, &label) {
            return Err(running::ended(error, &[session], &resources, Path::new(".")));
        }
    }
    if counts_any {
        // The count comes from the files, so it is what a later `merge` will print.
        collection = checkpoint::Collection::of(&args.files.paths)?;
    }
    merge::Total::of(&collection)?.print(args.files.format.format)
}
