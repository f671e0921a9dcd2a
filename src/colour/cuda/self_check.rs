//! Holds a device to the reference join on a few small units, before it is trusted with a count.

use super::description::Description;
use super::slot::Slot;
use crate::board::Board;
use crate::colour::math::class::{Class, Set};
use crate::colour::math::limits::Limits;
use crate::colour::math::reference::unit_subtotal;
use crate::colour::plan::{Batch, TailLength};
use crate::error::Error;
use crate::work::{PieceHandle, Route};

/// A size, its white queens, and the room of a level. Between them they have an odd and an even
/// board, ties, cores with and without rows, and levels that are filled in rounds.
const CASES: [(u32, u32, u32); 2] = [(11, 7, u32::MAX), (12, 6, 4)];

pub struct SelfCheck(Vec<Case>);

struct Case {
    limits: Limits,
    p: Set,
    /// Each with its subtotal, which is not 0.
    units: Vec<(Set, u128)>,
    room: u32,
}

impl SelfCheck {
    pub fn new() -> Self {
        let case = |(n, white, room)| {
            let board = Board::new(n, &[]).expect("the size is valid");
            let mut classes = Class::all(&board, Route::First).into_iter();
            let limits = Limits::new(
                classes.find(|class| class.white_queens() == white).expect("it has solutions"),
            );
            let p = limits.ps[limits.ps.len() / 4];
            let qs = limits.class.other.sets().filter(|&q| limits.counts_unit(p, q));
            let units = qs.map(|q| (q, unit_subtotal(&limits.class, p, q)));
            let units = Vec::from_iter(units.filter(|unit| unit.1 > 0));
            assert!(!units.is_empty(), "a device that does nothing must fail");
            Case { limits, p, units, room }
        };
        SelfCheck(CASES.map(case).into())
    }

    /// A slot's buffers must hold these too.
    pub fn classes(&self) -> impl Iterator<Item = &Limits> {
        self.0.iter().map(|case| &case.limits)
    }

    /// In the slot's present shape.
    pub fn passes(&self, slot: &mut Slot) -> Result<bool, Error> {
        let (handle, mut passes) = (PieceHandle::unwatched(), true);
        for Case { limits, p, units, room } in &self.0 {
            let (qs, subtotals): (Vec<Set>, Vec<u128>) =
                units.iter().copied().take(slot.sizes.units).unzip();
            let batch = Batch::new(limits, *p, &qs, TailLength::Short);
            let (description, usual_room) = (Description::new(&batch), slot.most_room);
            slot.most_room = *room;
            let results = slot.count(&batch, &description, 1, 0.0, &handle)?;
            slot.most_room = usual_room;
            passes &= results.checked(&batch, &description, &handle) == Ok(subtotals.iter().sum());
        }
        Ok(passes)
    }
}
