//! `nqueens scale`. `compare` and `stress` share its layouts, its plot and its workloads.

mod args;
pub mod describe;
pub mod layout;
pub mod plot;
mod report;
mod results;
mod rounds;
pub mod table;
pub mod workload;

use anyhow::{Context, Result};

pub use self::args::Args;
use self::layout::Layout;
use self::results::Results;
use self::rounds::Rounds;
use super::output::{OutputFile, Stdout};
use super::{signals, words};
use crate::measure::Machine;

pub const EXAMPLES: &str = "Examples:
  nqueens scale --output mine.json             the standard run, with its scores
  nqueens scale 17 --plot scaling.svg
  nqueens scale 19 -m bitmask -m colour --threads 1,2,4,8 --pin
  nqueens scale 14..17 --simd avx2 --simd portable --output runs.csv";

pub fn run(args: &Args) -> Result<()> {
    let counts = args.counts()?;
    let layouts =
        args.output.iter().map(|path| Layout::of_file(path)).collect::<Result<Vec<_>, _>>()?;
    let plot = args.plot.as_deref().map(plot::file).transpose()?;
    let outputs =
        args.output.iter().map(|path| OutputFile::check(path)).collect::<Result<Vec<_>>>()?;

    let machine = Machine::detect();
    let mut rounds = Rounds::prepare(args, &counts, &machine)?;
    signals::defer();
    let measured = rounds.measure(args, &machine);
    // A wrong count spoils all the runs, but a stop spoils only its own round.
    if measured.as_ref().is_err_and(|error| !error.is::<signals::Interrupted>()) {
        return measured;
    }
    let (done, series) = rounds.finish();
    if done > 0 {
        let results = Results { standard: args.is_standard(), machine, series };
        // No failure to write one of these may lose the others.
        let mut saved = plot.map_or(Ok(()), |file| file.write(plot::draw(&[results.as_saved()])?));
        for (file, layout) in outputs.iter().zip(layouts) {
            saved = saved.and(file.write(report::render(&results, layout, usize::MAX)?));
        }
        let report = report::render(&results, args.layout.format, table::room())?;
        let printed = Stdout::new().finish_with(report.as_bytes());
        report::warn(&results, args);
        saved.and(printed.map_err(Into::into))?;
    }
    measured.with_context(|| {
        format!("stopped after {done} of {}", words::counted(args.runs as usize, "round"))
    })
}
