//! Benchmarks: the statistics of timed runs, the standard run, the comparison of saved results, the
//! stress test, and the description of the machine.

pub mod comparison;
mod cores;
mod machine;
pub mod standard;
mod statistics;
pub mod stress;

pub use machine::{Machine, processor_time};
pub use statistics::{Amdahl, Row, Run, Times};
