//! Solutions and frames as text, JSON or CSV. A list can have billions of solutions, so nothing
//! allocates for each.

use std::io::{self, Write};

use nqueens::{Square, Step};
use serde::Serialize;

use super::frame::{Frame, Totals, attacked_squares};
use super::grid::Grid;
use super::style::{Columns, Style};
use crate::output::Format;

pub struct Printer {
    pub format: Format,
    pub style: Style,
    pub numbered: bool,
    pub attacks: bool,
    pub grid: Grid,
}

#[derive(Serialize)]
struct SolutionRecord<'a, T> {
    number: usize,
    columns: &'a [T],
}

#[derive(Serialize)]
struct StepRecord {
    step: &'static str,
    row: u32,
    column: u32,
    #[serde(flatten)]
    attacks: Option<AttacksRecord>,
}

#[derive(Serialize)]
struct AttacksRecord {
    attacked: Vec<Square>,
    stuck_row: Option<u32>,
}

#[derive(Serialize)]
struct TotalsRecord {
    placements: usize,
    backtracks: usize,
}

impl Printer {
    pub fn is_multiline(&self) -> bool {
        self.format == Format::Text && self.style.is_drawn()
    }

    /// What comes before the first solution.
    pub fn heading(&self) -> &'static str {
        if self.format == Format::Csv { "number,columns\n" } else { "" }
    }

    pub fn solution(
        &self,
        number: usize,
        columns: &[impl Copy + Into<u32> + Serialize],
        text: &mut Vec<u8>,
    ) -> io::Result<()> {
        let queens = columns.iter().map(|&column| Some(column.into()));
        match self.format {
            Format::Text | Format::Markdown => {
                if self.numbered {
                    write!(text, "{number}:{}", if self.is_multiline() { '\n' } else { ' ' })?;
                }
                self.board(queens, None, text)
            }
            Format::Json => json_line(&SolutionRecord { number, columns }, text),
            Format::Csv => write!(text, "{number},").map(|()| Style::Columns.draw(queens, text)),
        }
    }

    pub fn frame(&self, frame: &Frame, text: &mut Vec<u8>) -> io::Result<()> {
        let board = &frame.board;
        if self.format == Format::Text {
            writeln!(text, "{}", frame.sentence())?;
        }
        let (step, (row, column)) = match frame.step {
            Step::Place(square) => ("place", square),
            Step::Backtrack(square) => ("backtrack", square),
            Step::Solved => {
                let columns = Vec::from_iter(board.queens().map(|queen| queen.1));
                return self.solution(frame.totals.solutions, &columns, text);
            }
        };
        if self.format == Format::Json {
            let attacks = self.attacks.then(|| AttacksRecord {
                attacked: attacked_squares(board).collect(),
                stuck_row: frame.stuck_row().map(|stuck| stuck.row),
            });
            return json_line(&StepRecord { step, row, column, attacks }, text);
        }
        let columns = (0..board.size()).map(|row| board.column(row));
        self.board(columns, self.attacks.then_some(frame), text)
    }

    pub fn totals(&self, totals: Totals, out: &mut impl Write) -> io::Result<()> {
        let Totals { placements, backtracks, .. } = totals;
        match self.format {
            Format::Json => json_line(&TotalsRecord { placements, backtracks }, out),
            _ => writeln!(out, "{}", totals.sentence()),
        }
    }

    fn board(
        &self,
        columns: impl Columns,
        attacks: Option<&Frame>,
        text: &mut Vec<u8>,
    ) -> io::Result<()> {
        if self.style == Style::Board && (attacks.is_some() || !self.grid.is_plain()) {
            return self.grid.draw(columns, attacks, text);
        }
        self.style.draw(columns, text);
        Ok(())
    }
}

fn json_line(record: &impl Serialize, out: &mut impl Write) -> io::Result<()> {
    serde_json::to_writer(&mut *out, record)?;
    writeln!(out)
}
