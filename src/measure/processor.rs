//! The processor, and the cores of it that this process may use.

use std::collections::HashMap;
use std::fs;

use core_affinity::CoreId;
use sysinfo::{CpuRefreshKind, RefreshKind, System};

use crate::work::Resources;

pub struct Processor {
    pub name: String,
    /// The logical cores that affinity and the cgroup's quota allow.
    pub logical: usize,
    /// The physical cores among those.
    pub physical: usize,
    /// The cores in the affinity mask: one of each physical core first, and then their siblings.
    pub pinning_order: Vec<CoreId>,
}

impl Processor {
    pub fn detect() -> Self {
        let system =
            System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
        let name =
            system.cpus().first().map(|cpu| cpu.brand().trim()).filter(|name| !name.is_empty());
        let siblings = |id| {
            fs::read_to_string(format!(
                "/sys/devices/system/cpu/cpu{id}/topology/thread_siblings_list"
            ))
            .ok()
        };
        let (pinning_order, physical) =
            siblings_last(core_affinity::get_core_ids().unwrap_or_default(), siblings);
        let logical = Resources::usable_cores();
        let physical = physical.min(num_cpus::get_physical()).clamp(1, logical);
        Processor {
            name: name.unwrap_or(std::env::consts::ARCH).into(),
            logical,
            physical,
            pinning_order,
        }
    }

    /// Powers of two, and the physical and logical core counts.
    pub fn thread_counts(&self) -> Vec<usize> {
        (0..=self.logical.ilog2())
            .map(|power| 1 << power)
            .chain([self.physical, self.logical])
            .collect()
    }
}

/// Orders cores so that siblings, for which `family` is equal, come after all others. Also returns
/// the number of families.
fn siblings_last(
    mut cores: Vec<CoreId>,
    family: impl Fn(usize) -> Option<String>,
) -> (Vec<CoreId>, usize) {
    let mut members = HashMap::new();
    cores.sort_by_cached_key(|core| {
        *members.entry(family(core.id).ok_or(core.id)).and_modify(|seen| *seen += 1).or_insert(0)
    });
    let families = members.len().max(cores.len().min(1));
    (cores, families)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn physical_cores_come_before_their_siblings() {
        let mask = [0, 1, 3, 4, 5].map(|id| CoreId { id }).to_vec();
        let (order, physical) = siblings_last(mask, |id| Some((id / 2).to_string()));
        assert_eq!(
            (Vec::from_iter(order.iter().map(|core| core.id)), physical),
            (vec![0, 3, 4, 1, 5], 3)
        );
    }
}
