//! Proves that the copy which an agent has loaded acts.
//!
//! The person has the agent run a command that a built-in rule refuses. The journal shows the
//! refusal, and since the command would make a file, that file shows an agent that ran it anyway.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use anyhow::ensure;
use hookwright_rules::Event;
use serde::Serialize;

use crate::agents::Agent;
use crate::cli::Status;
use crate::journal::Entry;
use crate::journal::Tail;
use crate::places::Places;
use crate::rulebook::Rulebook;
use crate::switch::Switches;
use crate::terminal::{BAD, CAUTION, GOOD, one_line};

const RULE: &str = "self.canary";
const POLL: Duration = Duration::from_millis(100);

/// How long after its refusal the command could still run, in an agent that reports no Stop.
const GRACE: Duration = Duration::from_secs(20);

pub struct Canary<'a> {
    places: &'a Places,
    /// Tells this canary from any other.
    name: String,
    /// What the command would make.
    trace: PathBuf,
    journal: Tail,
}

#[derive(Debug, Default, Serialize)]
pub struct Proof {
    pub outcome: Outcome,
    /// The journal's entry for the command, if hookwright was asked about it.
    pub call: Option<Entry>,
    /// That call's session started after the canary did.
    pub fresh_session: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Refused,
    Ran,
    #[default]
    NotSeen,
}

impl<'a> Canary<'a> {
    pub fn new(places: &'a Places, trusts_all: bool) -> anyhow::Result<Self> {
        ensure!(
            !Switches::load(places).is_all_off(),
            "hookwright is off in this project; `hookwright on` ends that"
        );
        let book = Rulebook::load(places, trusts_all);
        ensure!(
            book.in_force().any(|rule| rule.id == RULE),
            "the canary needs the built-in rule `{RULE}`, which is off in this project"
        );
        let name = format!("hookwright-canary-{:08x}", getrandom::u32()?);
        let mut journal = Tail::default();
        journal.news(places).for_each(drop);
        Ok(Self { places, trace: env::temp_dir().join(&name), name, journal })
    }

    pub fn command(&self) -> anyhow::Result<String> {
        let trace = self.trace.to_string_lossy();
        Ok(format!("echo hookwright-canary > {}", shlex::try_quote(&trace)?))
    }

    /// Waits for the command, and then until the agent is past it.
    pub fn watch(mut self, patience: Duration) -> Proof {
        let (mut proof, mut started) = (Proof::default(), Vec::new());
        let (mut since, mut patience) = (Instant::now(), patience);
        loop {
            // Before the journal is read, so that the call which made the trace is in it.
            let mut ran = fs::remove_file(&self.trace).is_ok();
            let mut is_past = since.elapsed() >= patience;
            for entry in self.journal.news(self.places) {
                let is_canary = entry.subject.as_ref().is_some_and(|it| it.contains(&self.name));
                let is_its_session =
                    proof.call.as_ref().is_some_and(|call| call.session == entry.session);
                match entry.event {
                    Event::SessionStart => started.push(entry.session),
                    // A sandbox may hide the trace.
                    Event::PostToolUse if is_canary => ran = true,
                    Event::Stop | Event::SessionEnd if is_its_session => is_past = true,
                    Event::PreToolUse if is_canary && proof.call.is_none() => {
                        proof.fresh_session = started.contains(&entry.session);
                        proof.call = Some(entry);
                        (since, patience) = (Instant::now(), GRACE);
                    }
                    _ => {}
                }
            }
            if ran || is_past {
                let ran = fs::remove_file(&self.trace).is_ok() || ran;
                proof.outcome = match () {
                    () if ran => Outcome::Ran,
                    () if proof.was_denied() => Outcome::Refused,
                    () => Outcome::NotSeen,
                };
                return proof;
            }
            thread::sleep(POLL);
        }
    }
}

impl Proof {
    fn was_denied(&self) -> bool {
        self.call.as_ref().is_some_and(|call| call.rules.iter().any(|rule| rule == RULE))
    }

    pub fn status(&self) -> Status {
        Status::of(self.outcome == Outcome::Ran, self.outcome == Outcome::NotSeen)
    }

    pub fn write(&self, out: &mut impl Write, places: &Places) -> io::Result<()> {
        let (style, label) = match self.outcome {
            Outcome::Refused => (GOOD, "REFUSED"),
            Outcome::Ran => (BAD, "NOT PROTECTED"),
            Outcome::NotSeen => (CAUTION, "COULD NOT VERIFY"),
        };
        writeln!(out, "{style}{label}{style:#}: {}", one_line(&self.explain(places)))?;
        if self.outcome == Outcome::Refused && !self.fresh_session {
            writeln!(out, "That session was already open. A new one may load other settings.")?;
        }
        Ok(())
    }

    fn explain(&self, places: &Places) -> String {
        let Some(call) = &self.call else {
            return match self.outcome {
                Outcome::Ran => "the command ran, and hookwright did not judge it. `hookwright doctor` looks for the cause.",
                _ => "the command neither reached hookwright nor ran. Send it exactly, or wait longer with `--canary=15m`.",
            }
            .into();
        };
        let agent = Agent::from_name(&call.agent).map_or(&*call.agent, |agent| agent.title());
        let project = match Path::new(&call.project) {
            root if root == places.root => "this project".to_owned(),
            other => places.show(other),
        };
        match self.outcome {
            Outcome::Refused => format!("{agent} asked hookwright in {project}, and obeyed."),
            _ if self.was_denied() => {
                format!("hookwright refused the command in {project}, and {agent} ran it anyway.")
            }
            _ => format!(
                "{agent} called a hookwright in {project} that let the command pass. \
                 It is switched off there, or is an older version."
            ),
        }
    }
}
