//! `nqueens forget`.

use anyhow::{Result, ensure};

use super::saving;
use crate::options::values::{self, List};
use crate::output::words;

#[derive(clap::Args)]
#[command(after_long_help = "Examples:
  nqueens forget                               deletes all the runs that `nqueens status` lists
  nqueens forget 22..24")]
pub struct Args {
    /// The sizes to forget, as 23 or 22..24 [default: all]
    #[arg(value_parser = values::sizes)]
    sizes: Vec<List>,
}

pub fn run(args: &Args) -> Result<()> {
    let sizes = Vec::from_iter(args.sizes.iter().flat_map(|list| list.numbers.iter().copied()));
    let forgotten = saving::saved_runs().forget((!sizes.is_empty()).then_some(&sizes));
    for path in &forgotten.running {
        say!("{path:?} is left alone, since its run is going on");
    }
    for error in &forgotten.failures {
        say!("nqueens: {error}");
    }
    say!("deleted {}", words::counted(forgotten.deleted.len(), "saved run"));
    ensure!(forgotten.failures.is_empty(), "some saved runs could not be deleted");
    Ok(())
}
