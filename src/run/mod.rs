//! The runner. Threads, progress, stopping, shards and estimates are written here,
//! once, for every method in [`methods`].

mod backend;
mod basis;
mod cancel;
mod choice;
mod entry;
mod estimate;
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
pub use basis::Basis;
pub use cancel::Cancel;
pub use entry::{Entry, Origin, Purpose, Stamp};
pub use estimate::{Estimate, core_seconds, sampling_time};
pub use job::{Job, Problem};
pub use ledger::{Ledger, Record};
pub use methods::Method;
pub use outcome::Outcome;
pub use plan::Plan;
pub use progress::{Notice, Observer, Progress};
pub use request::Request;
pub use runner::{Event, count, run};
pub use session::{Session, Store};
pub use shard::{Shards, shard_of};
