//! `hookwright gate`.

use crate::cli::{Global, Status};
use crate::gate::{self, Request, report};
use crate::terminal;

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Applies the built-in check for credentials, and the rules with `gate = true`, even while hookwright is off.
Exits 0 if they hold, 1 if one refuses, and 3 if one had to be skipped.")]
pub struct Args {
    /// Check what the next commit would change (the default)
    #[arg(long)]
    staged: bool,
    /// Check the commits that HEAD has and REF lacks, by REF's rules too
    #[arg(long, value_name = "REF", conflicts_with = "staged")]
    since: Option<String>,
    /// The name that a rule's `branch` is matched with, instead of the one checked out
    #[arg(long, value_name = "NAME")]
    branch: Option<String>,
}

pub fn run(args: Args, global: &Global) -> anyhow::Result<Status> {
    let (since, branch) = (args.since.as_deref(), args.branch.as_deref());
    let request = Request { since, branch, trusts_all: global.trusts_all() };
    let found = gate::check(&global.places()?, &request);
    let status = Status::of(!found.findings.is_empty(), !found.could_not_verify.is_empty());
    status.after(match global.json {
        true => terminal::print_json(&found),
        false => report::write(&mut terminal::stdout(), &found, since).map_err(Into::into),
    })
}
