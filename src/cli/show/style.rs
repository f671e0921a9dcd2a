//! The five ways to write a board as text.

use clap::ValueEnum;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Style {
    Board,
    Columns,
    Matrix,
    Pairs,
    Chess,
}

/// Appends a number under 100.
pub fn push_number(text: &mut Vec<u8>, number: u8) {
    if number >= 10 {
        text.push(b'0' + number / 10);
    }
    text.push(b'0' + number % 10);
}

impl Style {
    /// Appends a board, given the column of each row's queen if it has one.
    pub fn draw(self, columns: &[Option<u8>], text: &mut Vec<u8>) {
        let (n, start) = (columns.len() as u8, text.len());
        for (row, &queen) in (0..).zip(columns) {
            match (self, queen) {
                (Style::Board, _) => plain_row(n, queen, *b".Q ", text),
                (Style::Matrix, _) => plain_row(n, queen, *b"01\t", text),
                (Style::Columns, Some(column)) => push_number(text, column),
                (Style::Columns, None) => text.push(b'.'),
                (Style::Pairs | Style::Chess, None) => continue,
                (Style::Pairs, Some(column)) => text.extend(format!("[{row},{column}]").bytes()),
                (Style::Chess, Some(column)) => {
                    text.push(b'a' + column);
                    push_number(text, n - row);
                }
            }
            text.push(if matches!(self, Style::Board | Style::Matrix) { b'\n' } else { b' ' });
        }
        text.truncate(text.len().saturating_sub(1).max(start));
        text.push(b'\n');
    }
}

fn plain_row(n: u8, queen: Option<u8>, [empty, taken, separator]: [u8; 3], text: &mut Vec<u8>) {
    text.extend(
        (0..n).flat_map(|column| [if queen == Some(column) { taken } else { empty }, separator]),
    );
    text.pop();
}
