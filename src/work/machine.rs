//! This machine's name, and the memory that this process could have.

use std::path::Path;
use std::{env, fs};

use sysinfo::{MemoryRefreshKind, RefreshKind, System};

/// The address space that a thread takes unused: its stack, and glibc's arena for its allocations.
const RESERVED_BY_A_THREAD: u64 = (2 + 64) << 20;

/// The name that `NQUEENS_MACHINE` gives this machine, or else its host name.
pub fn name() -> String {
    let given = env::var_os("NQUEENS_MACHINE").unwrap_or_default();
    match given.to_string_lossy().trim() {
        "" => System::host_name().filter(|name| !name.is_empty()).unwrap_or("unknown".into()),
        name => name.into(),
    }
}

/// The machine's memory, or the limit of a cgroup or of `ulimit` if that is less, in bytes.
pub fn memory() -> u64 {
    let system = System::new_with_specifics(
        RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram()),
    );
    let membership = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    cgroup_limit(&membership, Path::new("/sys/fs/cgroup"))
        .unwrap_or(u64::MAX)
        .min(system.total_memory())
        .min(address_space())
}

/// The threads that fit the half of the address space which a count's memory leaves. The program
/// itself takes about as much as one more.
pub fn most_threads() -> usize {
    let threads = (address_space() / 2 / RESERVED_BY_A_THREAD).saturating_sub(1).max(1);
    usize::try_from(threads).unwrap_or(usize::MAX)
}

/// The lesser of the soft limits that `ulimit -v` and `ulimit -d` set on Linux.
fn address_space() -> u64 {
    let table = fs::read_to_string("/proc/self/limits").unwrap_or_default();
    let soft_limit = |name| {
        let limits = table.lines().find_map(|line| line.strip_prefix(name))?;
        limits.split_whitespace().next()?.parse().ok()
    };
    ["Max address space", "Max data size"]
        .into_iter()
        .filter_map(soft_limit)
        .min()
        .unwrap_or(u64::MAX)
}

/// The least limit of the process's cgroup and its ancestors. sysinfo reads only the root's, and
/// Slurm puts a job's limit far below that.
fn cgroup_limit(membership: &str, root: &Path) -> Option<u64> {
    let limits = membership.lines().filter_map(|line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        let (folder, file) = match controllers {
            "" => ("", "memory.max"),
            "memory" => ("memory", "memory.limit_in_bytes"),
            _ => return None,
        };
        let limit = |group| {
            fs::read_to_string(root.join(folder).join(group).join(file)).ok()?.trim().parse().ok()
        };
        Path::new(group).ancestors().filter_map(limit).min()
    });
    limits.min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_limit_of_a_cgroup_and_its_ancestors_holds() {
        let root = tempfile::tempdir().unwrap();
        for (file, limit) in [
            ("job/step/memory.max", "max"),
            ("job/memory.max", "4096"),
            ("memory/old/memory.limit_in_bytes", "512"),
        ] {
            let file = root.path().join(file);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, format!("{limit}\n")).unwrap();
        }
        assert_eq!(cgroup_limit("0::/job/step\n", root.path()), Some(4096));
        assert_eq!(cgroup_limit("5:cpu:/job\n4:memory:/old\n", root.path()), Some(512));
        assert_eq!(cgroup_limit("0::/\n", root.path()), None);
    }
}
