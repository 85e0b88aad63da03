//! `hookwright off`: switches hookwright, a pack or a rule off for this project.

use std::io::Write;

use anyhow::bail;
use hookwright_rules::{nearest, packs};
use jiff::{SignedDuration, Timestamp};

use crate::cli::{Global, Status};
use crate::places::Places;
use crate::rulebook::Rulebook;
use crate::switch::{self, Switch, Switches};
use crate::terminal;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A rule or pack. Left out, all of hookwright
    rule: Option<String>,
    /// Switch on again after this long, such as 10m, 2h or 1d
    #[arg(long = "for", value_name = "TIME", value_parser = crate::time::duration)]
    duration: Option<SignedDuration>,
}

pub fn run(args: Args, global: &Global) -> anyhow::Result<Status> {
    let places = global.places()?;
    if let Some(name) = &args.rule {
        require_known(name, &places)?;
    }
    let until = args.duration.map(|duration| Timestamp::now().checked_add(duration)).transpose()?;
    switch::turn_off(&places, Switch { rule: args.rule, until })?;
    report(&places, global)
}

/// Prints what is off now.
pub fn report(places: &Places, global: &Global) -> anyhow::Result<Status> {
    let switches = Switches::load(places);
    if global.json {
        terminal::print_json(&switches)?;
        return Ok(Status::Holds);
    }
    let mut out = terminal::stdout();
    for switch in &switches.off {
        writeln!(out, "{}.", terminal::one_line(&switch.to_string()))?;
    }
    if switch::is_off_by_environment() {
        writeln!(
            out,
            "HOOKWRIGHT=off is set, which switches it off for agents that start from this shell."
        )?;
    } else if switches.off.is_empty() {
        writeln!(out, "hookwright is on in this project.")?;
    } else {
        writeln!(out, "`hookwright on` switches everything on again.")?;
    }
    Ok(Status::Holds)
}

pub fn require_known(name: &str, places: &Places) -> anyhow::Result<()> {
    let book = Rulebook::load(places, false);
    let ids = || book.entries.iter().map(|entry| entry.rule.id.as_str());
    if ids().any(|id| packs::covers(name, id)) {
        return Ok(());
    }
    match nearest(name, ids().chain(packs::names())) {
        Some(near) => bail!("there is no rule or pack `{name}`; did you mean `{near}`?"),
        None => bail!("there is no rule or pack `{name}`; `hookwright hooks list` shows them"),
    }
}
