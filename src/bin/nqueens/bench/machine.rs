//! What a result's reader needs to know of the machine. Nothing here names a host or a user.

use std::collections::BTreeSet;
use std::env::consts::{ARCH, OS};
use std::fs;
use std::path::Path;
use std::time::SystemTime;

use serde::Serialize;
use sysinfo::{CpuRefreshKind, RefreshKind, System};

use super::cores::Cores;

/// A machine, as the fields of saved results describe it, in their order. `None` is unknown.
#[derive(Serialize)]
pub struct Machine {
    pub processor: String,
    #[serde(flatten)]
    pub cores: Cores,
    pub version: &'static str,
    pub os: String,
    pub compiler: Option<&'static str>,
    pub commit: Option<&'static str>,
    /// The date in UTC, as RFC 3339 has it.
    pub date: String,
    /// The caches of one core, as `L1d 32K, L2 1024K`.
    pub caches: Option<String>,
    pub numa_nodes: Option<usize>,
    pub governor: Option<String>,
}

impl Machine {
    pub fn detect() -> Self {
        Self::read(Path::new("/sys/devices/system"), Cores::detect())
    }

    fn read(devices: &Path, cores: Cores) -> Self {
        let system =
            System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
        let brand = system.cpus().first().map(|cpu| cpu.brand().trim());
        let folder = |core: &usize| devices.join(format!("cpu/cpu{core}"));
        let governor = |core| setting(&folder(core).join("cpufreq/scaling_governor"));
        let governors = BTreeSet::from_iter(cores.pinning_order.iter().filter_map(governor));
        // Whoever builds a kernel can put any name after its number.
        let kernel = System::kernel_version()
            .and_then(|version| Some(format!("kernel {}", version.split(['-', '+']).next()?)));
        let os = [Some(System::long_os_version().unwrap_or(OS.into())), kernel, Some(ARCH.into())];
        Machine {
            processor: brand.filter(|name| !name.is_empty()).unwrap_or(ARCH).into(),
            version: env!("CARGO_PKG_VERSION"),
            os: Vec::from_iter(os.into_iter().flatten()).join(", "),
            compiler: option_env!("NQUEENS_COMPILER"),
            commit: option_env!("NQUEENS_COMMIT"),
            date: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
            caches: cores
                .pinning_order
                .first()
                .and_then(|core| caches(&folder(core).join("cache"))),
            numa_nodes: numa_nodes(&devices.join("node")),
            governor: listed(&Vec::from_iter(governors)),
            cores,
        }
    }
}

fn caches(folder: &Path) -> Option<String> {
    let cache = |index: usize| {
        let about = |file| setting(&folder.join(format!("index{index}/{file}")));
        let kind = match about("type")?.as_str() {
            "Data" => "d",
            "Instruction" => "i",
            _ => "",
        };
        Some(format!("L{}{kind} {}", about("level")?, about("size")?))
    };
    listed(&Vec::from_iter((0..).map_while(cache)))
}

fn numa_nodes(folder: &Path) -> Option<usize> {
    let entries = folder.read_dir().ok()?.flatten();
    Some(entries.filter(|entry| entry.path().join("cpulist").exists()).count())
}

fn setting(file: &Path) -> Option<String> {
    Some(fs::read_to_string(file).ok()?.trim().into())
}

fn listed(items: &[String]) -> Option<String> {
    (!items.is_empty()).then(|| items.join(", "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usable_cores_are_described_and_the_rest_is_unknown() {
        let devices = tempfile::tempdir().unwrap();
        let described = || {
            let pinning_order = vec![2, 3];
            let cores = Cores { pinning_order, ..Cores::detect() };
            let Machine { caches, numa_nodes, governor, .. } = Machine::read(devices.path(), cores);
            (caches, numa_nodes, governor)
        };
        assert_eq!(described(), (None, None, None));
        for (file, text) in [
            ("cpu/cpu2/cache/index0/type", "Data"),
            ("cpu/cpu2/cache/index0/level", "1"),
            ("cpu/cpu2/cache/index0/size", "48K"),
            ("cpu/cpu2/cache/index1/type", "Unified"),
            ("cpu/cpu2/cache/index1/level", "2"),
            ("cpu/cpu2/cache/index1/size", "1024K"),
            ("cpu/cpu0/cpufreq/scaling_governor", "powersave"),
            ("cpu/cpu2/cpufreq/scaling_governor", "performance"),
            ("cpu/cpu3/cpufreq/scaling_governor", "performance"),
            ("node/node0/cpulist", "0-1"),
            ("node/node1/cpulist", "2-3"),
            ("node/online", "0-1"),
        ] {
            let file = devices.path().join(file);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, format!("{text}\n")).unwrap();
        }
        let expected = (Some("L1d 48K, L2 1024K".into()), Some(2), Some("performance".into()));
        assert_eq!(described(), expected);
    }
}
