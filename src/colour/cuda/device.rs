//! Makes a device ready: its kernels, its workspaces, its self-check, and the block size that suits it.

use std::ffi::CString;
use std::sync::Arc;

use super::block_size::{BLOCK_SIZES, BlockSize};
use super::description::Description;
use super::driver::{Attribute, Context, Driver};
use super::memory::Sizes;
use super::self_check::SelfCheck;
use super::workspace::Workspace;
use crate::colour::pieces::Numbering;
use crate::colour::plan::{self, Batch, Begun, Extent, Tuning};
use crate::error::Error;
use crate::work::PieceHandle;

/// Built from `kernels.cu` by `scripts/ptx`. The driver compiles it for the card.
const PTX: &str = include_str!("kernels.ptx");

/// The oldest compute capability that can run the PTX.
const OLDEST_DEVICE: [u32; 2] = [7, 0];

const WORKSPACES: usize = 2;

/// The variable that names the one block size to use, for measurements.
const BLOCK_SIZE_VARIABLE: &str = "NQUEENS_GPU_SHAPE";

/// A device's workspaces, each in the fastest block size for these pieces.
pub fn open(
    driver: &Arc<Driver>,
    device: i32,
    pieces: &Numbering,
) -> Result<Vec<Workspace>, Error> {
    let check = SelfCheck::new();
    let classes = pieces.limits().chain(check.classes());
    let (mut workspaces, mut block_sizes) = workspaces(driver, device, Extent::of(classes))?;
    if let Ok(asked) = std::env::var(BLOCK_SIZE_VARIABLE) {
        let known = Vec::from_iter(block_sizes.iter().map(|block_size| block_size.name)).join(", ");
        block_sizes.retain(|block_size| block_size.name.eq_ignore_ascii_case(asked.trim()));
        if block_sizes.is_empty() {
            return Err(Error::Gpu(format!(
                "{BLOCK_SIZE_VARIABLE} is {asked:?}, but GPU {device} has the block sizes {known}"
            )));
        }
    }
    let mut fastest = block_sizes[0];
    let mut least_time = f64::INFINITY;
    for &block_size in &block_sizes {
        workspaces[0].block_size = block_size;
        if !check.passes(&mut workspaces[0])? {
            return Err(Error::Gpu(format!(
                "GPU {device} failed its self-check against the processor, so nothing was counted on it"
            )));
        }
        if block_sizes.len() > 1 {
            let time = time_typical_batch(&mut workspaces[0], pieces)?;
            if time < least_time {
                fastest = block_size;
                least_time = time;
            }
        }
    }
    workspaces.iter_mut().for_each(|workspace| workspace.block_size = fastest);
    Ok(workspaces)
}

/// Workspaces that have room for this extent, and the block sizes that fit the device.
pub fn workspaces(
    driver: &Arc<Driver>,
    device: i32,
    extent: Extent,
) -> Result<(Vec<Workspace>, Vec<BlockSize>), Error> {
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
    let sizes =
        Sizes::new(extent, BLOCK_SIZES[0].blocks(multiprocessors), free / 5 * 4 / WORKSPACES);
    let sizes = sizes.map_err(|least| {
        let free = free >> 20;
        let needed = (least * WORKSPACES / 4 * 5 + 8).div_ceil(1 << 20);
        Error::Gpu(format!(
            "GPU {device} has {free} MiB of memory free, but this size needs {needed} MiB"
        ))
    })?;
    let workspace = |_| Workspace::new(&context, [kernels[0], kernels[1]], multiprocessors, sizes);
    // The narrowest fits the 48 KiB that every device has.
    let block_sizes = BLOCK_SIZES
        .into_iter()
        .filter(|block_size| block_size.shared_bytes(extent.tail_rows()) <= shared);
    Ok(((0..WORKSPACES).map(workspace).collect::<Result<_, _>>()?, block_sizes.collect()))
}

/// Times a batch of a piece in the middle of the largest class.
fn time_typical_batch(workspace: &mut Workspace, pieces: &Numbering) -> Result<f64, Error> {
    let Some(class) = pieces.classes.iter().max_by_key(|class| class.len()) else { return Ok(0.0) };
    let piece = pieces.get(class.first + class.len() / 2);
    let handle = &PieceHandle::unwatched();
    let Begun::Batches(all) = plan::begin(&piece, workspace.sizes.row_sets, handle)? else {
        return Ok(0.0);
    };
    workspace.time(&Description::new(Batch::new(&class.limits, &all[0], Tuning::SHORT)), 4, handle)
}
