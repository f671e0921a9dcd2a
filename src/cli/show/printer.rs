//! Prints solutions, in any format. A list can have billions, so nothing here allocates for each.

use std::env;
use std::io::{self, IsTerminal, Write};

use super::style::{Style, push_number};
use crate::Solution;
use crate::board::MAX_SIZE;
use crate::cli::output::{Format, Stdout};

pub struct Printer {
    pub out: Stdout,
    pub format: Format,
    /// Whether standard output is a terminal that understands escape codes.
    pub terminal: bool,
    pub shown: usize,
    style: Style,
    numbered: bool,
    coloured: bool,
    text: Vec<u8>,
}

impl Printer {
    pub fn new(format: Format, style: Style, numbered: bool) -> Self {
        let terminal =
            io::stdout().is_terminal() && env::var_os("TERM").is_none_or(|name| name != "dumb");
        let coloured = terminal && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        Printer {
            out: Stdout::new(),
            format,
            terminal,
            shown: 0,
            style,
            numbered,
            coloured,
            text: Vec::new(),
        }
    }

    pub fn begin(&mut self) -> io::Result<()> {
        if self.format == Format::Csv { writeln!(self.out, "number,columns") } else { Ok(()) }
    }

    pub fn is_multiline(&self) -> bool {
        matches!(self.style, Style::Board | Style::Matrix)
    }

    /// Prints the column of each row's queen, if it has one, in the style.
    pub fn board(&mut self, columns: &[Option<u8>]) -> io::Result<()> {
        self.text.clear();
        self.style.draw(columns, self.coloured, &mut self.text);
        self.out.write_all(&self.text)
    }

    pub fn solution(&mut self, solution: &Solution) -> io::Result<()> {
        if self.format == Format::Text && self.is_multiline() && self.shown > 0 {
            writeln!(self.out)?;
        }
        self.solution_alone(solution)
    }

    /// Prints a solution with nothing to part it from the one before.
    pub fn solution_alone(&mut self, solution: &Solution) -> io::Result<()> {
        self.shown += 1;
        match self.format {
            Format::Text => {
                if self.numbered {
                    write!(
                        self.out,
                        "{}:{}",
                        self.shown,
                        if self.is_multiline() { '\n' } else { ' ' }
                    )?;
                }
                let mut columns = [None; MAX_SIZE as usize];
                columns
                    .iter_mut()
                    .zip(solution.columns())
                    .for_each(|(slot, &column)| *slot = Some(column));
                self.board(&columns[..solution.columns().len()])
            }
            Format::Json => self.record(solution, ["{\"number\":", ",\"columns\":[", ",", "]}\n"]),
            Format::Csv => self.record(solution, ["", ",", " ", "\n"]),
        }
    }

    fn record(
        &mut self,
        solution: &Solution,
        [start, middle, separator, end]: [&str; 4],
    ) -> io::Result<()> {
        self.text.clear();
        write!(self.text, "{start}{}", self.shown)?;
        for (row, &column) in solution.columns().iter().enumerate() {
            self.text.extend(if row == 0 { middle } else { separator }.bytes());
            push_number(&mut self.text, column);
        }
        self.text.extend(end.bytes());
        self.out.write_all(&self.text)
    }
}
