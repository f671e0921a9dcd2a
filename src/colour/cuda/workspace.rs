//! A stream on a device, with all the memory that its batches need.

use std::sync::Arc;
use std::time::Instant;

use super::block_size::{BLOCK_SIZES, BlockSize};
use super::description::{Cells, Description, JoinHeader, word};
use super::driver::{Buffer, Context, Kernel, Stream};
use super::error::Failure;
use super::memory::Sizes;
use crate::colour::math::cell::spot_check;
use crate::colour::math::class::{COLOURS, Colour, Unit};
use crate::colour::plan::Batch;
use crate::error::Error;
use crate::work::PieceHandle;

/// A launch begins no lane after so many cycles of the device, about a fifth of a second. A stop is
/// heard between launches, and a display's watchdog allows one 2 s. Shorter ones idle more as they end.
const CYCLES_OF_A_LAUNCH: u32 = 1 << 28;

/// The kernels' `Results`, in words of 64 bits.
const RESULT_WORDS: usize = 9;

/// The kernels' `Launch`.
#[repr(C)]
struct Launch {
    buffers: [u64; 6],
    lists_of_a_block: u32,
    room: u32,
    lane_step: u32,
    lane_count: u32,
    cycles: u32,
    join: JoinHeader,
    cells: Cells,
}

const _: () = assert!(size_of::<Launch>() == 144);

pub struct Workspace {
    pub block_size: BlockSize,
    pub sizes: Sizes,
    /// A limit on the room of a level, so that a check can make small boards fill theirs in rounds
    /// too.
    pub most_room: u32,
    multiprocessors: u32,
    stream: Stream,
    /// White's kernel and black's.
    kernels: [Kernel; 2],
    /// The device's buffers, in the order of [`Launch`].
    buffers: [Buffer; 6],
}

/// What comes back of a batch.
pub struct Results {
    subtotal: u128,
    /// As in the kernels' `Results`.
    checked: [u64; 2],
    solved: [u64; 2],
}

impl Results {
    /// The subtotal, if both counts of two cells, as the product read them, are those of a plain
    /// search. Most cells of lopsided classes have no solutions, so the kernel looks for one that has.
    pub fn checked(&self, description: &Description, handle: &PieceHandle) -> Result<u128, Error> {
        let Description { batch: Batch { limits, units, columns: [ss, ts], .. }, cells, .. } =
            description;
        let check = |number: u32, counts: [u64; 2]| {
            let t = number as usize / units.len();
            let Unit { p, q } = units[number as usize % units.len()];
            let Some(t) = ts.get(t) else {
                return Err(Error::Miscount("the GPU named a cell that it was not given".into()));
            };
            let cell = [p, q, ss[cells.checked_s as usize].set, t.set];
            let check =
                |colour| spot_check(&limits.class, colour, cell, counts[colour as usize], handle);
            COLOURS.into_iter().try_for_each(check)
        };
        check(cells.checked_cell, self.checked)?;
        if self.solved != [0; 2] {
            let number = !(self.solved[0] >> 32) as u32 ^ cells.checked_cell;
            check(number, self.solved.map(|both| u64::from(both as u32)))?;
        }
        Ok(self.subtotal)
    }
}

impl Workspace {
    pub fn new(
        context: &Arc<Context>,
        kernels: [Kernel; 2],
        multiprocessors: u32,
        sizes: Sizes,
    ) -> Result<Self, Error> {
        let allocate = |bytes| context.allocate(bytes);
        let stream = Stream::new(context, sizes.description() / 4)?;
        let tables = allocate(sizes.tables())?;
        stream.clear(tables, tables.bytes())?;
        let buffers = [
            allocate(sizes.description())?,
            allocate(8 * RESULT_WORDS)?,
            allocate(sizes.black())?,
            tables,
            allocate(sizes.lists())?,
            allocate(sizes.states())?,
        ];
        Ok(Workspace {
            block_size: BLOCK_SIZES[0],
            sizes,
            most_room: u32::MAX,
            multiprocessors,
            stream,
            kernels,
            buffers,
        })
    }

    /// Estimates a batch's seconds, from enough of its lanes to fill the device so many times over.
    pub fn time(
        &mut self,
        description: &Description,
        fills: usize,
        handle: &PieceHandle,
    ) -> Result<f64, Error> {
        let lane_step = description.lanes().div_ceil(fills * self.sizes.blocks);
        let began = Instant::now();
        self.count(description, lane_step, 0.0, handle)?;
        Ok(began.elapsed().as_secs_f64() * lane_step as f64)
    }

    /// Counts a batch that is this `share` of its piece. It takes one lane in every `lane_step`, and the
    /// results mean something only if that is 1.
    pub fn count(
        &mut self,
        description @ Description { batch, .. }: &Description,
        lane_step: usize,
        share: f64,
        handle: &PieceHandle,
    ) -> Result<Results, Error> {
        let [words, results, ..] = self.buffers;
        self.stream.upload(&description.words, words)?;
        self.stream.clear(results, results.bytes())?;
        let share_of_a_lane = share / description.lanes() as f64;
        let mut latest = [0; RESULT_WORDS];
        for colour in [Colour::Black, Colour::White] {
            for (index, join) in batch.side(colour).joins.iter().enumerate() {
                let lanes = word(join.lanes.len().div_ceil(lane_step));
                let mut done = 0;
                while done < lanes {
                    handle.check()?;
                    // That is `time_is_up`, and for a new join `next_lane` too.
                    self.stream.clear(results, if done == 0 { 8 } else { 4 })?;
                    self.launch(description, (colour, index), [word(lane_step), lanes])?;
                    latest = self.stream.download(results)?;
                    let taken = lanes.min((latest[0] >> 32) as u32);
                    if taken <= done {
                        return Err(Error::Miscount("a launch on the GPU counted nothing".into()));
                    }
                    handle.advance(share_of_a_lane * f64::from(taken - done));
                    done = taken;
                }
            }
        }
        let [_, low, middle, high, lost, a, b, c, d] = latest;
        if lost != 0 {
            return Err(Error::Gpu("a 32-bit counter on the GPU wrapped, or lost a count; count this piece on the processor".into()));
        }
        let subtotal = u128::from(low) + (u128::from(middle) << 32) + (u128::from(high) << 64);
        Ok(Results { subtotal, checked: [a, b], solved: [c, d] })
    }

    fn launch(
        &self,
        description @ Description { batch, .. }: &Description,
        (colour, index): (Colour, usize),
        [lane_step, lane_count]: [u32; 2],
    ) -> Result<(), Failure> {
        let Workspace { sizes, block_size, .. } = self;
        let blocks = block_size.blocks(self.multiprocessors).min(lane_count);
        let planned = &batch.side(colour).joins[index];
        let join = description.joins[colour as usize][index];
        let [ss, ts] = batch.columns;
        let row_sets = batch.side(Colour::Black).rows.sets.len();
        assert!(blocks as usize <= sizes.blocks);
        assert!(planned.of_p.width.max(planned.of_q.width) <= sizes.extent.width);
        assert!(4 * blocks as usize * planned.layout.tallies <= sizes.tables());
        assert!(4 * ss.len() * ts.len() * row_sets <= sizes.black());
        let launch = Launch {
            buffers: self.buffers.map(Buffer::address),
            lists_of_a_block: sizes.lists_of_a_block(),
            room: sizes.room(blocks, join.depths).min(self.most_room),
            lane_step,
            lane_count,
            cycles: CYCLES_OF_A_LAUNCH,
            join,
            cells: description.cells,
        };
        let form = [blocks, block_size.threads, block_size.shared_bytes(join.tail_rows)];
        // SAFETY: both kernels take a `Launch`, and the batch fits the buffers as asserted.
        unsafe { self.stream.launch(self.kernels[colour as usize], form, &launch) }
    }
}
