//! `nqueens scale`.

mod plot;
mod report;
mod table;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use self::report::{Layout, Report};
use super::options::Tuning;
use super::output::{OutputFile, Stdout};
use super::progress::{Indicator, ProgressOption};
use super::values::{self, List, MethodChoice};
use super::{Usage, notices, signals, words};
use crate::board::published;
use crate::measure::{self, Processor, Run};
use crate::run::{self, Backend, Plan, Request};
use crate::work::{Abilities, Resources};
use crate::{Cancel, Count};

pub const EXAMPLES: &str = "Examples:
  nqueens scale 17 --plot scaling.svg
  nqueens scale 19 -m bitmask -m colour --threads 1,2,4,8 --pin
  nqueens scale 17 --runs 9 --output runs.csv";

#[derive(clap::Args)]
pub struct Args {
    /// The size, from 1 to 32
    #[arg(value_parser = values::size, allow_negative_numbers = true)]
    n: u32,

    /// Thread counts, as 1,2,4 or 1..8
    ///
    /// The default is the powers of two, and the physical and logical core counts.
    #[arg(short, long, short_alias = 'j', value_name = "LIST", value_parser = values::thread_counts, allow_hyphen_values = true)]
    threads: Option<List>,

    /// May be repeated [default: bitmask]
    #[arg(short, long, value_name = "NAME", default_value = "bitmask", value_delimiter = ',')]
    #[arg(ignore_case = true, hide_possible_values = true, hide_default_value = true)]
    method: Vec<MethodChoice>,

    /// Timed runs at each thread count
    #[arg(long, value_name = "R", default_value = "5", value_parser = values::within("a number of runs", 1..=100_000), allow_negative_numbers = true)]
    runs: u32,

    /// Untimed runs before those
    #[arg(long, value_name = "W", default_value = "1", value_parser = values::within("a number of runs", 0..=100_000), allow_negative_numbers = true)]
    warmup: u32,

    /// One worker to a core, physical cores first
    #[arg(long)]
    pin: bool,

    /// Draw speed-up and efficiency
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,

    /// text, json, csv or markdown
    #[arg(
        short,
        long,
        default_value = "text",
        ignore_case = true,
        hide_possible_values = true,
        hide_default_value = true
    )]
    format: Layout,

    /// Also write the rows to a .json, .csv or .md file
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    tuning: Tuning,

    #[command(flatten)]
    progress: ProgressOption,
}

/// One method's runs.
struct Series {
    plan: Plan,
    resources: Resources,
    /// The expected time on one core.
    core_seconds: f64,
    /// For each thread count.
    runs: Vec<Vec<Run>>,
}

pub fn run(args: &Args) -> Result<()> {
    let requests = args.requests()?;
    let output_layout = args.output.as_deref().map(Layout::of_file).transpose()?;
    let is_svg =
        |path: &PathBuf| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("svg"));
    ensure!(
        args.plot.as_ref().is_none_or(is_svg),
        Usage("--plot draws SVG, so its file should end in .svg".into())
    );
    let [plot, output] =
        [&args.plot, &args.output].map(|path| path.as_deref().map(OutputFile::check).transpose());
    let (plot, output) = (plot?, output?);

    let processor = Processor::detect();
    let threads = args.threads.as_ref().map_or_else(
        || processor.thread_counts(),
        |list| list.numbers.iter().map(|&count| count as usize).collect(),
    );
    let threads = Vec::from_iter(BTreeSet::from_iter(threads));
    let mut all = Vec::<Series>::new();
    for mut request in requests {
        if args.pin {
            request.resources.cores.clone_from(&processor.pinning_order);
        }
        let plan = notices::plan(&request)?;
        if all.iter().all(|series| series.plan.job != plan.job) {
            let core_seconds = run::core_seconds(
                &Backend::new(&plan, &request.resources)?,
                1,
                Duration::from_millis(300),
                &Cancel::new(),
            )?;
            all.push(Series {
                plan,
                resources: request.resources,
                core_seconds,
                runs: vec![Vec::new(); threads.len()],
            });
        }
    }

    signals::defer();
    let measured = measure(args, &threads, processor.logical, &mut all);
    // A wrong count spoils all the runs, but a stop spoils only its own round.
    if measured.as_ref().is_err_and(|error| !error.is::<signals::Interrupted>()) {
        return measured;
    }
    let rounds = all.iter().flat_map(|series| &series.runs).map(Vec::len).min().unwrap_or(0);
    if rounds > 0 {
        all.iter_mut().flat_map(|series| &mut series.runs).for_each(|runs| runs.truncate(rounds));
        let rows = all
            .iter()
            .flat_map(|series| measure::rows(series.plan.job.method, &series.runs))
            .collect();
        let report =
            Report { n: args.n, count: all[0].runs[0][0].count, pinned: args.pin, processor, rows };
        // No failure to write one of these may lose the others.
        let plotted = plot.map_or(Ok(()), |file| file.write(plot::draw(&report)?));
        let saved = output
            .zip(output_layout)
            .map_or(Ok(()), |(file, layout)| file.write(report.render(layout, usize::MAX)?));
        let terminal = terminal_size::terminal_size_of(std::io::stdout());
        let room = terminal.map_or(usize::MAX, |(width, _)| width.0.into());
        let printed = Stdout::new().finish_with(&report.render(args.format, room)?);
        report.warnings(threads[threads.len() - 1]).for_each(|warning| say!("nqueens: {warning}"));
        plotted.and(saved).and(printed.map_err(Into::into))?;
    }
    measured.with_context(|| {
        format!("stopped after {rounds} of {}", words::counted(args.runs as usize, "round"))
    })
}

impl Args {
    /// A request for each method. An option that only some of the methods can use goes to those.
    fn requests(&self) -> Result<Vec<Request>> {
        let common = self.tuning.apply(Count::new(self.n)).request()?;
        let can = |choice: &MethodChoice, ability: fn(&Abilities) -> bool| {
            choice.chosen().is_none_or(|method| ability(&method.abilities()))
        };
        let only_others_can = |choice: &MethodChoice, ability: fn(&Abilities) -> bool| {
            !can(choice, ability) && self.method.iter().any(|other| can(other, ability))
        };
        let request = |choice: &MethodChoice| {
            let mut request = Request { method: choice.chosen(), ..common.clone() };
            if only_others_can(choice, Abilities::splits) {
                request.split_rows = None;
            }
            if only_others_can(choice, |can| can.vectors) {
                request.resources.simd = None;
            }
            request.check()?;
            Ok(request)
        };
        self.method.iter().map(request).collect()
    }
}

/// Warms up with the most threads, and then takes all methods and thread counts in turn, round by
/// round, so that drift hits them alike.
fn measure(args: &Args, threads: &[usize], cores: usize, all: &mut [Series]) -> Result<()> {
    let core_seconds: f64 = all.iter().map(|series| series.core_seconds).sum();
    let slowness = |place: usize| 1.0 / threads[place].min(cores) as f64;
    let warm_ups = (0..args.warmup).map(|_| (threads.len() - 1, false));
    let turns =
        warm_ups.chain((0..args.runs).flat_map(|_| (0..threads.len()).map(|place| (place, true))));
    let expected = core_seconds * turns.clone().map(|(place, _)| slowness(place)).sum::<f64>();
    say!(
        "expecting about {} for {}",
        words::duration(expected),
        words::counted(args.runs as usize, "round")
    );

    let mut progress = Indicator::new(args.progress.progress, format!("n = {}", args.n));
    let (mut behind, mut agreed) = (0.0, published::count(args.n, false));
    for (place, timed) in turns {
        for series in &mut *all {
            let share = series.core_seconds * slowness(place) / expected;
            let mut tick = |done: f64| -> Result<()> {
                progress.show_share(behind + share * done);
                Ok(signals::check()?)
            };
            tick(0.0)?;
            let resources = Resources { threads: Some(threads[place]), ..series.resources.clone() };
            let run = measure::time(&series.plan, &resources, tick)?;
            let agreed = *agreed.get_or_insert(run.count);
            ensure!(
                run.count == agreed,
                "a run of {} counted {}, and not {agreed}",
                series.plan.job.method,
                run.count
            );
            series.runs[place].extend(timed.then_some(run));
            behind += share;
        }
    }
    progress.finish();
    Ok(())
}
