//! Shares the groups of all pieces in hand among the threads.
//!
//! A batch has a group for each 32 lanes of each colour. Black's counts are kept, each group's in a
//! table, and white's are multiplied by all of them. The tables are what limits the batches in hand.
//! A thread takes the first of these that there is:
//!
//! 1. a group of white whose black is complete, since that leads to free tables;
//! 2. a group of black if a table is free, or else the plan of a batch that will have one;
//! 3. the oldest group of white, or else the plan of a batch that will have one.
//!
//! After the third, the thread holds counts that it cannot multiply yet, and takes only the second
//! kind of work until it can. Both colours are handed out oldest first, so the oldest batch never
//! waits for another.

use std::collections::VecDeque;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError, RwLock};

use super::memory::Allowance;
use crate::colour::math::class::{Colour, Unit};
use crate::colour::pieces::Numbering;
use crate::colour::plan::{self, Begun};
use crate::error::Error;
use crate::work::{Feed, PieceHandle};

/// The work that is scheduled.
pub trait Steps: Sync {
    /// A batch that has been planned.
    type Task: Send + Sync;
    /// The counts of a group of black.
    type Black: Send + Sync;
    /// What one thread keeps to itself.
    type Worker;

    /// Returns the numbers of white's groups and of black's too. Neither is 0.
    fn plan(&self, piece: usize, units: &[Unit]) -> (Self::Task, [usize; 2]);
    /// It may reuse the memory of `spare`.
    fn black(&self, step: Step<Self>, spare: Option<Self::Black>) -> Result<Self::Black, Error>;
    /// Leaves the counts with the worker.
    fn white(&self, step: Step<Self>) -> Result<(), Error>;
    /// The subtotal of those counts.
    fn multiply(&self, step: Step<Self>, black: &[Self::Black]) -> Result<u128, Error>;
}

pub struct Step<'a, S: Steps + ?Sized> {
    pub task: &'a S::Task,
    pub group: usize,
    pub worker: &'a mut S::Worker,
    pub handle: &'a PieceHandle<'a>,
}

struct PieceInHand<'a> {
    number: usize,
    handle: PieceHandle<'a>,
    batches: usize,
    /// The subtotal so far, and the batches that are finished.
    done: Mutex<(u128, usize)>,
}

struct BatchInHand<'a, S: Steps> {
    piece: Arc<PieceInHand<'a>>,
    task: S::Task,
    groups: [usize; 2],
    black: RwLock<Vec<S::Black>>,
    blacks_done: AtomicUsize,
    whites_done: AtomicUsize,
}

impl<S: Steps> BatchInHand<'_, S> {
    fn has_all_black(&self) -> bool {
        self.blacks_done.load(Acquire) == self.groups[1]
    }
}

/// A batch, and one of its groups.
type Group<'a, S> = (Arc<BatchInHand<'a, S>>, usize);

enum Work<'a, S: Steps> {
    Begin(usize, PieceHandle<'a>),
    Plan(Arc<PieceInHand<'a>>, Vec<Unit>),
    Black(Group<'a, S>, Option<S::Black>),
    White(Group<'a, S>),
    Multiply(Group<'a, S>),
}

struct Queues<'a, S: Steps> {
    unplanned: VecDeque<(Arc<PieceInHand<'a>>, Vec<Unit>)>,
    /// For white and for black, the next group of each batch that has any left.
    next: [VecDeque<Group<'a, S>>; 2],
    tables_in_use: usize,
    spare: Vec<S::Black>,
    /// The threads that are at work or hold counts, and so may yet bring more work.
    busy: usize,
    failed: bool,
}

impl<'a, S: Steps> Queues<'a, S> {
    /// The next group of the batch at this index of a colour's queue.
    fn pop(&mut self, colour: Colour, index: usize) -> Option<Group<'a, S>> {
        let queue = &mut self.next[colour as usize];
        let (batch, group) = queue.get_mut(index)?;
        if *group + 1 == batch.groups[colour as usize] {
            return queue.remove(index);
        }
        *group += 1;
        Some((Arc::clone(batch), *group - 1))
    }
}

pub struct Schedule<'a, S: Steps> {
    steps: &'a S,
    feed: &'a Feed<'a>,
    pieces: &'a Numbering,
    allowance: Allowance,
    queues: Mutex<Queues<'a, S>>,
    changed: Condvar,
}

/// Keeps the others from waiting for a thread that has failed or panicked.
struct FailOnDrop<'s, 'a, S: Steps>(&'s Schedule<'a, S>);

impl<S: Steps> Drop for FailOnDrop<'_, '_, S> {
    fn drop(&mut self) {
        self.0.change(|queues| queues.failed = true);
    }
}

impl<'a, S: Steps> Schedule<'a, S> {
    /// `spare` are the tables of an earlier run.
    pub fn new(
        steps: &'a S,
        feed: &'a Feed<'a>,
        pieces: &'a Numbering,
        allowance: Allowance,
        spare: Vec<S::Black>,
    ) -> Self {
        let (unplanned, next, tables_in_use, busy, failed) = Default::default();
        let queues = Queues { unplanned, next, tables_in_use, spare, busy, failed };
        Schedule {
            steps,
            feed,
            pieces,
            allowance,
            queues: Mutex::new(queues),
            changed: Condvar::new(),
        }
    }

    pub fn into_spare(self) -> Vec<S::Black> {
        std::mem::take(&mut self.lock().spare)
    }

    /// One thread's part. It returns when the feed is finished, or the run has failed.
    pub fn work(&self, worker: &mut S::Worker) {
        let (guard, mut held) = (FailOnDrop(self), None);
        self.lock().busy += 1;
        while let Some(work) = self.take(&mut held) {
            if let Err(error) = self.perform(work, worker, &mut held) {
                return self.feed.fail(error);
            }
        }
        std::mem::forget(guard);
    }

    fn lock(&self) -> MutexGuard<'_, Queues<'a, S>> {
        self.queues.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn change(&self, change: impl FnOnce(&mut Queues<'a, S>)) {
        change(&mut self.lock());
        self.changed.notify_all();
    }

    /// `held` is the group of white whose counts the thread has.
    fn take(&self, held: &mut Option<Group<'a, S>>) -> Option<Work<'a, S>> {
        let (mut queues, idle) = (self.lock(), usize::from(held.is_none()));
        queues.busy -= idle;
        while !queues.failed {
            if let Some(work) = self.choose(&mut queues, held) {
                queues.busy += idle;
                return Some(work);
            }
            if queues.busy == 0 {
                self.changed.notify_all();
                break;
            }
            queues = self.changed.wait(queues).unwrap_or_else(PoisonError::into_inner);
        }
        None
    }

    fn choose(
        &self,
        queues: &mut Queues<'a, S>,
        held: &mut Option<Group<'a, S>>,
    ) -> Option<Work<'a, S>> {
        if let Some(group) = held.take_if(|(batch, _)| batch.has_all_black()) {
            return Some(Work::Multiply(group));
        }
        if held.is_some() {
            return self.choose_black(queues);
        }
        let [white, _] = &queues.next;
        if let Some(ready) = white.iter().position(|(batch, _)| batch.has_all_black()) {
            return queues.pop(Colour::White, ready).map(Work::White);
        }
        self.choose_black(queues)
            .or_else(|| queues.pop(Colour::White, 0).map(Work::White))
            .or_else(|| self.choose_plan(queues))
    }

    fn choose_black(&self, queues: &mut Queues<'a, S>) -> Option<Work<'a, S>> {
        // A batch that holds every table must go on, even if it should need more than there are.
        let [_, black] = &queues.next;
        let holds_all = black.front().is_some_and(|&(_, group)| group == queues.tables_in_use);
        if queues.tables_in_use >= self.allowance.tables && !holds_all {
            return None;
        }
        let Some(group) = queues.pop(Colour::Black, 0) else { return self.choose_plan(queues) };
        queues.tables_in_use += 1;
        Some(Work::Black(group, queues.spare.pop()))
    }

    fn choose_plan(&self, queues: &mut Queues<'a, S>) -> Option<Work<'a, S>> {
        match queues.unplanned.pop_front() {
            Some((piece, units)) => Some(Work::Plan(piece, units)),
            None => self.feed.next().map(|(piece, handle)| Work::Begin(piece, handle)),
        }
    }

    fn perform(
        &self,
        work: Work<'a, S>,
        worker: &mut S::Worker,
        held: &mut Option<Group<'a, S>>,
    ) -> Result<(), Error> {
        match work {
            Work::Begin(number, handle) => {
                let (piece, row_sets) = (self.pieces.get(number), self.allowance.row_sets);
                match handle.timed(|| plan::begin(&piece, row_sets, &handle))? {
                    Begun::Done(subtotal) => self.feed.finish(number, subtotal, &handle),
                    Begun::Batches(all) => {
                        let (batches, done) = (all.len(), Mutex::default());
                        let piece = Arc::new(PieceInHand { number, handle, batches, done });
                        let all = all.into_iter().map(|units| (Arc::clone(&piece), units));
                        self.change(|queues| queues.unplanned.extend(all));
                    }
                }
            }
            Work::Plan(piece, units) => {
                piece.handle.check()?;
                let (task, groups) = piece.handle.timed(|| self.steps.plan(piece.number, &units));
                let (black, blacks_done, whites_done) = Default::default();
                let batch =
                    Arc::new(BatchInHand { piece, task, groups, black, blacks_done, whites_done });
                let first = || (Arc::clone(&batch), 0);
                self.change(|queues| queues.next.iter_mut().for_each(|all| all.push_back(first())));
            }
            Work::Black(group, spare) => {
                let black = Self::step(&group, worker, |step| self.steps.black(step, spare))?;
                self.keep_black(&group.0, black);
            }
            Work::White(group) => {
                Self::step(&group, worker, |step| self.steps.white(step))?;
                *held = Some(group);
            }
            Work::Multiply(group) => {
                let multiply =
                    |step: Step<S>| self.steps.multiply(step, &group.0.black.read().unwrap());
                self.add_white(&group.0, Self::step(&group, worker, multiply)?);
            }
        }
        Ok(())
    }

    fn step<R>(
        (batch, group): &Group<S>,
        worker: &mut S::Worker,
        work: impl FnOnce(Step<S>) -> R,
    ) -> R {
        let (task, handle) = (&batch.task, &batch.piece.handle);
        handle.timed(|| work(Step { task, group: *group, worker, handle }))
    }

    fn advance(BatchInHand { piece, groups: [white, black], .. }: &BatchInHand<S>) {
        piece.handle.advance(1.0 / (piece.batches * (white + black)) as f64);
    }

    fn keep_black(&self, batch: &BatchInHand<S>, black: S::Black) {
        Self::advance(batch);
        batch.black.write().unwrap().push(black);
        if batch.blacks_done.fetch_add(1, AcqRel) + 1 == batch.groups[1] {
            self.change(|_| ());
        }
    }

    fn add_white(&self, batch: &BatchInHand<S>, subtotal: u128) {
        Self::advance(batch);
        let PieceInHand { number, handle, batches, done } = &*batch.piece;
        let mut done = done.lock().unwrap();
        done.0 += subtotal;
        if batch.whites_done.fetch_add(1, Relaxed) + 1 < batch.groups[0] {
            return;
        }
        let tables = std::mem::take(&mut *batch.black.write().unwrap());
        self.change(|queues| {
            queues.tables_in_use -= tables.len();
            queues.spare.extend(tables);
        });
        done.1 += 1;
        if done.1 == *batches {
            self.feed.finish(*number, done.0, handle);
        }
    }
}
