//! Which curves a plot shows, and the panels that they make.

use std::collections::{BTreeMap, BTreeSet};

use super::axis::Axis;
use super::curve::Curve;
use super::panel::{Panel, Point, extent, heights};
use super::pen::{COLOURS, Pen};
use crate::bench::comparison::Timing;
use crate::output::words;

/// With more curves than this, colours and marks would come round again.
const MOST_CURVES: usize = 28;

/// The curves that are drawn against threads, each with its pen.
pub struct Plotted<'a> {
    pub curves: Vec<(Pen, Curve<'a>)>,
    pub left_out: usize,
    /// The fewest and the most threads of any curve.
    threads: [f64; 2],
}

impl<'a> Plotted<'a> {
    /// Chooses the curves to plot. If there are more than colours, each family keeps its largest size.
    pub fn of(all: &[Curve<'a>]) -> Self {
        let largest = BTreeMap::from_iter(all.iter().map(|curve| (curve.family(), curve.key.n)));
        let is_plotted =
            |curve: &Curve| all.len() <= COLOURS.len() || largest[&curve.family()] == curve.key.n;
        let mut plotted = all.iter().copied().filter(is_plotted);
        let curves = Vec::from_iter((0..MOST_CURVES).map(Pen::curve).zip(&mut plotted));
        let threads = curves.iter().flat_map(|(_, curve)| curve.timings.keys());
        let threads = extent(threads.map(|&threads| threads as f64));
        Plotted { curves, left_out: plotted.count(), threads }
    }

    /// Where physical cores end: in grey if the curves agree, and else in the colour of a curve.
    fn core_marks(&self) -> BTreeMap<usize, Pen> {
        let mark = |(pen, curve): &(Pen, Curve)| {
            Some((curve.saved.physical_cores?, Pen { colour: pen.colour, ..Pen::CORES }))
        };
        let mut marks = BTreeMap::from_iter(self.curves.iter().rev().filter_map(mark));
        if marks.len() == 1 {
            marks.values_mut().for_each(|pen| *pen = Pen::CORES);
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
            |(pen, curve): &(Pen, Curve)| (*pen, curve.map(|x, time| value(curve, x, time)));
        let curves = Vec::from_iter(self.curves.iter().map(measured));
        let x = Axis::threads(self.threads);
        let y = axis(heights(&curves));
        let mut guides = Vec::new();
        for (cores, pen) in self.core_marks() {
            guides.push((pen, y.ends.map(|end| (cores as f64, end)).to_vec()));
        }
        for (pen, curve) in &self.curves {
            let path = curve.fitted().into_iter().map(|(x, time)| (x, value(curve, x, time)));
            guides.push((Pen { colour: pen.colour, ..Pen::AMDAHL }, path.collect()));
        }
        Panel { x, y, guides, curves }
    }

    pub fn speedup(&self) -> Panel {
        let ends @ [fewest, most] = self.threads;
        let axis = |[least, top]: [f64; 2]| {
            if Axis::threads(ends).logarithmic {
                Axis::doubling("speed-up", [least, top.max(most / fewest)])
            } else {
                Axis::from_zero("speed-up", top.max(most / fewest))
            }
        };
        let mut panel = self.against_threads(|curve, _, time| curve.base().1 / time, axis);
        // Speed-up is against a curve's own fewest threads.
        let bases = self.curves.iter().map(|(_, curve)| curve.base().0 as usize);
        for base in BTreeSet::from_iter(bases).into_iter().map(|base| base as f64) {
            panel.guides.insert(0, (Pen::IDEAL, vec![(base, 1.0), (most, most / base)]));
        }
        panel
    }

    pub fn efficiency(&self) -> Panel {
        let percent = |curve: &Curve, threads, time| {
            let (fewest, base_time) = curve.base();
            100.0 * (fewest * base_time) / (threads * time)
        };
        let axis = |[_, top]: [f64; 2]| Axis::from_zero("efficiency (%)", top.max(100.0));
        let mut panel = self.against_threads(percent, axis);
        panel.guides.insert(0, (Pen::IDEAL, self.threads.map(|x| (x, 100.0)).to_vec()));
        panel
    }

    pub fn time(&self) -> Panel {
        self.against_threads(|_, _, time| time, |ends| Axis::seconds("seconds", ends))
    }

    /// Time against n at the most threads. A family has the pen of its largest size.
    pub fn growth(&self, all: &[Curve]) -> Panel {
        let pens =
            BTreeMap::from_iter(self.curves.iter().map(|(pen, curve)| (curve.family(), *pen)));
        let line = |(family, pen)| {
            let last = |curve: &Curve| {
                Some(Point { x: curve.key.n.into(), ..curve.map(|_, time| time).pop()? })
            };
            (pen, all.iter().filter(|curve| curve.family() == family).filter_map(last).collect())
        };
        let curves = Vec::from_iter(pens.into_iter().map(line));
        Panel {
            x: Axis::whole("n", extent(all.iter().map(|curve| curve.key.n.into()))),
            y: Axis::seconds("seconds on the most threads", heights(&curves)),
            guides: Vec::new(),
            curves,
        }
    }

    pub fn legend(&self) -> Vec<(Pen, String)> {
        let curves = || self.curves.iter().map(|(_, curve)| curve);
        let mut entries =
            Vec::from_iter(self.curves.iter().map(|(pen, curve)| (*pen, curve.label())));
        if curves().flat_map(|curve| curve.timings.values()).any(Timing::is_noisy) {
            entries.push((Pen::NOISY, "too noisy to repeat within 3%".into()));
        }
        entries.push((Pen::IDEAL, "ideal".into()));
        if let Some(is_hint) = curves().filter_map(|curve| Some(curve.amdahl()?.is_hint())).max() {
            let hint = if is_hint { "; from two thread counts, only a hint" } else { "" };
            entries.push((Pen::AMDAHL, format!("Amdahl's law, at each serial fraction{hint}")));
        }
        let mark =
            |(cores, pen)| (pen, format!("end of {}", words::counted(cores, "physical core")));
        entries.extend(self.core_marks().into_iter().map(mark));
        entries
    }
}
