//! The part of `doctor` that is about hookwright itself: whether it is called, and with which rules.
//!
//! A registered program is compared with this one and never run, since a project's files name it.

pub mod canary;
mod fallbacks;
mod installation;
mod registration;
mod rules;

pub use installation::{Installation, write_table};

use super::Finding;
use crate::discovery::Discovery;
use crate::places::Places;
use crate::rulebook::Rulebook;

/// Where hookwright is registered, and what keeps its rules from acting.
pub fn examine(
    places: &Places,
    found: &Discovery,
    trusts_all: bool,
) -> (Vec<Installation>, Vec<Finding>) {
    let book = Rulebook::load(places, trusts_all);
    let installations = Installation::all(places, found);
    let mut findings = rules::check(places, &book);
    findings.extend(registration::check(places, &installations, &book));
    findings.extend(fallbacks::check(&installations, &book));
    (installations, findings)
}
