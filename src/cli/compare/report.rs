//! Saved results side by side, in each format and as a plot.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use serde::Serialize;

use crate::cli::scale::layout::{self, Layout};
use crate::cli::scale::plot::{Curve, Plot};
use crate::cli::words;
use crate::measure::comparison::{Key, Pair, Saved, Timing, Timings};
use crate::measure::standard;

#[derive(Serialize)]
struct CompareRecord<'a> {
    file: &'a str,
    n: u32,
    method: &'a str,
    threads: usize,
    median: f64,
    /// Unless the base lacks the row.
    ratio: Option<f64>,
    within_noise: Option<bool>,
    backend: &'a str,
    processor: Option<&'a str>,
    score: Option<f64>,
}

/// The first file is the base. A table in text is at most `room` characters wide.
pub fn render(files: &[Saved], layout: Layout, room: usize) -> io::Result<Vec<u8>> {
    if !layout.is_for_people() {
        return layout.records(files.iter().enumerate().flat_map(|(place, saved)| {
            saved.against(&files[0]).map(move |pair| CompareRecord {
                file: &saved.file,
                n: pair.key.n,
                method: &pair.key.method,
                threads: pair.threads,
                median: pair.own.times.median,
                ratio: pair.ratio(),
                within_noise: pair.within_noise().filter(|_| place > 0),
                backend: &pair.key.backend,
                processor: saved.processor.as_deref(),
                score: score(pair.own).map(|score| (100.0 * score).round() / 100.0),
            })
        }));
    }
    let mut out = Vec::new();
    for saved in files {
        let item = if layout == Layout::Markdown { "- " } else { "" };
        writeln!(out, "{item}{}", layout.escape(&description(saved)))?;
    }
    let mut any_within_noise = false;
    for columns in tables(files) {
        let keys = Vec::from_iter(columns.iter().flatten().map(|(key, _)| *key));
        let shared = keys.iter().all(|key| key == &keys[0]);
        let backend = if shared { keys[0].backend.clone() } else { String::new() };
        let title = layout.escape(&title(&Key { backend, ..keys[0].clone() }));
        let lines = lines(files, &columns, layout, &mut any_within_noise);
        write!(out, "\nMedian seconds at {title}:\n\n{}", layout.table(lines, room))?;
    }
    if files.len() > 1 {
        writeln!(out, "\nA ratio is the first file's time over this one's, so above 1 is faster.")?;
    }
    if any_within_noise {
        writeln!(
            out,
            "A difference marked ≈ is within the noise: the ranges of the runs overlap."
        )?;
    }
    Ok(out)
}

pub fn title(Key { n, method, backend }: &Key) -> String {
    layout::printable(format!("n = {n}, {method} {backend}").trim_end())
}

fn score(timing: &Timing) -> Option<f64> {
    (timing.benchmark == Some(standard::VERSION)).then(|| standard::score(timing.times.median))
}

fn machine(saved: &Saved) -> String {
    let name = saved.processor.as_deref().unwrap_or("an unknown processor");
    let cores = saved.logical_cores.map(|cores| format!(", {}", words::counted(cores, "core")));
    format!("{name}{}", cores.unwrap_or_default())
}

fn description(saved: &Saved) -> String {
    let mut parts = vec![format!("{}: {}", saved.file, machine(saved))];
    parts.extend(saved.version.as_ref().map(|version| format!("nqueens {version}")));
    parts.extend([&saved.commit, &saved.date].into_iter().flatten().cloned());
    for (key, timings) in &saved.series {
        let of = |threads| score(timings.get(&threads?)?);
        if let (Some(one), Some(all)) = (of(Some(1)), of(saved.logical_cores)) {
            parts.push(format!("{} scores {one:.0} on one core and {all:.0} on all", key.backend));
        }
    }
    parts.join("; ")
}

/// A series of each file that has one to match.
type Columns<'a> = Vec<Option<(&'a Key, &'a Timings)>>;

/// Every series is in one table: with the base's that it matches, or else with its like.
fn tables(files: &[Saved]) -> Vec<Columns<'_>> {
    let mut tables = BTreeMap::new();
    for (place, saved) in files.iter().enumerate() {
        for (key, timings) in &saved.series {
            let table = files[0].partner(saved, key).map_or(key, |(base, _)| base);
            tables.entry(table).or_insert(vec![None; files.len()])[place] = Some((key, timings));
        }
    }
    tables.into_values().collect()
}

fn lines(
    files: &[Saved],
    columns: &Columns,
    layout: Layout,
    any_within_noise: &mut bool,
) -> Vec<Vec<String>> {
    let all_threads = columns.iter().flatten().flat_map(|(_, timings)| timings.keys().copied());
    let all_threads = BTreeSet::from_iter(all_threads);
    let mut lines = vec![vec!["threads".into()]];
    lines.extend(all_threads.iter().map(|threads| vec![threads.to_string()]));
    for (place, (saved, column)) in files.iter().zip(columns).enumerate() {
        let Some((key, timings)) = column else { continue };
        let base = columns[0].filter(|_| place > 0).map(|(_, timings)| timings);
        lines[0].push(layout.escape(&saved.file));
        lines[0].extend(base.map(|_| "ratio".into()));
        for (line, &threads) in lines[1..].iter_mut().zip(&all_threads) {
            let own = timings.get(&threads);
            line.push(own.map_or("-".into(), |own| layout::seconds(own.times.median)));
            let Some(base) = base else { continue };
            let pair = own.map(|own| Pair { key, threads, own, base: base.get(&threads) });
            let within_noise = pair.as_ref().and_then(Pair::within_noise) == Some(true);
            *any_within_noise |= within_noise;
            let (ratio, mark) =
                (pair.and_then(|it| it.ratio()), if within_noise { "≈" } else { "" });
            line.push(ratio.map_or("-".into(), |ratio| format!("{mark}{ratio:.3}")));
        }
    }
    lines
}

pub fn plot(files: &[Saved]) -> Plot {
    let mut curves = Vec::new();
    for saved in files {
        curves.extend(saved.series.iter().map(|(key, timings)| Curve {
            file: Some(saved.file.clone()),
            n: key.n,
            method: key.method.clone(),
            backend: key.backend.clone(),
            physical_cores: saved.physical_cores,
            points: timings.iter().map(|(&threads, timing)| (threads, timing.times)).collect(),
        }));
    }
    let mut machines = Vec::from_iter(files.iter().map(machine));
    machines.dedup();
    if machines.len() > 1 {
        let named = |saved: &Saved| format!("{}: {}", saved.file, machine(saved));
        machines = files.iter().map(named).collect();
    }
    Plot { machines, curves }
}
