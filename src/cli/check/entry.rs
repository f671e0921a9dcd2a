//! What one line of text holds.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::queens::Queens;
use crate::board::Square;
use crate::cli::show::{MOST_DRAWN, MOST_QUEENS};

const QUEEN_MARKS: &str = "Qq♛♕";
const EMPTY_MARKS: &str = ".#xX_-*·…□■";

pub enum Line {
    /// Nothing, a comment, a border or a total.
    Blank,
    /// The columns of a board, unless the next lines show them to be labels or a row of a matrix.
    Numbers(Vec<u32>),
    /// A row of a drawn board: whether each square has a queen.
    Row(Vec<bool>),
    Board(Queens),
}

/// Several, if it holds a list of lists.
pub fn read(line: &str) -> Result<Vec<Line>, String> {
    let line = without_number(line.trim());
    if line.starts_with(['{', '[']) && line.contains(':') {
        return json(line);
    }
    if words(line).nth(2 * MOST_QUEENS as usize).is_some() {
        return Err(too_many_queens());
    }
    let groups = line.split(['[', '(', '{']).skip(1).filter(|group| words(group).next().is_some());
    let is_pair = |group: &str| words(group).count() == 2;
    if groups.clone().nth(1).is_none() || is_comment(line) {
        Ok(vec![plain(line)?])
    } else if words(line).count() != groups.clone().flat_map(words).count() {
        Err(no_board(line))
    } else if groups.clone().all(is_pair) {
        Ok(vec![pairs(line)?])
    } else {
        groups.map(plain).collect()
    }
}

pub fn words(line: &str) -> impl Iterator<Item = &str> + Clone {
    let separates = |mark: char| {
        matches!(mark, ',' | ';' | '|' | '[' | ']' | '(' | ')' | '{' | '}' | '"' | '\'')
            || mark.is_whitespace()
    };
    line.split(separates).filter(|word| !word.is_empty())
}

pub fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

/// Leaves out the `12:` of `--numbered`.
fn without_number(line: &str) -> &str {
    line.split_once(':').filter(|parts| is_number(parts.0)).map_or(line, |parts| parts.1.trim())
}

fn plain(line: &str) -> Result<Line, String> {
    let Some(first) = words(line).next() else { return Ok(Line::Blank) };
    if words(line).all(is_number) {
        let has_comma = |word: &str| word.trim_end_matches([',', ';']).split(',').count() == 2;
        let mut spaced = line.split_whitespace();
        // The second is the 1×1 board in the `pairs` style.
        let is_pairs = spaced.clone().nth(1).is_some() && spaced.all(has_comma) || line == "[0,0]";
        return if is_pairs { pairs(line) } else { columns(line, first) };
    }
    if let Some(squares) = words(line).map(chess_square).collect() {
        return board(Queens::Chess(squares));
    }
    let is_border = line.contains('+') && line.chars().all(|mark| "+-= ".contains(mark));
    let is_files =
        ('a'..='z').map(String::from).take(words(line).count()).eq(words(&line.to_lowercase()));
    match row(line) {
        Some(row) if row.len() > MOST_DRAWN as usize => Err(too_wide()),
        Some(row) => Ok(Line::Row(row)),
        None if is_border || is_files || is_comment(line) || is_total(line) => Ok(Line::Blank),
        None => Err(no_board(line)),
    }
}

fn is_comment(line: &str) -> bool {
    line == "#" || ["# ", "//", "```"].iter().any(|start| line.starts_with(start))
}

/// As in `92 solutions` and `8 placements, 4 backtracks`.
fn is_total(line: &str) -> bool {
    let mut words = words(line);
    words.next().is_some_and(is_number)
        && words
            .next()
            .is_some_and(|noun| ["solution", "placement"].contains(&noun.trim_end_matches('s')))
}

fn columns(line: &str, first: &str) -> Result<Line, String> {
    if words(line).nth(1).is_some() || ["0", "1"].contains(&first) {
        let numbers = numbers(line)?;
        return if numbers.len() > MOST_QUEENS as usize {
            Err(too_many_queens())
        } else {
            Ok(Line::Numbers(numbers))
        };
    }
    // Digits without spaces, as in 15863724 or 0100. Any other lone number is no board.
    let digits = Vec::from_iter(first.bytes().map(|digit| u32::from(digit - b'0')));
    let greatest = digits.iter().copied().max().unwrap_or(0) as usize;
    let fits = greatest <= 1 || (4..=10).contains(&digits.len()) && greatest <= digits.len();
    if fits && digits.len() <= MOST_DRAWN as usize {
        Ok(Line::Numbers(digits))
    } else {
        Err(no_board(line))
    }
}

fn pairs(line: &str) -> Result<Line, String> {
    let numbers = numbers(line)?;
    let (pairs, []) = numbers.as_chunks() else { return Err(no_board(line)) };
    board(Queens::Pairs(pairs.iter().map(|&[row, column]| (row, column)).collect()))
}

fn numbers(line: &str) -> Result<Vec<u32>, String> {
    let number =
        |word: &str| word.parse().map_err(|_| format!("{} is no row or column", quoted(word)));
    words(line).map(number).collect()
}

fn chess_square(word: &str) -> Option<Square> {
    let file = word.bytes().next().filter(u8::is_ascii_alphabetic)?.to_ascii_lowercase();
    Some((word[1..].parse().ok()?, u32::from(file - b'a')))
}

/// The squares of a drawn row, which may have a number at either end.
fn row(line: &str) -> Option<Vec<bool>> {
    let squares = line.trim_matches(|mark: char| mark.is_ascii_digit());
    let square = |mark| {
        (QUEEN_MARKS.contains(mark) || EMPTY_MARKS.contains(mark))
            .then(|| QUEEN_MARKS.contains(mark))
    };
    // Editors make an ellipsis of three dots.
    let marks = words(squares)
        .flat_map(str::chars)
        .flat_map(|mark| std::iter::repeat_n(mark, if mark == '…' { 3 } else { 1 }));
    marks.map(square).collect()
}

/// One record, or a list of them.
fn json(line: &str) -> Result<Vec<Line>, String> {
    #[derive(Deserialize)]
    struct Record {
        columns: Option<Vec<u32>>,
        /// The other records of a trace.
        #[serde(alias = "placements")]
        step: Option<IgnoredAny>,
    }
    let records = if line.starts_with('[') {
        serde_json::from_str(line)
    } else {
        serde_json::from_str(line).map(|one| vec![one])
    };
    let records = records.map_err(|error| format!("it is no board in JSON: {error}"))?;
    let read = |record| match record {
        Record { columns: Some(columns), .. } if !columns.is_empty() => {
            board(Queens::Columns(columns))
        }
        Record { step: Some(_), .. } => Ok(Line::Blank),
        _ => Err("a board in JSON needs a list of `columns`".into()),
    };
    records.into_iter().map(read).collect()
}

fn board(queens: Queens) -> Result<Line, String> {
    if queens.size() > MOST_QUEENS { Err(too_many_queens()) } else { Ok(Line::Board(queens)) }
}

fn too_many_queens() -> String {
    format!("a board has at most {MOST_QUEENS} queens")
}

fn too_wide() -> String {
    format!("a drawn board is at most {MOST_DRAWN} squares wide")
}

fn no_board(line: &str) -> String {
    format!(
        "{} is no board; write one as 1 3 0 2, as b4 d3 a2 c1, or as rows of . and Q",
        quoted(line)
    )
}

fn quoted(text: &str) -> String {
    let start = String::from_iter(text.chars().take(30));
    format!("{start:?}{}", if start.len() < text.len() { "…" } else { "" })
}
