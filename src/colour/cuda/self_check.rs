//! Holds a device to the reference join on a few small units, before it is trusted with a count.

use super::device::Slot;
use super::launch;
use crate::colour::cpu::batch::Detached;
use crate::colour::cpu::join::Kernel;
use crate::colour::cpu::tuning::JoinShape;
use crate::colour::math::class::Class;
use crate::colour::math::limits::Limits;
use crate::colour::math::reference::unit_subtotal;
use crate::error::Error;
use crate::work::{PieceHandle, Route};

/// A size, its white queens and a prefix depth. Between them they have odd and even boards, ties,
/// several windows, and lanes that need several blocks.
const CASES: [(u32, u32, usize); 3] = [(12, 6, 2), (16, 8, 1), (17, 11, 0)];

pub fn passes(slot: &Slot) -> Result<bool, Error> {
    let handle = PieceHandle::unwatched();
    for (n, white, depth) in CASES {
        let class =
            Class::all(n, Route::First).into_iter().find(|class| class.white_queens() == white);
        let limits = Limits::new(class.expect("the class has solutions"));
        let (p, sets) = (limits.ps[limits.ps.len() / 4], &limits.t.sets);
        let qs = [sets[sets.len() / 3], sets[sets.len() / 2]]
            .into_iter()
            .filter(|&q| limits.counts_unit(p, q));
        let qs = Vec::from_iter(qs);
        let lists = Detached::new(
            &limits,
            p,
            &qs,
            |_, _| JoinShape { kernel: Kernel::Dense, depth },
            None,
            &handle,
        )?;
        let expected: u128 = qs.iter().map(|&q| unit_subtotal(&limits.class, p, q)).sum();
        assert!(expected > 0, "a device that does nothing must fail");
        if lists.with_batch(&handle, |batch| launch::count(slot, batch))? != expected {
            return Ok(false);
        }
    }
    Ok(true)
}
