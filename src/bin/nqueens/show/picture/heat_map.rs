//! The counts of some rows of squares, as a picture.

use nqueens::Board;
use svg::node::element::{Group, Title};

use super::board::{Drawing, INK, SQUARE, WIDEST, block, corner, page};
use crate::output::drawing::{moved, rectangle, text};

/// The colours of no solution, and of the most on any square. The fewest lie a little way along.
const PALE: [f64; 3] = [255.0, 248.0, 225.0];
const DARK: [f64; 3] = [12.0, 58.0, 122.0];

/// Larger counts do not fit a square, so it shows their share of all solutions.
const MOST_SPELLED: u128 = 99_999;

/// The room for the caption is at least this many squares wide.
const NARROWEST: u32 = 9;

/// Draws the heat map of `counts`, which has the rows from `first` on.
pub fn draw(board: &Board, first: u32, counts: &[Vec<u128>]) -> String {
    let n = board.size();
    let rows = counts.len() as u32;
    let total = counts[0].iter().sum::<u128>();
    let open = (first..).zip(counts).filter(|&(row, _)| board.column(row).is_none());
    let used = open.flat_map(|(_, counts)| counts).copied().filter(|&count| count > 0);
    let least = used.clone().min().unwrap_or(0);
    let most = used.max().unwrap_or(0);
    let is_spelled = most <= MOST_SPELLED;

    let width = SQUARE * (n.max(NARROWEST) + 2);
    let height = SQUARE * (rows + 2) + SQUARE / 2;
    let origin = ((width - SQUARE * n) / 2, i64::from(SQUARE) * (1 - i64::from(first)));
    let drawing = Drawing { start: *board, labels: true };
    let mut squares = moved(origin).add(drawing.numbers(first..first + rows));
    for (row, counts) in (first..).zip(counts) {
        for (column, &count) in (0..).zip(counts) {
            let square = (row, column);
            let is_queen = board.column(row) == Some(column);
            let heat = if is_queen || count == 0 {
                0.0
            } else {
                0.15 + 0.85 * (count - least) as f64 / (most - least).max(1) as f64
            };
            let (x, y) = corner(square);
            let ground = rectangle((x, y), (SQUARE, SQUARE), &colour(heat)).set("stroke", "white");
            let cell = Group::new().add(Title::new(format!("{row},{column}: {count}"))).add(ground);
            let figure = if is_spelled {
                count.to_string()
            } else {
                format!("{:.1}", 100.0 * count as f64 / total as f64)
            };
            let figure = text(figure, (x + SQUARE / 2, y + SQUARE / 2 + 4), 11);
            squares = squares.add(match (is_queen, board.is_blocked(square)) {
                (true, _) => cell.add(drawing.queen(square)),
                (_, true) => cell.add(block(square)),
                _ => cell.add(figure.set("fill", if heat > 0.55 { "white" } else { INK })),
            });
        }
    }

    let what = if is_spelled { "solutions" } else { "per cent of the solutions" };
    let caption = |line: String, above: u32| text(line, (width / 2, height - above), 14);
    let page = page((width, height), width.min(WIDEST))
        .add(squares)
        .add(caption(format!("{what} with a queen on each square"), 34))
        .add(caption(format!("{total} in all"), 14));
    format!("{page}\n")
}

fn colour(heat: f64) -> String {
    let [red, green, blue] = [0, 1, 2].map(|i| (PALE[i] + heat * (DARK[i] - PALE[i])) as u8);
    format!("#{red:02x}{green:02x}{blue:02x}")
}
