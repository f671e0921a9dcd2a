//! The cores that this process may use.

use std::collections::HashMap;
use std::{fs, thread};

use serde::Serialize;

#[derive(Serialize)]
pub struct Cores {
    /// The logical cores that affinity and the cgroup's quota allow.
    #[serde(rename = "logical_cores")]
    pub logical: usize,
    /// The physical cores to which the logical ones belong.
    #[serde(rename = "physical_cores")]
    pub physical: usize,
    /// The cores in the affinity mask.
    #[serde(skip)]
    pub pinning_order: Vec<usize>,
    /// Whether `pinning_order` has one of each physical core first, and then their siblings. Only
    /// Linux tells which cores are siblings.
    #[serde(skip)]
    pub physical_first: bool,
}

impl Cores {
    pub fn detect() -> Self {
        let siblings = |id| {
            let file = format!("/sys/devices/system/cpu/cpu{id}/topology/thread_siblings_list");
            fs::read_to_string(file).ok()
        };
        let mask =
            core_affinity::get_core_ids().into_iter().flatten().map(|core| core.id).collect();
        let logical = thread::available_parallelism().map_or(1, usize::from);
        Self::new(mask, siblings, logical, num_cpus::get_physical())
    }

    /// Orders the cores of an affinity mask. `family` is the same for the siblings of one physical
    /// core.
    fn new(
        mut mask: Vec<usize>,
        family: impl Fn(usize) -> Option<String>,
        logical: usize,
        physical_in_machine: usize,
    ) -> Self {
        let mut families = HashMap::new();
        mask.sort_by_cached_key(|&core| {
            let members = families.entry(family(core).ok_or(core));
            *members.and_modify(|seen| *seen += 1).or_insert(0)
        });
        Cores {
            logical,
            physical: families.len().min(physical_in_machine).clamp(1, logical),
            // A mask on Windows has at most 64 cores.
            physical_first: families.len() <= physical_in_machine && mask.len() >= logical,
            pinning_order: mask,
        }
    }

    /// Powers of two, and the physical and logical core counts.
    pub fn thread_counts(&self) -> impl Iterator<Item = usize> {
        (0..=self.logical.ilog2()).map(|power| 1 << power).chain([self.physical, self.logical])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn physical_cores_come_first_where_the_siblings_are_known() {
        let mask = || [0, 1, 3, 4, 5].to_vec();
        let cores = Cores::new(mask(), |id| Some((id / 2).to_string()), 5, 4);

        assert_eq!(
            (cores.pinning_order, cores.physical, cores.physical_first),
            (vec![0, 3, 4, 1, 5], 3, true)
        );
        let untold = |logical, physical| Cores::new(mask(), |_| None, logical, physical);
        let all = [untold(5, 3), untold(5, 5), untold(10, 5)];
        assert_eq!(all.map(|cores| cores.physical_first), [false, true, false]);
    }
}
