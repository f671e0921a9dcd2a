//! `scale`, `compare` and `stress`, and what they share: statistics, the standard run, the machine's
//! description, tables and plots.

pub mod compare;
mod comparison;
mod cores;
mod describe;
mod format;
mod machine;
mod plot;
pub mod scale;
mod standard;
mod statistics;
pub mod stress;
