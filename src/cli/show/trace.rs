//! `--trace`: each placement and each backtrack, with the board after it.

use std::io::{self, Write};
use std::thread;
use std::time::Duration;

use serde_json::json;

use super::Selection;
use super::printer::Printer;
use crate::Solution;
use crate::board::Square;
use crate::cli::output::Format;
use crate::cli::words;
use crate::search::Step;

/// Moves the cursor to the top left, and erases the screen from there.
const REDRAW: &str = "\x1b[H\x1b[J";

struct Tracer<'a> {
    printer: &'a mut Printer,
    delay: Option<Duration>,
    columns: Vec<Option<u8>>,
    solution: Solution,
    placements: usize,
    backtracks: usize,
}

pub fn run(selection: &Selection, printer: &mut Printer, delay: Option<u32>) -> io::Result<()> {
    let board = &selection.board;
    let columns =
        (0..board.size()).map(|row| board.column(row).map(|column| column as u8)).collect();
    let delay = delay.map(|milliseconds| Duration::from_millis(milliseconds.into()));
    let mut tracer = Tracer {
        printer,
        delay,
        columns,
        solution: Solution::begin(board),
        placements: 0,
        backtracks: 0,
    };
    // The search ends early with `None` at the limit, and with `Some` on an error.
    let ended = selection.search.steps(board, &mut |step| {
        if tracer.printer.shown == selection.limit {
            return Err(None);
        }
        if step != Step::Solved || selection.wants(&tracer.solution) {
            tracer.show(step).map_err(Some)
        } else {
            Ok(())
        }
    });
    ended.err().flatten().map_or_else(|| tracer.totals(), Err)
}

impl Tracer<'_> {
    fn show(&mut self, step: Step) -> io::Result<()> {
        let text = self.printer.format == Format::Text;
        if text && self.delay.is_some() && self.printer.terminal {
            write!(self.printer.out, "{REDRAW}")?;
        }
        match step {
            Step::Place(square @ (row, column)) => {
                self.placements += 1;
                self.columns[row as usize] = Some(column as u8);
                self.solution.place(square);
                self.step("place", square, &format!("queen on row {row}, column {column}"))?;
            }
            Step::Backtrack(square @ (row, column)) => {
                self.backtracks += 1;
                self.columns[row as usize] = None;
                let next = column + 1;
                let plan = if next as usize == self.columns.len() {
                    "with no column left".into()
                } else {
                    format!("going on from column {next}")
                };
                self.step("backtrack", square, &format!("back to row {row}, {plan}"))?;
            }
            Step::Solved => {
                if text {
                    writeln!(self.printer.out, "solution {}", self.printer.shown + 1)?;
                }
                self.printer.solution_alone(&self.solution)?;
            }
        }
        if text && self.printer.is_multiline() {
            writeln!(self.printer.out)?;
        }
        if let Some(delay) = self.delay {
            self.printer.out.flush()?;
            thread::sleep(delay);
        }
        Ok(())
    }

    fn step(&mut self, name: &str, (row, column): Square, sentence: &str) -> io::Result<()> {
        if self.printer.format == Format::Json {
            return writeln!(
                self.printer.out,
                "{}",
                json!({ "step": name, "row": row, "column": column })
            );
        }
        writeln!(self.printer.out, "{sentence}")?;
        self.printer.board(&self.columns)
    }

    fn totals(&mut self) -> io::Result<()> {
        let Tracer { placements, backtracks, .. } = *self;
        match self.printer.format {
            Format::Json => writeln!(
                self.printer.out,
                "{}",
                json!({ "placements": placements, "backtracks": backtracks })
            ),
            _ => writeln!(
                self.printer.out,
                "{}, {}",
                words::counted(placements, "placement"),
                words::counted(backtracks, "backtrack")
            ),
        }
    }
}
