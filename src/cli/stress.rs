//! `nqueens stress`.

use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use anyhow::{Result, ensure};
use core_affinity::CoreId;
use serde::Serialize;

use super::output::{Format, FormatOption, Records, Stdout};
use super::values::{self, SimdChoice};
use super::{signals, words};
use crate::measure::Processor;
use crate::measure::stress::{Event, ROUND, Stress, Worker};
use crate::run::{self, Backend, Plan};
use crate::work::Resources;
use crate::{Cancel, Count, Error};

pub const EXAMPLES: &str = "Examples:
  nqueens stress --for 10m
  nqueens stress --for 8h --simd avx2 --format json";

/// The lines of throughput in a test, unless that puts them under a second or over a minute apart.
const INTERVALS: u32 = 20;

/// The length of the bar at the first interval's throughput.
const BAR: f64 = 40.0;

/// A broken core would fill the screen. Later wrong answers are only added up.
const MOST_TOLD: usize = 20;

/// Far more than a worker's small boards take.
const WORKER_MEMORY: u64 = 256 << 20;

#[derive(clap::Args)]
pub struct Args {
    /// How long, as 30s, 10m or 1h30m
    #[arg(long = "for", value_name = "TIME", default_value = "1m", value_parser = length, allow_hyphen_values = true)]
    length: Duration,

    /// Workers [default: the usable cores]
    #[arg(short, long, short_alias = 'j', value_name = "N", value_parser = values::threads, allow_negative_numbers = true)]
    threads: Option<u32>,

    /// auto, avx512, avx2, neon or portable
    #[arg(long, value_name = "SET", ignore_case = true, hide_possible_values = true)]
    simd: Option<SimdChoice>,

    #[command(flatten)]
    format: FormatOption,
}

/// In lower case, since `10M` would otherwise be ten months.
fn length(text: &str) -> Result<Duration, &'static str> {
    let length = humantime::parse_duration(&text.trim().to_lowercase()).ok();
    length.filter(|length| !length.is_zero()).ok_or("a time has a unit, as in 30s, 10m or 1h30m")
}

#[derive(Serialize)]
struct WorkerRecord {
    worker: usize,
    /// The system's number for it, unless the worker could not be pinned.
    core: Option<usize>,
    counts: u64,
    errors: u64,
    throughput: Vec<f64>,
}

/// Where a worker counts.
struct Place {
    core: Option<CoreId>,
    pinned: AtomicBool,
}

impl Place {
    fn core(&self) -> Option<usize> {
        self.core.filter(|_| self.pinned.load(Relaxed)).map(|core| core.id)
    }

    fn name(&self, worker: usize) -> String {
        match self.core() {
            Some(core) => format!("core {core} (worker {worker})"),
            None => format!("worker {worker} (not pinned)"),
        }
    }

    fn count(&self, plan: &Plan, shared: &Resources, cancel: &Cancel) -> Result<u128, Error> {
        let resources = Resources { cores: Vec::from_iter(self.core), ..shared.clone() };
        let backend = Backend::new(plan, &resources)?;
        self.pinned.fetch_and(backend.pinned, Relaxed);
        Ok(run::count(&backend, |_| cancel.check())?.0)
    }
}

pub fn run(args: &Args) -> Result<()> {
    let simd = args.simd.and_then(SimdChoice::chosen);
    let resources =
        Resources { threads: Some(1), simd, memory: Some(WORKER_MEMORY), ..Resources::default() };
    let mut plans = Vec::new();
    for (method, n) in ROUND {
        let plan = Plan::new(Count::new(n).method(method).request()?.job());
        Backend::granted_threads(&plan, &resources)?;
        plans.push(plan);
    }
    let asked = Resources { threads: args.threads.map(|n| n as usize), ..Resources::default() };
    let mut cores = Processor::detect().pinning_order.into_iter().cycle();
    let place = |_| Place { core: cores.next(), pinned: AtomicBool::new(true) };
    let places = Vec::from_iter((0..asked.useful_threads()).map(place));

    let (workers, length) = (words::counted(places.len(), "worker"), args.length);
    say!("loading {workers} for {}", humantime::format_duration(length));
    signals::defer();
    let count = |worker: usize, plan: &Plan, cancel: &Cancel| {
        places[worker].count(plan, &resources, cancel)
    };
    test(plans, length, &places, count, args.format.format, &mut Stdout::new())
}

fn test(
    plans: Vec<Plan>,
    length: Duration,
    places: &[Place],
    count: impl Fn(usize, &Plan, &Cancel) -> Result<u128, Error> + Sync,
    format: Format,
    out: &mut impl Write,
) -> Result<()> {
    let interval = (length / INTERVALS).clamp(Duration::from_secs(1), Duration::from_secs(60));
    let workers = vec![Worker::default(); places.len()];
    let mut stress = Stress { plans, length, interval, workers };
    let (mut first_rate, mut told) = (None, 0);
    let ran = stress.run(count, |event| -> Result<()> {
        match event {
            Event::Tick => signals::check()?,
            Event::Wrong { worker, what } if told < MOST_TOLD => {
                say!("nqueens: {} gave a wrong answer at {what}", places[worker].name(worker));
                told += 1;
            }
            Event::Wrong { .. } => {}
            Event::Throughput { after, rate } => {
                let line = throughput_line(after, rate, *first_rate.get_or_insert(rate));
                match format {
                    Format::Text => writeln!(out, "{line}").and_then(|()| out.flush())?,
                    _ => say!("{line}"),
                }
            }
        }
        Ok(())
    });

    let (mut records, mut culprits, mut printed) = (Records::new(format), Vec::new(), Ok(()));
    for (number, (worker, place)) in stress.workers.iter().zip(places).enumerate() {
        let (name, counts, errors) = (place.name(number), worker.counts, worker.errors);
        let throughput = worker.throughput.iter().map(|rate| (rate * 1e3).round() / 1e3).collect();
        let record =
            WorkerRecord { worker: number, core: place.core(), counts, errors, throughput };
        let text = format!("{name}: {counts} counts, {errors} wrong");
        printed = printed.and_then(|()| records.write(out, &text, &record));
        culprits.extend((errors > 0).then_some(name));
    }
    printed = printed.and_then(|()| out.flush());
    if places.iter().any(|place| place.core().is_none()) {
        say!("nqueens: the system did not pin every worker, so a wrong answer may name no core");
    }
    // Neither a stop nor a closed pipe may hide a wrong answer.
    ensure!(culprits.is_empty(), "wrong answers came from {}", culprits.join(", "));
    ran.and(printed.map_err(Into::into))
}

fn throughput_line(after: Duration, rate: f64, first_rate: f64) -> String {
    let (after, share) = (words::duration(after.as_secs_f64()), rate / first_rate);
    let bar = "#".repeat((BAR * share.min(1.1)).round() as usize);
    format!("{after:>9} {rate:9.1} counts/s {:4.0}% {bar}", 100.0 * share)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Method;

    /// Three workers make one round, and `fault` spoils the last one's colour join.
    fn with_fault(fault: fn(u128) -> Result<u128, Error>) -> (Result<()>, String) {
        let plans = [Method::Bitmask, Method::Colour]
            .map(|method| Plan::new(Count::new(8).method(method).request().unwrap().job()));
        let place = |id| Place { core: Some(CoreId { id }), pinned: AtomicBool::new(true) };
        let count = |worker, plan: &Plan, _: &Cancel| {
            let count = Count::new(8).method(plan.job.method).threads(1).run()?;
            if worker == 2 && plan.job.method == Method::Colour { fault(count) } else { Ok(count) }
        };
        let (places, mut out) = ([0, 4, 7].map(place), Vec::new());
        let ran = test(plans.into(), Duration::ZERO, &places, count, Format::Text, &mut out);
        (ran, String::from_utf8(out).unwrap())
    }

    #[test]
    fn a_planted_fault_is_noticed_and_its_core_is_named() {
        let (ran, out) = with_fault(Ok);
        assert!(ran.is_ok() && out.matches("2 counts, 0 wrong").count() == 3, "{out}");
        let faults: [fn(u128) -> _; 2] =
            [|count| Ok(count ^ 1), |_| Err(Error::Miscount("a check failed".into()))];
        for fault in faults {
            let (ran, out) = with_fault(fault);
            assert_eq!(ran.unwrap_err().to_string(), "wrong answers came from core 7 (worker 2)");
            assert!(out.ends_with("2 counts, 0 wrong\ncore 7 (worker 2): 2 counts, 1 wrong\n"));
        }
    }

    #[test]
    fn another_failure_ends_the_test_and_blames_no_core() {
        let (ran, out) = with_fault(|_| Err(Error::Spawn("no".into())));
        assert!(ran.unwrap_err().to_string().contains("threads") && !out.contains("1 wrong"));
    }

    #[test]
    fn a_time_has_a_unit_in_any_case() {
        for text in ["90m", "90M", " 1h 30min ", "1.5h", "5400s"] {
            assert_eq!(length(text), Ok(Duration::from_secs(5400)), "{text}");
        }
        assert!(["", "10", "0s", "-1s", "soon"].iter().all(|text| length(text).is_err()));
    }
}
