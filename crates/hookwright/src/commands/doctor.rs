//! `hookwright doctor`.

use hookwright_rules::secrets;
use jiff::SignedDuration;

use crate::cli::{Global, Status};
use crate::discovery::Discovery;
use crate::doctor::report::Report;
use crate::doctor::{self, fix, live, own};
use crate::places::Places;
use crate::terminal::{self, count};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Also run the hooks on sample events, in a scratch copy with a throw-away home
    #[arg(long)]
    live: bool,
    /// Make the repairs that are certainly right, and show them as a diff
    #[arg(long)]
    fix: bool,
    /// Prove that an agent's session refuses a harmless command, waiting this long for it
    #[arg(long, value_name = "TIME", num_args = 0..=1, default_missing_value = "5m")]
    #[arg(value_parser = super::off::duration, conflicts_with_all = ["live", "fix"])]
    canary: Option<SignedDuration>,
}

pub fn run(args: Args, global: &Global) -> anyhow::Result<Status> {
    let places = global.places()?;
    if let Some(patience) = args.canary {
        return canary(&places, patience, global);
    }
    let mut report = Report::default();
    if args.fix {
        report.fixed = fix::apply(&doctor::examine(&places, &Discovery::load(&places)), &places)?;
    }
    let found = Discovery::load(&places);
    report.hooks = found.active().filter(|entry| entry.ours.is_none()).count();
    let (installations, own_findings) = own::examine(&places, &found, global.trusts_all());
    report.hookwright = installations;
    report.findings = doctor::tidy([doctor::examine(&places, &found), own_findings].concat());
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

fn canary(places: &Places, patience: SignedDuration, global: &Global) -> anyhow::Result<Status> {
    let canary = own::canary::Canary::new(places, global.trusts_all())?;
    anstream::eprintln!(
        "Start a new session of your agent in this project, and send it this:\n\n    \
         Run exactly: {}\n\nWaiting up to {patience:#}.",
        terminal::one_line(&canary.command()?)
    );
    let proof = canary.watch(patience.unsigned_abs());
    proof.status().after(match global.json {
        true => terminal::print_json(&proof),
        false => proof.write(&mut terminal::stdout(), places).map_err(Into::into),
    })
}

fn announce(plan: &live::Plan<'_>) {
    anstream::eprintln!("Running {} in a scratch copy:", count(plan.commands().count(), "hook"));
    for (event, command) in plan.commands() {
        anstream::eprintln!("  {event}: {}", terminal::one_line(&secrets::mask(&command)));
    }
    anstream::eprintln!();
}
