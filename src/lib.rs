//! The hookwright program. To embed hooks in an agent, use `hookwright-runtime` instead.

pub mod agents;
mod cases;
mod cli;
mod commands;
pub mod discovery;
pub mod doctor;
pub mod files;
mod gate;
pub mod history;
mod inventory;
pub mod journal;
pub mod judge;
pub mod manager;
pub mod places;
mod probe;
pub mod reach;
pub mod recipes;
pub mod rulebook;
pub mod scratch;
mod session;
mod state;
pub mod switch;
pub mod terminal;
pub mod time;
pub mod trial;
pub mod trust;
pub mod world;

use std::process::ExitCode;

/// Runs the command line of this process.
pub fn main() -> ExitCode {
    cli::main()
}
