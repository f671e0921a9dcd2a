//! The accounts of a job: which pieces are done, and what they add up to.

use std::time::Duration;

use super::{Plan, Shard};

/// A finished piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Record {
    pub piece: usize,
    /// Under 2^100, so that no sum of them overflows.
    pub subtotal: u128,
    /// The time that threads spent on it.
    pub busy: Duration,
}

/// A sign that some subtotal is wrong.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Discrepancy {
    #[error("piece {piece} has two different subtotals, {first} and {second}")]
    Piece { piece: usize, first: u128, second: u128 },
    #[error("the two counts disagree on {part}: {first} against {second}")]
    Part { part: String, first: u128, second: u128 },
    #[error("the solutions do not divide into symmetry classes, so a subtotal is wrong")]
    Symmetry,
}

pub struct Ledger {
    /// Each subtotal plus one, so that a piece that is not done is zero and takes no memory.
    entries: Vec<u128>,
    pub done: usize,
    pub busy: Duration,
}

impl Ledger {
    pub fn new(plan: &Plan) -> Self {
        Ledger { entries: vec![0; plan.len()], done: 0, busy: Duration::ZERO }
    }

    pub fn subtotal(&self, piece: usize) -> Option<u128> {
        self.entries[piece].checked_sub(1)
    }

    /// A piece that is entered again counts once.
    pub fn enter(&mut self, Record { piece, subtotal, busy }: Record) -> Result<(), Discrepancy> {
        match self.subtotal(piece) {
            Some(first) if first != subtotal => {
                return Err(Discrepancy::Piece { piece, first, second: subtotal });
            }
            Some(_) => {}
            None => {
                self.entries[piece] = subtotal + 1;
                self.done += 1;
                self.busy += busy;
            }
        }
        Ok(())
    }

    /// The pieces that are not done, of one shard or of all.
    pub fn missing(&self, shard: Option<Shard>) -> Vec<usize> {
        (0..self.entries.len())
            .filter(|&piece| {
                self.entries[piece] == 0 && shard.is_none_or(|shard| shard.holds(piece))
            })
            .collect()
    }

    /// The share of the work that is done, of one shard or of all.
    pub fn share_done(&self, plan: &Plan, shard: Option<Shard>) -> f64 {
        if self.done == 0 && plan.len() > 0 {
            return 0.0;
        }
        let (mut done, mut all) = (0.0, 0.0);
        for piece in (0..plan.len()).filter(|&piece| shard.is_none_or(|shard| shard.holds(piece))) {
            let cost = plan.cost(piece);
            all += cost;
            done += if self.entries[piece] == 0 { 0.0 } else { cost };
        }
        if all > 0.0 { done / all } else { 1.0 }
    }

    fn sum(&self, pieces: std::ops::Range<usize>) -> Option<u128> {
        pieces.map(|piece| self.subtotal(piece)).sum()
    }

    /// The answer, but only if every piece is done.
    pub fn total(&self, plan: &Plan) -> Result<Option<u128>, Discrepancy> {
        match (self.sum(0..plan.len()), &plan.symmetric) {
            (Some(sum), Some(symmetric)) => {
                symmetric.classes(sum).map(Some).ok_or(Discrepancy::Symmetry)
            }
            (sum, _) => Ok(sum),
        }
    }

    /// Checks that two accounts of one problem agree on every part that both have finished.
    pub fn compare(accounts: [(&Plan, &Ledger); 2]) -> Result<(), Discrepancy> {
        let [ours, theirs] = accounts.map(|(plan, ledger)| {
            Vec::from_iter(
                plan.parts()
                    .into_iter()
                    .filter_map(|(part, pieces)| Some((part, ledger.sum(pieces)?))),
            )
        });
        for (part, first) in ours {
            if let Some(&(_, second)) =
                theirs.iter().find(|(name, second)| *name == part && *second != first)
            {
                return Err(Discrepancy::Part { part, first, second });
            }
        }
        Ok(())
    }
}
