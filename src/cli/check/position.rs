//! The queens of one board as they were written, and what is wrong with them.

use crate::Error;
use crate::board::{Square, check_queens, check_solution};

/// Unless it is drawn, a board has as many rows as queens.
pub enum Queens {
    Columns(Vec<u32>),
    Pairs(Vec<Square>),
    /// Each is its rank from 1, and its file from 0.
    Chess(Vec<Square>),
    Drawn {
        n: u32,
        queens: Vec<Square>,
    },
}

impl Queens {
    pub fn size(&self) -> u32 {
        match self {
            Queens::Columns(columns) => columns.len() as u32,
            Queens::Pairs(squares) | Queens::Chess(squares) => squares.len() as u32,
            Queens::Drawn { n, .. } => *n,
        }
    }

    /// Why they are no solution, with squares named as they were written.
    pub fn fault(&self) -> Option<String> {
        let n = self.size();
        let origin = match self {
            Queens::Columns(columns) => origin(n, columns.iter().copied()),
            Queens::Pairs(pairs) => {
                origin(n, pairs.iter().flat_map(|&(row, column)| [row, column]))
            }
            _ => 0,
        };
        let checked = match self {
            Queens::Columns(columns) if origin == 0 => check_solution(columns),
            Queens::Columns(columns) => {
                check_queens(n, (0..).zip(columns.iter().map(|column| column - 1)))
            }
            Queens::Pairs(pairs) => {
                check_queens(n, pairs.iter().map(|&(row, column)| (row - origin, column - origin)))
            }
            // Upside down, the same queens attack each other.
            Queens::Chess(squares) => {
                check_queens(n, squares.iter().map(|&(rank, file)| (rank.wrapping_sub(1), file)))
            }
            Queens::Drawn { queens, .. } => check_queens(n, queens.iter().copied()),
        };
        let name = |(row, column): Square| match self {
            Queens::Chess(_) => {
                format!("{}{}", char::from(b'a' + column as u8), row.wrapping_add(1))
            }
            _ => format!("{},{}", row + origin, column + origin),
        };
        let counted = if origin == 1 { " (counted from 1)" } else { "" };
        match (checked, self) {
            (Err(Error::Attack(a, b)), _) => Some(format!(
                "the queens at {} and {} attack each other{counted}",
                name(a),
                name(b)
            )),
            (Err(Error::OffBoard { square, .. }), _) => Some(format!(
                "the queen at {} is off the {n}×{n} board, which has a row for each queen",
                name(square)
            )),
            (Err(error), _) => Some(error.to_string()),
            (Ok(()), Queens::Drawn { queens, .. }) => (0..n)
                .find(|&row| queens.get(row as usize).is_none_or(|queen| queen.0 != row))
                .map(|row| format!("row {row} has no queen")),
            (Ok(()), _) => None,
        }
    }
}

/// Numbers that reach n and leave out 0 can only be counted from 1.
fn origin(n: u32, numbers: impl Iterator<Item = u32> + Clone) -> u32 {
    u32::from(numbers.clone().max() == Some(n) && numbers.min() != Some(0))
}
