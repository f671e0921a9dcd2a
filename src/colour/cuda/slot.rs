//! A stream on a device, with all the memory that its batches need.

use std::sync::Arc;

use super::description::{Description, JoinHeader, word};
use super::driver::{Buffer, Context, Kernel, Stream};
use super::error::GpuError;
use super::memory::Sizes;
use super::shape::Shape;
use crate::colour::math::cell::spot_check;
use crate::colour::math::class::{COLOURS, Colour};
use crate::colour::plan::Batch;
use crate::error::Error;
use crate::work::PieceHandle;

/// A launch has at most so many lanes for each block, so that a stop is heard between launches.
const LANES_FOR_A_BLOCK: usize = 8;

/// The kernels' `Results`, in words of 64 bits. The first is the next lane.
const RESULT_WORDS: usize = 9;

/// The kernels' `Launch`.
#[repr(C)]
struct Launch {
    buffers: [u64; 6],
    lists_of_a_block: u32,
    room: u32,
    first_lane: u32,
    lane_step: u32,
    lane_count: u32,
    unused: u32,
    join: JoinHeader,
}

const _: () = assert!(size_of::<Launch>() == 144);

pub struct Slot {
    pub shape: Shape,
    pub sizes: Sizes,
    /// The room of a level can be held down, so that small boards fill theirs in rounds too.
    pub most_room: u32,
    multiprocessors: u32,
    stream: Stream,
    /// White's and black's.
    kernels: [Kernel; 2],
    /// In the order of [`Launch`].
    buffers: [Buffer; 6],
}

/// What comes back of a batch.
pub struct Results {
    subtotal: u128,
    /// For each colour, a unit's greatest count << 32 | its target, and the count of one cell.
    fullest: [u64; 2],
    picked: [u64; 2],
}

impl Results {
    /// The subtotal, if two counts of each colour are those of a plain search. Many are 0 in
    /// lopsided classes, so one is the greatest of its unit and lane.
    pub fn checked(
        &self,
        batch: &Batch,
        description: &Description,
        handle: &PieceHandle,
    ) -> Result<u128, Error> {
        for colour in COLOURS {
            let (join, fullest) =
                (&description.joins[colour as usize], self.fullest[colour as usize]);
            let picked = (join.picked_unit, join.picked_target, self.picked[colour as usize]);
            for (unit, target, count) in
                [(join.fullest_unit, fullest as u32, fullest >> 32), picked]
            {
                if target >= join.target_count {
                    return Err(Error::Miscount(
                        "the GPU named a cell that it was not given".into(),
                    ));
                }
                let cell =
                    batch.cell(colour, unit as usize, join.checked_lane as usize, target as usize);
                spot_check(&batch.limits.class, colour, cell, count, handle)?;
            }
        }
        Ok(self.subtotal)
    }
}

impl Slot {
    pub fn new(
        context: &Arc<Context>,
        kernels: [Kernel; 2],
        multiprocessors: u32,
        sizes: Sizes,
        shape: Shape,
    ) -> Result<Self, GpuError> {
        let allocate = |bytes| context.allocate(bytes);
        let (stream, tables) =
            (Stream::new(context, sizes.description() / 4)?, allocate(sizes.tables())?);
        stream.clear(tables, tables.bytes)?;
        let buffers = [
            allocate(sizes.description())?,
            allocate(8 * RESULT_WORDS)?,
            allocate(sizes.black())?,
            tables,
            allocate(sizes.lists())?,
            allocate(sizes.states())?,
        ];
        Ok(Slot { shape, sizes, most_room: u32::MAX, multiprocessors, stream, kernels, buffers })
    }

    /// Counts a batch that is this `share` of its piece. It takes `one_in` so many lanes, and the
    /// results mean something only if that is 1.
    pub fn count(
        &mut self,
        batch: &Batch,
        description: &Description,
        one_in: usize,
        share: f64,
        handle: &PieceHandle,
    ) -> Result<Results, Error> {
        let [words, results, ..] = self.buffers;
        self.stream.upload(&description.words, words)?;
        self.stream.clear(results, results.bytes)?;
        let most = LANES_FOR_A_BLOCK * self.shape.blocks(self.multiprocessors) as usize;
        let all = (batch.white.lanes.len() + batch.black.lanes.len()) as f64;
        for colour in [Colour::Black, Colour::White] {
            let lanes = batch.join(colour).lanes.len().div_ceil(one_in);
            // Each launch takes lanes from all over, since the first have the most states.
            let launches = lanes.div_ceil(most);
            for first in 0..launches {
                let count = (lanes - first).div_ceil(launches);
                let lanes = [first * one_in, launches * one_in, count].map(word);
                self.launch(batch, colour, description.joins[colour as usize], lanes)?;
                if launches > 1 {
                    self.stream.wait()?;
                    handle.check()?;
                }
                handle.advance(share * count as f64 / all);
            }
        }
        let [_, low, middle, high, lost, a, b, c, d] =
            self.stream.download::<RESULT_WORDS>(results)?;
        if lost != 0 {
            return Err(GpuError::Overflow.into());
        }
        let subtotal = u128::from(low) + (u128::from(middle) << 32) + (u128::from(high) << 64);
        Ok(Results { subtotal, fullest: [a, b], picked: [c, d] })
    }

    fn launch(
        &self,
        batch: &Batch,
        colour: Colour,
        join: JoinHeader,
        lanes: [u32; 3],
    ) -> Result<(), GpuError> {
        let (Slot { sizes, shape, .. }, [first_lane, lane_step, lane_count]) = (self, lanes);
        let blocks = shape.blocks(self.multiprocessors).min(lane_count);
        let lines = 4 * batch.qs.len() * batch.join(colour).targets.len();
        assert!(blocks as usize <= sizes.blocks && batch.limits.class.n.div_ceil(2) <= sizes.width);
        assert!(blocks as usize * lines <= sizes.tables());
        assert!(colour == Colour::White || batch.black.lanes.len() * lines <= sizes.black());
        let launch = Launch {
            buffers: self.buffers.map(|buffer| buffer.address),
            lists_of_a_block: sizes.lists_of_a_block(),
            room: sizes.room(blocks, join.depths).min(self.most_room),
            first_lane,
            lane_step,
            lane_count,
            unused: 0,
            join,
        };
        self.stream.clear(self.buffers[1], 8)?;
        let form = [blocks, shape.threads, shape.shared_bytes(join.tail_rows)];
        // SAFETY: both kernels take a `Launch`, and the batch fits the buffers as asserted.
        unsafe { self.stream.launch(self.kernels[colour as usize], form, &launch) }
    }
}
