//! The ranking as a bar chart: a row for each file, with a bar for each of its two scores.

use svg::node::element::Group;

use super::pen::shortened;
use super::plotted::Plotted;
use crate::bench::comparison::Scores;
use crate::bench::describe;
use crate::output::drawing::{GREY, moved, rectangle, text, text_from};

const TOP: u32 = 104;
const ROW_HEIGHT: u32 = 58;

/// Where the bars of the two scores begin.
const COLUMNS: [(&str, u32); 2] = [("one-core score", 420), ("all-core score", 690)];

/// The length of the longest bar, which leaves room for its figure.
const LONGEST_BAR: f64 = 150.0;

/// Draws the chart, and returns it with its height.
pub fn draw(ranking: &[Scores], plotted: &Plotted, width: u32) -> (Group, u32) {
    if ranking.is_empty() {
        return (Group::new(), 0);
    }
    let mut chart = Group::new()
        .add(text("Scores of the standard run, in counts a minute", (width / 2, 30), 21))
        .add(text(describe::mixed_kernels(ranking).unwrap_or_default(), (width / 2, 54), 13));
    for (name, left) in COLUMNS {
        chart = chart.add(text_from(name, (left, TOP - 16), 15));
    }
    let best = [0, 1].map(|column| {
        ranking.iter().filter_map(|scores| scores.rows[column]?.score()).fold(0.0, f64::max)
    });
    for (index, Scores { saved, key, rows }) in (0..).zip(ranking) {
        let kernel = describe::joined([&describe::release(saved), &key.backend], " on ");
        let mut row = moved((0, TOP + ROW_HEIGHT * index))
            .add(text_from(shortened(&saved.file, 40), (20, 10), 15))
            .add(text_from(shortened(&describe::processor_of(saved), 66), (20, 26), 11))
            .add(text_from(shortened(&kernel, 66), (20, 41), 11));
        let curve = plotted.curves.iter().find(|(_, curve)| std::ptr::eq(curve.key, *key));
        for (column, (_, left)) in COLUMNS.into_iter().enumerate() {
            let Some((timing, score)) =
                rows[column].and_then(|timing| Some((timing, timing.score()?)))
            else {
                continue;
            };
            let length = (LONGEST_BAR * score / best[column]).ceil() as u32;
            let bar = rectangle((left, 7), (length, 28), curve.map_or(GREY, |(pen, _)| pen.colour));
            row = row
                .add(bar.set("opacity", if timing.is_noisy() { 0.35 } else { 1.0 }))
                .add(text_from(describe::score(timing), (left + length + 6, 25), 13));
        }
        chart = chart.add(row);
    }
    (chart, TOP + ROW_HEIGHT * ranking.len() as u32 + 16)
}
