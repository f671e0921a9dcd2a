//! The picture of `scale` and `compare`: speed-up and efficiency, time against threads in a
//! comparison, and time against n in a sweep.

mod axis;
mod curve;
mod legend;
mod panel;
mod pen;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Result, ensure};
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use self::axis::Axis;
pub use self::curve::Curve;
use self::panel::{Panel, Point, extent, heights};
use self::pen::{COLOURS, FONT, GREY, Pen};
use crate::cli::output::OutputFile;
use crate::cli::{Usage, words};

const WIDTH: u32 = 960;
const HEADER: u32 = 78;
const PANEL_HEIGHT: u32 = 370;

/// The straight parts of an Amdahl curve.
const STEPS: u32 = 48;

/// The file of `--plot`.
pub fn file(path: &Path) -> Result<OutputFile<'_>> {
    ensure!(
        path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("svg")),
        Usage("--plot draws SVG, so its file should end in .svg".into())
    );
    OutputFile::check(path)
}

pub struct Plot {
    pub machines: String,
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
        let legend_top = HEADER + PANEL_HEIGHT * rows.len() as u32;
        let height = legend_top + legend::LINE_HEIGHT * entries.len() as u32 + 14;

        let mut svg = String::new();
        let page = SVGBackend::with_string(&mut svg, (WIDTH, height)).into_drawing_area();
        page.fill(&WHITE)?;
        let heading = [
            (format!("Scaling of the count of {} queens", words::ranges(&sizes)), 26, 22),
            (legend::shortened(&self.machines, 110), 16, 48),
            ("Points are medians; bars span the least to the greatest time.".into(), 16, 68),
        ];
        for (text, size, y) in heading {
            let style = TextStyle::from((FONT, size)).pos(Pos::new(HPos::Center, VPos::Center));
            page.draw_text(&text, &style, (WIDTH as i32 / 2, y))?;
        }
        let body = page.margin(HEADER, height - legend_top, 0, 10);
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

/// The curves that are drawn against threads, each with its pen.
struct Shown<'a> {
    curves: Vec<(Pen, &'a Curve)>,
    /// The fewest and the most.
    threads: [f64; 2],
}

impl<'a> Shown<'a> {
    /// Of more curves than there are colours, only each family's largest size.
    fn of(all: &'a [Curve]) -> Self {
        let is_largest = |curve: &Curve| {
            all.iter().all(|other| other.family() != curve.family() || other.n <= curve.n)
        };
        let shown = all.iter().filter(|curve| all.len() <= COLOURS.len() || is_largest(curve));
        let threads = extent(shown.clone().flat_map(|curve| &curve.points).map(|it| it.0 as f64));
        Shown { curves: (0..).map(Pen::Curve).zip(shown).collect(), threads }
    }

    /// Where physical cores end: in grey if the curves agree, and else in the colour of a curve.
    fn core_marks(&self) -> BTreeMap<usize, Pen> {
        let own =
            |(pen, curve): &(Pen, &Curve)| Some((curve.physical_cores?, Pen::Cores(pen.colour())));
        let mut marks = BTreeMap::from_iter(self.curves.iter().rev().filter_map(own));
        if marks.len() == 1 {
            marks.values_mut().for_each(|pen| *pen = Pen::Cores(GREY));
        }
        marks.retain(|&cores, _| (self.threads[0]..=self.threads[1]).contains(&(cores as f64)));
        marks
    }

    /// Draws `value(curve, threads, time)` for the measured times, the ideal ones and Amdahl's.
    fn against_threads(
        &self,
        value: impl Fn(&Curve, f64, f64) -> f64,
        axis: impl FnOnce([f64; 2]) -> Axis,
    ) -> Panel {
        let measured =
            |&(pen, curve): &(Pen, &Curve)| (pen, curve.map(|x, time| value(curve, x, time)));
        let curves = Vec::from_iter(self.curves.iter().map(measured));
        let (x, y) = (Axis::threads(self.threads), axis(heights(&curves)));
        let mut guides = Vec::new();
        for (cores, pen) in self.core_marks() {
            guides.push((pen, y.ends.map(|end| (cores as f64, end)).to_vec()));
        }
        for &(pen, curve) in &self.curves {
            let Some(law) = curve.amdahl() else { continue };
            let fitted = |x| (x, value(curve, x, curve.fitted_time(&law, x)));
            guides.push((
                Pen::Amdahl(pen.colour()),
                self.steps(curve.base().0).map(fitted).collect(),
            ));
        }
        Panel { x, y, guides, curves }
    }

    /// Thread counts from `fewest` to the end of the axis.
    fn steps(&self, fewest: f64) -> impl Iterator<Item = f64> {
        let ratio = self.threads[1] / fewest;
        (0..=STEPS).map(move |step| fewest * ratio.powf(f64::from(step) / f64::from(STEPS)))
    }

    fn speedup(&self) -> Panel {
        let ends @ [fewest, most] = self.threads;
        let axis = |[least, top]: [f64; 2]| match Axis::threads(ends).logarithmic {
            true => Axis::doubling("speed-up", [least, top.max(most / fewest)]),
            false => Axis::from_zero("speed-up", top.max(most / fewest)),
        };
        let mut panel = self.against_threads(|curve, _, time| curve.base().1 / time, axis);
        // Speed-up is against a curve's own fewest threads.
        for base in BTreeSet::from_iter(self.curves.iter().map(|(_, curve)| curve.points[0].0)) {
            let base = base as f64;
            panel.guides.insert(0, (Pen::Ideal, vec![(base, 1.0), (most, most / base)]));
        }
        panel
    }

    fn efficiency(&self) -> Panel {
        let percent = |curve: &Curve, threads, time| {
            let (fewest, base_time) = curve.base();
            100.0 * (fewest * base_time) / (threads * time)
        };
        let axis = |[_, top]: [f64; 2]| Axis::from_zero("efficiency (%)", top.max(100.0));
        let mut panel = self.against_threads(percent, axis);
        panel.guides.insert(0, (Pen::Ideal, self.threads.map(|x| (x, 100.0)).to_vec()));
        panel
    }

    fn time(&self) -> Panel {
        self.against_threads(|_, _, time| time, |ends| Axis::seconds("seconds", ends))
    }

    /// Time against n at the most threads. A family has the pen of its largest size.
    fn growth(&self, all: &[Curve]) -> Panel {
        let pens =
            BTreeMap::from_iter(self.curves.iter().map(|(pen, curve)| (curve.family(), *pen)));
        let line = |(family, pen)| {
            let last = |curve: &Curve| {
                Some(Point { x: curve.n.into(), ..curve.map(|_, time| time).pop()? })
            };
            (pen, all.iter().filter(|curve| curve.family() == family).filter_map(last).collect())
        };
        let curves = Vec::from_iter(pens.into_iter().map(line));
        Panel {
            x: Axis::whole("n", extent(all.iter().map(|curve| curve.n.into()))),
            y: Axis::seconds("seconds on the most threads", heights(&curves)),
            guides: Vec::new(),
            curves,
        }
    }

    fn legend(&self) -> Vec<(Pen, String)> {
        let mut entries =
            Vec::from_iter(self.curves.iter().map(|&(pen, curve)| (pen, legend::label(curve))));
        entries.push((Pen::Ideal, "ideal".into()));
        if self.curves.iter().any(|(_, curve)| curve.amdahl().is_some()) {
            entries.push((Pen::Amdahl(GREY), "Amdahl's law, at each serial fraction".into()));
        }
        let mark =
            |(cores, pen)| (pen, format!("end of {}", words::counted(cores, "physical core")));
        entries.extend(self.core_marks().into_iter().map(mark));
        entries
    }
}
