//! The facts of the live machine.

pub mod disk;
pub mod git;
pub mod loss;
pub mod push;
