//! The queens of one board as they were written, and what is wrong with them.

use nqueens::{Error, check_solution};

use super::row::Row;
use crate::options::notation::WrittenSquare::{self, Pair};
use crate::show::MOST_QUEENS;

pub struct Position {
    pub n: u32,
    queens: Vec<WrittenSquare>,
    counts_from_1: bool,
}

impl Position {
    pub fn of_columns(columns: &[u32]) -> Result<Self, String> {
        let first_row = u32::from(counts_from_1(columns.len(), columns.iter().copied()));
        let queens = (first_row..).zip(columns).map(|(row, &column)| Pair(row, column));
        Position::of_squares(queens.take(MOST_QUEENS as usize + 1).collect())
    }

    /// The board has as many rows as queens.
    pub fn of_squares(queens: Vec<WrittenSquare>) -> Result<Self, String> {
        if queens.len() > MOST_QUEENS as usize {
            return Err(too_many_queens());
        }
        let numbers = queens.iter().flat_map(|queen| match *queen {
            Pair(row, column) => [row, column],
            WrittenSquare::Chess { .. } => [0, 0],
        });
        let counts_from_1 = counts_from_1(queens.len(), numbers);
        Ok(Position { n: queens.len() as u32, queens, counts_from_1 })
    }

    /// Takes as many rows as the first has squares.
    pub fn drawn(
        first: Row,
        mut next_row: impl FnMut() -> Result<Option<Row>, String>,
    ) -> Result<Self, String> {
        let n = first.width();
        // Two in a row are enough to find fault with.
        let mut queens = Vec::from_iter(first.queens().take(2).map(|column| Pair(0, column)));
        for index in 1..n {
            let (width, row) = match next_row()? {
                Some(row) => (row.width(), row),
                None => {
                    return Err(format!(
                        "a board of {n} columns ends after {index} of its {n} rows"
                    ));
                }
            };
            if width != n {
                return Err(format!("a row has {width} squares, but the board's first has {n}"));
            }
            queens.extend(row.queens().take(2).map(|column| Pair(index, column)));
        }
        Ok(Position { n, queens, counts_from_1: false })
    }

    /// Why it is no solution.
    pub fn fault(&self) -> Option<String> {
        let n = self.n;
        let note = if self.counts_from_1 { " (counted from 1)" } else { "" };
        let attack = |a, b| format!("the queens at {a} and {b} attack each other{note}");
        let (mut rows, mut columns) = (vec![None; n as usize], vec![0; n as usize]);
        for queen in &self.queens {
            let from_0 = match *queen {
                Pair(row, column) if self.counts_from_1 => Pair(row - 1, column - 1),
                other => other,
            };
            let Some((row, column)) = from_0.on_board(n) else {
                return Some(format!(
                    "the queen at {queen} is off the {n}×{n} board, which has a row for each queen"
                ));
            };
            if let Some(other) = rows[row as usize].replace(queen) {
                return Some(attack(other, queen));
            }
            columns[row as usize] = column;
        }
        if let Some(row) = rows.iter().position(Option::is_none) {
            return Some(format!("row {row} has no queen"));
        }
        let queen_of = |row: u32| rows[row as usize].expect("every row has a queen");
        check_solution(&columns).err().map(|error| match error {
            Error::Attack(a, b) => attack(queen_of(a.0), queen_of(b.0)),
            other => other.to_string(),
        })
    }
}

/// Numbers that reach n and leave out 0 can only be counted from 1.
fn counts_from_1(n: usize, numbers: impl Iterator<Item = u32> + Clone) -> bool {
    numbers.clone().max() == Some(n as u32) && numbers.min() != Some(0)
}

pub fn too_many_queens() -> String {
    format!("a board has at most {MOST_QUEENS} queens")
}
