//! The runs of `nqueens scale`. All counts and thread counts take turns, round by round, so that
//! drift hits them alike.

use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::Result;

use super::args::Args;
use super::results::Series;
use super::workload::Workload;
use crate::Count;
use crate::cli::progress::Indicator;
use crate::cli::{signals, words};
use crate::measure::{Machine, Row, Run, standard};

/// One workload at one thread count.
struct Turn {
    workload: usize,
    threads: usize,
    /// Whether no turn of its workload has more threads.
    warms_up: bool,
    expected_seconds: f64,
    runs: Vec<Run>,
}

pub struct Rounds {
    workloads: Vec<Workload>,
    /// A round, with the fewest threads first.
    turns: Vec<Turn>,
    /// In the standard run, the time for which a run repeats its count.
    run_length: Option<Duration>,
}

impl Rounds {
    pub fn prepare(args: &Args, counts: &[Count], machine: &Machine) -> Result<Self> {
        let asked = args.thread_counts(machine);
        let run_length = args.is_standard().then(|| standard::run_length(asked.len()));
        let (mut workloads, mut turns) = (Vec::<Workload>::new(), Vec::new());
        for count in counts {
            let new = Workload::new(count)?;
            let name = |it: &Workload| (it.n, it.method, it.backend.clone());
            if workloads.iter().any(|old| name(old) == name(&new)) {
                continue;
            }
            let granted = asked.iter().map(|&threads| new.granted_threads(threads));
            let granted = granted.collect::<Result<BTreeSet<_>, _>>()?;
            let core_seconds = new.core_seconds()?;
            turns.extend(granted.iter().map(|&threads| {
                Turn {
                    workload: workloads.len(),
                    threads,
                    warms_up: granted.last() == Some(&threads),
                    expected_seconds: (core_seconds / threads.min(machine.cores.logical) as f64)
                        .max(run_length.unwrap_or_default().as_secs_f64()),
                    runs: Vec::new(),
                }
            }));
            workloads.push(new);
        }
        turns.sort_by_key(|turn| turn.threads);
        Ok(Rounds { workloads, turns, run_length })
    }

    /// Warms up with the most threads, and then times the rounds.
    pub fn measure(&mut self, args: &Args, machine: &Machine) -> Result<()> {
        let times = |turn: &Turn| f64::from(args.runs + args.warmup * u32::from(turn.warms_up));
        let expected: f64 = self.turns.iter().map(|it| times(it) * it.expected_seconds).sum();
        let rounds = words::counted(args.runs as usize, "round");
        say!("expecting about {} for {rounds}", words::duration(expected));

        let label = format!("n = {}", words::ranges(&args.sizes()));
        let (mut progress, mut behind) = (Indicator::new(args.progress.progress, label), 0.0);
        let cores = if args.pin { &machine.cores.pinning_order[..] } else { &[] };
        for timed in (0..args.warmup + args.runs).map(|round| round >= args.warmup) {
            for turn in self.turns.iter_mut().filter(|turn| timed || turn.warms_up) {
                let (work, share) =
                    (&self.workloads[turn.workload], turn.expected_seconds / expected);
                let mut tick = |done: f64| -> Result<()> {
                    progress.show_share(behind + share * done);
                    Ok(signals::check()?)
                };
                tick(0.0)?;
                let stopped = || signals::check().is_err();
                let run = match self.run_length {
                    Some(length) => work.repeat(turn.threads, cores, length, stopped)?,
                    None => work.time(turn.threads, cores, tick)?,
                };
                signals::check()?;
                turn.runs.extend(timed.then_some(run));
                behind += share;
            }
        }
        progress.finish();
        Ok(())
    }

    /// The number of whole rounds, and their statistics if there are any.
    pub fn finish(self) -> (usize, Vec<Series>) {
        let rounds = self.turns.iter().map(|turn| turn.runs.len()).min().unwrap_or(0);
        let series = self.workloads.into_iter().map(|work| Series { work, rows: Vec::new() });
        let mut series = Vec::from_iter(series);
        for turn in self.turns.iter().filter(|_| rounds > 0) {
            let rows = &mut series[turn.workload].rows;
            rows.push(Row::new(turn.threads, turn.runs[..rounds].into(), rows.first()));
        }
        (rounds, series)
    }
}
