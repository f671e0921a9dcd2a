//! What one line of text holds.

use std::borrow::Cow;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::position::{Position, too_many_queens};
use super::row::{Row, cells, is_number};
use crate::options::notation::{self, CLOSING, OPENING, WrittenSquare, is_punctuation};
use crate::show::MOST_QUEENS;

pub enum Entry {
    /// Nothing, a comment or a total.
    Blank,
    /// The columns of a board, unless the next line shows them to be labels or a row of a matrix.
    Numbers(Vec<u32>),
    Row(Row),
    Board(Position),
}

impl Entry {
    pub fn as_row(&self) -> Option<Row> {
        match self {
            Entry::Row(row) => Some(row.clone()),
            Entry::Numbers(numbers) => Row::of_numbers(numbers),
            _ => None,
        }
    }
}

pub fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(|mark| is_punctuation(mark) || mark == '|').filter(|word| !word.is_empty())
}

/// Whether the numbers could be the labels of a board's columns.
pub fn count_up(numbers: &[u32]) -> bool {
    numbers[0] <= 1 && (numbers[0]..).zip(numbers).all(|(label, &number)| label == number)
}

/// A list of lists has several entries, and a border has none.
pub fn read(line: &str, in_csv: bool) -> Result<Vec<Entry>, String> {
    // This is the `12:` of `--numbered`.
    let numbered = line.split_once(':').filter(|parts| is_number(parts.0.trim()));
    let line = numbered.map_or(line, |parts| parts.1.trim());
    if line.trim_start().starts_with(['{', '[']) && line.contains(':') {
        return json(line.trim_start());
    }
    if line.len() > MOST_QUEENS as usize && words(line).nth(2 * MOST_QUEENS as usize).is_some() {
        return Err(too_many_queens());
    }
    let mut text = Cow::from(line);
    // Editors make an ellipsis of three dots.
    for (mark, plain) in [('"', ""), ('\'', ""), ('…', "..."), ('│', "|"), ('\u{a0}', " ")] {
        if text.contains(mark) {
            text = text.replace(mark, plain).into();
        }
    }
    if text.trim_start().starts_with(OPENING) {
        lists(text.trim())
    } else if is_border(&text) {
        Ok(Vec::new())
    } else if is_remark(&text) {
        Ok(vec![Entry::Blank])
    } else {
        Ok(vec![plain(only_cell(&text, in_csv))?])
    }
}

/// Also the letters above or below a board's columns. A line of dashes alone may be a row.
fn is_border(text: &str) -> bool {
    let is_stroke = |mark| "+-=_~:| ".contains(mark) || ('\u{2500}'..='\u{257f}').contains(&mark);
    let is_no_row = || {
        text.contains(|mark| !"-_| ".contains(mark))
            || text.contains('|') && (text.contains("--") || text.contains("__"))
    };
    let is_letter = |(index, word): (usize, &str)| matches!(word.as_bytes(), [letter] if usize::from(letter.to_ascii_lowercase()) == usize::from(b'a') + index);
    text.chars().all(is_stroke) && is_no_row()
        || words(text).next().is_some() && words(text).enumerate().all(is_letter)
}

/// A blank line, a comment, or a total such as `92 solutions`. A row may begin with a blocked square.
fn is_remark(text: &str) -> bool {
    let mut words = words(text);
    let is_total = words.next().is_some_and(is_number)
        && words
            .next()
            .is_some_and(|noun| noun.starts_with("solution") || noun.starts_with("placement"));
    let is_row = || match Row::read(text) {
        Ok(row) => row.is_some_and(|row| row.width() > 1),
        Err(_) => text.contains(['Q', '♛']),
    };
    let start = text.trim_start();
    is_total
        || start.is_empty() && !text.contains('\t')
        || start.starts_with("# ") && !is_row()
        || start.starts_with("//")
        || start.starts_with("```")
}

/// The one cell that holds a whole board or row, as after the number in `1,1 3 0 2`. Otherwise all.
fn only_cell(text: &str, in_csv: bool) -> &str {
    match Vec::from_iter(cells(text).filter(|cell| !cell.is_empty()).take(3))[..] {
        [only] if only.chars().count() > 1 && !is_number(only) => only,
        [number, columns]
            if is_number(number)
                && columns.split_whitespace().all(is_number)
                && (in_csv || words(columns).nth(3).is_some()) =>
        {
            columns
        }
        _ => text,
    }
}

/// Text without brackets.
fn plain(text: &str) -> Result<Entry, String> {
    // One pair is two columns.
    let is_board = |queens: &Vec<_>| !matches!(queens[..], [] | [WrittenSquare::Pair(..)]);
    if let Some(queens) = notation::squares(text).filter(is_board) {
        return Position::of_squares(queens).map(Entry::Board);
    }
    let cells = cells(text);
    if let Some(rows) = whole_rows(cells.clone()) {
        return drawn(rows);
    }
    if let Some(numbers) = numbers(text, cells) {
        return Ok(Entry::Numbers(numbers));
    }
    Row::read(text)?.map(Entry::Row).ok_or_else(|| no_board(text))
}

/// The rows of a board that has one in each cell, as `.Q.., ...Q, Q..., ..Q.` has.
fn whole_rows<'a>(cells: impl Iterator<Item = &'a str> + Clone) -> Option<Vec<Row>> {
    let row = |cell: &str| Row::read(Some(cell).filter(|cell| cell.len() > 1)?).ok()?;
    let rows: Vec<Row> = cells.map(row).collect::<Option<_>>()?;
    (rows.len() > 1 && rows.len() == rows[0].width() as usize).then_some(rows)
}

/// A cell is empty only beside the labels of the columns. Anywhere else, a queen is missing.
fn numbers<'a>(text: &str, cells: impl Iterator<Item = &'a str> + Clone) -> Option<Vec<u32>> {
    let filled = cells.clone().filter(|cell| !cell.is_empty());
    let numbers = filled.map(|cell| cell.parse().ok().filter(|_| is_number(cell)));
    let numbers: Vec<u32> = numbers.collect::<Option<_>>()?;
    if numbers.len() > 1 {
        return (count_up(&numbers) || numbers.len() == cells.count()).then_some(numbers);
    }
    // Digits without spaces, as in 15863724. A 1 with space around it may be a row of a matrix.
    let digits: Vec<u32> =
        text.trim().chars().map(|digit| digit.to_digit(10)).collect::<Option<_>>()?;
    let greatest = *digits.iter().max()? as usize;
    let is_board = (4..=10).contains(&digits.len()) && greatest <= digits.len();
    (is_board || text == "1" || text.trim_matches(' ') == "0").then_some(digits)
}

/// Text in brackets. A bracket that closes a list of lists also ends a board.
fn lists(text: &str) -> Result<Vec<Entry>, String> {
    if !notation::brackets_match(text) {
        return Err("the brackets do not match".into());
    }
    let mut follows_list = false;
    let ends_lists = |mark| {
        let ends = follows_list && CLOSING.contains(&mark);
        follows_list = CLOSING.contains(&mark) || follows_list && is_punctuation(mark);
        ends
    };
    let mut entries = Vec::new();
    for part in text.split(ends_lists).filter(|part| !part.chars().all(is_punctuation)) {
        entries.extend(sibling_lists(part)?);
    }
    Ok(entries)
}

/// Lists that hold no others: the pairs of one board, its rows, or a board each.
fn sibling_lists(text: &str) -> Result<Vec<Entry>, String> {
    let count = text.matches(CLOSING).count();
    // The last is the 1×1 board in the `pairs` style.
    let may_be_pairs = text.matches(OPENING).nth(1).is_some() || text == "[0,0]";
    if let Some(queens) =
        notation::squares(text).filter(|queens| may_be_pairs && queens.len() == count)
    {
        return Ok(vec![Entry::Board(Position::of_squares(queens)?)]);
    }
    let is_between = |mark| is_punctuation(mark) || OPENING.contains(&mark);
    let list = |part: &str| match part.rsplit_once(OPENING) {
        Some((before, inside)) if before.chars().all(is_between) => plain(inside.trim()),
        _ => Err(no_board(text)),
    };
    let parts = text.split(CLOSING).filter(|part| !part.chars().all(is_punctuation));
    let entries: Vec<Entry> = parts.map(list).collect::<Result<_, _>>()?;
    match entries.iter().map(Entry::as_row).collect::<Option<Vec<Row>>>() {
        Some(rows) if rows.len() > 1 => Ok(vec![drawn(rows)?]),
        _ => Ok(entries),
    }
}

/// One board that has exactly these rows.
fn drawn(rows: Vec<Row>) -> Result<Entry, String> {
    let (count, mut rows) = (rows.len(), rows.into_iter());
    let position = Position::drawn(rows.next().expect("there are several"), || Ok(rows.next()))?;
    match rows.next() {
        None => Ok(Entry::Board(position)),
        Some(_) => Err(format!(
            "a board has {count} rows, but its first has only {} of the {count} squares",
            position.n
        )),
    }
}

/// One record, or a list of them.
fn json(line: &str) -> Result<Vec<Entry>, String> {
    #[derive(Deserialize)]
    struct Record {
        columns: Option<Vec<u32>>,
        n: Option<usize>,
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
        Record { columns: Some(columns), n: Some(n), .. } if n != columns.len() => {
            Err(format!("`n` is {n}, but `columns` has {}", columns.len()))
        }
        Record { columns: Some(columns), .. } if !columns.is_empty() => {
            Position::of_columns(&columns).map(Entry::Board)
        }
        Record { step: Some(_), .. } => Ok(Entry::Blank),
        _ => Err("a board in JSON needs a list of `columns`".into()),
    };
    records.into_iter().map(read).collect()
}

fn no_board(text: &str) -> String {
    let start = String::from_iter(text.trim().chars().take(30));
    let more = if start.len() < text.trim().len() { "…" } else { "" };
    let has_gap = words(text).all(is_number) && cells(text).any(str::is_empty);
    let advice = match has_gap {
        true => "a list of columns has no empty cell",
        false => "write one as 1 3 0 2, as b4 d3 a2 c1, or as rows of . and Q",
    };
    format!("{start:?}{more} is no board; {advice}")
}
