//! Tests of the library, through its public items alone.

#[cfg(feature = "checkpoint")]
mod checkpoint;
mod counting;
mod released;
mod solution;
