//! Ends the command with one plain sentence when the system refuses memory. Rust would abort.

use std::alloc::{GlobalAlloc, Layout, System};

/// The system's allocator, for the binary alone.
pub struct Allocator;

fn or_exit(block: *mut u8, bytes: usize) -> *mut u8 {
    if block.is_null() {
        refused(bytes);
    }
    block
}

/// Nothing here allocates. Finished pieces have already gone to their checkpoint.
#[cold]
fn refused(bytes: usize) -> ! {
    // It is never released, so threads that fail together say it once.
    let _stderr = std::io::stderr().lock();
    let mebibytes = bytes.div_ceil(1 << 20);
    say!("nqueens: the system refused {mebibytes} MiB of memory; lower --memory or --threads");
    signal_hook::low_level::exit(1)
}

// SAFETY: each call goes to `System` unchanged, under the same contract, and none unwinds.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        or_exit(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        or_exit(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        or_exit(unsafe { System.realloc(block, layout, size) }, size)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}
