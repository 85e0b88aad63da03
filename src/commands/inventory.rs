//! `hookwright inventory`.

use crate::cli::{Global, Status};
use crate::inventory::{Inventory, report};
use crate::terminal;

#[derive(Debug, clap::Args)]
#[command(after_help = "\
The table stands under the heading \"Hook inventory\" in any Markdown file that git does not ignore.
`--check` exits 0 if it is complete, 1 if it is not, and 3 if a settings file cannot be read.")]
pub struct Args {
    /// Bring the table up to date, in docs/HOOKS.md if there is none yet. What people typed stays
    #[arg(long)]
    write: bool,
    /// Fail unless each of the project's rules and hooks has a row with its verdict
    #[arg(long, conflicts_with = "write")]
    check: bool,
}

pub fn run(args: Args, global: &Global) -> anyhow::Result<Status> {
    let inventory = Inventory::take(&global.places()?, global.trusts_all(), args.write)?;
    let is_partial = (args.check || args.write) && !inventory.could_not_verify.is_empty();
    let status = Status::of(args.check && !inventory.problems.is_empty(), is_partial);
    if global.json {
        return status.after(terminal::print_json(&inventory));
    }
    let show = match args {
        Args { check: true, .. } => report::check,
        Args { write: true, .. } => report::written,
        _ => report::list,
    };
    status.after(show(&mut terminal::stdout(), &inventory).map_err(Into::into))
}
