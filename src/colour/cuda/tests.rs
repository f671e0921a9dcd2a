//! Runs the kernels' source on the stand-in for the driver, in every shape.

use fastrand::Rng;

use super::description::Description;
use super::driver::Driver;
use super::{device, slot::Slot};
use crate::colour::math::class::COLOURS;
use crate::colour::math::limits::Limits;
use crate::colour::math::{cell, reference};
use crate::colour::plan::{Batch, TailLength};
use crate::colour::testing::{LargeCell, random_pieces};
use crate::work::PieceHandle;

#[path = "../../../tests/cuda/stand_in.rs"]
mod stand_in;

fn in_every_shape(limits: &Limits, mut test: impl FnMut(&mut Slot)) {
    let Some(folder) = stand_in::folder() else { return };
    let driver = Driver::open(folder.join("libcuda.so.1").as_os_str()).unwrap();
    let (mut slots, shapes) = device::slots(&driver, 0, &[limits]).unwrap();
    assert_eq!(shapes.len(), 3);
    for shape in shapes {
        slots[0].shape = shape;
        test(&mut slots[0]);
    }
}

fn count(slot: &mut Slot, batch: &Batch) -> u128 {
    let (description, handle) = (Description::new(batch), PieceHandle::unwatched());
    let results = slot.count(batch, &description, 1, 0.0, &handle).unwrap();
    results.checked(batch, &description, &handle).unwrap()
}

#[test]
fn batches_match_the_reference_with_any_room() {
    let (mut rng, mut with_solutions) = (Rng::with_seed(1), 0);
    for n in (9..=15).cycle().take(21) {
        let pieces = random_pieces(n, &mut rng);
        let piece = pieces.get(rng.usize(..pieces.len()));
        let (limits, qs) = (&piece.class_pieces.limits, piece.counted_qs());
        if qs.is_empty() || !limits.class.has_tails() {
            continue;
        }
        let expected =
            qs.iter().map(|&q| reference::unit_subtotal(&limits.class, piece.p, q)).sum();
        with_solutions += u32::from(expected > 0);
        in_every_shape(limits, |slot| {
            slot.most_room = rng.choice([u32::MAX, 20]).unwrap();
            let batch = Batch::new(limits, piece.p, &qs, TailLength::Short);
            assert_eq!(count(slot, &batch), expected, "{:?}, {:?}", limits.class, slot.shape);
        });
    }
    assert!(with_solutions >= 10);
}

#[test]
fn cells_of_lattices_with_nine_queens_match_a_plain_search() {
    let (mut rng, handle) = (Rng::with_seed(2), PieceHandle::unwatched());
    for n in [25, 26, 28] {
        let large = LargeCell::of_a_solution(n, 9, &mut rng);
        let plain =
            COLOURS.map(|colour| cell::count(&large.limits.class, colour, large.cell, &handle));
        let expected = plain.into_iter().map(|count| u128::from(count.unwrap())).product();
        in_every_shape(&large.limits, |slot| {
            assert_eq!(count(slot, &large.batch(TailLength::Short)), expected)
        });
    }
}
