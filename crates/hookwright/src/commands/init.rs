//! `hookwright init`.

use crate::cli::{Global, Status};

#[derive(Debug, clap::Args)]
pub struct Args {}

pub fn run(_args: Args, _global: &Global) -> anyhow::Result<Status> {
    todo!()
}
