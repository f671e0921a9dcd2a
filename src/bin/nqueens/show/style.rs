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

/// The greatest size of a board or a matrix, whose text grows with the square of it.
pub const MOST_DRAWN: u32 = 5000;

/// The column of each row's queen, if it has one.
pub trait Columns: ExactSizeIterator<Item = Option<u32>> {}

impl<T: ExactSizeIterator<Item = Option<u32>>> Columns for T {}

#[inline]
fn push_number(text: &mut Vec<u8>, number: u32) {
    if number >= 100 {
        push_number(text, number / 100);
    }
    if number >= 10 {
        text.push(b'0' + (number / 10 % 10) as u8);
    }
    text.push(b'0' + (number % 10) as u8);
}

impl Style {
    /// Whether the style takes a line for each row.
    pub fn is_drawn(self) -> bool {
        matches!(self, Style::Board | Style::Matrix)
    }

    /// Appends a board.
    pub fn draw(self, columns: impl Columns, text: &mut Vec<u8>) {
        let n = columns.len() as u32;
        let start = text.len();
        for (row, queen) in (0..).zip(columns) {
            match (self, queen) {
                (Style::Board, _) => plain_row(n, queen, *b".Q ", text),
                (Style::Matrix, _) => plain_row(n, queen, *b"01\t", text),
                (Style::Columns, Some(column)) => push_number(text, column),
                (Style::Columns, None) => text.push(b'.'),
                (Style::Pairs | Style::Chess, None) => continue,
                (Style::Pairs, Some(column)) => {
                    for (before, number) in [(b'[', row), (b',', column)] {
                        text.push(before);
                        push_number(text, number);
                    }
                    text.push(b']');
                }
                (Style::Chess, Some(column)) => {
                    text.push(b'a' + column as u8);
                    push_number(text, n - row);
                }
            }
            text.push(if self.is_drawn() { b'\n' } else { b' ' });
        }
        text.truncate(text.len().saturating_sub(1).max(start));
        text.push(b'\n');
    }
}

fn plain_row(n: u32, queen: Option<u32>, [empty, taken, separator]: [u8; 3], text: &mut Vec<u8>) {
    let start = text.len();
    text.extend((0..n).flat_map(|_| [empty, separator]));
    text.pop();
    if let Some(column) = queen {
        text[start + 2 * column as usize] = taken;
    }
}
