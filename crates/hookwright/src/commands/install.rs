//! `hookwright install`.

use anyhow::ensure;

use super::registering::{self, Options, Outcome};
use crate::agents::{Agent, find_program};
use crate::cli::{Global, Status};
use crate::places::Places;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The agents to register with [default: those found on this machine]
    #[arg(value_enum, value_name = "AGENT")]
    agents: Vec<Agent>,
    #[command(flatten)]
    options: Options,
}

pub fn run(Args { mut agents, options }: Args, global: &Global) -> anyhow::Result<Status> {
    let places = global.places()?;
    if agents.is_empty() {
        agents.extend(Agent::ALL.into_iter().filter(|&agent| is_present(agent, &places)));
    }
    ensure!(
        !agents.is_empty(),
        "found no coding agent on this machine. Name one: hookwright install {}",
        Agent::ALL.map(Agent::name).join("|")
    );
    let mut report = options.carry_out(agents, &places, Outcome::Registered, |ours| ours.install());
    for row in report.agents.iter_mut().filter(|row| row.error.is_none()) {
        let advice = row.agent.profile().advice.iter();
        let advice = advice.filter(|(scope, _)| scope.is_none_or(|scope| scope == options.scope));
        row.notes.extend(advice.map(|(_, text)| (*text).to_owned()));
        if !row.agent.profile().merges_twins {
            let others = registering::other_files(row.agent, options.scope, &places);
            let twice =
                |file| format!("It is registered in {file} too, so each event is judged twice.");
            row.notes.extend(others.map(twice));
        }
    }
    report.finish(
        global,
        &places,
        "Start a new session in each agent. `hookwright doctor` checks the set-up.",
    )
}

fn is_present(agent: Agent, places: &Places) -> bool {
    let mut programs = agent.profile().programs.iter();
    agent.folder(places).is_dir()
        || (agent == Agent::Claude && places.home.join(".waibee").is_dir())
        || programs.any(|program| find_program(program.as_ref()).is_some())
}
