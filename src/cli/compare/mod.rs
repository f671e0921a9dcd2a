//! `nqueens compare`.

mod read;
mod report;
mod rows;

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::output::Stdout;
use super::scale::layout::LayoutOption;
use super::scale::{plot, table};
use super::{Usage, words};
use crate::measure::comparison::{Pair, Saved};

pub const EXAMPLES: &str = "Examples:
  nqueens compare mine.json theirs.csv --plot both.svg
  nqueens compare before.json after.json --fail-below 0.95";

#[derive(clap::Args)]
pub struct Args {
    /// Results of scale, in JSON or CSV; the first is the base
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Draw speed-up, efficiency and time
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,

    /// Exit 1 if the base's time over another's is under R
    #[arg(long, value_name = "R", value_parser = ratio, allow_hyphen_values = true)]
    fail_below: Option<f64>,

    #[command(flatten)]
    layout: LayoutOption,
}

fn ratio(text: &str) -> Result<f64, &'static str> {
    let ratio = text.trim().parse().ok().filter(|ratio: &f64| ratio.is_finite() && *ratio > 0.0);
    ratio.ok_or("a ratio is a number above 0, such as 0.95")
}

pub fn run(args: &Args) -> Result<()> {
    ensure!(
        args.fail_below.is_none() || args.files.len() > 1,
        Usage("--fail-below needs a file to hold against the base".into())
    );
    let plot = args.plot.as_deref().map(plot::file).transpose()?;
    let read = |path: &PathBuf| read::saved(path).with_context(|| format!("cannot read {path:?}"));
    let files = args.files.iter().map(read).collect::<Result<Vec<_>>>()?;

    let plotted = plot.map_or(Ok(()), |file| file.write(report::plot(&files).draw()?));
    let printed =
        Stdout::new().finish_with(&report::render(&files, args.layout.format, table::room())?);
    let (base, others) = (&files[0], &files[1..]);
    for other in others {
        warnings(other, base)
            .iter()
            .for_each(|warning| say!("nqueens: {:?} {warning}", other.file));
    }
    // A closed pipe is no failure, so it may not hide the gate's.
    args.fail_below.map_or(Ok(()), |least| gate(base, others, least))?;
    plotted.and(printed.map_err(Into::into))
}

/// What to keep in mind when reading a file's ratios.
fn warnings(saved: &Saved, base: &Saved) -> BTreeSet<String> {
    let other_work = |how| format!("differs from the base in its work: {how}");
    let of_pair = |pair: Pair| pair.base.map_or(Vec::new(), |base| pair.own.differences(base));
    let mut all = BTreeSet::from_iter(saved.against(base).flat_map(of_pair).map(other_work));
    for (one, other, verb) in [(saved, base, "adds"), (base, saved, "lacks")] {
        let unmatched = one.against(other).filter(|pair| pair.base.is_none());
        let (more_threads, other_counts): (Vec<_>, Vec<_>) =
            unmatched.partition(|pair| other.partner(one, pair.key).is_some());
        let told = |pairs: &[Pair]| {
            let rows = words::counted(pairs.len(), "row");
            Some(format!("{verb} {rows}, from {}", name(pairs.first()?)))
        };
        all.extend(told(&more_threads));
        all.extend(told(&other_counts).map(|told| other_work(format!("it {told}"))));
    }
    for key in saved.series.keys() {
        if let Some((other, _)) = base.partner(saved, key).filter(|(other, _)| other != &key) {
            all.insert(format!(
                "ran on back end {:?}, and the base on {:?}",
                key.backend, other.backend
            ));
        }
    }
    all
}

fn name(pair: &Pair) -> String {
    format!("{} on {}", report::title(pair.key), words::counted(pair.threads, "thread"))
}

/// A file that shares no row with the base has shown nothing, so it fails too.
fn gate(base: &Saved, others: &[Saved], least: f64) -> Result<()> {
    for saved in others {
        let ratios = saved.against(base).filter_map(|pair| Some((pair.ratio()?, pair)));
        let (ratio, pair) = ratios.min_by(|a, b| a.0.total_cmp(&b.0)).with_context(|| {
            format!("no row of {:?} matches the base, so it cannot pass --fail-below", saved.file)
        })?;
        let noise =
            if pair.within_noise() == Some(true) { ", though within the noise" } else { "" };
        ensure!(
            ratio >= least,
            "{:?} has a ratio of {ratio:.4} at {}, which is under {least}{noise}",
            saved.file,
            name(&pair)
        );
    }
    Ok(())
}
