//! The hookwright program. To embed hooks in an agent, use `hookwright-runtime` instead.
//!
//! The modules that are public are so for the tests and fuzzers, and may change in any release.

pub mod agents;
mod cases;
mod cli;
mod commands;
mod discovery;
pub mod doctor;
mod files;
mod gate;
mod history;
mod inventory;
mod journal;
mod judge;
pub mod manager;
pub mod places;
mod probe;
mod reach;
mod recipes;
mod rulebook;
mod scratch;
mod session;
mod state;
mod switch;
mod terminal;
mod time;
mod trial;
mod trust;
mod world;

use std::process::ExitCode;

/// Runs the command line of this process.
pub fn main() -> ExitCode {
    cli::main()
}
