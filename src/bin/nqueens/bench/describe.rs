//! Machines, releases and figures in words, for reports and plots alike.

use super::comparison::{Key, Saved, Scores, Timing};
use super::machine::Machine;
use super::standard;
use crate::output::words::counted;

/// Joins the parts that are not empty.
pub fn joined<const N: usize>(parts: [&str; N], separator: &str) -> String {
    Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join(separator)
}

fn processor(name: &str, physical: Option<usize>, logical: Option<usize>) -> String {
    let cores = physical.map(|cores| counted(cores, "core")).unwrap_or_default();
    let threads = logical.map(|threads| counted(threads, "thread")).unwrap_or_default();
    joined([if name.is_empty() { "an unknown processor" } else { name }, &cores, &threads], ", ")
}

/// Describes a machine in a few lines.
pub fn machine(machine: &Machine) -> Vec<String> {
    let Machine { cores, version, os, date, .. } = machine;
    let named = |name, value: Option<&str>| {
        value.map(|value| format!("{name} {value}")).unwrap_or_default()
    };
    let processor = processor(&machine.processor, Some(cores.physical), Some(cores.logical));
    let caches = named("Caches", machine.caches.as_deref());
    let nodes = machine.numa_nodes.map(|nodes| counted(nodes, "NUMA node")).unwrap_or_default();
    let lines = [
        format!("nqueens {version} on {processor}"),
        joined([&caches, &nodes, &named("governor", machine.governor.as_deref())], "; "),
        format!("{os}; {date}"),
        joined([&named("Built by", machine.compiler), &named("commit", machine.commit)], "; "),
    ];
    lines.into_iter().filter(|line| !line.is_empty()).map(|line| line + ".").collect()
}

pub fn processor_of(saved: &Saved) -> String {
    processor(&saved.processor, saved.physical_cores, saved.logical_cores)
}

/// A file's release, or nothing if that is unknown. Two releases call themselves 0.1.0, and the first saved no date.
pub fn release(Saved { version, commit, date, .. }: &Saved) -> String {
    match (version.as_str(), commit.as_str(), date.as_str()) {
        ("", ..) => String::new(),
        ("0.1.0", "", "") => "nqueens 0.1.0 (the first)".into(),
        (_, "", _) => format!("nqueens {version}"),
        _ => format!("nqueens {version} ({commit})"),
    }
}

pub fn work(Key { n, method, shard, backend }: &Key) -> String {
    let shard = if shard.is_empty() { String::new() } else { format!(", shard {shard}") };
    format!("n = {n}{shard}, {method} {backend}").trim_end().into()
}

/// What to say under scores that different kernels made.
pub fn mixed_kernels(ranking: &[Scores]) -> Option<&'static str> {
    let kernel = |scores: &Scores| (release(scores.saved), scores.key.backend.clone());
    let mixed = ranking.windows(2).any(|two| kernel(&two[0]) != kernel(&two[1]));
    mixed.then_some("The releases or instruction sets differ, and they change a score too.")
}

/// A value with so many `decimals`, or fewer if a share `doubt` of it is unknown.
pub fn figure(value: f64, decimals: i32, doubt: f64) -> String {
    let known = (-(value * doubt).log10()).round().max(-value.log10().floor());
    let decimals = decimals.min(known as i32);
    let unit = 10f64.powi(-decimals);
    format!("{:.*}", decimals.max(0) as usize, (value / unit).round() * unit)
}

/// A time with four decimals, or as many as show three digits.
pub fn seconds(time: f64, doubt: f64) -> String {
    let decimals = if time > 0.0 { (2.0 - time.log10().floor()).clamp(4.0, 7.0) } else { 4.0 };
    figure(time, decimals as i32, doubt)
}

pub fn marked(timing: &Timing, figure: String) -> String {
    if timing.is_noisy() { format!("(noisy) {figure}") } else { figure }
}

pub fn score(timing: &Timing) -> String {
    marked(timing, figure(standard::score(timing.times.median), 0, timing.doubt()))
}
