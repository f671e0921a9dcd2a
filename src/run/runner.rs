//! Runs pieces over rayon, while the calling thread hears of their results.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::{Backend, Fault, Ledger, Meter, Record};

/// How often the observer gets to draw, to sync, and to stop the run.
const TICK: Duration = Duration::from_millis(50);

pub enum Event {
    Finished(Record),
    /// This share of the run's work is done.
    Tick(f64),
}

/// Counts `pieces`, beginning them in order.
///
/// The first error, of a piece or of `observe`, stops the run. Pieces that finish meanwhile are
/// still observed, so no finished work is lost. `Ok` means that every piece was observed.
pub fn run<E: From<Fault>>(
    backend: &Backend,
    pieces: &[usize],
    mut observe: impl FnMut(Event) -> Result<(), E>,
) -> Result<(), E> {
    let meter = &Meter::default();
    let (sender, receiver) = mpsc::channel();
    backend.pool.in_place_scope(|scope| {
        scope.spawn(move |_| count_all(backend, pieces, meter, sender));
        let (mut outcome, mut last_tick) = (Ok(()), Instant::now());
        loop {
            match receiver.recv_timeout(TICK.saturating_sub(last_tick.elapsed())) {
                Ok(Ok(record)) => outcome = outcome.and(observe(Event::Finished(record))),
                Ok(Err(fault)) => outcome = outcome.and(Err(fault.into())),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return outcome,
            }
            if last_tick.elapsed() >= TICK {
                last_tick = Instant::now();
                outcome = outcome.and_then(|()| observe(Event::Tick(meter.done())));
            }
            if outcome.is_err() {
                meter.stop();
            }
        }
    })
}

/// Counts a whole plan. Returns the answer, and the time that threads spent on it. `tick` hears the
/// share done, and can stop the count.
pub fn count<E: From<Fault>>(
    backend: &Backend,
    mut tick: impl FnMut(f64) -> Result<(), E>,
) -> Result<(u128, Duration), E> {
    let mut ledger = Ledger::new(backend.plan);
    run(backend, &ledger.missing(None), |event| match event {
        Event::Finished(record) => ledger.enter(record).map_err(|error| Fault::from(error).into()),
        Event::Tick(done) => tick(done),
    })?;
    let total = ledger.total(backend.plan).map_err(Fault::from)?;
    Ok((total.expect("every piece was entered"), ledger.busy))
}

fn count_all(
    backend: &Backend,
    pieces: &[usize],
    meter: &Meter,
    results: mpsc::Sender<Result<Record, Fault>>,
) {
    let going = meter.pulse(0.0);
    let cost = |&piece: &usize| going.check().map(|()| backend.plan.cost(piece));
    let Ok(all) = pieces.iter().map(cost).sum::<Result<f64, _>>() else { return };
    // Each thread takes whole pieces while there are any, and only then steals from inside others.
    let next = AtomicUsize::new(0);
    rayon::broadcast(|_| {
        while let (Ok(()), Some(&piece)) = (going.check(), pieces.get(next.fetch_add(1, Relaxed))) {
            let pulse = meter.pulse(backend.plan.cost(piece) / all);
            let result = backend.count(piece, &pulse).map(|subtotal| Record {
                piece,
                subtotal,
                busy: pulse.finish(),
            });
            results.send(result).expect("the receiver outlives the senders");
        }
    });
}
