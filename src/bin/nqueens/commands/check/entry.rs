//! What one line of text holds.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::position::{Position, too_many_queens};
use super::row::{Label, Row, cells, is_number};
use crate::options::notation::{self, CLOSING, OPENING, WrittenSquare, is_punctuation};
use crate::show::MOST_QUEENS;

pub enum Entry {
    /// Nothing, a comment or a total.
    Blank,
    /// A step of a trace. It may stand between boards, but not inside one.
    Step,
    /// The columns of a board, unless the next line shows them to be labels or a row of a matrix.
    Numbers(Vec<u32>, Label),
    Row(Row),
    Board(Position),
}

impl Entry {
    pub fn as_row(&self) -> Option<Row> {
        match self {
            Entry::Row(row) => Some(row.clone()),
            Entry::Numbers(numbers, label) => Row::of_numbers(numbers, *label),
            _ => None,
        }
    }
}

pub fn tokens(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(|mark| is_punctuation(mark) || mark == '|').filter(|token| !token.is_empty())
}

/// Whether the numbers could be the labels of a board's columns.
pub fn count_up(numbers: &[u32]) -> bool {
    numbers[0] <= 1 && (numbers[0]..).zip(numbers).all(|(label, &number)| label == number)
}

/// The entries of a line. A list of lists has several, and a border has none.
pub fn read(line: &str) -> Result<Vec<Entry>, String> {
    let numbered = line.split_once(':').filter(|(number, _)| is_number(number.trim()));
    let Some((number, rest)) = numbered else { return read_unnumbered(line) };
    // Before a whole board this is the `12:` of `--numbered`, but before a row it is a label.
    let label = Some(number.trim().parse().unwrap_or(u32::MAX));
    let mut entries = read_unnumbered(rest.trim())?;
    match &mut entries[..] {
        [Entry::Row(row)] if row.labels[0].is_some() => return Err("a row has two labels".into()),
        [Entry::Row(row)] => row.labels[0] = label,
        [Entry::Numbers(_, its_label)] => *its_label = label,
        _ => {}
    }
    Ok(entries)
}

/// The board in a line under the heading `number,columns`, or a blank if both its cells are empty.
pub fn read_record(line: &str) -> Option<Result<Entry, String>> {
    let line = line.replace('"', "");
    match Vec::from_iter(cells(&line).take(3))[..] {
        ["", ""] => Some(Ok(Entry::Blank)),
        [number, columns] if is_number(number) => {
            let columns = columns.split_whitespace().map(|column| column.parse().ok());
            let columns: Vec<u32> = columns.collect::<Option<_>>()?;
            (!columns.is_empty()).then(|| Position::of_columns(&columns).map(Entry::Board))
        }
        _ => None,
    }
}

fn read_unnumbered(line: &str) -> Result<Vec<Entry>, String> {
    if line.trim_start().starts_with(['{', '[']) && line.contains(':') {
        return json(line.trim_start());
    }
    if line.len() > MOST_QUEENS as usize && tokens(line).nth(2 * MOST_QUEENS as usize).is_some() {
        return Err(too_many_queens());
    }
    let mut text = Cow::from(line);
    // Editors make an ellipsis of three dots.
    for (mark, plain) in [('"', ""), ('\'', ""), ('…', "..."), ('│', "|"), ('\u{a0}', " ")] {
        if text.contains(mark) {
            text = text.replace(mark, plain).into();
        }
    }
    if let Some(cells) = bracketed_squares(&text) {
        Ok(vec![plain(&cells)?])
    } else if text.trim_start().starts_with(OPENING) {
        lists(text.trim())
    } else if is_border(&text) {
        Ok(Vec::new())
    } else if is_remark(&text) {
        Ok(vec![Entry::Blank])
    } else {
        Ok(vec![plain(only_cell(&text))?])
    }
}

/// A row that has brackets around each square, as `[ ][Q][ ][ ]`, with bars in their place.
fn bracketed_squares(text: &str) -> Option<String> {
    let mut cells = String::from("|");
    for part in text.trim().strip_suffix(']')?.split(']') {
        let inside = part.trim_start().strip_prefix('[')?.trim();
        if inside.chars().nth(1).is_some() {
            return None;
        }
        cells += &format!("{inside}|");
    }
    (text.matches(']').count() > 1).then_some(cells)
}

/// Whether a line is strokes that cannot be a row, or the letters of a board's columns.
fn is_border(text: &str) -> bool {
    let is_stroke = |mark| "+-=_~:| ".contains(mark) || ('\u{2500}'..='\u{257f}').contains(&mark);
    let is_letter = |(token, letter): (&str, char)| token.eq_ignore_ascii_case(&letter.to_string());
    if tokens(text).next().is_none() {
        return false;
    }
    text.chars().all(is_stroke) && matches!(Row::read(text), Ok(None))
        || tokens(text).count() <= 26 && tokens(text).zip('a'..='z').all(is_letter)
}

/// Whether a line is a heading or a total, such as `solution 3` or `92 solutions`. Nothing else may
/// stand on it that could be a board.
pub fn is_caption(text: &str) -> bool {
    let is_plain_word = |token: &&str| token.len() > 1 && token.chars().all(char::is_alphabetic);
    let tokens = Vec::from_iter(tokens(text).take(9));
    match tokens.strip_prefix(&["stopped", "after"]).unwrap_or(&tokens) {
        [noun, number] if noun.eq_ignore_ascii_case("solution") => {
            is_number(number.trim_end_matches(':'))
        }
        [placements, "placement" | "placements", backtracks, "backtrack" | "backtracks"] => {
            is_number(placements) && is_number(backtracks)
        }
        [number, noun, rest @ ..] if rest.len() <= 4 => {
            is_number(number)
                && matches!(noun.trim_end_matches([':', '.']), "solution" | "solutions")
                && rest.iter().all(is_plain_word)
        }
        _ => false,
    }
}

/// Whether a line is blank, a comment or a caption. A row may begin with a blocked square.
fn is_remark(text: &str) -> bool {
    let is_row = || match Row::read(text) {
        Ok(row) => row.is_some_and(|row| row.width() > 1),
        Err(_) => text.contains(['Q', 'q', '♛', '♕']),
    };
    let start = text.trim_start();
    is_caption(text)
        || start.is_empty() && !text.contains('\t')
        || start.starts_with("# ") && !is_row()
        || start.starts_with("//")
        || start.starts_with("```")
}

/// The one cell that holds a whole board or row, if all the others are empty. Otherwise the line.
fn only_cell(text: &str) -> &str {
    match Vec::from_iter(cells(text).filter(|cell| !cell.is_empty()).take(2))[..] {
        [only] if only.chars().count() > 1 && !is_number(only) => only,
        _ => text,
    }
}

/// Reads text without brackets.
fn plain(text: &str) -> Result<Entry, String> {
    // One pair is two columns.
    let is_board = |queens: &Vec<_>| !matches!(queens[..], [] | [WrittenSquare::Pair(..)]);
    if let Some(queens) = notation::squares(text).filter(is_board) {
        return Position::of_squares(queens).map(Entry::Board);
    }
    let cells = cells(text);
    if let Some(rows) = whole_rows(cells.clone()) {
        return Position::of_rows(rows).map(Entry::Board);
    }
    if let Some(numbers) = numbers(text, cells) {
        return Ok(Entry::Numbers(numbers, None));
    }
    Row::read(text)?.map(Entry::Row).ok_or_else(|| no_board(text))
}

/// The rows of a board that has one in each cell, as `.Q.., ...Q, Q..., ..Q.` has.
fn whole_rows<'a>(cells: impl Iterator<Item = &'a str> + Clone) -> Option<Vec<Row>> {
    let row = |cell: &str| Row::read(Some(cell).filter(|cell| cell.len() > 1)?).ok()?;
    let rows: Vec<Row> = cells.map(row).collect::<Option<_>>()?;
    (rows.len() > 1 && rows.len() == rows[0].width() as usize).then_some(rows)
}

/// Reads a line as a list of numbers. A cell is empty only beside the labels of the columns.
/// Anywhere else, a queen is missing.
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

/// Reads text in brackets. A bracket that closes a list of lists also ends a board.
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

/// Reads lists that hold no others: the pairs of one board, its rows, or a board each.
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
        Some((before, inside)) if before.chars().all(is_between) => {
            plain(&without_decimals(inside.trim()))
        }
        _ => Err(no_board(text)),
    };
    let parts = text.split(CLOSING).filter(|part| !part.chars().all(is_punctuation));
    let entries: Vec<Entry> = parts.map(list).collect::<Result<_, _>>()?;
    match entries.iter().map(Entry::as_row).collect::<Option<Vec<Row>>>() {
        Some(rows) if rows.len() > 1 => Ok(vec![Entry::Board(Position::of_rows(rows)?)]),
        _ => Ok(entries),
    }
}

/// A list as `0 1 0 0`, if all its numbers have a decimal point as in NumPy's `0. 1. 0. 0.`.
fn without_decimals(list: &str) -> Cow<'_, str> {
    fn whole(token: &str) -> Option<&str> {
        token.trim_end_matches('0').strip_suffix('.').filter(|digits| is_number(digits))
    }
    let numbers: Option<Vec<&str>> = cells(list).map(whole).collect();
    numbers.filter(|numbers| numbers.len() > 1).map_or(list.into(), |all| all.join(" ").into())
}

/// Reads one record, or a list of them.
fn json(line: &str) -> Result<Vec<Entry>, String> {
    #[derive(Deserialize)]
    struct Record {
        columns: Option<Vec<u32>>,
        n: Option<usize>,
        #[serde(flatten)]
        others: Map<String, Value>,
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
        Record { columns: None, n: None, others } if is_of_a_trace(&others) => Ok(Entry::Step),
        _ => Err("a board in JSON needs a list of `columns`".into()),
    };
    records.into_iter().map(read).collect()
}

/// Whether a record has exactly the fields of a trace's step, or of its totals.
fn is_of_a_trace(fields: &Map<String, Value>) -> bool {
    let mut names = Vec::from_iter(fields.keys().map(String::as_str));
    names.sort_unstable();
    matches!(
        names[..],
        ["column", "row", "step"]
            | ["attacked", "column", "row", "step", "stuck_row"]
            | ["backtracks", "placements"]
    )
}

fn no_board(text: &str) -> String {
    let start = String::from_iter(text.trim().chars().take(30));
    let more = if start.len() < text.trim().len() { "…" } else { "" };
    let has_gap = tokens(text).all(is_number) && cells(text).any(str::is_empty);
    let has_extra_cell = tokens(text).all(is_number) && cells(text).count() == 2;
    let advice = if has_gap {
        "a list of columns has no empty cell"
    } else if has_extra_cell {
        "a number may come before the columns only under the heading number,columns"
    } else {
        "write one as 1 3 0 2, as b4 d3 a2 c1, or as rows of . and Q"
    };
    format!("{start:?}{more} is no board; {advice}")
}
