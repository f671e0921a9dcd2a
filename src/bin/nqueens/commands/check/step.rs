//! The steps of our own traces, which hold unfinished boards that must not be judged.

use super::entry::count_up;
use super::position::Position;
use super::row::{Row, is_number};
use crate::options::notation::{self, WrittenSquare};

/// What the sentence above a step's board says.
#[derive(Clone, Copy)]
pub enum StepSentence {
    Place { row: u32, column: u32 },
    Backtrack { row: u32 },
}

impl StepSentence {
    /// Reads a line that is exactly the sentence of a step.
    pub fn read(line: &str) -> Option<Self> {
        let number = |text: &str| text.parse().ok().filter(|_| is_number(text));
        let line = line.trim();
        if let Some(square) = line.strip_prefix("queen on row ") {
            let (row, column) = square.split_once(", column ")?;
            return Some(StepSentence::Place { row: number(row)?, column: number(column)? });
        }
        let (row, rest) = line.strip_prefix("back to row ")?.split_once(", ")?;
        if rest != "with no column left" {
            number(rest.strip_prefix("going on from column ")?)?;
        }
        Some(StepSentence::Backtrack { row: number(row)? })
    }

    /// Whether some lines show a board that a search could have after this step.
    pub fn fits(self, lines: &[String]) -> bool {
        let readings = match lines {
            // As pairs or chess squares, an empty board is an empty line.
            [] => vec![Some(Vec::new())],
            [line] => vec![notation::squares(line), columns(line), drawn(lines)],
            _ => vec![drawn(lines)],
        };
        readings.into_iter().flatten().any(|queens| self.leads_to(&queens) && are_safe(&queens))
    }

    fn leads_to(self, queens: &[WrittenSquare]) -> bool {
        use WrittenSquare::{Chess, Pair};

        // A chess square does not tell its row without the board's size.
        match self {
            StepSentence::Place { row, column } => queens.iter().any(|&queen| match queen {
                Pair(..) => queen == Pair(row, column),
                Chess { column: file, .. } => u32::from(file) == column,
            }),
            StepSentence::Backtrack { row } => {
                !queens.iter().any(|&queen| matches!(queen, Pair(its_row, _) if its_row == row))
            }
        }
    }
}

/// The queens of the `columns` style, which has a dot for each open row.
fn columns(line: &str) -> Option<Vec<WrittenSquare>> {
    let filled = (0..).zip(line.split_whitespace()).filter(|&(_, token)| token != ".");
    filled.map(|(row, token)| Some(WrittenSquare::Pair(row, token.parse().ok()?))).collect()
}

/// The queens of the styles `board` and `matrix`, with any labels and the remarks of `--attacks`.
fn drawn(lines: &[String]) -> Option<Vec<WrittenSquare>> {
    let labels = lines[0].split_whitespace().map(|token| token.parse().ok());
    let labels: Option<Vec<u32>> = labels.collect();
    let has_labels = labels.is_some_and(|all| all.len() + 1 == lines.len() && count_up(&all));
    let row = |line: &String| Row::read(line.split(" <- ").next()?).ok()?;
    let rows: Vec<Row> = lines[usize::from(has_labels)..].iter().map(row).collect::<Option<_>>()?;
    Position::of_rows(rows).ok().map(Position::into_queens)
}

/// Whether no two queens attack each other, as is so in every step.
fn are_safe(queens: &[WrittenSquare]) -> bool {
    let square = |queen: &WrittenSquare| match *queen {
        WrittenSquare::Pair(row, column) => (row, column),
        WrittenSquare::Chess { column, rank } => (rank, column.into()),
    };
    let attack = |a: (u32, u32), b: (u32, u32)| {
        a.0 == b.0 || a.1 == b.1 || a.0.abs_diff(b.0) == a.1.abs_diff(b.1)
    };
    queens.len() <= nqueens::MAX_SIZE as usize
        && queens.iter().enumerate().all(|(index, queen)| {
            queens[..index].iter().all(|other| !attack(square(queen), square(other)))
        })
}
