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
//!
//! A batch has some units of one piece, or all units of two [twins](Numbering::twin).

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{AcqRel, Acquire};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError, RwLock};

use super::memory::Allowance;
use crate::colour::math::class::{Colour, Unit};
use crate::colour::pieces::Numbering;
use crate::colour::plan::{self, Begun};
use crate::error::Error;
use crate::work::{Feed, PieceHandle};

/// The work that is scheduled.
pub trait Stages: Sync {
    /// A batch that has been planned.
    type Task: Send + Sync;
    /// The counts of a group of black.
    type Black: Send + Sync;
    /// What one thread keeps to itself.
    type Worker;

    /// Plans a batch. Returns the numbers of white's groups and of black's too. Neither is 0.
    fn plan(&self, piece: usize, units: &[Unit]) -> (Self::Task, [usize; 2]);
    /// Counts a group of black, and may reuse the memory of `spare`.
    fn black(&self, stage: Stage<Self>, spare: Option<Self::Black>) -> Result<Self::Black, Error>;
    /// Counts a group of white, and leaves the counts with the worker.
    fn white(&self, stage: Stage<Self>) -> Result<(), Error>;
    /// The subtotal of the worker's counts, over some of the batch's units.
    fn multiply(
        &self,
        stage: Stage<Self>,
        black: &[Self::Black],
        units: Range<usize>,
    ) -> Result<u128, Error>;
}

/// One group of a batch, and the thread that works on it.
pub struct Stage<'a, S: Stages + ?Sized> {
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

/// The pieces of a batch, each with the indexes of its units there.
type Owners<'a> = Vec<(Arc<PieceInHand<'a>>, Range<usize>)>;

struct BatchInHand<'a, S: Stages> {
    owners: Owners<'a>,
    task: S::Task,
    groups: [usize; 2],
    black: RwLock<Vec<S::Black>>,
    blacks_done: AtomicUsize,
    whites_done: AtomicUsize,
}

impl<S: Stages> BatchInHand<'_, S> {
    fn has_all_black(&self) -> bool {
        self.blacks_done.load(Acquire) == self.groups[1]
    }

    /// The work on one group. Twins take turns to have its time counted as theirs.
    fn stage<'s>(&'s self, group: usize, turn: usize, worker: &'s mut S::Worker) -> Stage<'s, S> {
        let handle = &self.owners[turn % self.owners.len()].0.handle;
        Stage { task: &self.task, group, worker, handle }
    }

    /// Reports one more group as done.
    fn advance(&self) {
        let [white, black] = self.groups;
        for (piece, _) in &self.owners {
            piece.handle.advance(1.0 / (piece.batches * (white + black)) as f64);
        }
    }
}

/// A batch, and one of its groups.
type Group<'a, S> = (Arc<BatchInHand<'a, S>>, usize);

enum Work<'a, S: Stages> {
    Begin(usize, PieceHandle<'a>),
    Plan(Owners<'a>, Vec<Unit>),
    Black(Group<'a, S>, Option<S::Black>),
    White(Group<'a, S>),
    Multiply(Group<'a, S>),
}

struct Queues<'a, S: Stages> {
    unplanned: VecDeque<(Owners<'a>, Vec<Unit>)>,
    /// For white and for black, the next group of each batch that has any left.
    next: [VecDeque<Group<'a, S>>; 2],
    tables_in_use: usize,
    spare: Vec<S::Black>,
    /// The threads that are at work or hold counts, and so may yet bring more work.
    busy: usize,
    failed: bool,
}

impl<'a, S: Stages> Queues<'a, S> {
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

pub struct Schedule<'a, S: Stages> {
    stages: &'a S,
    feed: &'a Feed<'a>,
    pieces: &'a Numbering,
    allowance: Allowance,
    queues: Mutex<Queues<'a, S>>,
    changed: Condvar,
}

/// Keeps the others from waiting for a thread that has failed or panicked.
struct FailOnDrop<'s, 'a, S: Stages>(&'s Schedule<'a, S>);

impl<S: Stages> Drop for FailOnDrop<'_, '_, S> {
    fn drop(&mut self) {
        self.0.change(|queues| queues.failed = true);
    }
}

impl<'a, S: Stages> Schedule<'a, S> {
    /// A schedule for the pieces of a feed. It reuses the `spare` tables of an earlier run.
    pub fn new(
        stages: &'a S,
        feed: &'a Feed<'a>,
        pieces: &'a Numbering,
        allowance: Allowance,
        spare: Vec<S::Black>,
    ) -> Self {
        let queues = Queues {
            unplanned: VecDeque::new(),
            next: Default::default(),
            tables_in_use: 0,
            spare,
            busy: 0,
            failed: false,
        };
        Schedule {
            stages,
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

    /// Does one thread's part of the work, until the feed is finished or the run has failed.
    pub fn work(&self, worker: &mut S::Worker) {
        let guard = FailOnDrop(self);
        let mut held = None;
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

    /// Waits for a thread's next work, unless there will be none. `held` is the group of white
    /// whose counts the thread has.
    fn take(&self, held: &mut Option<Group<'a, S>>) -> Option<Work<'a, S>> {
        let mut queues = self.lock();
        let idle = usize::from(held.is_none());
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
            Some((owners, units)) => Some(Work::Plan(owners, units)),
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
            Work::Begin(number, handle) => self.begin(number, handle)?,
            Work::Plan(owners, units) => self.plan(owners, &units)?,
            Work::Black((batch, group), spare) => {
                let stage = batch.stage(group, group + 1, worker);
                let black = stage.handle.timed(|| self.stages.black(stage, spare))?;
                self.keep_black(&batch, black);
            }
            Work::White((batch, group)) => {
                let stage = batch.stage(group, group, worker);
                stage.handle.timed(|| self.stages.white(stage))?;
                *held = Some((batch, group));
            }
            Work::Multiply((batch, group)) => {
                for (turn, (piece, units)) in batch.owners.iter().enumerate() {
                    let stage = batch.stage(group, turn, worker);
                    let black = &batch.black.read().unwrap();
                    let subtotal =
                        piece.handle.timed(|| self.stages.multiply(stage, black, units.clone()))?;
                    piece.done.lock().unwrap().0 += subtotal;
                }
                self.finish_white(&batch);
            }
        }
        Ok(())
    }

    /// Queues the batches of a piece, and of its twin if that is still to come.
    fn begin(&self, number: usize, handle: PieceHandle<'a>) -> Result<(), Error> {
        let twin = self.pieces.twin(number).and_then(|twin| Some((twin, self.feed.take(twin)?)));
        let row_sets = self.allowance.row_sets;
        let mut unplanned = Vec::<(Owners, Vec<Unit>)>::new();
        for (number, handle) in [(number, handle)].into_iter().chain(twin) {
            let piece = self.pieces.get(number);
            let batches = match handle.timed(|| plan::begin(&piece, row_sets, &handle))? {
                Begun::Done(subtotal) => {
                    self.feed.finish(number, subtotal, &handle);
                    continue;
                }
                Begun::Batches(batches) => batches,
            };
            let done = Mutex::default();
            let piece = Arc::new(PieceInHand { number, handle, batches: batches.len(), done });
            for units in batches {
                let is_twins =
                    |owners: &Owners| owners.iter().all(|(owner, _)| owner.number != number);
                match unplanned.last_mut() {
                    Some((owners, all))
                        if is_twins(owners) && all.len() + units.len() <= row_sets =>
                    {
                        owners.push((Arc::clone(&piece), all.len()..all.len() + units.len()));
                        all.extend(units);
                    }
                    _ => unplanned.push((vec![(Arc::clone(&piece), 0..units.len())], units)),
                }
            }
        }
        self.change(|queues| queues.unplanned.extend(unplanned));
        Ok(())
    }

    /// Plans a batch, and queues its groups.
    fn plan(&self, owners: Owners<'a>, units: &[Unit]) -> Result<(), Error> {
        let piece = &owners[0].0;
        piece.handle.check()?;
        let (task, groups) = piece.handle.timed(|| self.stages.plan(piece.number, units));
        let batch = Arc::new(BatchInHand {
            owners,
            task,
            groups,
            black: RwLock::default(),
            blacks_done: AtomicUsize::new(0),
            whites_done: AtomicUsize::new(0),
        });
        let first = || (Arc::clone(&batch), 0);
        self.change(|queues| queues.next.iter_mut().for_each(|all| all.push_back(first())));
        Ok(())
    }

    fn keep_black(&self, batch: &BatchInHand<S>, black: S::Black) {
        batch.advance();
        batch.black.write().unwrap().push(black);
        if batch.blacks_done.fetch_add(1, AcqRel) + 1 == batch.groups[1] {
            self.change(|_| ());
        }
    }

    /// After a batch's last group of white, frees its tables and delivers the pieces that it ends.
    fn finish_white(&self, batch: &BatchInHand<S>) {
        batch.advance();
        // This also makes the other groups' subtotals visible to the thread that is last.
        if batch.whites_done.fetch_add(1, AcqRel) + 1 < batch.groups[0] {
            return;
        }
        let tables = std::mem::take(&mut *batch.black.write().unwrap());
        self.change(|queues| {
            queues.tables_in_use -= tables.len();
            queues.spare.extend(tables);
        });
        for (piece, _) in &batch.owners {
            let (subtotal, finished_batches) = &mut *piece.done.lock().unwrap();
            *finished_batches += 1;
            if *finished_batches == piece.batches {
                self.feed.finish(piece.number, *subtotal, &piece.handle);
            }
        }
    }
}
