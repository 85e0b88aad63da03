//! Registering one command for all of an agent's events, and taking it out again.
//!
//! Planning reads and checks every file involved. Only [`Plan::apply`] writes.

mod backup;
mod plan;

use std::time::Duration;

use anyhow::{bail, ensure};
use hookwright_runtime::edit::{self, Hook, HookFile, TextFile};
use jsonc_parser::ParseOptions;
use serde_json::{Value, json};

pub use plan::{Change, Plan};

use super::codex::trust::{Entry, PARTING_TIMEOUT, Records};
use super::{Agent, Ours, Program, Scope, SettingsFile, Shape, opencode};
use crate::places::Places;

/// Longer than any rule's command may take, so that hookwright answers before the agent gives up.
const TIMEOUT: Duration = Duration::from_secs(1860);

/// One owner's entries in one settings file.
pub struct Registration<'a> {
    pub agent: Agent,
    pub file: SettingsFile,
    /// One word that keeps its backups apart from those of other owners.
    pub owner: &'static str,
    /// Whether a command in the file is this owner's.
    pub owns: &'a dyn Fn(&str) -> bool,
    pub places: &'a Places,
}

impl<'a> Registration<'a> {
    /// The entries for `hookwright hook`.
    pub fn ours(agent: Agent, scope: Scope, places: &'a Places) -> Self {
        let file = agent.install_file(scope, places);
        Self {
            agent,
            file,
            owner: "install",
            owns: &|command| Ours::in_command(command).is_some(),
            places,
        }
    }

    /// Plans to register this program, as `install` does.
    pub fn install(&self) -> anyhow::Result<Plan> {
        let program = Program::running(&self.places.home)?;
        let events = self.agent.profile().events.iter();
        let commands = events.map(|row| (row.name, program.command(self.agent, row.event)));
        self.add(&commands.collect::<Vec<_>>())
    }

    /// Plans to make these commands, each after the name of its event, this owner's only entries.
    pub fn add(&self, commands: &[(&str, String)]) -> anyhow::Result<Plan> {
        let Some(shape) = self.file.shape.json() else {
            // The plugin has one command for all events.
            return self.plan_plugin(commands.first().map(|(_, first)| opencode::plugin(first)));
        };
        let wanted = commands.iter().map(|(event, command)| (*event, self.handler(event, command)));
        self.plan_hooks(shape, &wanted.collect::<Vec<_>>())
    }

    /// Plans to take this owner's entries out.
    pub fn remove(&self) -> anyhow::Result<Plan> {
        match self.file.shape.json() {
            Some(shape) => self.plan_hooks(shape, &[]),
            None => self.plan_plugin(None),
        }
    }

    fn handler(&self, event: &str, command: &str) -> Value {
        let timeout = match (self.agent, event) {
            (Agent::Codex, "SessionEnd" | "Interrupt") => PARTING_TIMEOUT,
            _ => self.agent.profile().time_unit.count(TIMEOUT),
        };
        let key = if self.agent == Agent::Copilot { "timeoutSec" } else { "timeout" };
        json!({ "type": "command", "command": command, key: timeout })
    }

    fn plan_plugin(&self, source: Option<String>) -> anyhow::Result<Plan> {
        let file = TextFile::open(&self.file.path)?;
        let owned = opencode::command_in(file.text()).is_some_and(|command| (self.owns)(&command));
        let mut plan = Plan::new(self, owned, source.is_some());
        let path = file.path().display();
        ensure!(owned || source.is_none() || !file.exists(), "{path} holds another plugin");
        if owned || source.is_some() {
            let blank = source.is_none();
            plan.push(&file, source.unwrap_or_default(), blank, "a plugin that calls hookwright");
        }
        Ok(plan)
    }

    fn plan_hooks(&self, shape: edit::Shape, wanted: &[(&str, Value)]) -> anyhow::Result<Plan> {
        let mut file = HookFile::open(&self.file.path, shape)?;
        let before = file.hooks();
        let present = before.iter().any(|hook| self.owns_hook(hook));
        let mut plan = Plan::new(self, present, !wanted.is_empty());
        if wanted.is_empty() && !present {
            return Ok(plan);
        }
        if !wanted.is_empty() {
            self.make_loadable(&mut file)?;
        }
        self.merge(&mut file, wanted)?;
        if self.agent == Agent::Codex {
            let records = self.carry_trust(&before, &file.hooks())?;
            let text = records.text();
            let blank = text.trim().is_empty();
            plan.push(records.file(), text, blank, "the record that Codex trusts these hooks");
        }
        let what = format!("hooks for {} events", self.agent.profile().events.len());
        plan.push(file.file(), file.text().to_owned(), is_blank(file.text()), &what);
        Ok(plan)
    }

    fn owns_hook(&self, hook: &Hook) -> bool {
        hook.command().is_some_and(self.owns)
    }

    /// Entries that are already as wanted stay where they are.
    fn merge(&self, file: &mut HookFile, wanted: &[(&str, Value)]) -> Result<(), edit::Error> {
        let mut missing: Vec<_> = wanted.iter().collect();
        // Backwards, because the id of an entry depends on its identical twins before it.
        for hook in file.hooks().iter().rev().filter(|hook| self.owns_hook(hook)) {
            let fits = |(event, handler): &&(&str, Value)| {
                hook.event == *event && hook.handler == *handler && hook.matcher.is_none()
            };
            match missing.iter().position(fits) {
                Some(index) => {
                    missing.remove(index);
                    file.enable(&hook.id)?;
                }
                None => file.remove(&hook.id)?,
            }
        }
        missing
            .into_iter()
            .try_for_each(|(event, handler)| file.add(event, None, handler).map(drop))
    }

    /// An entry in a file that the agent skips would protect nothing.
    fn make_loadable(&self, file: &mut HookFile) -> anyhow::Result<()> {
        let (leniency, path) = (self.agent.profile().json, self.file.path.display());
        let ignored = format!("so {} would ignore this file", self.agent.title());
        let text = file.text().trim_start_matches('\u{feff}');
        ensure!(
            leniency.byte_order_mark || text == file.text(),
            "{path}:1: it starts with a byte-order mark, {ignored}. Save it as UTF-8 without one"
        );
        let options = ParseOptions {
            allow_comments: leniency.comments,
            allow_trailing_commas: false,
            ..ParseOptions::default()
        };
        if let Err(error) = jsonc_parser::parse_to_value(text, &options) {
            let fault = error.kind().to_string().to_lowercase();
            bail!("{path}:{}: {fault}, {ignored}", error.line_display());
        }
        if self.file.shape == Shape::Flat {
            file.edit(|json| {
                json.get("/version").map_or_else(|| json.set("/version", &1.into()), |_| Ok(()))
            })?;
        }
        Ok(())
    }

    fn carry_trust(&self, before: &[Hook], after: &[Hook]) -> anyhow::Result<Records> {
        let mut records = Records::open(self.places)?;
        records.follow(&self.file.path, before, after)?;
        let owned = after.iter().filter(|hook| self.owns_hook(hook));
        for entry in owned.filter_map(|hook| Entry::of(&self.file.path, hook)) {
            records.grant(&entry)?;
        }
        Ok(records)
    }
}

/// Whether a settings file says nothing at all.
fn is_blank(text: &str) -> bool {
    serde_json::from_str(text)
        .is_ok_and(|json: Value| json == json!({}) || json == json!({ "version": 1 }))
}
