//! The facts of the live machine.

pub mod disk;
pub mod git;
