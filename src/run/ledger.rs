//! The accounts of a job: which pieces are done, and what they add up to.

use std::collections::BTreeSet;
use std::ops::Range;
use std::time::Duration;

use super::basis::Basis;
use super::shard::Shards;
use super::workload::Workload;
use crate::error::Error;
use crate::work::{Finished, Section};

/// The sections of a workload that are finished, and their sums.
#[derive(Clone, Debug)]
pub struct SectionSums(Vec<(String, Range<usize>, u128)>);

impl SectionSums {
    /// Checks that two counts of one problem agree on every part that both have finished.
    pub fn compare(&self, other: &SectionSums) -> Result<(), Error> {
        for (part, ours, first) in &self.0 {
            if let Some((_, theirs, second)) =
                other.0.iter().find(|(name, _, sum)| name == part && sum != first)
            {
                let [ours, theirs] = [ours, theirs]
                    .map(|own| format!("pieces {} to {}", own.start, own.end.saturating_sub(1)));
                return Err(Error::Miscount(format!(
                    "the two counts disagree on {part}: {first} ({ours}) against {second} ({theirs})"
                )));
            }
        }
        Ok(())
    }

    pub fn by_name(self) -> Vec<(String, u128)> {
        self.0.into_iter().map(|(name, _, sum)| (name, sum)).collect()
    }
}

pub struct Ledger {
    /// Each subtotal plus one, so that a piece that is not done is zero and takes no memory.
    entries: Vec<u128>,
    pub done: usize,
    pub busy: Duration,
    /// The pieces that are not done because checkpoints give them different subtotals.
    pub disputed: BTreeSet<usize>,
}

impl Ledger {
    pub fn new(workload: &Workload) -> Self {
        Ledger {
            entries: vec![0; workload.len()],
            done: 0,
            busy: Duration::ZERO,
            disputed: BTreeSet::new(),
        }
    }

    pub fn subtotal(&self, piece: usize) -> Option<u128> {
        self.entries[piece].checked_sub(1)
    }

    /// A piece that is entered again counts once.
    pub fn enter(&mut self, finished: Finished) -> Result<(), Error> {
        let Finished { piece, subtotal, busy } = finished;
        match self.subtotal(piece) {
            Some(first) if first != subtotal => {
                return Err(Error::Miscount(format!(
                    "piece {piece} has two different subtotals, {first} and {subtotal}"
                )));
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

    /// The pieces that are not done, of some shards or of all.
    pub fn missing(&self, shards: Option<&Shards>) -> Vec<usize> {
        (0..self.entries.len())
            .filter(|&piece| self.entries[piece] == 0 && shards.is_none_or(|own| own.holds(piece)))
            .collect()
    }

    /// The share of the work that is done, of some shards or of all.
    pub fn share_done(&self, workload: &Workload, shards: Option<&Shards>) -> f64 {
        if self.done == 0 && workload.len() > 0 {
            return 0.0;
        }
        let (mut done, mut all) = (0.0, 0.0);
        for piece in (0..workload.len()).filter(|&piece| shards.is_none_or(|own| own.holds(piece)))
        {
            let cost = workload.cost(piece);
            all += cost;
            done += if self.entries[piece] == 0 { 0.0 } else { cost };
        }
        if all > 0.0 { done / all } else { 1.0 }
    }

    fn sum(&self, pieces: Range<usize>) -> Option<u128> {
        pieces.map(|piece| self.subtotal(piece)).sum()
    }

    /// The answer, or [`Error::Incomplete`] unless every piece is done. Every total passes through
    /// here, and is held to its [`Basis`].
    pub fn total(&self, workload: &Workload) -> Result<(u128, Basis), Error> {
        let sum = self
            .sum(0..workload.len())
            .ok_or(Error::Incomplete { done: self.done, pieces: workload.len() })?;
        let total = workload.answer(sum).ok_or_else(|| {
            Error::Miscount(
                "the solutions do not divide into symmetry classes, so a subtotal is wrong".into(),
            )
        })?;
        Basis::of(&workload.job.problem, total).map(|basis| (total, basis))
    }

    pub fn sums(&self, sections: Vec<Section>) -> SectionSums {
        let with_sum = |Section { name, pieces }| Some((name, pieces.clone(), self.sum(pieces)?));
        SectionSums(sections.into_iter().filter_map(with_sum).collect())
    }
}
