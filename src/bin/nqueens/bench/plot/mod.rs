//! The picture of `scale` and `compare`: speed-up and efficiency, scores and time against threads in
//! a comparison, and time against n in a sweep.

mod axis;
mod bars;
mod curve;
mod panel;
mod pen;
mod plotted;

use std::collections::BTreeSet;

use self::curve::Curve;
use self::pen::{Pen, shortened};
use self::plotted::Plotted;
use super::comparison::{self, Saved};
use super::describe;
use crate::output::drawing::{moved, page, text, text_from};
use crate::output::words;

const WIDTH: u32 = 960;
const LINE_HEIGHT: u32 = 22;

/// The characters that fit the width.
const LONGEST_LINE: usize = 110;

/// Draws the picture of some results, as SVG. Results that come straight from `scale` have no file
/// name.
pub fn draw(files: &[Saved]) -> String {
    let curves = Vec::from_iter(files.iter().flat_map(|saved| {
        saved.series.iter().map(move |(key, timings)| Curve { saved, key, timings })
    }));
    let sizes = Vec::from_iter(BTreeSet::from_iter(curves.iter().map(|curve| curve.key.n)));
    let plotted = Plotted::of(&curves);
    let ranking = comparison::ranking(files);
    let mut panels = vec![plotted.speedup(), plotted.efficiency()];
    let is_comparison = !files[0].file.is_empty();
    if is_comparison {
        panels.push(plotted.time());
    }
    if sizes.len() > 1 {
        panels.push(plotted.growth(&curves));
    }

    let mut heading = Vec::new();
    for saved in files.iter().filter(|saved| saved.scores().is_none()) {
        let machine =
            describe::joined([&describe::processor_of(saved), &describe::release(saved)], "; ");
        heading.push(describe::joined([&saved.file, &machine], ": "));
    }
    heading.push("Points are medians; whiskers span the least to the greatest time.".into());
    if plotted.left_out > 0 {
        let left_out = words::counted(plotted.left_out, "more curve");
        heading.push(format!("There is no room for {left_out}."));
    }

    let (mut all, mut y) = bars::draw(&ranking, &plotted, WIDTH);
    let title = format!("Scaling of the count of {} queens", words::ranges(&sizes));
    all = all.add(text(title, (WIDTH / 2, y + 30), 21));
    y += 54;
    for line in heading {
        all = all.add(text(shortened(&line, LONGEST_LINE), (WIDTH / 2, y), 13));
        y += LINE_HEIGHT;
    }
    for row in panels.chunks(2) {
        let width = WIDTH / row.len() as u32;
        for (index, panel) in (0..).zip(row) {
            all = all.add(panel.draw((index * width, y - LINE_HEIGHT), width));
        }
        y += panel::HEIGHT;
    }
    // The legend stands under the panels, where it can hide nothing.
    for (pen, label) in plotted.legend() {
        let sample = moved((102, y - 10)).add(pen.line([(-18, 0), (18, 0)]));
        let label = text_from(shortened(&label, LONGEST_LINE), (28, 4), 13);
        all = all.add(sample.add(pen.point((0, 0), pen == Pen::NOISY)).add(label));
        y += LINE_HEIGHT;
    }
    format!("{}\n", page((WIDTH, y), WIDTH).add(all))
}
