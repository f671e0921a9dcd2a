//! The picture of `scale` and `compare`: speed-up and efficiency, scores and time against threads in
//! a comparison, and time against n in a sweep.

mod axis;
mod bars;
mod curve;
mod panel;
mod pen;
mod plotted;

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, ensure};
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use self::curve::Curve;
use self::pen::{Area, LINE_HEIGHT, Pen};
use self::plotted::Plotted;
use super::comparison::{self, Saved};
use super::describe;
use crate::Usage;
use crate::output::{OutputFile, words};

const WIDTH: i32 = 960;
const PANEL_HEIGHT: i32 = 370;

/// The characters that fit the width.
const LONGEST_LINE: usize = 110;

/// The file of `--plot`.
pub fn file(path: &Path) -> Result<OutputFile<'_>> {
    ensure!(
        path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("svg")),
        Usage("--plot draws SVG, so its file should end in .svg".into())
    );
    OutputFile::check(path)
}

/// Results that come straight from `scale` have no file name.
pub fn draw(files: &[Saved]) -> Result<String> {
    let curves = Vec::from_iter(files.iter().flat_map(|saved| {
        saved.series.iter().map(move |(key, timings)| Curve { saved, key, timings })
    }));
    let sizes = Vec::from_iter(BTreeSet::from_iter(curves.iter().map(|curve| curve.key.n)));
    let (plotted, ranking) = (Plotted::of(&curves), comparison::ranking(files));
    let mut panels = vec![plotted.speedup(), plotted.efficiency()];
    panels.extend((!files[0].file.is_empty()).then(|| plotted.time()));
    panels.extend((sizes.len() > 1).then(|| plotted.growth(&curves)));
    let (entries, rows) = (plotted.legend(), Vec::from_iter(panels.chunks(2)));

    let mut heading = vec![format!("Scaling of the count of {} queens", words::ranges(&sizes))];
    for saved in files.iter().filter(|saved| saved.scores().is_none()) {
        let machine =
            describe::joined([&describe::processor_of(saved), &describe::release(saved)], "; ");
        heading.push(describe::joined([&saved.file, &machine], ": "));
    }
    heading.push("Points are medians; whiskers span the least to the greatest time.".into());
    if plotted.left_out > 0 {
        heading.push(format!(
            "There is no room for {}.",
            words::counted(plotted.left_out, "more curve")
        ));
    }
    let heading_top = bars::height(&ranking);
    let panels_top = heading_top + 14 + LINE_HEIGHT * heading.len() as i32;
    let legend_top = panels_top + PANEL_HEIGHT * rows.len() as i32;
    let height = legend_top + LINE_HEIGHT * entries.len() as i32 + 14;

    let mut svg = String::new();
    let page = SVGBackend::with_string(&mut svg, (WIDTH as u32, height as u32)).into_drawing_area();
    page.fill(&WHITE)?;
    bars::draw(&page, &ranking, &plotted)?;
    for (line, text) in (0..).zip(&heading) {
        let (size, y) = if line == 0 { (26, 22) } else { (16, 28 + line * LINE_HEIGHT) };
        pen::text(&page, text, LONGEST_LINE, size, HPos::Center, (WIDTH / 2, heading_top + y))?;
    }
    let body = page.margin(panels_top, height - legend_top, 0, 10);
    for (row, strip) in rows.iter().zip(body.split_evenly((rows.len(), 1))) {
        for (panel, area) in row.iter().zip(strip.split_evenly((1, row.len()))) {
            panel.draw(&page, &area)?;
        }
    }
    draw_legend(&page, legend_top, &entries)?;
    page.present()?;
    drop((body, page));
    Ok(svg)
}

/// It stands under the panels, where it can hide nothing.
fn draw_legend(page: &Area, top: i32, entries: &[(Pen, String)]) -> Result<()> {
    for (line, (pen, text)) in (0..).zip(entries) {
        let y = top + line * LINE_HEIGHT + LINE_HEIGHT / 2;
        let key = match pen {
            Pen::Cores(_) => vec![(102, y - 7), (102, y + 7)],
            _ => vec![(84, y), (120, y)],
        };
        pen.line(page, key)?;
        pen.point(page, (102, y), matches!(pen, Pen::Noisy))?;
        pen::text(page, text, LONGEST_LINE, 16, HPos::Left, (130, y))?;
    }
    Ok(())
}
