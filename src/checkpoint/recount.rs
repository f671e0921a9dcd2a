//! Which back end of this machine counts what, once some lines differ.

use super::account::Account;
use super::belief::{self, Machine, Witness};
use super::entry::{Origin, Purpose};
use crate::error::Error;
use crate::simd::Simd;
use crate::work::{Device, Resources};

/// A witness that has recounted a piece so often, and still contradicts itself, is of no more help.
const MOST_RECOUNTS: usize = 3;

/// A back end of this machine.
pub struct Candidate {
    pub witness: Witness,
    /// The resources that choose this back end.
    pub resources: Resources,
}

impl Account {
    /// The back ends of this machine that can count the job and are believed. The one that the
    /// resources ask for comes first, and the others follow by their speed.
    pub(super) fn believed_backends(&self, resources: &Resources) -> Result<Vec<Candidate>, Error> {
        let runs_on = self.job().method.abilities().runs_on;
        let candidate = |backend: &str, resources| {
            let machine = Machine { name: Origin::here(backend).machine, file: None };
            Candidate { witness: Witness { machine, backend: backend.into() }, resources }
        };
        let asked = match resources.device {
            Device::Cpu => resources.simd(runs_on)?.name(),
            Device::Gpu => "cuda",
        };
        let mut all = vec![candidate(asked, resources.clone())];
        for &simd in Simd::ALL.iter().filter(|&&simd| runs_on(simd) && simd.name() != asked) {
            let on_simd = Resources { simd: Some(simd), device: Device::Cpu, ..resources.clone() };
            all.push(candidate(simd.name(), on_simd));
        }
        all.retain(|candidate| self.witnesses.believes(&candidate.witness));
        if all.is_empty() {
            let why = "every back end of this machine has been outvoted";
            return Err(Error::Miscount(format!("{why}, so another machine is needed")));
        }
        Ok(all)
    }

    /// The first back end whose vote would help with some of the `missing` pieces, and those pieces.
    pub(super) fn assign(
        &self,
        missing: &[usize],
        resources: &Resources,
    ) -> Result<(Candidate, Vec<usize>), Error> {
        let mut candidates = self.believed_backends(resources)?;
        // A new witness comes first. One whose own lines differ gains its vote by counting again.
        for helps in [Self::has_not_counted, Self::can_gain_a_vote] {
            for index in 0..candidates.len() {
                let witness = &candidates[index].witness;
                let pieces = missing.iter().copied().filter(|&piece| helps(self, witness, piece));
                let pieces = Vec::from_iter(pieces);
                if !pieces.is_empty() {
                    return Ok((candidates.swap_remove(index), pieces));
                }
            }
        }
        Err(Error::Miscount(format!(
            "{}; every back end here has counted it, so another machine is needed",
            self.describe_dispute(missing[0])
        )))
    }

    fn has_not_counted(&self, witness: &Witness, piece: usize) -> bool {
        self.lines_of(piece).iter().all(|line| self.witnesses.of(line) != *witness)
    }

    fn can_gain_a_vote(&self, witness: &Witness, piece: usize) -> bool {
        let lines = self.lines_of(piece).iter();
        let lines = Vec::from_iter(lines.filter(|line| self.witnesses.of(line) == *witness));
        let recounts = lines.iter().filter(|line| line.purpose() == Purpose::Recount).count();
        belief::vote(&lines).is_none() && recounts < MOST_RECOUNTS
    }
}
