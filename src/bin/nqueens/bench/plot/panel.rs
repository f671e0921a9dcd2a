//! One pair of axes, and what is drawn on it.

use svg::node::element::Group;

use super::axis::Axis;
use super::pen::{Pen, Pixel};
use crate::output::drawing::{moved, text};

/// A panel's height, with the ticks and the titles of its axes.
pub const HEIGHT: u32 = 370;

/// Marks that are fewer pixels apart would merge into a band, so some are left out.
const MARK_SPACING: i32 = 12;

/// A value with the ends of its bar.
#[derive(Clone, Copy)]
pub struct Point {
    pub x: f64,
    pub y: f64,
    pub bar: [f64; 2],
    pub noisy: bool,
}

pub struct Panel {
    pub x: Axis,
    pub y: Axis,
    /// The lines that lie under the curves, such as the ideal speed-up.
    pub guides: Vec<(Pen, Vec<(f64, f64)>)>,
    pub curves: Vec<(Pen, Vec<Point>)>,
}

/// The least and the greatest of some positive values.
pub fn extent(values: impl IntoIterator<Item = f64>) -> [f64; 2] {
    let widen = |[least, most]: [f64; 2], value: f64| [least.min(value), most.max(value)];
    values.into_iter().fold([f64::INFINITY, 0.0], widen)
}

/// How far up and down some curves reach.
pub fn heights(curves: &[(Pen, Vec<Point>)]) -> [f64; 2] {
    extent(curves.iter().flat_map(|(_, points)| points).flat_map(|point| point.bar))
}

impl Panel {
    /// Draws the panel `width` wide, with its top left corner at `(left, top)`.
    pub fn draw(&self, (left, top): (u32, u32), width: u32) -> Group {
        let across = width as i32 - 104;
        let up = HEIGHT as i32 - 70;
        let pixel = |(x, y): (f64, f64)| (self.x.pixels(x, across), -self.y.pixels(y, up));
        let thin = |colour| Pen { colour, width: 1, ..Pen::curve(0) };
        let mut panel = moved((left + 84, top + HEIGHT - 56))
            .add(text(self.y.title(), (up / 2, -60), 13).set("transform", "rotate(-90)"))
            .add(text(self.x.title(), (across / 2, 38), 13));
        let label = |tick: f64, at: Pixel| text((tick * 1e9).round() / 1e9, at, 13);
        for (&tick, y) in self.y.ticks.iter().map(|tick| (tick, -self.y.pixels(*tick, up))) {
            let label = label(tick, (-8, y + 4)).set("text-anchor", "end");
            panel = panel.add(label).add(thin("#e8e8e8").line([(0, y), (across, y)]));
        }
        for (&tick, x) in self.x.ticks.iter().map(|tick| (tick, self.x.pixels(*tick, across))) {
            panel = panel.add(label(tick, (x, 18))).add(thin("#e8e8e8").line([(x, 0), (x, -up)]));
        }
        panel = panel.add(thin("black").line([(0, -up), (0, 0), (across, 0)]));

        for (pen, path) in &self.guides {
            let inside = path.iter().filter(|(_, y)| (self.y.ends[0]..=self.y.ends[1]).contains(y));
            panel = panel.add(pen.line(inside.copied().map(pixel)));
        }
        for (pen, points) in &self.curves {
            panel = panel.add(pen.line(points.iter().map(|point| pixel((point.x, point.y)))));
            let mut free_below = i32::MAX;
            for point in points.iter().rev() {
                let at = pixel((point.x, point.y));
                if at.0 <= free_below || point.noisy {
                    free_below = at.0 - MARK_SPACING;
                    let whisker = thin(pen.colour).line(point.bar.map(|y| pixel((point.x, y))));
                    panel = panel.add(whisker).add(pen.point(at, point.noisy));
                }
            }
        }
        panel
    }
}
