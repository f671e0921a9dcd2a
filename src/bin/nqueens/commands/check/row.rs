//! The cells of a line, and a row of a drawn board. An empty cell is a square.

use crate::show::MOST_DRAWN;

const QUEEN_MARKS: &str = "Qq♛♕";
const EMPTY_MARKS: &str = ".#xX_-*·□■";
const EMPTY_CELL: char = ' ';

/// The first of these that a line holds divides it into cells. Without any, spaces do.
pub const SEPARATORS: [char; 4] = ['|', ';', ',', '\t'];

pub fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

/// Bars at both ends are a frame. A separator at the end only closes a line whose cells are all filled.
pub fn cells(text: &str) -> impl Iterator<Item = &str> + Clone {
    let separator = SEPARATORS.into_iter().find(|&separator| text.contains(separator));
    let divides = move |mark: char| separator.map_or(mark.is_whitespace(), |own| mark == own);
    let closed = separator.and_then(|separator| text.trim_end_matches(' ').strip_suffix(separator));
    let is_filled = |rest: &&str| {
        rest.contains(divides) && rest.split(divides).all(|cell| !cell.trim().is_empty())
    };
    let inside = unframed(text).or(closed.filter(is_filled)).unwrap_or(text);
    inside.split(divides).map(str::trim).filter(move |cell| separator.is_some() || !cell.is_empty())
}

fn unframed(text: &str) -> Option<&str> {
    text.trim().strip_prefix('|')?.strip_suffix('|')
}

#[derive(Clone)]
pub struct Row {
    marks: Vec<char>,
    /// Whether it has its number at either end.
    pub is_labelled: bool,
    /// Whether its empty squares look as a rule does: marks that touch, or empty cells.
    looks_ruled: bool,
}

impl Row {
    pub fn of_numbers(numbers: &[u32]) -> Option<Row> {
        let marks = numbers.iter().map(|&number| char::from_digit(number, 2));
        let marks: Vec<_> = marks.take(MOST_DRAWN as usize + 1).collect::<Option<_>>()?;
        let fits = (2..=MOST_DRAWN as usize).contains(&marks.len());
        fits.then_some(Row { marks, is_labelled: false, looks_ruled: false })
    }

    /// `None` if the text is no row, and an error if it is one that cannot be read with certainty.
    pub fn read(text: &str) -> Result<Option<Row>, String> {
        let is_matrix = text.chars().all(|mark| "01 ".contains(mark) || SEPARATORS.contains(&mark));
        let is_label = |mark: char| !is_matrix && mark.is_ascii_digit();
        let cells = unlabelled_cells(text, is_label);
        let (marks, looks_ruled) = match cells[..] {
            [all] => {
                let marks = all.chars().filter(|mark| !mark.is_whitespace());
                (Some(marks.take(MOST_DRAWN as usize + 1).collect()), !all.contains(' '))
            }
            _ => {
                let mark =
                    |cell: &&str| cell.parse().ok().or(cell.is_empty().then_some(EMPTY_CELL));
                (cells.iter().map(mark).collect::<Option<Vec<_>>>(), cells.contains(&""))
            }
        };
        let is_square = |&mark: &char| {
            is_matrix
                || mark == EMPTY_CELL
                || QUEEN_MARKS.contains(mark)
                || EMPTY_MARKS.contains(mark)
        };
        let Some(marks) = marks.filter(|marks| !marks.is_empty() && marks.iter().all(is_square))
        else {
            return Ok(None);
        };
        let row = Row { marks, is_labelled: text.contains(is_label), looks_ruled };
        // Only a queen with nothing around her, but for a label and its space, is a board of one square.
        let is_padded = text.chars().count() > if row.is_labelled { 3 } else { 1 };
        let is_lone_queen = row.width() == 1 && row.queens().next().is_some();
        if row.width() > MOST_DRAWN {
            Err(format!("a drawn board is at most {MOST_DRAWN} squares wide"))
        } else if is_lone_queen && is_padded
            || matches!(cells[..], [all] if has_room_for_a_square(all))
        {
            Err("spaces cannot stand for empty squares; write a . on each".into())
        } else {
            Ok(Some(row))
        }
    }

    pub fn width(&self) -> u32 {
        self.marks.len() as u32
    }

    /// The columns that have a queen.
    pub fn queens(&self) -> impl Iterator<Item = u32> {
        let is_queen = |mark| mark == '1' || QUEEN_MARKS.contains(mark);
        (0..self.width()).filter(move |&column| is_queen(self.marks[column as usize]))
    }

    /// Whether it could be a rule between boards, as `----` and `,,,` could.
    pub fn could_be_rule(&self) -> bool {
        let is_plain = self.marks.iter().all(|&mark| mark == self.marks[0]);
        self.looks_ruled && !self.is_labelled && is_plain && "-_*# ".contains(self.marks[0])
    }

    /// Whether this row shows that a neighbour which could be a rule is a row without a queen.
    pub fn is_drawn_like(&self, rule: &Row) -> bool {
        self.looks_ruled && self.width() == rule.width() && self.marks.contains(&rule.marks[0])
    }
}

/// A row that has no separators is one cell. A label stands outside the frame, or in a cell of its own.
fn unlabelled_cells(text: &str, is_label: impl Fn(char) -> bool + Copy) -> Vec<&str> {
    let bare = text.trim_matches(' ').trim_matches(is_label).trim_matches(' ');
    if !bare.contains(SEPARATORS) {
        return vec![bare];
    }
    let text = if unframed(bare).is_some() { bare } else { text };
    let is_label = |cell: &&str| !cell.is_empty() && cell.chars().all(is_label);
    let mut cells = cells(text).peekable();
    cells.next_if(is_label);
    let mut cells = Vec::from_iter(cells.take(MOST_DRAWN as usize + 2));
    cells.pop_if(|last| is_label(last));
    cells
}

/// Whether one step from mark to mark is twice as long as another.
fn has_room_for_a_square(text: &str) -> bool {
    let steps = text.trim().split_inclusive(|mark: char| !mark.is_whitespace()).skip(1);
    let steps = steps.map(|step| step.chars().count());
    steps.clone().max().zip(steps.min()).is_some_and(|(longest, shortest)| longest >= 2 * shortest)
}
