//! Checkpoints: append-only text files with a header and a line for each finished piece.
//! `docs/checkpoints.md` describes the format, and every later release must read it.

mod account;
mod checksum;
mod collection;
mod defect;
mod disk;
mod header;
mod line;
mod lock;
mod reader;
mod resume;
mod whole;
mod writer;

pub use account::Account;
pub use collection::Collection;
pub use line::date;
pub use reader::resembles_checkpoint;
pub use resume::{preview, resume, resume_account};
pub use whole::{record_text, save_in};
