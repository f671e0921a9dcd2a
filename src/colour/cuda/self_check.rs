//! Holds a device to a plain search on a few small units, before it is trusted with a count.

use super::description::Description;
use super::workspace::Workspace;
use crate::board::Board;
use crate::colour::math::cell;
use crate::colour::math::class::Unit;
use crate::colour::math::limits::Limits;
use crate::colour::pieces::Numbering;
use crate::colour::plan::{Batch, MOST_SHARING, Tuning, batches};
use crate::error::Error;
use crate::work::{Edition, PieceHandle, Route};

/// A size, and the room of a level. Between them they have an odd and an even board, ties, views of
/// rows and of columns, heads with and without rows, and levels that are filled in rounds.
const CASES: [(u32, u32); 2] = [(11, u32::MAX), (12, 4)];

pub struct SelfCheck(Vec<Case>);

struct Case {
    limits: Limits,
    units: Vec<Unit>,
    /// The known subtotal. It is not 0, so a device that does nothing fails.
    subtotal: u128,
    room: u32,
}

impl Case {
    /// The units with solutions of the first piece that has any, in pairs if the board pairs its rows.
    fn new((n, room): (u32, u32)) -> Self {
        let board = Board::new(n, &[]).expect("the size is valid");
        let mut pieces = Numbering::new(&board, Route::First, Edition::Second);
        let subtotal = |limits: &Limits, units: &[Unit]| {
            cell::subtotal(limits, units, &PieceHandle::unwatched()).expect("nothing stops it")
        };
        let all = (0..pieces.len()).map(|number| pieces.get(number));
        let found = all.filter(|piece| piece.class.limits.class.has_tails()).find_map(|piece| {
            let limits = &piece.class.limits;
            let mut units = piece.units();
            units.retain(|&unit| subtotal(limits, &[unit]) > 0);
            let p = units.first()?.p;
            let has_pairs = units.iter().any(|unit| unit.p != p);
            (has_pairs == limits.pairs_rows).then_some((piece.class_index, units))
        });
        let (class, units) = found.expect("the board has such a piece");
        let limits = pieces.classes.swap_remove(class).limits;
        Case { subtotal: subtotal(&limits, &units), limits, units, room }
    }

    fn count(&self, workspace: &mut Workspace) -> Result<u128, Error> {
        let handle = PieceHandle::unwatched();
        let tuning = Tuning { sharing: Some(MOST_SHARING), ..Tuning::SHORT };
        let all = batches(&self.limits.class, &self.units, workspace.sizes.row_sets);
        let count = |units: &Vec<Unit>| {
            let description = Description::new(Batch::new(&self.limits, units, tuning));
            workspace.count(&description, 1, 0.0, &handle)?.checked(&description, &handle)
        };
        all.iter().map(count).sum()
    }
}

impl SelfCheck {
    pub fn new() -> Self {
        SelfCheck(CASES.map(Case::new).into())
    }

    /// The classes of the check's cases, which a workspace's buffers must hold too.
    pub fn classes(&self) -> impl Iterator<Item = &Limits> {
        self.0.iter().map(|case| &case.limits)
    }

    /// Whether a workspace gets the known subtotal, with its present block size.
    pub fn passes(&self, workspace: &mut Workspace) -> Result<bool, Error> {
        for case in &self.0 {
            let usual_room = std::mem::replace(&mut workspace.most_room, case.room);
            let counted = case.count(workspace);
            workspace.most_room = usual_room;
            match counted {
                Ok(subtotal) if subtotal == case.subtotal => {}
                Ok(_) | Err(Error::Miscount(_)) => return Ok(false),
                Err(fault) => return Err(fault),
            }
        }
        Ok(true)
    }
}
