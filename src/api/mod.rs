//! The calls of the library. The command is their first user.

mod count;
mod listing;
#[cfg(feature = "checkpoint")]
mod merge;
mod running;
mod squares;
#[cfg(feature = "checkpoint")]
mod unique;

pub use count::Count;
#[cfg(feature = "checkpoint")]
pub use merge::merge;
