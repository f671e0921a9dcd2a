//! The report of `nqueens scale`: its tables, its plot and its warnings.

use std::io::{self, Write};

use super::args::Args;
use super::layout::{self, Layout};
use super::plot::{Curve, Plot};
use super::record;
use super::results::{Results, Series, VERSION};
use crate::cli::words;
use crate::measure::{Processor, Row, System, standard};

const HEADING: [&str; 8] =
    ["threads", "median", "least", "greatest", "deviation", "speed-up", "efficiency", "idle"];

/// Under this many seconds, waking the threads is a visible part of a run.
const SHORT_RUN: f64 = 0.2;

/// A deviation above this share of the median hides the differences that matter.
const NOISY: f64 = 0.05;

/// A table in text is at most `room` characters wide.
pub fn render(results: &Results, layout: Layout, room: usize) -> io::Result<Vec<u8>> {
    if !layout.is_for_people() {
        return layout.records(results.series.iter().flat_map(|series| {
            series.rows.iter().map(move |row| record::of(results, series, row))
        }));
    }
    let mut out = Vec::new();
    for line in description(results) {
        writeln!(out, "{}", layout.escape(&line))?;
    }
    for of_size in results.series.chunk_by(|a, b| a.size() == b.size()) {
        writeln!(out, "\n{}", work(results, &of_size[0]))?;
        for series in of_size {
            let score = results.standard.then_some("score");
            let mut lines = vec![HEADING.into_iter().chain(score).map(String::from).collect()];
            lines.extend(series.rows.iter().map(|row| cells(row, results.standard)));
            let (method, table) = (series.job.method, layout.table(lines, room));
            write!(out, "\nMethod {method}, back end {}:\n\n{table}", series.backend)?;
            if let Some(explanation) = explanation(series, &results.processor) {
                writeln!(out, "\n{explanation}")?;
            }
            if results.standard {
                write_scores(&mut out, results, series, layout)?;
            }
        }
    }
    Ok(out)
}

fn machine(Processor { name, logical, physical, .. }: &Processor) -> String {
    format!("{name}, {logical} logical and {physical} physical cores")
}

fn description(results: &Results) -> Vec<String> {
    let System { os, compiler, commit, date, caches, numa_nodes, governor } = &results.system;
    let sentence = |parts: &[Option<String>]| {
        let known = Vec::from_iter(parts.iter().flatten().map(String::as_str));
        (!known.is_empty()).then(|| format!("{}.", known.join("; ")))
    };
    let lines = [
        Some(format!("nqueens {VERSION} on {}.", machine(&results.processor))),
        sentence(&[
            caches.as_ref().map(|caches| format!("Caches {caches}")),
            numa_nodes.map(|nodes| words::counted(nodes, "NUMA node")),
            governor.as_ref().map(|governor| format!("governor {governor}")),
        ]),
        Some(format!("{os}; {date}.")),
        sentence(&[
            compiler.map(|compiler| format!("Built by {compiler}")),
            commit.map(|commit| format!("commit {commit}")),
        ]),
    ];
    lines.into_iter().flatten().collect()
}

fn work(results: &Results, series: &Series) -> String {
    let (n, runs) = (series.size(), &series.rows[0].runs);
    let pinned = if results.rows().all(|row| row.pinned) { ", pinned" } else { "" };
    let seconds = if results.standard { "Seconds for each of many counts" } else { "Seconds" };
    let (count, runs) = (runs[0].count, words::counted(runs.len(), "run"));
    format!("Q({n}) = {count}. {seconds}, from {runs} each{pinned}.")
}

fn cells(row: &Row, scored: bool) -> Vec<String> {
    let (times, percent) = (row.times, |share: f64| format!("{:.1}%", 100.0 * share));
    let mut cells = vec![row.threads.to_string()];
    cells.extend([times.median, times.least, times.greatest, times.deviation].map(layout::seconds));
    cells.extend([format!("{:.2}", row.speedup), percent(row.efficiency), percent(row.idle)]);
    cells.extend(scored.then(|| format!("{:.0}", standard::score(times.median))));
    cells
}

fn explanation(series: &Series, processor: &Processor) -> Option<String> {
    let law = series.amdahl(processor)?;
    let mut text = format!("Serial fraction {:.2}%, by Amdahl's law", 100.0 * law.serial_fraction);
    if law.fitted < series.rows.len() {
        text += " within the physical cores";
    } else if series.rows[law.fitted - 1].threads > processor.physical {
        text += ", with threads that share a core";
    }
    text += if law.is_hint() { ".\nFrom two thread counts, that is only a hint." } else { "." };
    Some(text)
}

fn write_scores(
    out: &mut impl Write,
    results: &Results,
    series: &Series,
    layout: Layout,
) -> io::Result<()> {
    let (version, item) = (standard::VERSION, if layout == Layout::Markdown { "- " } else { "" });
    writeln!(out, "\nVersion {version} of the standard run. A score is counts a minute.\n")?;
    for (name, row) in results.scored(series) {
        let score = standard::score(row.times.median);
        let noise = results.disturbance(row).map(|why| format!(" (too noisy: {why})"));
        writeln!(out, "{item}{name} score: {score:.0}{}", noise.unwrap_or_default())?;
    }
    Ok(())
}

pub fn plot(results: &Results) -> Plot {
    let curve = |series: &Series| Curve {
        file: None,
        n: series.size(),
        method: series.job.method.to_string(),
        backend: series.backend.clone(),
        physical_cores: Some(results.processor.physical),
        points: series.rows.iter().map(|row| (row.threads, row.times)).collect(),
    };
    Plot {
        machines: vec![machine(&results.processor)],
        curves: results.series.iter().map(curve).collect(),
    }
}

/// Reasons not to trust the figures.
pub fn warnings(results: &Results, args: &Args) -> impl Iterator<Item = String> {
    let (cores, single) = (results.processor.logical, !results.standard);
    let asked = args.thread_counts(&results.processor).pop_last().unwrap_or(0);
    let most = results.rows().map(|row| row.threads).max().unwrap_or(0);
    let granted = results.series.iter().map(|series| series.rows[series.rows.len() - 1].threads);
    let granted = granted.min().unwrap_or(0);
    let mut scored = results.series.iter().flat_map(|series| results.scored(series));
    let warnings = [
        (
            most > cores,
            format!(
                "{most} threads exceed the {}, so they take turns",
                words::counted(cores, "usable core")
            ),
        ),
        (
            granted < asked,
            format!(
                "the memory or the cores allow only {}, so that row stands for any more",
                words::counted(granted, "thread")
            ),
        ),
        (
            args.pin && results.rows().any(|row| !row.pinned),
            "--pin failed: the system would not tie the threads to cores".into(),
        ),
        (
            single && results.rows().any(|row| row.times.median < SHORT_RUN),
            format!("runs under {SHORT_RUN} s are too short to trust; try a larger board"),
        ),
        (
            single && results.rows().any(|row| row.times.deviation > NOISY * row.times.median),
            "the runs are noisy, deviating by over 5%; stop other work, or try --pin".into(),
        ),
        (
            !single && scored.any(|(_, row)| results.disturbance(row).is_some()),
            "the machine was too noisy for the scores to repeat within 3%; stop other work".into(),
        ),
    ];
    warnings.into_iter().filter_map(|(applies, warning)| applies.then_some(warning))
}
