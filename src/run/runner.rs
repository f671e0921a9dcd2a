//! Runs pieces over rayon, while the calling thread hears of their results.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::backend::Backend;
use super::ledger::Ledger;
use crate::error::Error;
use crate::work::{Feed, Finished, RunHandle};

/// How often the observer gets to draw, to sync, and to stop the run.
const TICK: Duration = Duration::from_millis(50);

pub enum Event {
    Finished(Finished),
    /// This share of the run's work is done.
    Tick(f64),
}

/// If an observer panics, the scope would otherwise wait for the whole count before it unwinds.
struct StopOnDrop<'a>(&'a RunHandle);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.stop();
    }
}

/// Counts `pieces`, beginning them in order.
///
/// The first error, of a piece or of `observe`, stops the run. Pieces that finish meanwhile are
/// still observed, so no finished work is lost. `Ok` means that every piece was observed.
pub fn run<E: From<Error>>(
    backend: &Backend,
    pieces: &[usize],
    mut observe: impl FnMut(Event) -> Result<(), E>,
) -> Result<(), E> {
    let run = &RunHandle::default();
    let (sender, receiver) = mpsc::channel();
    backend.pool.in_place_scope(|scope| {
        scope.spawn(move |_| count_all(backend, pieces, run, sender));
        let _stop_on_panic = StopOnDrop(run);
        let (mut outcome, mut last_tick) = (Ok(()), Instant::now());
        loop {
            match receiver.recv_timeout(TICK.saturating_sub(last_tick.elapsed())) {
                Ok(Ok(finished)) => outcome = outcome.and(observe(Event::Finished(finished))),
                Ok(Err(error)) => outcome = outcome.and(Err(error.into())),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return outcome,
            }
            if last_tick.elapsed() >= TICK {
                last_tick = Instant::now();
                outcome = outcome.and_then(|()| observe(Event::Tick(run.done())));
            }
            if outcome.is_err() {
                run.stop();
            }
        }
    })
}

/// Counts a whole workload. Returns the answer, and the time that threads spent on it. `tick` hears the
/// share done, and can stop the count.
pub fn count<E: From<Error>>(
    backend: &Backend,
    mut tick: impl FnMut(f64) -> Result<(), E>,
) -> Result<(u128, Duration), E> {
    let mut ledger = Ledger::new(backend.workload);
    run(backend, &ledger.missing(None), |event| match event {
        Event::Finished(finished) => Ok(ledger.enter(finished)?),
        Event::Tick(done) => tick(done),
    })?;
    Ok((ledger.total(backend.workload)?.0, ledger.busy))
}

fn count_all(
    backend: &Backend,
    pieces: &[usize],
    run: &RunHandle,
    results: mpsc::Sender<Result<Finished, Error>>,
) {
    let going = run.for_piece(0.0);
    let cost = |&piece: &usize| going.check().map(|()| (piece, backend.workload.cost(piece)));
    let Ok(costs) = pieces.par_iter().map(cost).collect::<Result<Vec<_>, _>>() else { return };
    let all: f64 = costs.iter().map(|&(_, cost)| cost).sum();
    let shares = costs.into_iter().map(|(piece, cost)| (piece, cost / all));
    let (own, symmetric): (Vec<_>, Vec<_>) =
        shares.partition(|&(piece, _)| backend.workload.as_symmetric(piece).is_none());
    let deliver = |result| results.send(result).expect("the receiver outlives the senders");
    backend.counter.count_all(&Feed::new(run, &own, &deliver));
    Feed::new(run, &symmetric, &deliver).count_each(|piece, handle| backend.count(piece, handle));
}
