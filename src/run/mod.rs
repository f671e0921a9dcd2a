//! The runner. Threads, progress, stopping, shards and estimates are written here,
//! once, for every method in [`methods`].

mod backend;
mod basis;
mod choice;
mod count;
mod entry;
mod estimate;
mod job;
mod ledger;
mod methods;
mod order;
mod outcome;
mod progress;
mod runner;
mod session;
mod shard;
mod simulation;
mod timer;
mod white_rows;
mod workload;

pub use backend::Backend;
pub use basis::Basis;
pub use count::Count;
pub use entry::{Entry, Origin, Purpose, Stamp};
pub use estimate::Estimate;
pub use job::{Job, Problem};
pub use ledger::Ledger;
pub use methods::Method;
pub use outcome::Outcome;
pub use progress::{Notice, Observer, Progress};
pub use runner::Event;
pub use session::{Session, Store};
pub use shard::{Shards, shard_of};
pub use simulation::Simulation;
pub use timer::{TimedRun, Timer};
pub use workload::Workload;
