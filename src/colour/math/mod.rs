//! The mathematics of the colour join, in the order to read it: [`class`], [`cell`], [`order`],
//! [`orbit`] and [`limits`]. It knows nothing of pieces or of machines.

pub mod cell;
pub mod class;
pub mod limits;
pub mod orbit;
pub mod order;
