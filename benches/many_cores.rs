//! Simulates how well the real schedulers keep up to 256 threads at work, on any machine.
//!
//! `cargo bench --bench many_cores` prints a table, and with `-- FILE.svg` it also draws a plot.

use std::error::Error;
use std::time::Duration;

use nqueens::{Count, Method};
use plotters::prelude::*;

const THREADS: [usize; 4] = [2, 16, 64, 256];
const MEMORY_FOR_A_THREAD: u64 = 256 << 20;

/// Shorter runs would have steps that are too short to sleep through.
const LENGTH: Duration = Duration::from_secs(15);

/// About the time of n = 28 on one core.
const CORE_SECONDS_OF_28: usize = 2_400_000;

struct Case {
    name: &'static str,
    colour: RGBColor,
    count: fn(usize) -> Count,
}

const CASES: [Case; 3] = [
    Case { name: "colour join, n = 24", colour: RGBColor(0, 114, 178), count: |_| Count::new(24) },
    Case {
        name: "colour join, ten minutes of n = 28",
        colour: RGBColor(213, 94, 0),
        count: |threads| Count::new(28).shard(1, (CORE_SECONDS_OF_28 / (600 * threads)) as u32),
    },
    Case {
        name: "bitmask search, n = 19",
        colour: RGBColor(0, 158, 115),
        count: |_| Count::new(19).method(Method::Bitmask),
    },
];

/// In percent of what so many threads would do, each at its full speed.
fn efficiency(case: &Case, threads: usize) -> f64 {
    let count = (case.count)(threads).threads(threads).memory(MEMORY_FOR_A_THREAD * threads as u64);
    let run = count.simulate(LENGTH).unwrap();
    let [busy, speed] = [run.busy, run.thread_speed].map(|share| 100.0 * share);
    let efficiency = busy * run.thread_speed;
    println!(
        "{:34} {:3} of {threads:3} threads, busy {busy:5.1}%, speed {speed:5.1}%, efficiency {efficiency:5.1}%",
        case.name, run.threads
    );
    efficiency
}

fn plot(file: &str, results: &[[f64; THREADS.len()]]) -> Result<(), Box<dyn Error>> {
    let area = SVGBackend::new(file, (640, 360)).into_drawing_area();
    area.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&area)
        .caption("Simulated efficiency, with 256 MiB for each thread", ("sans-serif", 20))
        .margin(16)
        .x_label_area_size(44)
        .y_label_area_size(56)
        .build_cartesian_2d(1..8i32, 60.0..100.0)?;
    chart
        .configure_mesh()
        .max_light_lines(0)
        .label_style(("sans-serif", 15))
        .x_desc("threads, which sleep in place of counting")
        .x_label_formatter(&|&power| (1u32 << power).to_string())
        .y_desc("efficiency")
        .y_labels(5)
        .y_label_formatter(&|percent| format!("{percent}%"))
        .draw()?;
    for (case, percents) in CASES.iter().zip(results) {
        let points = THREADS.map(|threads| threads.ilog2() as i32).into_iter().zip(*percents);
        let style = case.colour.filled().stroke_width(2);
        chart
            .draw_series(LineSeries::new(points, style).point_size(3))?
            .label(case.name)
            .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style));
    }
    let mut legend = chart.configure_series_labels();
    legend.position(SeriesLabelPosition::LowerRight).label_font(("sans-serif", 15));
    legend.background_style(WHITE).draw()?;
    Ok(area.present()?)
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(std::env::args());
    // As a test, it only shows that it runs.
    if !arguments.contains(&"--bench".into()) || arguments.contains(&"--test".into()) {
        println!("{:?}", Count::new(20).threads(8).simulate(LENGTH / 30)?);
        return Ok(());
    }
    let results = CASES.each_ref().map(|case| THREADS.map(|threads| efficiency(case, threads)));
    let file = arguments.iter().find(|argument| argument.ends_with(".svg"));
    file.map_or(Ok(()), |file| plot(file, &results))
}
