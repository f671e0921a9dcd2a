//! Checkpoints: text files with a header and a line for each finished piece.
//!
//! A [`Collection`] reads many of them, and has an [`Account`] for each job. That says how far the job
//! has got, audits it, and writes it as one file. [`Saving`] keeps counts that name no checkpoint.
//! `docs/checkpoints.md` describes the format, which every later release reads.

mod account;
mod audit;
mod belief;
mod checksum;
mod collection;
mod defect;
mod destination;
mod disk;
mod entry;
mod header;
pub(crate) mod join;
mod line;
mod lock;
mod machines;
mod output_kind;
mod pace;
mod reader;
mod record;
mod recount;
mod resume;
mod saved;
mod saving;
mod settle;
mod side;
pub(crate) mod total;
mod writer;

pub use account::Account;
pub use audit::Audit;
pub use collection::Collection;
pub use disk::write_whole;
pub use entry::{Origin, Stamp};
pub use machines::MachineReport;
pub use output_kind::OutputKind;
pub use reader::resembles_checkpoint;
pub use saved::{Forgotten, SavedRuns};
pub use saving::Saving;
pub use total::{SecondCount, Total};
