//! `hookwright doctor`.

use hookwright_rules::secrets;

use crate::cli::{Global, Status};
use crate::discovery::Discovery;
use crate::doctor::report::Report;
use crate::doctor::{self, fix, live};
use crate::terminal::{self, count};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Also run the hooks on sample events, in a scratch copy with a throw-away home
    #[arg(long)]
    live: bool,
    /// Make the repairs that are certainly right, and show them as a diff
    #[arg(long)]
    fix: bool,
}

pub fn run(args: Args, global: &Global) -> anyhow::Result<Status> {
    let places = global.places()?;
    let mut report = Report::default();
    if args.fix {
        report.fixed = fix::apply(&doctor::examine(&places, &Discovery::load(&places)), &places)?;
    }
    let found = Discovery::load(&places);
    report.hooks = found.active().filter(|entry| entry.ours.is_none()).count();
    report.findings = doctor::examine(&places, &found);
    if args.live {
        let plan = live::Plan::new(&places, &found, |_| global.trusts_all());
        announce(&plan);
        report.live = plan.run(&mut report.findings)?;
        report.findings = doctor::tidy(report.findings);
    }
    if global.json {
        terminal::print_json(&report)?;
    } else {
        report.write(&mut terminal::stdout(), &places)?;
    }
    Ok(report.status())
}

fn announce(plan: &live::Plan<'_>) {
    anstream::eprintln!("Running {} in a scratch copy:", count(plan.commands().count(), "hook"));
    for (event, command) in plan.commands() {
        anstream::eprintln!("  {event}: {}", terminal::one_line(&secrets::mask(&command)));
    }
    anstream::eprintln!();
}
