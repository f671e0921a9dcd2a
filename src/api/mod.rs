//! The calls of the library. The command is their first user.

mod count;
#[cfg(feature = "checkpoint")]
mod merge;
mod running;

pub use count::Count;
#[cfg(feature = "checkpoint")]
pub use merge::merge;
