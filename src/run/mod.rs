//! The runner. A method turns a problem into a fixed list of independent pieces, each with an exact
//! subtotal. Threads, progress, stopping, checkpoints, shards and estimates are written here, once.

mod backend;
mod estimate;
mod job;
pub mod journal;
mod ledger;
mod machine;
mod plan;
mod pulse;
mod request;
mod runner;
mod shard;
pub mod survey;

pub use backend::{Backend, Device, Fault, MAX_THREADS, Resources};
pub use estimate::core_seconds;
pub use job::{Job, Method, Problem, ROUTES, Route};
pub use ledger::{Discrepancy, Ledger, Record};
pub use plan::Plan;
pub use pulse::{Meter, Pulse, Stopped};
pub use request::Request;
pub use runner::{Event, count, run};
pub use shard::Shard;
