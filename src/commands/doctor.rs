//! `hookwright doctor`.

use hookwright_rules::secrets;
use jiff::SignedDuration;

use crate::cli::{Global, Status};
use crate::discovery::{Discovery, Registration};
use crate::doctor::report::Report;
use crate::doctor::{self, fix, live, own};
use crate::places::Places;
use crate::terminal;
use crate::trust::Trust;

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
    #[arg(value_parser = crate::time::duration, conflicts_with_all = ["live", "fix"])]
    canary: Option<SignedDuration>,
}

pub fn run(args: Args, global: &Global) -> anyhow::Result<Status> {
    let places = global.places()?;
    if let Some(patience) = args.canary {
        return canary(&places, patience, global);
    }
    let mut report = Report::default();
    if args.fix {
        report.fixed = fix::apply(&places);
    }
    let found = Discovery::load(&places);
    report.hooks = found.active().filter(|entry| entry.ours.is_none()).count();
    let (installations, own_findings) = own::examine(&places, &found, global.trusts_all());
    report.hookwright = installations;
    report.findings = doctor::tidy([doctor::examine(&places, &found), own_findings].concat());
    if args.live {
        let plan = live::Plan::new(&places, &found, trust_in(&places, global));
        announce(&plan);
        report.live = plan.run(&mut report.findings)?;
        report.findings = doctor::tidy(report.findings);
    }
    report.status().after(match global.json {
        true => terminal::print_json(&report),
        false => report.write(&mut terminal::stdout(), &places).map_err(Into::into),
    })
}

/// `hookwright trust` records the project's own settings for Claude Code and Waibee, and no others.
fn trust_in(places: &Places, global: &Global) -> impl Fn(&Registration) -> bool {
    let trust = Trust::load(places, false);
    let items = super::run::project_items(places);
    move |entry| {
        let mut own = items
            .iter()
            .filter(|(it, _)| places.root.join(&it.source) == entry.source.path)
            .peekable();
        global.trusts_all() || own.peek().is_some() && own.all(|(_, item)| trust.covers(item))
    }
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
    for (heading, hooks) in plan.lists().into_iter().filter(|(_, hooks)| !hooks.is_empty()) {
        anstream::eprintln!("{heading}:");
        for entry in hooks {
            let command = entry.handler.summary();
            anstream::eprintln!(
                "  {}: {}",
                entry.event,
                terminal::one_line(&secrets::mask(&command))
            );
        }
        anstream::eprintln!();
    }
}
