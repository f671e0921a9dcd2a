//! Runs the kernels' source on the stand-in for the driver, in every shape.

use fastrand::Rng;

use super::description::{Description, TUNING};
use super::device;
use super::driver::Driver;
use super::memory::Needs;
use super::shape::SHAPES;
use super::slot::Slot;
use crate::colour::math::cell;
use crate::colour::math::class::{COLOURS, Set, Unit};
use crate::colour::math::limits::{Columns, Limits};
use crate::colour::pieces::Numbering;
use crate::colour::plan::{Batch, MAX_LINES, MOST_SHARING, Sharing, Tuning};
use crate::testing::{bare, random_solution};
use crate::work::{Edition, PieceHandle, ROUTES};

#[path = "../../../tests/cuda/stand_in.rs"]
mod stand_in;

fn in_every_shape(needs: Needs, mut test: impl FnMut(&mut Slot)) {
    let Some(folder) = stand_in::folder() else { return };
    let driver = Driver::open(folder.join("libcuda.so.1").as_os_str()).unwrap();
    let (mut slots, shapes) = device::slots(&driver, 0, needs).unwrap();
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
fn batches_of_both_editions_match_a_plain_search_with_any_views_and_room() {
    let (mut rng, mut with_solutions) = (Rng::with_seed(1), 0);
    let editions = [Edition::First, Edition::Second].into_iter().cycle();
    for (n, edition) in (9..=15).cycle().zip(editions).take(28) {
        let mut board = bare(n);
        if rng.u32(..4) == 0 {
            let queen = random_solution(n, &mut rng)[rng.usize(..n as usize)];
            let blocked = ((queen.0 + 1) % n, rng.u32(..n));
            board = board.with(queen).with_blocked(&[blocked]).unwrap();
        }
        let pieces = Numbering::new(&board, rng.choice(ROUTES).unwrap(), edition);
        let piece = pieces.get(rng.usize(..pieces.len()));
        let (limits, units) = (&piece.class.limits, piece.units());
        if units.is_empty() || !limits.class.has_tails() {
            continue;
        }
        let expected = cell::subtotal(limits, &units, &PieceHandle::unwatched()).unwrap();
        with_solutions += u32::from(expected > 0);
        in_every_shape(Needs::of([limits]), |slot| {
            slot.most_room = rng.choice([u32::MAX, 20]).unwrap();
            let mirrors = Sharing { mirrors: true, shifts: 1 };
            let sharing = rng.choice([Sharing::NONE, mirrors, MOST_SHARING]);
            let batch = Batch::new(limits, &units, Tuning { sharing, ..TUNING });
            let case = (limits.class, edition, sharing, slot.shape);
            assert_eq!(count(slot, &batch), expected, "{case:?}");
        });
    }
    assert!(with_solutions >= 10);
}

/// The sets of s and of t that are the reflections and shifts of one shape each.
fn alike(limits: &Limits, p: Set, rng: &mut Rng) -> [Vec<Columns>; 2] {
    let lines = [limits.class.lead_columns, limits.class.other_columns];
    COLOURS.map(|colour| {
        let (lines, all) = (lines[colour as usize], limits.columns(p)[colour as usize]);
        let shape = |own: &Columns| {
            let set = lines.used_by(colour, own.set);
            [set, lines.reversed(set)].map(|set| set >> set.trailing_zeros()).into_iter().max()
        };
        let chosen = shape(rng.choice(all).unwrap());
        all.iter().copied().filter(|own| shape(own) == chosen).take(4).collect()
    })
}

fn plain_sum(Batch { limits, units, columns: [ss, ts], .. }: &Batch) -> u128 {
    let (mut sum, handle) = (0, PieceHandle::unwatched());
    for &Unit { p, q } in units {
        for cell in ss.iter().flat_map(|s| ts.iter().map(move |t| [p, q, s.set, t.set])) {
            let counts = COLOURS.map(|colour| cell::count(&limits.class, colour, cell, &handle));
            let [white, black] = counts.map(|count| u128::from(count.unwrap()));
            sum += u128::from(limits.weight(cell)) * white * black;
        }
    }
    sum
}

#[test]
fn some_cells_of_large_boards_match_a_plain_search_in_the_widest_windows() {
    let mut rng = Rng::with_seed(2);
    for (n, width) in [(26, 15), (30, MAX_LINES), (31, MAX_LINES), (32, MAX_LINES)] {
        let pieces = Numbering::new(&bare(n), rng.choice(ROUTES).unwrap(), Edition::Second);
        loop {
            let piece = pieces.get(rng.usize(..pieces.len()));
            let (limits, units) = (&piece.class.limits, piece.units());
            let Some(units) = units.get(..2) else { continue };
            let [ss, ts] = alike(limits, units[0].p, &mut rng);
            let tuning = Tuning { sharing: Some(MOST_SHARING), ..TUNING };
            let batch = Batch::of_columns(limits, units, [&ss, &ts], tuning);
            let mut joins = batch.sides.iter().flat_map(|side| &side.joins);
            let is_widest = joins.any(|join| join.of_q.width as usize == width);
            let is_paired = (units[0].p != units[1].p) == limits.pairs_rows;
            let expected = if is_widest && is_paired { plain_sum(&batch) } else { 0 };
            if expected > 0 {
                let needs = Needs { cells: 16, targets: 16, ..Needs::of([limits]) };
                // One shape for each size keeps this quick.
                in_every_shape(needs, |slot| {
                    if slot.shape.name == SHAPES[n as usize % SHAPES.len()].name {
                        assert_eq!(count(slot, &batch), expected, "n = {n}");
                    }
                });
                break;
            }
        }
    }
}
