//! Counts some random pieces of a record again.

use anyhow::Result;
use fastrand::Rng;

use super::progress::{Indicator, When};
use super::{signals, words};
use crate::run::checkpoint::Account;
use crate::run::{self, Backend, Event, Request};
use crate::work::Resources;

/// Returns the numbers of the pieces, which `seed` decides.
pub fn run(
    Account { plan, ledger, .. }: &mut Account,
    count: usize,
    seed: u64,
    resources: &Resources,
) -> Result<Vec<usize>> {
    Request::of(&plan.job, resources.clone()).check()?;
    let mut pieces = Rng::with_seed(seed).choose_multiple(0..plan.len(), count.min(plan.len()));
    pieces.sort_unstable();
    let backend = Backend::new(plan, resources)?;
    let mut progress = Indicator::new(When::Auto, "audit".into());
    run::run(&backend, &pieces, |event| -> Result<()> {
        match event {
            Event::Finished(record) => ledger.enter(record)?,
            Event::Tick(done) => progress.show_share(done),
        }
        Ok(signals::check()?)
    })?;
    drop(progress);
    say!(
        "audit: {} of route {} counted again, with the same subtotals (seed {seed})",
        words::counted(pieces.len(), "piece"),
        plan.job.route
    );
    Ok(pieces)
}
