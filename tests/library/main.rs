//! Tests of the library, through its public items alone.

mod basics;
#[cfg(feature = "checkpoint")]
mod checkpoint;
mod counting;

mod solution;
