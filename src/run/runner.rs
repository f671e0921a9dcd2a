//! Runs pieces over rayon, while the calling thread hears of their results.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::backend::Backend;
use super::order;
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

impl Backend<'_> {
    /// The first error, of a piece or of `observe`, stops the run, as cancelling does. Pieces that
    /// finish meanwhile are still observed, so no finished work is lost. `Ok` means that all were.
    pub fn run(
        &self,
        pieces: &[usize],
        mut observe: impl FnMut(Event) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.cancel.check()?;
        let run = &RunHandle::default();
        let (sender, receiver) = mpsc::channel();
        self.pool.in_place_scope(|scope| {
            scope.spawn(move |_| self.count_all(pieces, run, sender));
            let _stop_on_panic = StopOnDrop(run);
            let (mut outcome, mut last_tick) = (Ok(()), Instant::now());
            loop {
                match receiver.recv_timeout(TICK.saturating_sub(last_tick.elapsed())) {
                    Ok(piece) => {
                        outcome = outcome.and(piece.map(Event::Finished).and_then(&mut observe))
                    }
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => return outcome,
                }
                if last_tick.elapsed() >= TICK {
                    last_tick = Instant::now();
                    outcome = outcome
                        .and_then(|()| observe(Event::Tick(run.done())).and(self.cancel.check()));
                }
                if outcome.is_err() {
                    run.stop();
                }
            }
        })
    }

    /// For pieces that are not stored. `progress` hears the share that is done.
    pub(super) fn results(
        &self,
        pieces: &[usize],
        mut progress: impl FnMut(f64),
    ) -> Result<Vec<Finished>, Error> {
        let mut all = Vec::new();
        self.run(pieces, |event| {
            match event {
                Event::Finished(finished) => all.push(finished),
                Event::Tick(done) => progress(done),
            }
            Ok(())
        })?;
        Ok(all)
    }

    fn count_all(
        &self,
        pieces: &[usize],
        run: &RunHandle,
        results: Sender<Result<Finished, Error>>,
    ) {
        let going = run.for_piece(0.0);
        let cost = |&piece: &usize| going.check().map(|()| (piece, self.workload.cost(piece)));
        let Ok(costs) = pieces.par_iter().map(cost).collect::<Result<Vec<_>, _>>() else { return };
        let all: f64 = costs.iter().map(|&(_, cost)| cost).sum();
        let shares = order::mixed(costs, self.setup.threads)
            .into_iter()
            .map(|(piece, cost)| (piece, cost / all));
        let (own, symmetric): (Vec<_>, Vec<_>) =
            shares.partition(|&(piece, _)| self.workload.as_symmetric(piece).is_none());
        let deliver = |result| results.send(result).expect("the receiver outlives the senders");
        self.counter.count_all(&Feed::new(run, &own, &deliver));
        Feed::new(run, &symmetric, &deliver).count_each(|piece, handle| self.count(piece, handle));
    }
}
