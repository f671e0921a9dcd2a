//! Makes a device ready: its kernels, its slots, its self-check, and the shape that suits it.

use std::ffi::CString;
use std::sync::Arc;

use super::description::Description;
use super::driver::{Attribute, Context, Driver};
use super::memory::Sizes;
use super::self_check::SelfCheck;
use super::shape::{SHAPES, Shape};
use super::slot::Slot;
use crate::colour::pieces::Numbering;
use crate::colour::plan::{self, Batch, Begun, Extent, Tuning};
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
    let classes = pieces.limits().chain(check.classes());
    let (mut slots, mut shapes) = slots(driver, device, Extent::of(classes))?;
    if let Ok(asked) = std::env::var(SHAPE_VARIABLE) {
        let known = Vec::from_iter(shapes.iter().map(|shape| shape.name)).join(", ");
        shapes.retain(|shape| shape.name.eq_ignore_ascii_case(asked.trim()));
        if shapes.is_empty() {
            return Err(Error::Gpu(format!(
                "{SHAPE_VARIABLE} is {asked:?}, but GPU {device} has the shapes {known}"
            )));
        }
    }
    let mut fastest = (f64::INFINITY, shapes[0]);
    for &shape in &shapes {
        slots[0].shape = shape;
        if !check.passes(&mut slots[0])? {
            return Err(Error::Gpu(format!(
                "GPU {device} failed its self-check against the processor, so nothing was counted on it"
            )));
        }
        if shapes.len() > 1 {
            let time = time_typical_batch(&mut slots[0], pieces)?;
            fastest = std::cmp::min_by(fastest, (time, shape), |a, b| a.0.total_cmp(&b.0));
        }
    }
    slots.iter_mut().for_each(|slot| slot.shape = fastest.1);
    Ok(slots)
}

/// Slots that have room for this extent, and the shapes that fit the device.
pub fn slots(
    driver: &Arc<Driver>,
    device: i32,
    extent: Extent,
) -> Result<(Vec<Slot>, Vec<Shape>), Error> {
    let attribute = |attribute| driver.attribute(device, attribute);
    if [attribute(Attribute::CapabilityMajor)?, attribute(Attribute::CapabilityMinor)?]
        < OLDEST_DEVICE
    {
        return Err(Error::NoGpu(format!(
            "GPU {device} is too old: it needs compute capability 7.0 or later; hide it with CUDA_VISIBLE_DEVICES"
        )));
    }
    let context = Context::new(driver, device)?;
    let shared = attribute(Attribute::SharedBytesOfABlock)?;
    let ptx = CString::new(PTX).expect("it is text");
    let kernels = context.load(&ptx, &[c"count_white", c"count_black"], shared)?;

    // A fifth is left for the driver, and for its rounding.
    let free = context.free_bytes()?;
    let multiprocessors = attribute(Attribute::Multiprocessors)?;
    let sizes = Sizes::new(extent, SHAPES[0].blocks(multiprocessors), free / 5 * 4 / SLOTS);
    let sizes = sizes.map_err(|least| {
        let free = free >> 20;
        let needed = (least * SLOTS / 4 * 5 + 8).div_ceil(1 << 20);
        Error::Gpu(format!(
            "GPU {device} has {free} MiB of memory free, but this size needs {needed} MiB"
        ))
    })?;
    let slot = |_| Slot::new(&context, [kernels[0], kernels[1]], multiprocessors, sizes);
    // The narrowest fits the 48 KiB that every device has.
    let shapes =
        SHAPES.into_iter().filter(|shape| shape.shared_bytes(extent.tail_rows()) <= shared);
    Ok(((0..SLOTS).map(slot).collect::<Result<_, _>>()?, shapes.collect()))
}

/// Of a piece in the middle of the largest class.
fn time_typical_batch(slot: &mut Slot, pieces: &Numbering) -> Result<f64, Error> {
    let Some(class) = pieces.classes.iter().max_by_key(|class| class.len()) else { return Ok(0.0) };
    let piece = pieces.get(class.first + class.len() / 2);
    let handle = &PieceHandle::unwatched();
    let Begun::Batches(all) = plan::begin(&piece, slot.sizes.row_sets, handle)? else {
        return Ok(0.0);
    };
    slot.time(&Description::new(Batch::new(&class.limits, &all[0], Tuning::SHORT)), 4, handle)
}
