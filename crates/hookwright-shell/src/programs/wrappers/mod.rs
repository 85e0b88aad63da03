//! The programs that start another command. To teach a program, add a row.

mod remote;
mod system;
mod toolchain;

use super::wrapper::{Place, Takes, Wrapper};

/// The row for a program, or for a program with its subcommands.
pub fn wrapper(name: &str) -> Option<Wrapper> {
    system::wrapper(name).or_else(|| toolchain::wrapper(name)).or_else(|| remote::wrapper(name))
}

fn valued(valued: &'static str) -> Wrapper {
    Wrapper { valued, ..Wrapper::default() }
}
