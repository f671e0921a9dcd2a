//! Saved results side by side, in each format.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::ptr;

use anyhow::Result;
use serde_json::{Value, json};

use crate::bench::comparison::{self, Key, Pair, Saved, Scores, Timing, Timings};
use crate::bench::describe;
use crate::output::Format;

const RANKING_HEADING: [&str; 7] =
    ["file", "one-core", "ratio", "all-core", "ratio", "nqueens", "back end"];

/// The notes under the tables. Each is said once, if a table has its mark.
const NOTES: [(&str, &str); 3] = [
    ("ratio", "A ratio is the first file's time over this one's, so above 1 is faster."),
    ("≈", "A difference marked ≈ is within the noise: the ranges of the runs overlap."),
    ("(noisy)", "A figure marked (noisy) may not repeat within 3%, so do not quote it."),
];

/// Sets some files side by side. The first file is the base. A table in text is at most `room`
/// characters wide.
pub fn render(files: &[Saved], format: Format, room: usize) -> Result<String> {
    if !format.is_for_people() {
        let records = |(index, saved): (usize, &Saved)| {
            Vec::from_iter(saved.against(&files[0]).map(|pair| record(saved, &pair, index == 0)))
        };
        return format.records(files.iter().enumerate().flat_map(records));
    }
    let mut out = String::new();
    let ranking = comparison::ranking(files);
    let base = files[0].scores();
    if !ranking.is_empty() {
        let lines = ranking.iter().map(|scores| rank(scores, base.as_ref()));
        let table = format.table(RANKING_HEADING, lines, room);
        writeln!(out, "Scores of the standard run, in counts a minute:\n\n{table}")?;
        out.extend(describe::mixed_kernels(&ranking).map(|caveat| format!("{caveat}\n\n")));
    }
    out += &format.list(files.iter().map(|saved| {
        let processor = describe::processor_of(saved);
        let release = describe::release(saved);
        format!("{}: {}", saved.file, describe::joined([&processor, &release, &saved.date], "; "))
    }));
    for (key, columns) in tables(files) {
        let shared = columns.iter().all(|column| column.key == key);
        let backend = if shared { key.backend.clone() } else { String::new() };
        let title = format.escape(&describe::work(&Key { backend, ..key.clone() }));
        let table = table(&columns, &files[0], format, room);
        write!(out, "\nMedian seconds at {title}:\n\n{table}")?;
    }
    let notes = NOTES.iter().filter(|(mark, _)| out.contains(&format!(" {mark}")));
    let notes = format.list(notes.map(|(_, note)| note.to_string()));
    Ok(if notes.is_empty() { out } else { format!("{out}\n{notes}") })
}

fn record(saved: &Saved, pair: &Pair, is_base: bool) -> Value {
    json!({
        "file": saved.file,
        "n": pair.key.n,
        "method": pair.key.method,
        "threads": pair.threads,
        "median": pair.timing.times.median,
        "ratio": pair.ratio(),
        "within_noise": pair.within_noise().filter(|_| !is_base),
        "backend": pair.key.backend,
        "processor": Some(&saved.processor).filter(|name| !name.is_empty()),
        "score": pair.timing.score().map(|score| (100.0 * score).round() / 100.0),
        "noisy": pair.timing.noisy,
        "shard": Some(&pair.key.shard).filter(|shard| !shard.is_empty()),
    })
}

fn rank(Scores { saved, key, rows }: &Scores, base: Option<&Scores>) -> Vec<String> {
    let mut cells = vec![saved.file.clone()];
    for (score, timing) in rows.iter().enumerate() {
        let base = base.and_then(|base| base.rows[score]);
        cells.extend([timing.map_or("-".into(), describe::score), ratio(*timing, base)]);
    }
    cells.extend([saved.version.clone(), key.backend.clone()]);
    cells
}

fn ratio(timing: Option<&Timing>, base: Option<&Timing>) -> String {
    let Some((timing, base)) = timing.zip(base) else { return "-".into() };
    let within_noise =
        timing.times.within_noise_of(&base.times) == Some(true) && !ptr::eq(timing, base);
    let ratio = describe::figure(timing.ratio(base), 3, timing.doubt().max(base.doubt()));
    if within_noise { format!("≈{ratio}") } else { ratio }
}

struct Column<'a> {
    saved: &'a Saved,
    key: &'a Key,
    timings: &'a Timings,
}

/// Every series is in one table: with the base's that it matches, or else with its like.
fn tables(files: &[Saved]) -> BTreeMap<&Key, Vec<Column<'_>>> {
    let mut tables = BTreeMap::<_, Vec<_>>::new();
    for saved in files {
        for (key, timings) in &saved.series {
            let table = files[0].partner(saved, key).map_or(key, |(base, _)| base);
            tables.entry(table).or_default().push(Column { saved, key, timings });
        }
    }
    tables
}

fn table(columns: &[Column], base: &Saved, format: Format, room: usize) -> String {
    let all_threads = BTreeSet::from_iter(columns.iter().flat_map(|column| column.timings.keys()));
    let mut heading = vec!["threads"];
    let mut lines = Vec::from_iter(all_threads.iter().map(|threads| vec![threads.to_string()]));
    for (index, Column { saved, timings, .. }) in columns.iter().enumerate() {
        let base = (index > 0 && ptr::eq(columns[0].saved, base)).then_some(columns[0].timings);
        heading.push(&saved.file);
        heading.extend(base.map(|_| "ratio"));
        for (line, threads) in lines.iter_mut().zip(&all_threads) {
            let timing = timings.get(threads);
            let median = |timing: &Timing| {
                describe::marked(timing, describe::seconds(timing.times.median, timing.doubt()))
            };
            line.push(timing.map_or("-".into(), median));
            line.extend(base.map(|base| ratio(timing, base.get(threads))));
        }
    }
    format.table(heading, lines, room)
}
