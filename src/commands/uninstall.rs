//! `hookwright uninstall`.

use super::registering::{self, Options, Outcome};
use crate::agents::Agent;
use crate::cli::{Global, Status};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The agents to remove hookwright from [default: all]
    #[arg(value_enum, value_name = "AGENT")]
    agents: Vec<Agent>,
    #[command(flatten)]
    options: Options,
}

pub fn run(Args { agents, options }: Args, global: &Global) -> anyhow::Result<Status> {
    let places = global.places()?;
    let named = !agents.is_empty();
    let agents = if named { agents } else { Agent::ALL.into() };
    let mut report = options.carry_out(agents, &places, Outcome::Removed, |ours| ours.remove());
    for row in &mut report.agents {
        let others = registering::other_files(row.agent, options.scope, &places);
        row.notes.extend(others.map(|file| format!("It is still registered in {file}.")));
    }
    report
        .agents
        .retain(|row| named || row.outcome != Outcome::NotRegistered || !row.notes.is_empty());
    report.finish(global, &places, "Sessions that are running may call hookwright until they end.")
}
