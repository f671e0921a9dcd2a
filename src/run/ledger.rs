//! Which pieces of a job are done, and what they add up to.

use std::ops::Range;

use super::basis::Basis;
use super::shard::{Shards, pieces_of};
use super::workload::Workload;
use crate::error::Error;
use crate::work::Section;

/// The sections of a workload that are finished, each with its sum.
#[derive(Clone, Debug)]
pub struct SectionSums(Vec<(Section, u128)>);

impl SectionSums {
    /// Checks that two counts of one problem agree on every section that both have finished.
    pub fn compare(&self, other: &SectionSums) -> Result<(), Error> {
        let pieces = |section: &Section| {
            let Range { start, end } = section.pieces;
            format!("pieces {start} to {}", end.saturating_sub(1))
        };
        for (ours, our_sum) in &self.0 {
            for (theirs, their_sum) in &other.0 {
                if ours.name == theirs.name && our_sum != their_sum {
                    return Err(Error::Miscount(format!(
                        "the two counts disagree on {}: {our_sum} ({}) against {their_sum} ({})",
                        ours.name,
                        pieces(ours),
                        pieces(theirs)
                    )));
                }
            }
        }
        Ok(())
    }

    pub fn keep_only(&mut self, name: &str) {
        self.0.retain(|(section, _)| section.name == name);
    }

    pub fn by_name(self) -> Vec<(String, u128)> {
        self.0.into_iter().map(|(section, sum)| (section.name, sum)).collect()
    }
}

/// The subtotal of each piece that is done.
pub struct Ledger {
    /// Each subtotal plus one, so that a piece that is not done is zero and takes no memory.
    entries: Vec<u128>,
    /// The number of pieces that are done.
    pub done: usize,
}

impl Ledger {
    pub fn new(workload: &Workload) -> Self {
        Ledger { entries: vec![0; workload.len()], done: 0 }
    }

    pub fn subtotal(&self, piece: usize) -> Option<u128> {
        self.entries[piece].checked_sub(1)
    }

    /// Sets a piece's subtotal. `None` makes the piece missing again.
    pub fn set(&mut self, piece: usize, subtotal: Option<u128>) {
        self.done -= usize::from(self.subtotal(piece).is_some());
        self.done += usize::from(subtotal.is_some());
        self.entries[piece] = subtotal.map_or(0, |subtotal| subtotal + 1);
    }

    /// The pieces that are not done, of some shards or of all.
    pub fn missing(&self, shards: Option<&Shards>) -> Vec<usize> {
        pieces_of(shards, self.entries.len()).filter(|&piece| self.entries[piece] == 0).collect()
    }

    /// The share of the work that is done, of some shards or of all.
    pub fn share_done(&self, workload: &Workload, shards: Option<&Shards>) -> f64 {
        if self.done == 0 && workload.len() > 0 {
            return 0.0;
        }
        let mut done = 0.0;
        let mut all = 0.0;
        for piece in pieces_of(shards, workload.len()) {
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
                "the solutions do not divide into families of symmetric images, so a subtotal is wrong".into(),
            )
        })?;
        Basis::of(&workload.job.problem, total).map(|basis| (total, basis))
    }

    pub fn sums(&self, sections: Vec<Section>) -> SectionSums {
        let with_sum =
            |section: Section| self.sum(section.pieces.clone()).map(|sum| (section, sum));
        SectionSums(sections.into_iter().filter_map(with_sum).collect())
    }
}
