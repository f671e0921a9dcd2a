//! Memory that is used again. Fresh memory would cost a page fault for every 4 KiB.

use std::ops::{Deref, DerefMut};
use std::sync::Mutex;

/// It never holds more values than have been on loan at once.
pub struct Pool<T>(Mutex<Vec<T>>);

impl<T> Pool<T> {
    pub fn new() -> Self {
        Pool(Mutex::default())
    }

    /// A value as it was last left, or else a new one.
    pub fn lend<E>(&self, make: impl FnOnce() -> Result<T, E>) -> Result<Loan<'_, T>, E> {
        let spare = self.0.lock().unwrap().pop();
        Ok(Loan { value: Some(spare.map_or_else(make, Ok)?), pool: self })
    }
}

/// A value that goes back to its pool when this is dropped.
pub struct Loan<'a, T> {
    value: Option<T>,
    pool: &'a Pool<T>,
}

impl<T> Deref for Loan<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.value.as_ref().expect("it is taken only on drop")
    }
}

impl<T> DerefMut for Loan<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        self.value.as_mut().expect("it is taken only on drop")
    }
}

impl<T> Drop for Loan<'_, T> {
    fn drop(&mut self) {
        self.pool.0.lock().unwrap().extend(self.value.take());
    }
}
