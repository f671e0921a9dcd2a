//! The SVG files of `solve` and `list`.

mod animation;
mod board;
pub mod heat_map;
mod solutions;
mod tree;

use std::path;

use anyhow::{Result, ensure};
use nqueens::{Board, Solution};

use self::board::Drawing;
use super::args::Options;
use super::frame::Frame;
use super::selection::{Goal, Selection};
use crate::Usage;
use crate::output::OutputFile;

/// The most boards on a sheet.
const MOST_BOARDS: usize = 500;

/// The most placements and backtracks in a picture of a search.
const MOST_STEPS: usize = 5000;

/// Draws a solution that no search found.
pub(super) fn write_one(options: &Options, columns: &[u32]) -> Result<()> {
    let Some(path) = &options.svg else { return Ok(()) };
    let solution =
        Solution::from_columns(&Vec::from_iter(columns.iter().map(|&column| column as u8)))?;
    let drawing = Drawing { start: Board::new(columns.len() as u32, &[])?, labels: options.labels };
    OutputFile::check(path)?.write(solutions::one(&drawing, &solution))
}

/// Writes the pictures that were asked for, or none if one is refused.
pub(super) fn write(options: &Options, selection: &Selection) -> Result<()> {
    let solutions = options.svg.as_deref().map(OutputFile::check).transpose()?;
    let animation = options.animate.as_deref().map(OutputFile::check).transpose()?;
    let tree = options.tree.as_deref().map(OutputFile::check).transpose()?;
    let paths = options.pictures().map(path::absolute).collect::<Result<Vec<_>, _>>()?;
    ensure!(
        (1..paths.len()).all(|index| !paths[..index].contains(&paths[index])),
        Usage("each picture needs a file of its own".into())
    );
    let frames = if animation.is_some() || tree.is_some() {
        record(selection).map_err(|solutions| too_long(selection, solutions))?
    } else {
        Vec::new()
    };

    let drawing = Drawing { start: selection.board, labels: options.labels };
    if let Some(file) = animation {
        file.write(animation::draw(&drawing, &frames, options.attacks, options.delay()))?;
    }
    if let Some(file) = tree {
        file.write(tree::draw(&selection.board, &frames, options.labels))?;
    }
    let Some(file) = solutions else { return Ok(()) };
    let mut found = Vec::from_iter(selection.solutions().take(MOST_BOARDS + 1));
    if found.len() > MOST_BOARDS {
        say!("nqueens: the sheet has only the first {MOST_BOARDS} solutions");
        found.pop();
    }
    match selection.goal {
        Goal::First => found.iter().try_for_each(|one| file.write(solutions::one(&drawing, one))),
        Goal::List { .. } => file.write(solutions::sheet(&drawing, &found)),
    }
}

/// The frames of a search. If they are too many, the number of solutions among those that fit.
fn record(selection: &Selection) -> Result<Vec<Frame>, usize> {
    let mut frames = Vec::new();
    selection.frames(|frame| {
        frames.push(*frame);
        if frame.totals.steps() > MOST_STEPS { Err(frame.totals.solutions) } else { Ok(()) }
    })?;
    Ok(frames)
}

fn too_long(selection: &Selection, solutions_that_fit: usize) -> Usage {
    let fits = |&n: &u32| selection.resized(n).is_ok_and(|smaller| record(&smaller).is_ok());
    let size = (1..=selection.board.size()).rfind(fits).unwrap_or(1);
    let limit = match solutions_that_fit {
        0 => String::new(),
        solutions => format!("--limit {solutions}, or "),
    };
    let fixed = if selection.board.has_restrictions() { " without --place or --block" } else { "" };
    Usage(format!(
        "this search has over {MOST_STEPS} steps, too many to draw; try {limit}size {size}{fixed}"
    ))
}
