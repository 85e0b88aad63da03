//! glibc's `realloc` takes a lock and passes by the cache of small blocks that `malloc` uses.
//! A replay grows strings by the hundred thousand, so small blocks are moved instead.

#![allow(unsafe_code, reason = "each call is passed on to the system's allocator as it came")]

use std::alloc::{GlobalAlloc, Layout, System};

/// The largest block in that cache.
const SMALL: usize = 1024;

#[global_allocator]
static ALLOCATOR: MovesSmall = MovesSmall;

/// Has the trait's own `realloc`, which allocates, copies and frees.
struct Moves;

struct MovesSmall;

unsafe impl GlobalAlloc for Moves {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}

unsafe impl GlobalAlloc for MovesSmall {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        match size {
            ..=SMALL => unsafe { Moves.realloc(block, layout, size) },
            _ => unsafe { System.realloc(block, layout, size) },
        }
    }
}
