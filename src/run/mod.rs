//! The runner. Threads, progress, stopping, checkpoints, shards and estimates are written here,
//! once, for every method in [`methods`].

mod backend;
mod cancel;
#[cfg(feature = "checkpoint")]
pub mod checkpoint;
mod choice;
mod entry;
mod estimate;
mod fresh_start;
mod job;
mod ledger;
mod methods;
mod order;
mod outcome;
mod plan;
mod progress;
mod request;
mod runner;
mod session;
mod shard;

pub use backend::Backend;
pub use cancel::Cancel;
pub use entry::Origin;
pub use estimate::{Estimate, core_seconds, sampling_time};
pub use fresh_start::FreshStart;
pub use job::{Job, Problem};
pub use ledger::Ledger;
pub use methods::Method;
pub use outcome::Outcome;
pub use plan::Plan;
pub use progress::{Notice, Progress};
pub use request::Request;
pub use runner::{Event, count, run};
pub use session::Session;
pub use shard::Shards;
