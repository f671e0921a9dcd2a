//! Lists that threads share: built when first needed, and kept while there is memory for them.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, Weak};

use crate::work::Stopped;

/// Something whose memory counts against the limit.
pub trait HeapSize {
    fn bytes(&self) -> usize;
}

/// The bytes that all shelves together may still take.
pub type Budget = Arc<AtomicUsize>;

/// Numbered lists. Nothing is evicted: pieces ask for the lists of a shelf in a cycle, where
/// keeping the first that fit is better than keeping the latest.
pub struct Shelf<T: HeapSize> {
    slots: Vec<Mutex<Option<Arc<T>>>>,
    budget: Budget,
}

impl<T: HeapSize> Shelf<T> {
    pub fn new(slots: usize, budget: &Budget) -> Self {
        Shelf { slots: (0..slots).map(|_| Mutex::default()).collect(), budget: Arc::clone(budget) }
    }

    /// The lists with these numbers. Threads that want the same ones share the building.
    pub fn fetch(
        &self,
        numbers: &[usize],
        build: impl Fn(usize) -> Result<T, Stopped>,
    ) -> Result<Vec<Arc<T>>, Stopped> {
        let take = |number: usize, mut slot: MutexGuard<Option<Arc<T>>>| {
            if let Some(list) = &*slot {
                return Ok(Arc::clone(list));
            }
            let list = Arc::new(build(number)?);
            if self
                .budget
                .fetch_update(Relaxed, Relaxed, |free| free.checked_sub(list.bytes()))
                .is_ok()
            {
                *slot = Some(Arc::clone(&list));
            }
            Ok(list)
        };
        let unclaimed = |&number: &usize| {
            self.slots[number].try_lock().ok().map(|slot| take(number, slot)).transpose()
        };
        let at_once = numbers.iter().map(unclaimed).collect::<Result<Vec<_>, _>>()?;
        let or_wait = |(list, &number): (Option<Arc<T>>, &usize)| match list {
            Some(list) => Ok(list),
            None => take(number, self.slots[number].lock().unwrap()),
        };
        at_once.into_iter().zip(numbers).map(or_wait).collect()
    }
}

impl<T: HeapSize> Drop for Shelf<T> {
    fn drop(&mut self) {
        let kept = self.slots.drain(..).filter_map(|slot| slot.into_inner().ok().flatten());
        self.budget.fetch_add(kept.map(|list| list.bytes()).sum(), Relaxed);
    }
}

/// Values by key, of which only those in use and the newest stay alive. Pieces are taken in order,
/// so an older value is not needed again.
pub struct Current<T> {
    state: Mutex<Kept<T>>,
}

struct Kept<T> {
    alive: Vec<(usize, Weak<T>)>,
    newest: Option<Arc<T>>,
}

impl<T> Default for Current<T> {
    fn default() -> Self {
        Current { state: Mutex::new(Kept { alive: Vec::new(), newest: None }) }
    }
}

impl<T> Current<T> {
    pub fn get(&self, key: usize, make: impl FnOnce() -> T) -> Arc<T> {
        let Kept { alive, newest } = &mut *self.state.lock().unwrap();
        alive.retain(|(_, value)| value.strong_count() > 0);
        alive
            .iter()
            .find(|(own, _)| *own == key)
            .and_then(|(_, value)| value.upgrade())
            .unwrap_or_else(|| {
                let value = Arc::new(make());
                alive.push((key, Arc::downgrade(&value)));
                Arc::clone(newest.insert(value))
            })
    }
}
