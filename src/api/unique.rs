//! The count up to symmetry, from the count of all solutions.

use super::count::Count;
use crate::board::Symmetry;
use crate::checkpoint::{Saving, Total};
use crate::error::Error;
use crate::run::{Basis, Observer};
use crate::work::{Device, Resources};

impl Total {
    /// The same count up to symmetry. By Burnside's lemma, that takes only the solutions which a
    /// turn leaves unchanged, and those are counted here.
    pub fn up_to_symmetry(
        mut self,
        resources: &Resources,
        saving: &mut Saving,
        observer: &mut dyn Observer,
    ) -> Result<Self, Error> {
        let problem = &mut self.job.problem;
        if std::mem::replace(&mut problem.unique, true) {
            return Ok(self);
        }
        if problem.board.has_restrictions() || problem.symmetry.is_some() {
            return Err(Error::Conflict("--unique", "a record that is not of all solutions"));
        }
        let n = problem.board.size();
        let count = Count::new(n).resources(Resources { device: Device::Cpu, ..resources.clone() });
        // Only at n = 1 do the four reflections leave a solution unchanged.
        let mut sum = self.count + if n == 1 { 4 } else { 0 };
        for (turn, weight) in [(Symmetry::Quarter, 2), (Symmetry::Half, 1)] {
            let outcome = count.clone().symmetry(turn).run_saving(saving, observer)?;
            sum += weight * outcome.count().expect("it is no shard");
        }
        // The plain total was held to these same numbers, so it divides.
        let count = sum / 8;
        Ok(Total { count, basis: Basis::of(problem, count)?, ..self })
    }
}
