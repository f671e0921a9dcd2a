//! Benchmarks: timed runs and their statistics, the standard run, the comparison of saved results,
//! the stress test, and the description of the machine.

pub mod comparison;
mod processor;
pub mod standard;
mod statistics;
pub mod stress;
mod system;
mod timing;

pub use processor::Processor;
pub use statistics::{Amdahl, Row, Times, rows};
pub use system::System;
pub use timing::{Run, time};
