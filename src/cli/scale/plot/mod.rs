//! The picture of `scale` and `compare`: speed-up and efficiency, time against threads in a
//! comparison, and time against n in a sweep.

mod axis;
mod curve;
mod legend;
mod panel;
mod pen;
mod shown;

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, ensure};
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

pub use self::curve::Curve;
use self::legend::LINE_HEIGHT;
use self::pen::FONT;
use self::shown::Shown;
use crate::cli::output::OutputFile;
use crate::cli::{Usage, words};

const WIDTH: u32 = 960;
const PANEL_HEIGHT: u32 = 370;

/// The file of `--plot`.
pub fn file(path: &Path) -> Result<OutputFile<'_>> {
    ensure!(
        path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("svg")),
        Usage("--plot draws SVG, so its file should end in .svg".into())
    );
    OutputFile::check(path)
}

pub struct Plot {
    pub machines: Vec<String>,
    /// At least one. Within a family, sizes ascend.
    pub curves: Vec<Curve>,
}

impl Plot {
    pub fn draw(&self) -> Result<String> {
        let sizes = Vec::from_iter(BTreeSet::from_iter(self.curves.iter().map(|curve| curve.n)));
        let shown = Shown::of(&self.curves);
        let mut panels = vec![shown.speedup(), shown.efficiency()];
        panels.extend(self.curves[0].file.is_some().then(|| shown.time()));
        panels.extend((sizes.len() > 1).then(|| shown.growth(&self.curves)));
        let (entries, rows) = (shown.legend(), Vec::from_iter(panels.chunks(2)));
        let mut heading = vec![format!("Scaling of the count of {} queens", words::ranges(&sizes))];
        heading.extend(self.machines.iter().cloned());
        heading.push("Points are medians; bars span the least to the greatest time.".into());
        let panels_top = 14 + LINE_HEIGHT * heading.len() as u32;
        let legend_top = panels_top + PANEL_HEIGHT * rows.len() as u32;
        let height = legend_top + LINE_HEIGHT * entries.len() as u32 + 14;

        let mut svg = String::new();
        let page = SVGBackend::with_string(&mut svg, (WIDTH, height)).into_drawing_area();
        page.fill(&WHITE)?;
        for (line, text) in (0..).zip(&heading) {
            let (size, y) = if line == 0 { (26, 22) } else { (16, 28 + line * LINE_HEIGHT) };
            let style = TextStyle::from((FONT, size)).pos(Pos::new(HPos::Center, VPos::Center));
            page.draw_text(&legend::shortened(text, 100), &style, (WIDTH as i32 / 2, y as i32))?;
        }
        let body = page.margin(panels_top, height - legend_top, 0, 10);
        for (row, strip) in rows.iter().zip(body.split_evenly((rows.len(), 1))) {
            for (panel, area) in row.iter().zip(strip.split_evenly((1, row.len()))) {
                panel.draw(&page, &area)?;
            }
        }
        legend::draw(&page, legend_top, &entries)?;
        page.present()?;
        drop((body, page));
        Ok(svg)
    }
}
