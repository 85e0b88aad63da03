//! `hookwright install`.

use anyhow::ensure;

use super::registering::{self, Options, Outcome};
use crate::agents::Agent;
use crate::cli::{Global, Status};
use crate::discovery::Discovery;
use crate::doctor::{self, Code, Finding};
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
        agents.extend(Agent::ALL.into_iter().filter(|agent| agent.is_present(&places)));
    }
    ensure!(
        !agents.is_empty(),
        "found no coding agent on this machine. Name one: hookwright install {}",
        Agent::ALL.map(Agent::name).join("|")
    );
    let mut report = options.carry_out(agents, &places, Outcome::Registered, |ours| ours.install());
    let findings = doctor::examine(&places, &Discovery::load(&places));
    for row in report.agents.iter_mut().filter(|row| row.error.is_none()) {
        row.notes.extend(obstacles(row.agent, &findings, &places));
        row.notes.extend(row.agent.advice(options.scope).map(String::from));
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

/// What else in the agent's settings may keep it from loading the registration.
fn obstacles(agent: Agent, findings: &[Finding], places: &Places) -> Vec<String> {
    use Code::{DuplicateKey, HandlerOutsideGroup, HooksSwitchedOff, InvalidEntry, InvalidFile};
    let files = agent.settings_files(places);
    let is_obstacle = |it: &&Finding| {
        [DuplicateKey, HandlerOutsideGroup, HooksSwitchedOff, InvalidEntry, InvalidFile]
            .contains(&it.code)
            && files.iter().any(|file| file.path == it.file)
    };
    let describe =
        |it: &Finding| format!("{}:{}: {} {}", places.show(&it.file), it.line, it.message, it.fix);
    findings.iter().filter(is_obstacle).map(describe).collect()
}
