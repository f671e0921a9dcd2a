//! All besides the processor that a result's reader needs to know. Nothing here names a host or a
//! user.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::time::SystemTime;

use serde::Serialize;

/// `None` is unknown.
#[derive(Clone, Debug, Serialize)]
pub struct System {
    pub os: String,
    pub compiler: Option<&'static str>,
    pub commit: Option<&'static str>,
    /// In UTC, as RFC 3339 has it.
    pub date: String,
    /// Those of one core, as `L1d 32K, L2 1024K`.
    pub caches: Option<String>,
    pub numa_nodes: Option<usize>,
    pub governor: Option<String>,
}

impl System {
    /// `cores` are the numbers of those that this process may use.
    pub fn detect(cores: &[usize]) -> Self {
        Self::read(Path::new("/sys/devices/system"), cores)
    }

    fn read(devices: &Path, cores: &[usize]) -> Self {
        let folder = |core: &usize| devices.join(format!("cpu/cpu{core}"));
        let governor = |core| word(&folder(core).join("cpufreq/scaling_governor"));
        let governors = Vec::from_iter(BTreeSet::from_iter(cores.iter().filter_map(governor)));
        // Whoever builds a kernel can put any name after its number.
        let kernel = sysinfo::System::kernel_version()
            .and_then(|version| Some(format!("kernel {}", version.split(['-', '+']).next()?)));
        let name = sysinfo::System::long_os_version().unwrap_or(std::env::consts::OS.into());
        let os = [Some(name), kernel, Some(std::env::consts::ARCH.into())];
        System {
            os: Vec::from_iter(os.into_iter().flatten()).join(", "),
            compiler: option_env!("NQUEENS_COMPILER"),
            commit: option_env!("NQUEENS_COMMIT"),
            date: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
            caches: cores.first().and_then(|core| caches(&folder(core).join("cache"))),
            numa_nodes: numa_nodes(&devices.join("node")),
            governor: listed(&governors),
        }
    }
}

fn caches(folder: &Path) -> Option<String> {
    let cache = |index: usize| {
        let about = |file| word(&folder.join(format!("index{index}/{file}")));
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

fn word(file: &Path) -> Option<String> {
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
            let System { caches, numa_nodes, governor, .. } = System::read(devices.path(), &[2, 3]);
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
