//! The facts of the live machine.

pub mod changes;
pub mod disk;
pub mod git;
pub mod jobs;
mod live;
pub mod loss;
pub mod push;
mod watchdog;

pub use live::Live;
