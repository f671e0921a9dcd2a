//! The mathematics of the colour join, in the order to read it: [`class`], [`lattice`], [`orbit`],
//! [`mod@reference`], [`limits`] and [`cell`]. It knows nothing of pieces or of machines.

pub mod cell;
pub mod class;
pub mod lattice;
pub mod limits;
pub mod orbit;
pub mod reference;
