//! The count that a collection adds up to, and what supports it.

use std::time::Duration;

use super::account::Account;
use super::collection::Collection;
use crate::error::Error;
use crate::run::{Basis, Job};

/// Fewer pieces than this can agree by chance on a small board.
const FEWEST_ALIKE: usize = 8;

/// Subtotals from this size on hardly ever agree by chance.
const TELLING_SUBTOTAL: u128 = 100_000;

pub struct Total {
    /// Of several, the first.
    pub job: Job,
    pub count: u128,
    pub basis: Basis,
    pub witness: Option<Witness>,
    /// The name and the sum of each class, if the method has classes.
    pub classes: Vec<(String, u128)>,
    /// The time that threads spent, on all jobs that are not abandoned.
    pub busy: Duration,
}

/// A count by another route or method, with the same total.
pub enum Witness {
    Confirms(Job),
    /// So many of its pieces have the subtotals of the other route's, which should differ.
    Repeats(Job, usize),
}

impl Collection {
    /// The count, if every account that is not abandoned is complete, and all agree.
    pub fn total(&self) -> Result<Total, Error> {
        self.wanted().try_for_each(Account::check)?;
        // The parts come first, since they say where a wrong subtotal lies.
        let sums = Vec::from_iter(
            self.accounts.iter().map(|account| account.ledger.sums(account.plan.parts())),
        );
        for (place, ours) in sums.iter().enumerate() {
            sums[place + 1..].iter().try_for_each(|theirs| ours.compare(theirs))?;
        }
        let counts = self.wanted().map(|account| account.ledger.total(&account.plan));
        let counts = counts.collect::<Result<Vec<_>, _>>()?;
        let &count = counts.first().ok_or(Error::Incomplete { done: 0, pieces: 0 })?;
        let first = &self.accounts[0];
        let witnesses = self.wanted().filter_map(|other| witness(first, other));
        Ok(Total {
            job: first.plan.job,
            count,
            basis: Basis::of(&first.plan.job.problem, count)?,
            witness: witnesses.min_by_key(|witness| matches!(witness, Witness::Repeats(..))),
            classes: first.ledger.sums(first.plan.classes()).by_name(),
            busy: self.wanted().map(|account| account.ledger.busy).sum(),
        })
    }
}

fn witness(first: &Account, other: &Account) -> Option<Witness> {
    let (ours, theirs) = (first.plan.job, other.plan.job);
    if ours.route == theirs.route {
        return (ours.method != theirs.method).then_some(Witness::Confirms(theirs));
    }
    let pieces = 0..first.plan.len().min(other.plan.len());
    let pairs =
        pieces.filter_map(|piece| first.ledger.subtotal(piece).zip(other.ledger.subtotal(piece)));
    let pairs = Vec::from_iter(pairs.filter(|&pair| pair != (0, 0)));
    let alike = |least: u128| pairs.iter().filter(|&&(a, b)| a == b && a >= least).count();
    let repeats = alike(0) >= FEWEST_ALIKE
        && (2 * alike(0) > pairs.len() || 10 * alike(TELLING_SUBTOTAL) > pairs.len());
    Some(if repeats { Witness::Repeats(theirs, alike(0)) } else { Witness::Confirms(theirs) })
}
