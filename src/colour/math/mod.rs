//! The mathematics of the colour join, in the order to read it: [`class`], [`lattice`], [`orbit`],
//! [`mod@reference`] and [`limits`]. It knows nothing of pieces or of machines.

pub mod class;
pub mod lattice;
pub mod limits;
pub mod orbit;
pub mod reference;
