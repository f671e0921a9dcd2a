//! The calls that run a count, or estimate it.

use super::count::Count;
#[cfg(feature = "checkpoint")]
use crate::checkpoint::{self, Saving};
use crate::error::Error;
use crate::run::{Estimate, Notice, Observer, Outcome, Progress, Request, Session, Shards};

/// Every piece of a shard can be counted, but their sum is no answer.
const SHARD_HAS_NO_COUNT: Error =
    Error::Conflict("--shard", "`run`, since a shard has no count; call `run_with`");

impl Count {
    /// Counts, and returns when the count is done.
    ///
    /// # Errors
    ///
    /// Before the counting starts: if an option is out of range, if two cannot work together, or if
    /// the machine cannot do what was asked. After that: if it is cancelled, if a checkpoint or a
    /// GPU fails, or if a check finds a miscount. A count that has been published is always
    /// compared with that.
    pub fn run(&self) -> Result<u128, Error> {
        if self.shards.is_some() {
            return Err(SHARD_HAS_NO_COUNT);
        }
        self.run_with(|_| {})?.count().ok_or(SHARD_HAS_NO_COUNT)
    }

    /// Counts, and says how. `progress` is called on this thread: at the start, about twenty times
    /// a second, and at the end.
    ///
    /// ```
    /// use nqueens::{Count, Method};
    ///
    /// let outcome = Count::new(14).run_with(|progress| println!("{:.0}%", 100.0 * progress.share()))?;
    /// assert_eq!((outcome.count(), outcome.method()), (Some(365_596), Method::Colour));
    /// # Ok::<(), nqueens::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`Count::run`].
    pub fn run_with(&self, progress: impl FnMut(Progress)) -> Result<Outcome, Error> {
        self.run_observed(&mut self.observer(progress))
    }

    /// Predicts the time and the memory of the count, of its shard, or of what its checkpoint lacks.
    /// It samples for up to 3 s at n = 24, and 24 s from n = 28, and writes no file.
    ///
    /// # Errors
    ///
    /// As [`Count::run`].
    pub fn estimate(&self) -> Result<Estimate, Error> {
        self.estimate_with_notices(drop)
    }

    /// Only the observer can stop it.
    pub(crate) fn run_observed(&self, observer: &mut dyn Observer) -> Result<Outcome, Error> {
        let (request, shards) = self.checked()?;
        match &self.checkpoint {
            #[cfg(feature = "checkpoint")]
            Some(path) => checkpoint::run(&request, shards, path, observer),
            _ if shards.is_some() => {
                Err(Error::Conflict("--shard", "a count that has no checkpoint"))
            }
            _ => {
                Session::begin(&request, None, observer)?.run(&request.resources, &mut (), observer)
            }
        }
    }

    /// As [`Count::run_observed`], but `saving` keeps the pieces if no checkpoint was named.
    #[cfg(feature = "checkpoint")]
    pub(crate) fn run_saving(
        &self,
        saving: &mut Saving,
        observer: &mut dyn Observer,
    ) -> Result<Outcome, Error> {
        let request = self.checked()?.0;
        if request.stored { self.run_observed(observer) } else { saving.run(&request, observer) }
    }

    /// Passes the progress on, and stops the count once it is cancelled.
    pub(super) fn observer(&self, mut report: impl FnMut(Progress)) -> impl Observer {
        move |progress: Progress| {
            report(progress);
            self.cancel.check()
        }
    }

    pub(crate) fn estimate_with_notices(
        &self,
        notify: impl FnMut(Notice),
    ) -> Result<Estimate, Error> {
        let ((request, shards), observer) = (self.checked()?, &mut Notices(notify));
        let session = match &self.checkpoint {
            #[cfg(feature = "checkpoint")]
            Some(path) => checkpoint::preview(&request, shards, path, observer)?,
            _ => Session::begin(&request, shards, observer)?,
        };
        Estimate::of(&session, &request.resources, &self.cancel)
    }

    pub(super) fn checked(&self) -> Result<(Request, Option<Shards>), Error> {
        let request = self.request()?;
        request.check()?;
        Ok((request, self.shards.clone().transpose()?))
    }
}

/// An observer of notices alone.
struct Notices<F>(F);

impl<F: FnMut(Notice)> Observer for Notices<F> {
    fn progress(&mut self, _: Progress) -> Result<(), Error> {
        Ok(())
    }

    fn notice(&mut self, notice: Notice) {
        self.0(notice);
    }
}
