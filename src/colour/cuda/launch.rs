//! Sends a batch through the kernels of `kernels.cu`.

use cudarc::driver::{CudaSlice, DeviceRepr, LaunchConfig, PushKernelArg};

use super::device::Slot;
use super::error::GpuError;
use crate::colour::cpu::batch::{Batch, Unit};
use crate::colour::cpu::queries::{Queries, Query, square};
use crate::colour::cpu::shelf::HeapSize;
use crate::colour::math::class::{COLOURS, Colour};
use crate::colour::math::lattice::Placement;
use crate::colour::math::orbit::Images;
use crate::error::Error;

const WARP: usize = 32;

/// The most blocks that one pass over the queries serves.
const MAX_STACK: usize = 4;

/// The most pairs of placements, before sieving, for one launch. It bounds the wait for a stop.
const PAIRS_IN_A_LAUNCH: f64 = 2e12;

#[repr(C)]
struct Shape {
    n: u32,
    width: u32,
    column_parity: u32,
    lookups: u32,
    tail_rows: u32,
    lanes: u32,
    rows: u32,
    units: u32,
    leaves: u32,
    stack: u32,
}

#[repr(C)]
struct Prefix {
    diagonals: u64,
    leaf: u64,
}

#[repr(C)]
struct List {
    start: u64,
    pair_squares: [u32; 2],
}

// SAFETY: each is plain integers without padding, laid out as its namesake in `kernels.cu` or, for
// `Query`, as a `u64`.
unsafe impl DeviceRepr for Shape {}
unsafe impl DeviceRepr for Prefix {}
unsafe impl DeviceRepr for List {}
unsafe impl DeviceRepr for Images {}
unsafe impl DeviceRepr for Query {}

/// The subtotal of a batch. Its units go through the slot as many at a time as fit.
pub fn count(slot: &Slot, batch: &Batch) -> Result<u128, Error> {
    let room = slot.memory.saturating_sub(batch.indexes.iter().map(|index| index.bytes()).sum());
    let lists = |unit: &Unit| unit.joins.iter().map(|(_, queries)| queries.bytes()).sum::<usize>();
    let histograms = COLOURS.map(|colour| size_of::<u32>() * counters(batch, colour));
    let largest = batch.units.iter().map(lists).max().unwrap_or(0) + histograms[0] + histograms[1];
    batch
        .units
        .chunks((room / largest).max(1))
        .map(|units| count_at_once(slot, &Batch { units, ..*batch }))
        .sum()
}

/// The counters in one unit's histogram.
fn counters(batch: &Batch, colour: Colour) -> usize {
    batch.rows(colour) * batch.indexes[colour as usize].ranks.len().next_multiple_of(WARP)
}

/// The driver allocates nothing of size zero.
fn upload<T: DeviceRepr>(slot: &Slot, parts: &[&[T]]) -> Result<CudaSlice<T>, Error> {
    // SAFETY: the kernels read only the elements that are copied below.
    let mut buffer =
        unsafe { slot.stream.alloc(parts.iter().map(|part| part.len()).sum::<usize>().max(1)) }?;
    let mut at = 0;
    for part in parts.iter().filter(|part| !part.is_empty()) {
        slot.stream.memcpy_htod(*part, &mut buffer.slice_mut(at..at + part.len()))?;
        at += part.len();
    }
    Ok(buffer)
}

fn count_at_once(slot: &Slot, batch: &Batch) -> Result<u128, Error> {
    let Batch { limits, p, indexes, units, .. } = *batch;
    let mut overflows = slot.stream.alloc_zeros::<u64>(1)?;
    let white = histograms(slot, batch, Colour::White, &mut overflows)?;
    let black = histograms(slot, batch, Colour::Black, &mut overflows)?;

    let (s_limit, t_limit) = (limits.s.limit(p) as u32, limits.t.limit(p) as u32);
    let (s_ranks, t_lanes) =
        (upload(slot, &[&indexes[0].ranks])?, upload(slot, &[&indexes[1].lanes])?);
    let unit_images =
        Vec::from_iter(units.iter().map(|unit| Images::of_unit(&limits.class, p, unit.q)));
    let unit_images = upload(slot, &[&unit_images])?;
    let (s_images, t_images) =
        (upload(slot, &[&limits.s.images])?, upload(slot, &[&limits.t.images])?);
    let mut sums = slot.stream.alloc_zeros::<u64>(2 * units.len())?;
    let mut launch = slot.stream.launch_builder(&slot.multiply);
    launch.arg(&s_limit).arg(&t_limit).arg(&white).arg(&black).arg(&s_ranks).arg(&t_lanes);
    launch.arg(&unit_images).arg(&s_images).arg(&t_images).arg(&mut sums);
    let config = LaunchConfig {
        grid_dim: (t_limit, units.len() as u32, 1),
        block_dim: (WARP as u32, 1, 1),
        shared_mem_bytes: 0,
    };
    // SAFETY: the arguments are those of `multiply`, with the sizes that the limits imply.
    unsafe { launch.launch(config) }?;

    let (sums, overflows) = (slot.stream.clone_dtoh(&sums)?, slot.stream.clone_dtoh(&overflows)?);
    slot.stream.synchronize()?;
    if overflows[0] != 0 {
        return Err(GpuError::Overflow.into());
    }
    Ok(sums
        .as_chunks()
        .0
        .iter()
        .map(|&[low, high]| u128::from(low) + (u128::from(high) << 32))
        .sum())
}

/// One colour's histograms for all units.
fn histograms(
    slot: &Slot,
    batch: &Batch,
    colour: Colour,
    overflows: &mut CudaSlice<u64>,
) -> Result<CudaSlice<u32>, Error> {
    let (index, counters) = (batch.indexes[colour as usize], counters(batch, colour));
    let (words, lane_starts) = (upload(slot, &[&index.words])?, upload(slot, &[&index.starts])?);
    let mut histograms = slot.stream.alloc_zeros::<u32>(batch.units.len() * counters)?;
    let mut first_unit = 0;
    for (_, lists) in batch.groups(colour) {
        let queries = upload(slot, &Vec::from_iter(lists.iter().map(|list| &list.queries[..])))?;
        let leaf_starts = upload(slot, &Vec::from_iter(lists.iter().map(|list| &list.starts[..])))?;
        let units = lists.iter().scan(0, |end, list| {
            let start = std::mem::replace(end, *end + list.queries.len() as u64);
            Some(List {
                start,
                pair_squares: list.pair_rows().map(|row| square(&list.lattice, row, 0) as u32),
            })
        });
        let units = upload(slot, &[&Vec::from_iter(units)])?;
        let (shape, shared_mem_bytes) = shape(slot, &lists, index.ranks.len(), batch.rows(colour));

        let (Queries { lattice, depth, .. }, mut prefixes) = (lists[0], Vec::new());
        lattice.extend(Placement::default(), *depth, batch.handle, &mut |prefix| {
            prefixes.push(Prefix {
                diagonals: prefix.diagonals,
                leaf: Queries::leaf(lattice, &prefix) as u64,
            });
        })?;
        let pairs = index.words.len() as f64 * queries.len() as f64;
        let launches = (pairs / PAIRS_IN_A_LAUNCH) as usize + 1;
        for chunk in prefixes.chunks(prefixes.len().div_ceil(launches).max(1)) {
            batch.handle.check()?;
            let grid_dim = (chunk.len() as u32, shape.lanes.div_ceil(WARP as u32), 1);
            let (chunk, mut own) =
                (upload(slot, &[chunk])?, histograms.slice_mut(first_unit * counters..));
            let mut launch = slot.stream.launch_builder(&slot.join);
            launch.arg(&shape).arg(&chunk).arg(&words).arg(&lane_starts).arg(&queries).arg(&units);
            launch.arg(&leaf_starts).arg(&mut own).arg(&mut *overflows);
            // SAFETY: the arguments are those of `join`, with the sizes that `shape` states.
            unsafe {
                launch.launch(LaunchConfig {
                    grid_dim,
                    block_dim: ((WARP * WARP) as u32, 1, 1),
                    shared_mem_bytes,
                })
            }?;
            slot.stream.synchronize()?;
        }
        first_unit += lists.len();
    }
    Ok(histograms)
}

/// A join's shape and its bytes of shared memory, with as many blocks as the card has room for.
fn shape(slot: &Slot, lists: &[&Queries], lanes: usize, rows: usize) -> (Shape, u32) {
    let lattice = &lists[0].lattice;
    let sieves_and_slices = 2 * WARP * WARP * size_of::<u64>() + 64 * WARP * size_of::<u32>();
    let block = (lattice.width * lattice.n.div_ceil(2)) as usize * WARP * size_of::<u32>();
    // One block takes 56 KiB in all at n = 32, and every supported card has 64.
    let stack = (slot.shared_memory.saturating_sub(sieves_and_slices) / block).clamp(1, MAX_STACK);
    let shape = Shape {
        n: lattice.n,
        width: lattice.width,
        column_parity: lattice.column_parity,
        lookups: lists[0].lookups() as u32,
        tail_rows: Queries::all_tail_rows(lists),
        lanes: lanes as u32,
        rows: rows as u32,
        units: lists.len() as u32,
        leaves: lists[0].starts.len() as u32 - 1,
        stack: stack as u32,
    };
    (shape, (sieves_and_slices + stack * block) as u32)
}
