//! Runs the kernels' source on the stand-in for the driver, in every block size.

use fastrand::Rng;

use super::block_size::BLOCK_SIZES;
use super::description::Description;
use super::device;
use super::driver::Driver;
use super::workspace::Workspace;
use crate::colour::math::cell;
use crate::colour::math::class::{COLOURS, Unit};
use crate::colour::pieces::Numbering;
use crate::colour::plan::{Batch, Extent, MAX_TRACKS, MOST_SHARING, SHARINGS, Tuning};
use crate::colour::testing::{EDITIONS, alike, restricted_board};
use crate::testing::bare;
use crate::work::{Edition, PieceHandle, ROUTES};

#[path = "../../../tests/cuda/stand_in.rs"]
mod stand_in;

fn in_every_block_size(extent: Extent, mut test: impl FnMut(&mut Workspace)) {
    let Some(folder) = stand_in::folder() else { return };
    let driver = Driver::open(folder.join("libcuda.so.1").as_os_str()).unwrap();
    let (mut workspaces, block_sizes) = device::workspaces(&driver, 0, extent).unwrap();
    assert_eq!(block_sizes.len(), 3);
    for block_size in block_sizes {
        workspaces[0].block_size = block_size;
        test(&mut workspaces[0]);
    }
}

fn count(workspace: &mut Workspace, batch: Batch) -> u128 {
    let description = Description::new(batch);
    let handle = PieceHandle::unwatched();
    workspace.count(&description, 1, 0.0, &handle).unwrap().checked(&description, &handle).unwrap()
}

#[test]
#[ignore = "slow; .ci/run calls it"]
fn batches_of_both_editions_match_a_plain_search_with_any_views_and_room() {
    let mut rng = Rng::with_seed(1);
    let mut with_solutions = 0;
    for (n, edition) in (9..=15).cycle().zip(EDITIONS.into_iter().cycle()).take(28) {
        let board = if rng.u32(..4) == 0 { restricted_board(n, &mut rng) } else { bare(n) };
        let pieces = Numbering::new(&board, rng.choice(ROUTES).unwrap(), edition);
        let piece = pieces.get(rng.usize(..pieces.len()));
        let limits = &piece.class.limits;
        let units = piece.units();
        if units.is_empty() || !limits.class.has_tails() {
            continue;
        }
        let expected = cell::subtotal(limits, &units, &PieceHandle::unwatched()).unwrap();
        with_solutions += u32::from(expected > 0);
        in_every_block_size(Extent::of([limits]), |workspace| {
            workspace.most_room = rng.choice([u32::MAX, 20]).unwrap();
            let sharing = rng.choice(SHARINGS);
            let batch = Batch::new(limits, &units, Tuning { sharing, ..Tuning::SHORT });
            let case = (limits.class, edition, sharing, workspace.block_size);
            assert_eq!(count(workspace, batch), expected, "{case:?}");
        });
    }
    assert!(with_solutions >= 10);
}

fn plain_sum(Batch { limits, units, columns: [ss, ts], .. }: &Batch) -> u128 {
    let mut sum = 0;
    let handle = PieceHandle::unwatched();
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
#[ignore = "slow; .ci/run calls it"]
fn some_cells_of_large_boards_match_a_plain_search_in_the_widest_windows() {
    let mut rng = Rng::with_seed(2);
    for (n, width) in [(26, 15), (30, MAX_TRACKS), (31, MAX_TRACKS), (32, MAX_TRACKS)] {
        let pieces = Numbering::new(&bare(n), rng.choice(ROUTES).unwrap(), Edition::Second);
        loop {
            let piece = pieces.get(rng.usize(..pieces.len()));
            let limits = &piece.class.limits;
            let units = piece.units();
            let Some(units) = units.get(..2) else { continue };
            let [ss, ts] = COLOURS.map(|colour| {
                let all = limits.columns(units[0].p)[colour as usize];
                alike(&limits.class, colour, all, rng.choice(all).unwrap().set)
            });
            let tuning = Tuning { sharing: Some(MOST_SHARING), ..Tuning::SHORT };
            let new_batch = || Batch::of_columns(limits, units, [&ss, &ts], tuning);
            let batch = new_batch();
            let mut joins = batch.sides.iter().flat_map(|side| &side.joins);
            let is_widest = joins.any(|join| join.of_q.width as usize == width);
            let is_paired = (units[0].p != units[1].p) == limits.pairs_rows;
            let expected = if is_widest && is_paired { plain_sum(&batch) } else { 0 };
            if expected > 0 {
                let extent = Extent { cells: 16, targets: 16, ..Extent::of([limits]) };
                // One block size for each size keeps this quick.
                in_every_block_size(extent, |workspace| {
                    if workspace.block_size.name == BLOCK_SIZES[n as usize % BLOCK_SIZES.len()].name
                    {
                        assert_eq!(count(workspace, new_batch()), expected, "n = {n}");
                    }
                });
                break;
            }
        }
    }
}
