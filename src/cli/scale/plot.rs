//! The picture of `nqueens scale`: speed-up against the ideal, and efficiency.

use anyhow::Result;
use plotters::coord::Shift;
use plotters::prelude::*;

use super::report::Report;
use crate::measure::Row;

/// From Okabe and Ito's palette, which readers with colour blindness can tell apart.
const COLOURS: [RGBColor; 4] =
    [RGBColor(0, 114, 178), RGBColor(213, 94, 0), RGBColor(0, 158, 115), RGBColor(204, 121, 167)];
const IDEAL: RGBColor = RGBColor(140, 140, 140);
const FONT: &str = "sans-serif";

pub fn draw(report: &Report) -> Result<String> {
    let mut svg = String::new();
    {
        let page = SVGBackend::with_string(&mut svg, (960, 460)).into_drawing_area();
        page.fill(&WHITE)?;
        let body = page
            .margin(14, 0, 0, 0)
            .titled(&format!("Scaling of the count of {} queens", report.n), (FONT, 24))?;
        let runs = report.rows[0].times.len();
        let subtitle = format!(
            "{}. Medians of {runs}; bars span the least to the greatest.",
            report.machine()
        );
        let (left, right) = body.titled(&subtitle, (FONT, 15))?.split_horizontally(480);
        let base = report.rows[0].threads as f64;
        panel(
            &left,
            report,
            ("speed-up", SeriesLabelPosition::UpperLeft),
            |row| row.speedup,
            |threads| threads / base,
        )?;
        panel(
            &right,
            report,
            ("efficiency (%)", SeriesLabelPosition::LowerLeft),
            |row| 100.0 * row.efficiency,
            |_| 100.0,
        )?;
        page.present()?;
    }
    Ok(svg)
}

fn panel(
    area: &DrawingArea<SVGBackend, Shift>,
    report: &Report,
    (quantity, legend): (&str, SeriesLabelPosition),
    value: impl Fn(&Row) -> f64,
    ideal: impl Fn(f64) -> f64,
) -> Result<()> {
    let at_time = |row: &Row, time: f64| value(row) * row.median / time;
    let threads = report.rows.iter().map(|row| row.threads as f64);
    let (fewest, most) =
        (threads.clone().fold(f64::INFINITY, f64::min), threads.fold(0.0, f64::max));
    let top = report.rows.iter().map(|row| at_time(row, row.least)).fold(ideal(most), f64::max);
    let margin = ((most - fewest) / 20.0).max(0.15);
    let mut chart = ChartBuilder::on(area);
    let chart = chart.margin(16).x_label_area_size(42).y_label_area_size(54);
    let mut chart = chart.build_cartesian_2d(fewest - margin..most + margin, 0.0..1.1 * top)?;
    chart
        .configure_mesh()
        .x_labels(((most - fewest) as usize + 2).min(10))
        .x_label_formatter(&|threads| {
            if threads.fract() == 0.0 { threads.to_string() } else { String::new() }
        })
        .y_labels(8)
        .y_label_formatter(&|value| ((value * 100.0).round() / 100.0).to_string())
        .max_light_lines(0)
        .bold_line_style(RGBColor(228, 228, 228))
        .label_style((FONT, 15))
        .x_desc("threads")
        .y_desc(quantity)
        .draw()?;

    let key = |colour: RGBColor| {
        move |(x, y)| PathElement::new([(x, y), (x + 20, y)], colour.stroke_width(2))
    };
    let line = [fewest, most].map(|threads| (threads, ideal(threads)));
    chart
        .draw_series(DashedLineSeries::new(line, 6, 5, IDEAL.stroke_width(2)))?
        .label("ideal")
        .legend(key(IDEAL));
    for (rows, colour) in report.series().zip(COLOURS) {
        let points = rows.iter().map(|row| (row.threads as f64, value(row)));
        chart
            .draw_series(LineSeries::new(points, colour.stroke_width(2)))?
            .label(rows[0].method.name())
            .legend(key(colour));
        chart.draw_series(rows.iter().map(|row| {
            ErrorBar::new_vertical(
                row.threads as f64,
                at_time(row, row.greatest),
                value(row),
                at_time(row, row.least),
                colour.filled(),
                8,
            )
        }))?;
    }
    chart
        .configure_series_labels()
        .position(legend)
        .label_font((FONT, 15))
        .background_style(WHITE)
        .border_style(IDEAL)
        .draw()?;
    Ok(())
}
