//! Stopping a count from outside.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::error::Error;

/// Stops counts from any thread. Its clones are the same switch, and it stays thrown.
///
/// See [`Count::cancel_on`](crate::Count::cancel_on).
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// One that has not been used.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes its counts end soon, with [`Error::Cancelled`]. It does not wait for them.
    pub fn cancel(&self) {
        self.0.store(true, Relaxed);
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        if self.0.load(Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }
}
