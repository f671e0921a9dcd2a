//! `--svg`: one solution, or a sheet of them.

use nqueens::Solution;
use svg::node::element::Group;

use super::board::{Drawing, WIDEST, page};
use crate::output::drawing::text;

pub fn one(drawing: &Drawing, solution: &Solution) -> String {
    let margin = drawing.margin();
    let side = drawing.side() + 2 * margin;
    let board = board(drawing, solution, (margin, margin));
    format!("{}\n", page((side, side), side.min(WIDEST)).add(board))
}

/// Numbered solutions, in rows.
pub fn sheet(drawing: &Drawing, solutions: &[Solution]) -> String {
    let side = drawing.side();
    let margin = drawing.margin();
    let gap = side / 6;
    let count = solutions.len() as u32;
    let across = (2 * count).isqrt().next_multiple_of(2).min(count).max(1);
    let pitch_x = margin + side + gap;
    let pitch_y = margin + side + 3 * gap / 2;
    let size = (gap + across * pitch_x, gap + count.div_ceil(across) * pitch_y);
    let mut sheet = page(size, (size.0 / 2).min(WIDEST));
    for (index, solution) in (0..).zip(solutions) {
        let x = index % across * pitch_x;
        let y = index / across * pitch_y;
        let number = text(index + 1, (side / 2, side + 5 * gap / 6), 2 * gap / 3);
        sheet =
            sheet.add(board(drawing, solution, (gap + margin + x, gap + margin + y)).add(number));
    }
    format!("{sheet}\n")
}

fn board(drawing: &Drawing, solution: &Solution, corner: (u32, u32)) -> Group {
    (0..)
        .zip(solution.columns())
        .map(|(row, &column)| drawing.queen((row, column.into())))
        .fold(drawing.empty_board(corner), Group::add)
}
