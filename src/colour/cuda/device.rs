//! Makes a device ready: its kernels, its slots, its self-check, and the shape that suits it.

use std::ffi::CString;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::description::{Description, TUNING};
use super::driver::{Attribute, Context, Driver};
use super::error::GpuError;
use super::memory::{Needs, Sizes};
use super::self_check::SelfCheck;
use super::shape::{SHAPES, Shape};
use super::slot::{self, Slot};
use crate::colour::pieces::Numbering;
use crate::colour::plan::{Batch, batches};
use crate::error::Error;
use crate::work::PieceHandle;

/// Built from `kernels.cu` by `scripts/ptx`. The driver compiles it for the card.
const PTX: &str = include_str!("kernels.ptx");

/// What that PTX needs.
const OLDEST_DEVICE: [u32; 2] = [7, 0];

const SLOTS: usize = 2;

/// The names of these shapes limit the choice, for measurements.
const SHAPE_VARIABLE: &str = "NQUEENS_GPU_SHAPE";

/// A device's slots, each in the fastest shape for these pieces.
pub fn open(driver: &Arc<Driver>, device: i32, pieces: &Numbering) -> Result<Vec<Slot>, Error> {
    let check = SelfCheck::new();
    let classes = pieces.classes.iter().map(|class| &class.limits).chain(check.classes());
    let (mut slots, mut shapes) = slots(driver, device, Needs::of(classes))?;
    if let Ok(asked) = std::env::var(SHAPE_VARIABLE) {
        let known = Vec::from_iter(shapes.iter().map(|shape| shape.name)).join(", ");
        shapes.retain(|shape| shape.name.eq_ignore_ascii_case(asked.trim()));
        if shapes.is_empty() {
            return Err(GpuError::NoSuchShape { device, asked, known }.into());
        }
    }
    let mut fastest = (Duration::MAX, shapes[0]);
    for &shape in &shapes {
        slots[0].shape = shape;
        if !check.passes(&mut slots[0])? {
            return Err(GpuError::SelfCheck(device).into());
        }
        if shapes.len() > 1 {
            let time = time_typical_batch(&mut slots[0], pieces)?;
            fastest = std::cmp::min_by_key(fastest, (time, shape), |own| own.0);
        }
    }
    slots.iter_mut().for_each(|slot| slot.shape = fastest.1);
    Ok(slots)
}

/// Slots that meet these needs, and the shapes that fit the device.
pub fn slots(
    driver: &Arc<Driver>,
    device: i32,
    needs: Needs,
) -> Result<(Vec<Slot>, Vec<Shape>), GpuError> {
    let attribute = |attribute| driver.attribute(device, attribute);
    if [attribute(Attribute::CapabilityMajor)?, attribute(Attribute::CapabilityMinor)?]
        < OLDEST_DEVICE
    {
        return Err(GpuError::OldDevice(device));
    }
    let (context, shared) =
        (Context::new(driver, device)?, attribute(Attribute::SharedBytesOfABlock)?);
    let ptx = CString::new(PTX).expect("it is text");
    let kernels = context.load(&ptx, &[c"count_white", c"count_black"], shared)?;

    // A fifth is left for the driver, and for its rounding.
    let (free, multiprocessors) = (context.free_bytes()?, attribute(Attribute::Multiprocessors)?);
    let sizes =
        Sizes::new(needs, SHAPES[0].blocks(multiprocessors), free / 5 * 4 / SLOTS).map_err(
            |least| GpuError::TooLittleMemory { device, free, needed: least * SLOTS / 4 * 5 + 8 },
        )?;
    let slot = |_| Slot::new(&context, [kernels[0], kernels[1]], multiprocessors, sizes, SHAPES[0]);
    // The narrowest fits the 48 KiB that every device has.
    let shapes = SHAPES.into_iter().filter(|shape| shape.shared_bytes(needs.tail_rows()) <= shared);
    Ok(((0..SLOTS).map(slot).collect::<Result<_, _>>()?, shapes.collect()))
}

/// Enough lanes to fill the device, of a piece in the middle of the largest class.
fn time_typical_batch(slot: &mut Slot, pieces: &Numbering) -> Result<Duration, Error> {
    let largest = pieces.classes.iter().max_by_key(|class| class.len());
    let Some(class) = largest.filter(|class| class.limits.class.has_tails()) else {
        return Ok(Duration::ZERO);
    };
    let (limits, units) = (&class.limits, pieces.get(class.first + class.len() / 2).units());
    let Some(units) = batches(&limits.class, &units, slot.sizes.row_sets).pop() else {
        return Ok(Duration::ZERO);
    };
    let batch = Batch::new(limits, &units, TUNING);
    let lane_step = slot::lanes(&batch).div_ceil(4 * slot.sizes.blocks);
    let (description, began) = (Description::new(&batch), Instant::now());
    slot.count(&batch, &description, lane_step, 0.0, &PieceHandle::unwatched())?;
    Ok(began.elapsed())
}
