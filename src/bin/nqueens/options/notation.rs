//! Squares as people write them, for `--place`, `--block` and `check`.

use std::fmt;

pub const OPENING: [char; 3] = ['[', '(', '{'];
pub const CLOSING: [char; 3] = [']', ')', '}'];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WrittenSquare {
    /// A row and a column, from the top left.
    Pair(u32, u32),
    /// A chess square. Its row depends on the board's size, since ranks count from 1 at the bottom.
    Chess { column: u8, rank: u32 },
}

impl WrittenSquare {
    /// The square's row and column, unless it is off the n × n board.
    pub fn on_board(self, n: u32) -> Option<(u32, u32)> {
        let (row, column) = match self {
            WrittenSquare::Pair(row, column) => (row, column),
            WrittenSquare::Chess { column, rank } => (n.checked_sub(rank)?, column.into()),
        };
        (row < n && column < n).then_some((row, column))
    }
}

impl fmt::Display for WrittenSquare {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            WrittenSquare::Pair(row, column) => write!(f, "{row},{column}"),
            WrittenSquare::Chess { column, rank } => write!(f, "{}{rank}", (b'a' + column) as char),
        }
    }
}

/// Whether a character only stands between the items of a list.
pub fn is_punctuation(mark: char) -> bool {
    mark.is_whitespace() || matches!(mark, ',' | ';' | '"' | '\'' | '\u{feff}')
}

pub fn brackets_match(text: &str) -> bool {
    let count = |bracket: char| text.matches(bracket).count();
    OPENING.map(count) == CLOSING.map(count)
}

/// The squares of a list such as `b4 d3`, `4,1 5,3` or `[[4,1],[5,3]]`. `None` if it holds anything else.
pub fn squares(mut text: &str) -> Option<Vec<WrittenSquare>> {
    let is_between =
        |mark| is_punctuation(mark) || OPENING.contains(&mark) || CLOSING.contains(&mark);
    let mut squares = Vec::new();
    loop {
        let start = text.trim_start_matches(is_between);
        let is_opened = text[..text.len() - start.len()].trim_end().ends_with(OPENING);
        let (square, rest) = match start.bytes().next() {
            None => return Some(squares),
            Some(letter) if letter.is_ascii_alphabetic() => {
                let (rank, rest) = number(&start[1..])?;
                (WrittenSquare::Chess { column: letter.to_ascii_lowercase() - b'a', rank }, rest)
            }
            Some(_) => pair(start, is_opened)?,
        };
        squares.push(square);
        text = Some(rest).filter(|rest| rest.chars().next().is_none_or(is_between))?;
    }
}

/// Reads the row and column that a text begins with, and returns the rest. A pair must stand apart
/// from the next, since `1,3,0,2` and `1, 3, 0, 2` are the columns of a board.
fn pair(text: &str, is_opened: bool) -> Option<(WrittenSquare, &str)> {
    let (row, rest) = number(text)?;
    let after_comma = rest.trim_start().strip_prefix(',');
    let (column, rest) = number(after_comma.unwrap_or(rest).trim_start())?;
    let is_tight = !text[..text.len() - rest.len()].contains(char::is_whitespace);
    let stands_apart = match rest.trim_start().strip_prefix(',') {
        _ if after_comma.is_none() => is_opened && rest.trim_start().starts_with(CLOSING),
        Some(next) => is_tight && next.chars().next().is_none_or(char::is_whitespace),
        None => true,
    };
    stands_apart.then_some((WrittenSquare::Pair(row, column), rest))
}

/// The number that a text begins with, and the rest.
fn number(text: &str) -> Option<(u32, &str)> {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    Some((digits.parse().ok()?, rest))
}
