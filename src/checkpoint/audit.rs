//! Counts some finished pieces again.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use fastrand::Rng;

use super::account::Account;
use super::standing::standing;
use crate::error::Error;
use crate::run::{Backend, Entry, Event, Observer, Origin, Progress, Purpose, Stamp};
use crate::work::Resources;

/// An audit that fails names so many of the pieces that differ.
const MOST_NAMED: usize = 10;

/// An audit in which every piece had the same subtotal again.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Audit {
    /// In ascending order.
    pub pieces: Vec<usize>,
    /// Their share of the work that is done.
    pub share: f64,
    /// The pairs of machine and back end that counted them, and those that counted any piece.
    pub origins: (usize, usize),
}

impl Account {
    /// Counts those of the `named` pieces that are finished, and `random` others that `seed` decides.
    /// The account keeps a line for each. If one differs, that is [`Error::Miscount`].
    pub fn audit(
        &mut self,
        named: &[usize],
        (random, seed): (usize, u64),
        resources: &Resources,
        observer: &mut dyn Observer,
    ) -> Result<Audit, Error> {
        let origins = self.pieces_by_origin();
        let chosen = choose(&origins, named, random, seed);
        let pieces = Vec::from_iter(chosen.iter().copied());
        let entries = self.count_again(&pieces, resources, observer)?;
        self.compare(&entries)?;
        // They are in no file yet. The sort keeps them behind the lines that they confirm.
        self.entries.extend(entries);
        self.entries.sort_by_key(|entry| entry.piece);

        let cost = |pieces: &[usize]| {
            pieces.iter().fold(0.0, |sum, &piece| sum + self.workload.cost(piece))
        };
        let share = cost(&pieces) / cost(&origins.concat()).max(f64::MIN_POSITIVE);
        let reached = origins.iter().filter(|own| own.iter().any(|piece| chosen.contains(piece)));
        Ok(Audit { pieces, share, origins: (reached.count(), origins.len()) })
    }

    /// The finished pieces of each machine and back end. The order does not depend on the names, so
    /// a seed chooses the same pieces of a published record.
    fn pieces_by_origin(&self) -> Vec<Vec<usize>> {
        let mut origins = BTreeMap::<_, Vec<usize>>::new();
        for entry in self.by_piece().filter_map(standing) {
            let origin = entry.stamp.as_ref().map(|stamp| &stamp.origin);
            let origin = origin.map(|origin| (&origin.machine, &origin.backend));
            origins.entry(origin).or_default().push(entry.piece);
        }
        let mut origins = Vec::from_iter(origins.into_values());
        origins.sort();
        origins
    }

    fn count_again(
        &self,
        pieces: &[usize],
        resources: &Resources,
        observer: &mut dyn Observer,
    ) -> Result<Vec<Entry>, Error> {
        let (backend, began) = (Backend::new(&self.workload, resources, observer)?, Instant::now());
        let (origin, mut entries) = (Arc::new(Origin::here(&backend.setup.backend)), Vec::new());
        backend.run(pieces, |event| {
            let stamp = || Some(Stamp::now(&origin, Purpose::Audit));
            match event {
                Event::Finished(piece) => entries.push(Entry::new(piece, Duration::ZERO, stamp())),
                Event::Tick(done) => observer.progress(Progress::new(done, began.elapsed())),
            }
            Ok(())
        })?;
        Ok(entries)
    }

    fn compare(&self, entries: &[Entry]) -> Result<(), Error> {
        let now = entries.iter().map(|entry| (entry.piece, entry.subtotal));
        let now = BTreeMap::from_iter(now);
        let difference = |before: &Entry| {
            let now = now.get(&before.piece).filter(|&&now| now != before.subtotal)?;
            Some(format!("piece {} has {now} here, but {}", before.piece, self.describe(before)))
        };
        let all = Vec::from_iter(self.by_piece().filter_map(standing).filter_map(difference));
        if all.is_empty() {
            return Ok(());
        }
        let named = all[..all.len().min(MOST_NAMED)].join("; ");
        Err(Error::Miscount(format!("{} of {} differ: {named}", all.len(), now.len())))
    }
}

/// The random pieces are taken from each origin in turn, so that a small one is not passed over.
fn choose(origins: &[Vec<usize>], named: &[usize], random: usize, seed: u64) -> BTreeSet<usize> {
    let (mut rng, mut origins) = (Rng::with_seed(seed), origins.to_vec());
    rng.shuffle(&mut origins);
    let (mut chosen, mut turns) = (BTreeSet::new(), Vec::new());
    for mut pieces in origins {
        chosen.extend(pieces.extract_if(.., |piece| named.contains(piece)));
        rng.shuffle(&mut pieces);
        turns.extend(pieces.into_iter().enumerate());
    }
    turns.sort_by_key(|&(turn, _)| turn);
    chosen.extend(turns.into_iter().take(random).map(|(_, piece)| piece));
    chosen
}
