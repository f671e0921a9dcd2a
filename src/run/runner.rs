//! Runs pieces over rayon, while the calling thread hears of their results.

use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError};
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

/// Stops a run when it is dropped. If an observer panics, the scope would otherwise wait for the
/// whole count before it unwinds.
struct StopOnDrop<'a>(&'a RunHandle);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.stop();
    }
}

impl Backend<'_> {
    /// Counts some pieces, and tells `observe` of each that is finished. The first error, of a
    /// piece or of `observe`, stops the run, as cancelling does. Pieces that finish meanwhile are
    /// still observed, so no finished work is lost. `Ok` means that all were.
    pub(super) fn run(
        &self,
        pieces: &[usize],
        observe: impl FnMut(Event) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.run_into(None, pieces, observe)
    }

    /// Counts pieces for a timing. `progress` hears the share that is done.
    ///
    /// The threads gather the results themselves. Waking this thread for each would often cost a
    /// counting thread its core, between two pieces, and that would look like idle time.
    pub(super) fn results(
        &self,
        pieces: &[usize],
        mut progress: impl FnMut(f64),
    ) -> Result<Vec<Finished>, Error> {
        let all = Mutex::new(Vec::with_capacity(pieces.len()));
        self.run_into(Some(&all), pieces, |event| {
            if let Event::Tick(done) = event {
                progress(done);
            }
            Ok(())
        })?;
        Ok(all.into_inner().unwrap())
    }

    /// Counts some pieces. Finished pieces go into `gathered` if there is one, and otherwise to
    /// `observe`.
    fn run_into(
        &self,
        gathered: Option<&Mutex<Vec<Finished>>>,
        pieces: &[usize],
        mut observe: impl FnMut(Event) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.cancel.check()?;
        let run = &RunHandle::default();
        let (sender, receiver) = mpsc::channel();
        let deliver = move |result| match (result, gathered) {
            (Ok(finished), Some(gathered)) => gathered.lock().unwrap().push(finished),
            (result, _) => sender.send(result).expect("the receiver outlives the sender"),
        };
        self.pool.in_place_scope(|scope| {
            scope.spawn(move |_| self.count_all(pieces, run, &deliver));
            let _stop_on_panic = StopOnDrop(run);
            let mut outcome = Ok(());
            let mut last_tick = Instant::now();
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

    fn count_all(
        &self,
        pieces: &[usize],
        run: &RunHandle,
        deliver: &(dyn Fn(Result<Finished, Error>) + Sync),
    ) {
        let going = run.for_piece(0.0);
        let cost = |&piece: &usize| going.check().map(|()| (piece, self.workload.cost(piece)));
        let Ok(costs) = pieces.par_iter().map(cost).collect::<Result<Vec<_>, _>>() else { return };
        let all: f64 = costs.iter().map(|&(_, cost)| cost).sum();
        let mut shares = order::mixed(costs, self.setup.threads);
        shares.iter_mut().for_each(|(_, cost)| *cost /= all);
        let is_symmetric = |piece| self.workload.as_symmetric(piece).is_some();
        let symmetric = Vec::from_iter(shares.extract_if(.., |(piece, _)| is_symmetric(*piece)));
        self.counter.count_all(&Feed::new(run, shares, deliver));
        Feed::new(run, symmetric, deliver).count_each(|piece, handle| self.count(piece, handle));
    }
}
