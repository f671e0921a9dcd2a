//! One pair of axes, and what is drawn on it.

use anyhow::Result;
use plotters::prelude::*;

use super::axis::Axis;
use super::pen::{Area, FONT, Pen};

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
    /// They lie under the curves.
    pub guides: Vec<(Pen, Vec<(f64, f64)>)>,
    pub curves: Vec<(Pen, Vec<Point>)>,
}

/// The least and the greatest.
pub fn extent(values: impl IntoIterator<Item = f64>) -> [f64; 2] {
    let widen = |[least, most]: [f64; 2], value: f64| [least.min(value), most.max(value)];
    values.into_iter().fold([f64::INFINITY, 0.0], widen)
}

/// How far up and down some curves reach.
pub fn heights(curves: &[(Pen, Vec<Point>)]) -> [f64; 2] {
    extent(curves.iter().flat_map(|(_, points)| points).flat_map(|point| point.bar))
}

impl Panel {
    /// `area` is a part of `page`.
    pub fn draw(&self, page: &Area, area: &Area) -> Result<()> {
        let mut chart = ChartBuilder::on(area);
        let chart = chart.margin(14).x_label_area_size(42).y_label_area_size(70);
        let mut chart = chart.build_cartesian_2d(self.x.clone(), self.y.clone())?;
        let name = |axis: &Axis| {
            format!("{}{}", axis.name, if axis.logarithmic { " (log scale)" } else { "" })
        };
        chart
            .configure_mesh()
            .bold_line_style(RGBColor(232, 232, 232))
            .label_style((FONT, 16))
            .x_desc(name(&self.x))
            .y_desc(name(&self.y))
            .draw()?;

        let pixel = |x, y| chart.backend_coord(&(x, y));
        let [bottom, top] = self.y.ends;
        for (pen, path) in &self.guides {
            let inside = path.iter().filter(|(_, y)| (bottom..=top).contains(y));
            let inside = Vec::from_iter(inside.map(|&(x, y)| pixel(x, y)));
            if inside.len() > 1 {
                pen.line(page, inside)?;
            }
        }
        for (pen, points) in &self.curves {
            pen.line(page, points.iter().map(|point| pixel(point.x, point.y)).collect())?;
            let mut free_below = i32::MAX;
            for point in points.iter().rev() {
                let at = pixel(point.x, point.y);
                if at.0 > free_below && !point.noisy {
                    continue;
                }
                free_below = at.0 - MARK_SPACING;
                page.draw(&PathElement::new(point.bar.map(|y| pixel(point.x, y)), pen.colour()))?;
                pen.point(page, at, point.noisy)?;
            }
        }
        Ok(())
    }
}
