//! The runs of `nqueens scale`. All counts and thread counts take turns, round by round, so that
//! drift hits them alike.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use anyhow::Result;
use nqueens::{Count, Error, Observer, Progress, Resources, Timer};

use super::args::Args;
use super::results::{Row, Run, Series};
use crate::bench::comparison::Key;
use crate::bench::machine::{Machine, processor_time};
use crate::bench::standard;
use crate::output::watch::{Notices, Watch};
use crate::output::words;
use crate::signals;

/// One series at one thread count.
struct Turn {
    series: usize,
    resources: Resources,
    /// Whether no turn of its series has more threads.
    warms_up: bool,
    expected_seconds: f64,
    row: Row,
}

pub struct Rounds {
    /// Their rows are still empty.
    series: Vec<(Series, Timer)>,
    /// A round, with the fewest threads first.
    turns: Vec<Turn>,
    /// In the standard run, the time for which a run repeats its count.
    run_length: Option<Duration>,
}

impl Rounds {
    pub fn prepare(args: &Args, counts: &[(Count, Resources)], machine: &Machine) -> Result<Self> {
        let asked = args.thread_counts(machine);
        let run_length = args.is_standard().then(|| standard::run_length(asked.len()));
        let cores = if args.pin { &machine.cores.pinning_order[..] } else { &[] };
        let (mut series, mut turns) = (Vec::<(Series, Timer)>::new(), Vec::new());
        for (count, resources) in counts {
            let timer = Timer::new(count, &mut Notices("scale"))?;
            let (job, backend) = (*timer.job(), timer.granted(resources)?.0);
            let work = Key { n: job.problem.board.size(), method: job.method.to_string(), backend };
            if series.iter().any(|(old, _)| old.work == work) {
                continue;
            }
            let on = |threads| Resources {
                threads: Some(threads),
                cores: cores.into(),
                ..resources.clone()
            };
            let granted = asked.iter().map(|&threads| Ok(timer.granted(&on(threads))?.1));
            let granted = granted.collect::<Result<BTreeSet<_>>>()?;
            let core_seconds = timer.core_seconds(resources)?;
            turns.extend(granted.iter().map(|&threads| {
                Turn {
                    series: series.len(),
                    resources: on(threads),
                    warms_up: granted.last() == Some(&threads),
                    expected_seconds: (core_seconds / threads.min(machine.cores.logical) as f64)
                        .max(run_length.unwrap_or_default().as_secs_f64()),
                    row: Row { threads, ..Row::default() },
                }
            }));
            series.push((Series { work, split_rows: job.split_rows(), rows: Vec::new() }, timer));
        }
        turns.sort_by_key(|turn| turn.row.threads);
        Ok(Rounds { series, turns, run_length })
    }

    /// Warms up with the most threads, and then times the rounds.
    pub fn measure(&mut self, args: &Args) -> Result<()> {
        let times = |turn: &Turn| f64::from(args.runs + args.warmup * u32::from(turn.warms_up));
        let expected: f64 = self.turns.iter().map(|it| times(it) * it.expected_seconds).sum();
        let rounds = words::counted(args.runs as usize, "round");
        let label = format!("n = {}", words::ranges(&args.sizes()));
        let (mut watch, began, mut behind) =
            (Watch::new(args.progress.progress, label), Instant::now(), 0.0);
        say!("expecting about {} for {rounds}", words::duration(expected));
        for timed in (0..args.warmup + args.runs).map(|round| round >= args.warmup) {
            for turn in self.turns.iter_mut().filter(|turn| timed || turn.warms_up) {
                let (timer, share) =
                    (&self.series[turn.series].1, turn.expected_seconds / expected);
                let mut show = |done: f64| {
                    watch.progress(Progress::new(behind + share * done, began.elapsed()))
                };
                show(0.0);
                let run = match self.run_length {
                    Some(length) => repeat(timer, &turn.resources, length),
                    None => {
                        timer.time(&turn.resources, show).map(|timed| Run { timed, waiting: 0.0 })
                    }
                };
                if !matches!(run, Err(Error::Miscount(_))) {
                    signals::check()?;
                }
                turn.row.runs.extend(Some(run?).filter(|_| timed));
                behind += share;
            }
        }
        watch.finish(Ok(()), false)
    }

    /// The number of whole rounds, and their runs.
    pub fn finish(self) -> (usize, Vec<Series>) {
        let rounds = self.turns.iter().map(|turn| turn.row.runs.len()).min().unwrap_or(0);
        let mut series = Vec::from_iter(self.series.into_iter().map(|(series, _)| series));
        for mut turn in self.turns {
            turn.row.runs.truncate(rounds);
            series[turn.series].rows.push(turn.row);
        }
        (rounds, series)
    }
}

/// A steady load from another program shows only in the time for which the threads had no core.
fn repeat(timer: &Timer, resources: &Resources, length: Duration) -> Result<Run, Error> {
    let (before, run) = (processor_time(), timer.repeat(resources, length)?);
    let used = before.zip(processor_time()).map(|(before, after)| after.saturating_sub(before));
    let waiting = used.map_or(0.0, |used| (1.0 - used.div_duration_f64(run.busy)).max(0.0));
    Ok(Run { timed: run, waiting })
}
