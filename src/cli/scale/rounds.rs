//! The runs of `nqueens scale`. All counts and thread counts take turns, round by round, so that
//! drift hits them alike.

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use anyhow::{Result, ensure};

use super::args::Args;
use super::results::Series;
use crate::Cancel;
use crate::board::published;
use crate::cli::progress::Indicator;
use crate::cli::{notices, signals, words};
use crate::measure::{self, Processor, Run, standard};
use crate::run::{self, Backend, Plan, Request};
use crate::work::Resources;

/// How long a count is sampled for, to say how long its runs will take.
const SAMPLING: Duration = Duration::from_millis(300);

/// One count on one back end, at each of its thread counts.
struct Subject {
    plan: Plan,
    resources: Resources,
    backend: String,
    /// The expected time of a count on one core.
    core_seconds: f64,
    /// Those that the memory and the cores allow, each once, ascending.
    threads: Vec<usize>,
    /// For each of those.
    runs: Vec<Vec<Run>>,
}

/// One run to come.
#[derive(Clone, Copy)]
struct Turn {
    subject: usize,
    /// Among the subject's thread counts.
    place: usize,
    expected_seconds: f64,
}

pub struct Rounds {
    subjects: Vec<Subject>,
    /// In the standard run, the time for which a run repeats its count.
    run_length: Option<Duration>,
}

impl Rounds {
    pub fn prepare(args: &Args, requests: Vec<Request>, processor: &Processor) -> Result<Self> {
        let (asked, mut subjects) = (args.thread_counts(processor), Vec::<Subject>::new());
        for request in requests {
            let (plan, mut resources) = (notices::plan(&request)?, request.resources);
            if args.pin {
                resources.cores.clone_from(&processor.pinning_order);
            }
            let sampled = Backend::new(&plan, &resources)?;
            let backend = sampled.counter.backend();
            if subjects.iter().any(|other| other.plan.job == plan.job && other.backend == backend) {
                continue;
            }
            let core_seconds = run::core_seconds(&sampled, SAMPLING, &Cancel::new())?;
            drop(sampled);
            let granted =
                |&threads: &usize| Backend::granted_threads(&plan, &with(&resources, threads));
            let threads =
                Vec::from_iter(asked.iter().map(granted).collect::<Result<BTreeSet<_>, _>>()?);
            let runs = vec![Vec::new(); threads.len()];
            subjects.push(Subject { plan, resources, backend, core_seconds, threads, runs });
        }
        let run_length = args.is_standard().then(|| standard::run_length(asked.len()));
        Ok(Rounds { subjects, run_length })
    }

    /// A round, with the fewest threads first.
    fn turns(&self, cores: usize) -> Vec<Turn> {
        let mut turns = Vec::new();
        for (subject, Subject { threads, core_seconds, .. }) in self.subjects.iter().enumerate() {
            turns.extend(threads.iter().enumerate().map(|(place, &threads)| {
                let once = core_seconds / threads.min(cores) as f64;
                let expected_seconds = once.max(self.run_length.unwrap_or_default().as_secs_f64());
                Turn { subject, place, expected_seconds }
            }));
        }
        turns.sort_by_key(|turn| turn.place);
        turns
    }

    /// Warms up with the most threads, and then times the rounds.
    pub fn measure(&mut self, args: &Args, cores: usize) -> Result<()> {
        let round = self.turns(cores);
        let has_most = |turn: &Turn| turn.place + 1 == self.subjects[turn.subject].threads.len();
        let warm_up = Vec::from_iter(round.iter().copied().filter(has_most));
        let turns = (0..args.warmup).flat_map(|_| warm_up.iter().map(|turn| (turn, false)));
        let turns = turns.chain((0..args.runs).flat_map(|_| round.iter().map(|turn| (turn, true))));
        let expected: f64 = turns.clone().map(|(turn, _)| turn.expected_seconds).sum();
        let rounds = words::counted(args.runs as usize, "round");
        say!("expecting about {} for {rounds}", words::duration(expected));

        let mut sizes = Vec::from_iter(self.subjects.iter().map(Subject::size));
        sizes.dedup();
        let label = format!("n = {}", words::ranges(&sizes));
        let mut progress = Indicator::new(args.progress.progress, label);
        let (mut behind, mut counts) = (0.0, HashMap::new());
        for (turn, timed) in turns {
            let (subject, share) =
                (&mut self.subjects[turn.subject], turn.expected_seconds / expected);
            let mut tick = |done: f64| -> Result<()> {
                progress.show_share(behind + share * done);
                Ok(signals::check()?)
            };
            tick(0.0)?;
            let run = subject.time(turn.place, self.run_length, tick)?;
            let (n, method, count) = (subject.size(), subject.plan.job.method, run.count);
            let agreed = *counts.entry(n).or_insert(published::count(n, false).unwrap_or(count));
            ensure!(count == agreed, "a run of {method} counted {count}, and not {agreed}");
            subject.runs[turn.place].extend(timed.then_some(run));
            behind += share;
        }
        progress.finish();
        Ok(())
    }

    /// The number of whole rounds, and their statistics if there are any.
    pub fn finish(self) -> (usize, Vec<Series>) {
        let all_runs = self.subjects.iter().flat_map(|subject| &subject.runs);
        let rounds = all_runs.map(Vec::len).min().unwrap_or(0);
        let series = |Subject { plan, backend, mut runs, .. }| {
            runs.iter_mut().for_each(|runs| runs.truncate(rounds));
            (rounds > 0).then(|| Series { job: plan.job, backend, rows: measure::rows(&runs) })
        };
        (rounds, self.subjects.into_iter().filter_map(series).collect())
    }
}

impl Subject {
    fn size(&self) -> u32 {
        self.plan.job.problem.board.size()
    }

    fn time(
        &self,
        place: usize,
        run_length: Option<Duration>,
        tick: impl FnMut(f64) -> Result<()>,
    ) -> Result<Run> {
        let backend = Backend::new(&self.plan, &with(&self.resources, self.threads[place]))?;
        match run_length {
            Some(length) => {
                let run = standard::time(&backend, length, || signals::check().is_err())?;
                Ok(signals::check().map(|()| run)?)
            }
            None => measure::time(&backend, tick),
        }
    }
}

fn with(resources: &Resources, threads: usize) -> Resources {
    Resources { threads: Some(threads), ..resources.clone() }
}
