//! What the colour join must do for some units of a piece, on any device.
//!
//! A [`Batch`] has a [`Side`] for each colour. A side's rows are a [`cover`] of heads and tails. Its
//! columns are one or two [`Join`]s, whose [`lanes`] each serve several sets, by [`view`]s.

mod cover;
mod join;
mod lanes;
mod lattice;
mod layout;
mod seeds;
mod side;
mod view;

pub use cover::TailLength;
pub use join::{Join, NO_TARGET};
#[cfg(test)]
pub use lanes::SHARINGS;
pub use lanes::{MOST_SHARING, MOST_VIEWS};
pub use lattice::{Diagonals, Lattice, MAX_TRACKS};
pub use layout::HeadLayout;
pub use seeds::Seeds;
use side::Rows;
pub use side::{Extent, Group, Side};
pub use view::{Sharing, View};

use super::math::cell;
use super::math::class::{COLOURS, Class, Colour, Unit};
use super::math::limits::{Columns, Limits};
use super::pieces::Piece;
use crate::work::{PieceHandle, Stopped};

/// The choices of a plan. None can change a subtotal.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    pub longest_tail: TailLength,
    /// The views of columns, as far as the bits allow. `None` takes those that should be fastest.
    pub sharing: Option<Sharing>,
    /// The fastest views are chosen among those that leave black no more groups than this.
    pub most_black_groups: usize,
}

impl Tuning {
    /// Short tails, and the fastest views whatever their groups.
    pub const SHORT: Self =
        Tuning { longest_tail: TailLength::Short, sharing: None, most_black_groups: usize::MAX };
}

/// Some units of one piece, and the searches that count all their cells.
pub struct Batch<'a> {
    pub limits: &'a Limits,
    pub units: Vec<Unit>,
    /// The sets of s, and those of t. White's lanes serve the first, and black's the second.
    pub columns: [&'a [Columns]; 2],
    /// White's side and black's.
    pub sides: [Side; 2],
}

impl<'a> Batch<'a> {
    /// Plans 1 to 128 units of a class that has tails. Each has the first one's p, or its reverse.
    pub fn new(limits: &'a Limits, units: &[Unit], tuning: Tuning) -> Self {
        Self::of_columns(limits, units, limits.columns(units[0].p), tuning)
    }

    /// A batch for only those of the units' cells that have these columns.
    pub fn of_columns(
        limits: &'a Limits,
        units: &[Unit],
        columns: [&'a [Columns]; 2],
        tuning: Tuning,
    ) -> Self {
        let sides = COLOURS.map(|colour| Side::new(&limits.class, colour, units, columns, tuning));
        Batch { limits, units: units.to_vec(), columns, sides }
    }

    /// A seed for random numbers that depends on the batch alone, so that a spot check can be repeated.
    pub fn seed(&self) -> u64 {
        u64::from(self.units[0].p) << 32 | u64::from(self.units[0].q) << 16
    }

    pub fn side(&self, colour: Colour) -> &Side {
        &self.sides[colour as usize]
    }
}

/// What is left to do of a piece.
pub enum Begun {
    /// The piece needs no batch, and has this subtotal.
    Done(u128),
    /// The units of each batch, of which there is at least one.
    Batches(Vec<Vec<Unit>>),
}

/// Counts a piece that has no tails by a plain search, and cuts any other into [`batches`].
pub fn begin(piece: &Piece, most_row_sets: usize, handle: &PieceHandle) -> Result<Begun, Stopped> {
    let limits = &piece.class.limits;
    let units = piece.units();
    Ok(match (units.is_empty(), limits.class.has_tails()) {
        (true, _) => Begun::Done(0),
        (false, false) => Begun::Done(cell::subtotal(limits, &units, handle)?),
        (false, true) => Begun::Batches(batches(&limits.class, &units, most_row_sets)),
    })
}

/// Cuts a piece's units into batches of about one size, in which neither colour has more than so
/// many row sets.
pub fn batches(class: &Class, units: &[Unit], most_row_sets: usize) -> Vec<Vec<Unit>> {
    let fits = |batch: &[Unit]| {
        batch.len() <= most_row_sets
            || COLOURS
                .iter()
                .all(|&colour| Rows::new(class, colour, batch).sets.len() <= most_row_sets)
    };
    let mut sizes = (1..).map(|batches| units.len().div_ceil(batches).max(1));
    let size = sizes.find(|&size| units.chunks(size).all(fits)).expect("one unit fits");
    units.chunks(size).map(<[Unit]>::to_vec).collect()
}
