//! Puts lines together as boards, holding no more than one at a time.

use std::collections::VecDeque;
use std::io::Read;

use super::line::{self, Line, is_number, words};
use super::queens::Queens;
use super::text::Text;
use crate::cli::show::MOST_DRAWN;

pub struct Reader<R> {
    text: Text<R>,
    /// Lines that have been read, but not used.
    ahead: VecDeque<Line>,
    /// What separated the headings, while the lines are CSV.
    csv_separator: Option<char>,
    /// Whether the lines are the unfinished board of a step in a trace.
    in_step: bool,
}

impl<R: Read> Reader<R> {
    pub fn new(input: R) -> Self {
        Reader {
            text: Text::new(input),
            ahead: VecDeque::new(),
            csv_separator: None,
            in_step: false,
        }
    }

    /// Whether the next board has yet to arrive.
    pub fn must_wait(&self) -> bool {
        self.text.must_wait()
    }

    /// The error says where the text is no board, and why.
    pub fn next_board(&mut self) -> Result<Option<Queens>, String> {
        self.board().map_err(|why| format!("line {}: {why}", self.text.line_number))
    }

    fn board(&mut self) -> Result<Option<Queens>, String> {
        let numbers = match self.next_line()? {
            None | Some(Line::Blank) => return Ok(None),
            Some(Line::Board(queens)) => return Ok(Some(queens)),
            Some(Line::Row(row)) => return self.drawn(row).map(Some),
            Some(Line::Numbers(numbers)) => numbers,
        };
        let n = numbers.len();
        let counts_up =
            numbers[0] <= 1 && (numbers[0]..).zip(&numbers).all(|(label, &number)| label == number);
        let row = matrix_row(&numbers).filter(|_| n > 1);
        if counts_up || row.is_some() {
            let next = self.next_line()?;
            let is_labels = counts_up && matches!(&next, Some(Line::Row(row)) if row.len() == n);
            let is_matrix = matches!(&next, Some(Line::Numbers(next)) if next.len() == n && matrix_row(next).is_some());
            next.into_iter().for_each(|line| self.ahead.push_front(line));
            match row {
                _ if is_labels => return self.board(),
                Some(row) if is_matrix => return self.drawn(row).map(Some),
                _ => {}
            }
        }
        Ok(Some(Queens::Columns(numbers)))
    }

    /// The board that begins with this row.
    fn drawn(&mut self, mut squares: Vec<bool>) -> Result<Queens, String> {
        let (n, mut queens) = (squares.len() as u32, Vec::new());
        for row in 0..n {
            if row > 0 {
                squares = match self.next_line()? {
                    Some(Line::Row(squares)) => Some(squares),
                    Some(Line::Numbers(numbers)) => matrix_row(&numbers),
                    _ => None,
                }
                .ok_or_else(|| {
                    format!("a board of {n} columns ends after {row} of its {n} rows")
                })?;
            }
            if squares.len() != n as usize {
                return Err(format!(
                    "this row has {} squares, but the board's first has {n}",
                    squares.len()
                ));
            }
            // Two in a row are enough to find fault with.
            let columns = (0..n).filter(|&column| squares[column as usize]).take(2);
            queens.extend(columns.map(|column| (row, column)));
        }
        Ok(Queens::Drawn { n, queens })
    }

    /// The next line that is not blank.
    fn next_line(&mut self) -> Result<Option<Line>, String> {
        loop {
            match self.ahead.pop_front() {
                Some(Line::Blank) => continue,
                Some(line) => return Ok(Some(line)),
                None => {}
            }
            let Some(text) = self.text.next_line()? else { return Ok(None) };
            let text = text.trim();
            if !self.is_commentary(text) {
                self.ahead.extend(line::read(self.without_csv_number(text))?);
            }
        }
    }

    /// Whether the line is the heading of a CSV, or a part of a trace other than its solutions.
    fn is_commentary(&mut self, text: &str) -> bool {
        let begins = |start: &str| {
            text.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start))
        };
        if begins("queen on row ") || begins("back to row ") {
            self.in_step = true;
        } else if begins("solution ") && is_number(text["solution ".len()..].trim_end_matches(':'))
            || self.in_step && text.contains(" backtrack")
        {
            self.in_step = false;
        } else if words(text).map(str::to_ascii_lowercase).eq(["number", "columns"]) {
            self.csv_separator = text.chars().find(|mark| ",;\t|".contains(*mark));
        } else {
            return self.in_step;
        }
        true
    }

    /// Without its heading, a line of CSV is known by its one comma among spaces: `1,1 3 0 2`.
    fn without_csv_number<'a>(&self, text: &'a str) -> &'a str {
        let separator = self.csv_separator.unwrap_or(',');
        let Some((number, columns)) = text.trim_end_matches(separator).split_once(separator) else {
            return text;
        };
        let is_csv = is_number(number.trim().trim_matches('"'))
            && !columns.contains(separator)
            && (self.csv_separator.is_some() || words(columns).nth(3).is_some());
        if is_csv { columns } else { text }
    }
}

fn matrix_row(numbers: &[u32]) -> Option<Vec<bool>> {
    let fits = numbers.len() <= MOST_DRAWN as usize && numbers.iter().all(|&number| number <= 1);
    fits.then(|| numbers.iter().map(|&number| number == 1).collect())
}
