//! `hookwright on`: undoes `hookwright off`.

use super::off;
use crate::cli::{Global, Status};
use crate::switch::{self, Switches};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A rule or pack. Left out, everything
    rule: Option<String>,
}

pub fn run(args: Args, global: &Global) -> anyhow::Result<Status> {
    let places = global.places()?;
    // A rule that has been deleted since can still be switched on.
    if let Some(name) = args.rule.as_ref().filter(|name| !Switches::load(&places).names(name)) {
        off::require_known(name, &places)?;
    }
    switch::turn_on(&places, args.rule.as_deref())?;
    off::report(&places, global)
}
