//! Puts entries together as boards, holding no more than two at a time.

use std::collections::VecDeque;
use std::io::Read;

use super::entry::{self, Entry, count_up, words};
use super::input::Input;
use super::position::Position;
use super::row::{Row, is_number};

/// No board between the sizes 1 and this has a solution.
const LEAST_SOLVABLE: u32 = 4;

pub struct Reader<R> {
    input: Input<R>,
    /// Entries that have been read but not taken, each with the number of its line.
    ahead: VecDeque<(usize, Entry)>,
    /// The line that an error is about.
    line_number: usize,
    /// The last entry that was taken, if it was a row.
    row_above: Option<Row>,
    last_size: Option<u32>,
    /// A board that was read to be sure of the one before it.
    next: Option<Position>,
    in_csv: bool,
    /// Whether the lines are the unfinished board of a step in a trace.
    in_step: bool,
}

impl<R: Read> Reader<R> {
    pub fn new(input: R) -> Self {
        Reader {
            input: Input::new(input),
            ahead: VecDeque::new(),
            line_number: 0,
            row_above: None,
            last_size: None,
            next: None,
            in_csv: false,
            in_step: false,
        }
    }

    /// Whether the next board has yet to arrive.
    pub fn must_wait(&self) -> bool {
        self.input.must_wait()
    }

    /// The error says where the text is no board, and why.
    pub fn next_board(&mut self) -> Result<Option<Position>, String> {
        self.whole_board().map_err(|why| format!("line {}: {why}", self.line_number))
    }

    /// A part of a wrong board can be a right one, so what follows a board must be a board too.
    fn whole_board(&mut self) -> Result<Option<Position>, String> {
        if self.next.is_none() {
            self.next = self.board()?;
        }
        let Some(position) = self.next.take() else { return Ok(None) };
        if position.n == 1
            || self.row_above.is_some() && self.peek()?.and_then(Entry::as_row).is_some()
        {
            self.next = self.board()?;
        }
        let neighbours =
            [self.last_size.replace(position.n), self.next.as_ref().map(|next| next.n)];
        if position.n == 1 && neighbours.iter().flatten().any(|&n| n < LEAST_SOLVABLE) {
            return Err("these lines could be boards of one square, or the rows of one board; \
                        write its queens on one line, or a . on each empty square"
                .into());
        }
        Ok(Some(position))
    }

    fn board(&mut self) -> Result<Option<Position>, String> {
        let first = match self.take()? {
            None | Some(Entry::Blank) => return Ok(None),
            Some(Entry::Board(position)) => return Ok(Some(position)),
            Some(Entry::Row(row)) => row,
            Some(Entry::Numbers(numbers)) => {
                let row = Row::of_numbers(&numbers);
                let is_doubtful = row.is_some() || count_up(&numbers);
                let below = if is_doubtful {
                    self.peek_past_blanks()?.and_then(Entry::as_row)
                } else {
                    None
                };
                match (row, below.filter(|below| below.width() as usize == numbers.len())) {
                    (_, Some(below)) if below.is_labelled && count_up(&numbers) => {
                        return self.board();
                    }
                    (Some(row), Some(_)) => row,
                    (None, Some(_)) => {
                        return Err("these numbers could be a board, or the labels of the next; \
                                    label its rows too, or leave them out"
                            .into());
                    }
                    (_, None) => return Position::of_columns(&numbers).map(Some),
                }
            }
        };
        Position::drawn(first, || Ok(self.take()?.and_then(|entry| entry.as_row()))).map(Some)
    }

    /// The next entry that is not blank.
    fn take(&mut self) -> Result<Option<Entry>, String> {
        self.peek_past_blanks()?;
        let Some((line_number, entry)) = self.ahead.pop_front() else { return Ok(None) };
        (self.line_number, self.row_above) = (line_number, entry.as_row());
        Ok(Some(entry))
    }

    fn peek_past_blanks(&mut self) -> Result<Option<&Entry>, String> {
        while let Some(Entry::Blank) = self.peek()? {
            self.ahead.pop_front();
            self.row_above = None;
        }
        self.peek()
    }

    /// A rule is blank, unless the row above or below it is drawn in the same way.
    fn peek(&mut self) -> Result<Option<&Entry>, String> {
        self.read_ahead(1)?;
        if let Some((_, Entry::Row(rule))) = self.ahead.front()
            && rule.could_be_rule()
            && !self.row_above.as_ref().is_some_and(|above| above.is_drawn_like(rule))
        {
            let rule = rule.clone();
            self.read_ahead(2)?;
            if !matches!(self.ahead.get(1), Some((_, Entry::Row(below))) if below.is_drawn_like(&rule))
            {
                self.ahead[0].1 = Entry::Blank;
            }
        }
        Ok(self.ahead.front().map(|(_, entry)| entry))
    }

    fn read_ahead(&mut self, count: usize) -> Result<(), String> {
        while self.ahead.len() < count {
            let entries =
                self.read_line().inspect_err(|_| self.line_number = self.input.line_number);
            let Some(entries) = entries? else { break };
            self.ahead.extend(entries.into_iter().map(|entry| (self.input.line_number, entry)));
        }
        Ok(())
    }

    /// The heading of a CSV is blank, and so is all of a trace but its solutions.
    fn read_line(&mut self) -> Result<Option<Vec<Entry>>, String> {
        let Some(line) = self.input.next_line()? else { return Ok(None) };
        let start =
            words(&line).take(3).map(|word| word.trim_end_matches(':').to_ascii_lowercase());
        match Vec::from_iter(Vec::from_iter(start).iter().map(String::as_str))[..] {
            ["queen", "on", "row"] | ["back", "to", "row"] => self.in_step = true,
            ["solution", number] if is_number(number) => self.in_step = false,
            ["number", "columns"] => self.in_csv = true,
            [] if self.in_csv => {}
            _ if self.in_step => self.in_step = !line.contains(" backtrack"),
            _ => return entry::read(&line, self.in_csv).map(Some),
        }
        Ok(Some(vec![Entry::Blank]))
    }
}
