//! Loads cores with counts whose answers are known.
//!
//! Each worker makes whole counts alone, on a core of its own, so a wrong answer has one culprit.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use crate::board::published;
use crate::error::Error;
use crate::run::{Cancel, Method, Plan};

/// A worker's round: both fast methods, at an even and an odd size, in a fraction of a second.
pub const ROUND: [(Method, u32); 4] =
    [(Method::Bitmask, 14), (Method::Colour, 16), (Method::Bitmask, 15), (Method::Colour, 17)];

/// How often the observer gets to stop the test.
const TICK: Duration = Duration::from_millis(50);

#[derive(Clone, Debug, Default)]
pub struct Worker {
    pub counts: u64,
    pub errors: u64,
    /// Counts a second, in each interval.
    pub throughput: Vec<f64>,
    /// The counts and the time of the rounds that ended in this interval.
    recent: (usize, Duration),
}

pub enum Event<'a> {
    Tick,
    Wrong {
        worker: usize,
        what: &'a str,
    },
    /// An interval ended this long after the start, with so many counts a second on all workers.
    Throughput {
        after: Duration,
        rate: f64,
    },
}

enum Message {
    /// What was wrong with it, if anything.
    Count(Option<String>),
    /// Its counts, and its time.
    Round(usize, Duration),
    Failed(Error),
}

pub struct Stress {
    /// Of boards with a published count.
    pub plans: Vec<Plan>,
    pub length: Duration,
    pub interval: Duration,
    pub workers: Vec<Worker>,
}

impl Stress {
    /// Has each worker `count` the plans, round by round, until the time is up. The first error of
    /// `observe`, or one of `count` that is not a miscount, ends the test.
    pub fn run<E: From<Error>>(
        &mut self,
        count: impl Fn(usize, &Plan, &Cancel) -> Result<u128, Error> + Sync,
        mut observe: impl FnMut(Event) -> Result<(), E>,
    ) -> Result<(), E> {
        let Stress { ref plans, length, interval, ref mut workers } = *self;
        let (began, cancel, count) = (Instant::now(), &Cancel::new(), &count);
        let (sender, receiver) = mpsc::channel();
        thread::scope(|scope| {
            let mut outcome = (0..workers.len()).try_for_each(|worker| {
                let sender = sender.clone();
                let send = move |message| drop(sender.send((worker, message)));
                let count =
                    move |plan: &Plan| cancel.check().and_then(|()| count(worker, plan, cancel));
                let work = move || work(plans, count, || began.elapsed() < length, send);
                let spawned = thread::Builder::new().spawn_scoped(scope, work);
                spawned.map(drop).map_err(|error| Error::Spawn(error.to_string()).into())
            });
            drop(sender);
            let mut due = interval;
            loop {
                if outcome.is_err() {
                    cancel.cancel();
                }
                let observed = match receiver.recv_timeout(TICK) {
                    Ok((worker, message)) => workers[worker].enter(worker, message, &mut observe),
                    Err(RecvTimeoutError::Timeout) => Ok(()),
                    Err(RecvTimeoutError::Disconnected) => break,
                };
                outcome = outcome.and(observed).and_then(|()| observe(Event::Tick));
                // The last interval waits for the last rounds.
                if began.elapsed() >= due && due + interval / 2 < length {
                    outcome = outcome.and(end_interval(workers, began.elapsed(), &mut observe));
                    due = began.elapsed() + interval;
                }
            }
            outcome.and(end_interval(workers, began.elapsed(), &mut observe))
        })
    }
}

fn work(
    plans: &[Plan],
    count: impl Fn(&Plan) -> Result<u128, Error>,
    time_is_left: impl Fn() -> bool,
    send: impl Fn(Message),
) {
    loop {
        let began = Instant::now();
        for plan in plans {
            let (n, method) = (plan.job.problem.board.size(), plan.job.method);
            let known = published::count(n, false).expect("these boards are small");
            let fault = match count(plan) {
                Ok(count) if count == known => None,
                Ok(count) => Some(format!("it counted {count}, and not {known}")),
                Err(Error::Miscount(why)) => Some(why),
                Err(error) => return send(Message::Failed(error)),
            };
            send(Message::Count(fault.map(|fault| format!("n = {n}, method {method}: {fault}"))));
        }
        send(Message::Round(plans.len(), began.elapsed()));
        if !time_is_left() {
            return;
        }
    }
}

impl Worker {
    fn enter<E: From<Error>>(
        &mut self,
        worker: usize,
        message: Message,
        observe: &mut impl FnMut(Event) -> Result<(), E>,
    ) -> Result<(), E> {
        match message {
            Message::Count(fault) => {
                self.counts += 1;
                self.errors += u64::from(fault.is_some());
                fault.map_or(Ok(()), |what| observe(Event::Wrong { worker, what: &what }))
            }
            Message::Round(counts, time) => {
                self.recent = (self.recent.0 + counts, self.recent.1 + time);
                Ok(())
            }
            Message::Failed(error) => Err(error.into()),
        }
    }
}

/// Counts differ in length, so rates come from whole rounds. An interval goes on until every worker
/// has ended one.
fn end_interval<E>(
    workers: &mut [Worker],
    after: Duration,
    observe: &mut impl FnMut(Event) -> Result<(), E>,
) -> Result<(), E> {
    if workers.iter().any(|worker| worker.recent.0 == 0) {
        return Ok(());
    }
    let mut all = 0.0;
    for worker in workers {
        let (counts, time) = std::mem::take(&mut worker.recent);
        let rate = counts as f64 / time.as_secs_f64();
        worker.throughput.push(rate);
        all += rate;
    }
    observe(Event::Throughput { after, rate: all })
}
