//! The list join, which is faster than the merged join on small boards.
//!
//! It lists the placements of both lattices, and tests the list of q against that of p. A lattice of
//! five queens has few placements, and the merged join's tails would try twice as many that the
//! core's own queens rule out. On larger boards the lists grow to gigabytes.
//!
//! Read [`index`], [`queries`], [`join`], [`sieve`], [`block`], [`leaf`], [`dense`], [`sparse`],
//! [`histogram`], [`product`] and [`batch`], and then [`tuning`] and [`counter`].

mod batch;
mod block;
mod counter;
mod dense;
mod histogram;
mod index;
mod join;
mod leaf;
mod product;
mod queries;
mod sieve;
mod sparse;
#[cfg(test)]
mod tests;
mod tuning;

pub use counter::{ListJoin, SIZES};
