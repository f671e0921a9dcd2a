//! Checkpoints: append-only text files with a header and a line for each finished piece.
//! `docs/checkpoints.md` describes the format, and every later release must read it.

mod account;
mod audit;
mod checksum;
mod collection;
mod defect;
mod disk;
mod finding;
mod header;
mod line;
mod lock;
mod reader;
mod record;
mod rest;
mod saving;
mod single;
mod total;
mod writer;

pub use account::Account;
pub use audit::Audit;
pub use collection::Collection;
pub use disk::{sync, write_whole};
pub use line::date;
pub use reader::resembles_checkpoint;
pub use record::Hosts;
pub use saving::Saving;
pub use single::{preview, run};
pub use total::{Total, Witness};
