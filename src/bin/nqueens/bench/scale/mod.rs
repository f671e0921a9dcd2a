//! `nqueens scale`.

mod args;
mod report;
mod results;
mod rounds;

use anyhow::{Context, Result};

use self::results::Results;
use self::rounds::Rounds;
use super::machine::Machine;
use super::plot;
use crate::output::{Format, OutputFile, Stdout, table, words};
use crate::signals;

pub use self::args::Args;

pub fn run(args: &Args) -> Result<()> {
    let counts = args.counts()?;
    let formats = args.output.iter().map(|path| Format::of_file(path));
    let formats = formats.collect::<Result<Vec<_>, _>>()?;
    let plot = args.plot.as_deref().map(OutputFile::check).transpose()?;
    let outputs =
        args.output.iter().map(|path| OutputFile::check(path)).collect::<Result<Vec<_>>>()?;

    let machine = Machine::detect();
    let mut rounds = Rounds::prepare(args, &counts, &machine)?;

    let measured = rounds.measure(args);
    // A wrong count spoils all the runs, but a stop spoils only its own round.
    if measured.as_ref().is_err_and(|error| !error.is::<signals::Interrupted>()) {
        return measured;
    }
    let (done, series) = rounds.finish();
    if done > 0 {
        let results = Results { standard: args.is_standard(), machine, series };
        // No failure to write one of these may lose the others.
        let mut saved = plot.map_or(Ok(()), |file| file.write(plot::draw(&[results.as_saved()])));
        for (file, format) in outputs.iter().zip(formats) {
            saved = saved.and(file.write(report::render(&results, format, usize::MAX)?));
        }
        let report = report::render(&results, args.format.format, table::room())?;
        let printed = Stdout::new().finish_with(report.as_bytes());
        report::warn(&results, args);
        saved.and(printed.map_err(Into::into))?;
    }
    measured.with_context(|| {
        format!("stopped after {done} of {}", words::counted(args.runs as usize, "round"))
    })
}
