//! Checkpoints: text files with a header and a line for each finished piece.
//!
//! A [`Collection`] reads many of them, and has an [`Account`] for each job. That says how far the job
//! has got, audits it, and writes it as one file. [`Saving`] keeps counts that name no checkpoint.
//! `docs/checkpoints.md` describes the format, which every later release reads.

mod account;
mod audit;
mod checksum;
mod collection;
mod defect;
mod destination;
mod disk;
mod header;
mod line;
mod lock;
mod reader;
mod record;
mod rest;
mod saving;
pub(crate) mod single;
mod standing;
pub(crate) mod total;
mod writer;

pub use account::Account;
pub use audit::Audit;
pub use collection::Collection;
pub use destination::Destination;
pub use disk::write_whole;
pub use reader::resembles_checkpoint;
pub use saving::Saving;
pub use total::{Total, Witness};

pub use crate::run::{Origin, Stamp};
