//! Checkpoints: append-only text files with a header and a line for each finished piece.

mod collection;
mod defect;
mod format;
mod reader;
mod resume;
mod writer;

pub use collection::{Account, Collection};
pub use resume::{preview, resume};
