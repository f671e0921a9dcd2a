//! The ranking as a bar chart: a row for each file, with a bar for each of its two scores.

use anyhow::Result;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::pen::{Area, GREY, text};
use super::plotted::Plotted;
use crate::bench::comparison::Scores;
use crate::bench::describe;

const TOP: i32 = 104;
const ROW_HEIGHT: i32 = 58;

/// Where the bars of the two scores begin.
const COLUMNS: [(&str, i32); 2] = [("one-core score", 420), ("all-core score", 690)];

/// It leaves room for the figure.
const LONGEST_BAR: f64 = 150.0;

pub fn height(ranking: &[Scores]) -> i32 {
    if ranking.is_empty() { 0 } else { TOP + ROW_HEIGHT * ranking.len() as i32 + 16 }
}

pub fn draw(page: &Area, ranking: &[Scores], plotted: &Plotted) -> Result<()> {
    if ranking.is_empty() {
        return Ok(());
    }
    let middle = page.dim_in_pixel().0 as i32 / 2;
    let caveat = describe::mixed_kernels(ranking).unwrap_or_default();
    text(
        page,
        "Scores of the standard run, in counts a minute",
        99,
        26,
        HPos::Center,
        (middle, 22),
    )?;
    text(page, caveat, 99, 16, HPos::Center, (middle, 50))?;
    let rows = || (0..).map(|index| TOP + ROW_HEIGHT * index + ROW_HEIGHT / 2 - 8).zip(ranking);
    for (y, Scores { saved, key, .. }) in rows() {
        let kernel = describe::joined([&describe::release(saved), &key.backend], " on ");
        text(page, &saved.file, 40, 18, HPos::Left, (20, y - 16))?;
        text(page, &describe::processor_of(saved), 66, 13, HPos::Left, (20, y + 1))?;
        text(page, &kernel, 66, 13, HPos::Left, (20, y + 16))?;
    }
    for (column, (name, left)) in COLUMNS.into_iter().enumerate() {
        text(page, name, 99, 18, HPos::Left, (left, TOP - 22))?;
        let score = |scores: &Scores| scores.rows[column]?.score();
        let best = ranking.iter().filter_map(score).fold(0.0, f64::max);
        for (y, scores) in rows() {
            let Some((score, row)) = score(scores).zip(scores.rows[column]) else { continue };
            let curve =
                plotted.curves.iter().find(|(_, curve)| std::ptr::eq(curve.key, scores.key));
            let colour = curve.map_or(GREY, |(pen, _)| pen.colour());
            let colour = colour.mix(if row.is_noisy() { 0.35 } else { 1.0 });
            let right = left + (LONGEST_BAR * score / best).ceil() as i32;
            page.draw(&Rectangle::new([(left, y - 14), (right, y + 14)], colour.filled()))?;
            text(page, &describe::score(row), 99, 16, HPos::Left, (right + 6, y))?;
        }
    }
    Ok(())
}
