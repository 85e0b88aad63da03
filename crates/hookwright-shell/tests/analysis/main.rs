//! The analysis, through its public interface.

mod support;

mod bash;
mod effects;
mod generator;
mod limits;
mod properties;
mod runs;
