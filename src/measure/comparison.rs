//! Saved results, and which of their rows stand for the same work.

use std::collections::BTreeMap;

use super::statistics::Times;

/// What a series of rows counted, and on what.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key {
    pub n: u32,
    pub method: String,
    pub backend: String,
}

/// A saved row. A file need not have what is optional here.
#[derive(Clone, Debug)]
pub struct Timing {
    pub times: Times,
    pub count: Option<u128>,
    pub benchmark: Option<u32>,
    pub split_rows: Option<u32>,
    pub pinned: Option<bool>,
}

impl Timing {
    /// How the work of this row differs from that of the base's.
    pub fn differences(&self, base: &Timing) -> Vec<String> {
        fn both<T: PartialEq>(own: Option<T>, base: Option<T>) -> Option<(T, T)> {
            own.zip(base).filter(|(own, base)| own != base)
        }
        let kind = |timing: &Timing| match timing.benchmark {
            Some(version) => format!("version {version} of the standard run"),
            None => "a single count".into(),
        };
        let pinned = |pinned| if pinned { "pinned" } else { "unpinned" };
        let differences = [
            both(Some(kind(self)), Some(kind(base))),
            both(self.count, base.count).map(|(a, b)| (format!("a count of {a}"), b.to_string())),
            both(self.split_rows, base.split_rows)
                .map(|(a, b)| (format!("{a} split rows"), b.to_string())),
            both(self.pinned, base.pinned)
                .map(|(a, b)| (format!("{} threads", pinned(a)), format!("{} ones", pinned(b)))),
        ];
        differences
            .into_iter()
            .flatten()
            .map(|(own, base)| format!("{own} against {base}"))
            .collect()
    }
}

/// The rows of one series, by their threads.
pub type Timings = BTreeMap<usize, Timing>;

/// One file of results.
#[derive(Clone, Debug, Default)]
pub struct Saved {
    pub file: String,
    pub processor: Option<String>,
    pub logical_cores: Option<usize>,
    pub physical_cores: Option<usize>,
    pub version: Option<String>,
    pub commit: Option<String>,
    pub date: Option<String>,
    pub series: BTreeMap<Key, Timings>,
}

impl Saved {
    /// The series that stands beside the series `key` of `other`. The back end matters only where
    /// one of the two files has that count on several.
    pub fn partner(&self, other: &Saved, key: &Key) -> Option<(&Key, &Timings)> {
        let alike = |own: &&Key| own.n == key.n && own.method == key.method;
        let own = Vec::from_iter(self.series.keys().filter(alike));
        match (&own[..], other.series.keys().filter(alike).count()) {
            (&[only], 1) => self.series.get_key_value(only),
            _ => self.series.get_key_value(key),
        }
    }

    /// Every row, with the one of `base` that it matches.
    pub fn against<'a>(&'a self, base: &'a Saved) -> impl Iterator<Item = Pair<'a>> {
        self.series.iter().flat_map(move |(key, timings)| {
            let partner = base.partner(self, key);
            timings.iter().map(move |(&threads, own)| {
                let base = partner.and_then(|(_, timings)| timings.get(&threads));
                Pair { key, threads, own, base }
            })
        })
    }
}

pub struct Pair<'a> {
    pub key: &'a Key,
    pub threads: usize,
    pub own: &'a Timing,
    pub base: Option<&'a Timing>,
}

impl Pair<'_> {
    /// The base's time over this one's, so that more is faster.
    pub fn ratio(&self) -> Option<f64> {
        Some(self.base?.times.median / self.own.times.median)
    }

    pub fn within_noise(&self) -> Option<bool> {
        self.own.times.within_noise_of(&self.base?.times)
    }
}
