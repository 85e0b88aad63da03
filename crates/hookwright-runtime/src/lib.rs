//! An embeddable runtime for the settings.json hooks of coding agents.

pub mod json;
pub mod process;
