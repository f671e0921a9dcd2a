//! Tests of the real binary.

mod checkpoint;
mod count;
mod docs;
#[cfg(target_os = "linux")]
mod gpu;
mod long_runs;
#[path = "../../src/published.rs"]
mod published;
mod scale;
#[cfg(target_os = "linux")]
mod shell;
mod show;
mod support;
