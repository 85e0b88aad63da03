//! What `install` and `uninstall` share: their options, their steps and their report.

use std::io::Write;
use std::path::PathBuf;

use serde::Serialize;
use similar::TextDiff;

use crate::agents::registration::{Change, Plan, Registration};
use crate::agents::{Agent, Scope};
use crate::cli::{Global, Status};
use crate::discovery::{Discovery, SourceKind};
use crate::places::Places;
use crate::terminal::{self, BAD, CAUTION, FAINT, GOOD, STRONG, one_line, plain};

#[derive(Debug, clap::Args)]
pub struct Options {
    /// Whose settings to change
    #[arg(long, value_enum, default_value_t = Scope::User)]
    pub scope: Scope,
    /// Show the changes as a diff, and write nothing
    #[arg(long)]
    dry_run: bool,
}

#[derive(Debug, Serialize)]
pub struct Report {
    scope: Scope,
    dry_run: bool,
    pub agents: Vec<Row>,
}

#[derive(Debug, Serialize)]
pub struct Row {
    pub agent: Agent,
    pub outcome: Outcome,
    files: Vec<File>,
    pub notes: Vec<String>,
    pub error: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Registered,
    AlreadyRegistered,
    Removed,
    NotRegistered,
    Failed,
}

#[derive(Debug, Serialize)]
struct File {
    path: PathBuf,
    change: &'static str,
    what: String,
    backup: Option<PathBuf>,
    #[serde(skip_serializing_if = "Option::is_none")]
    diff: Option<String>,
}

impl Options {
    /// Plans and applies a change for each agent. One that fails does not stop the others.
    pub fn carry_out(
        &self,
        mut agents: Vec<Agent>,
        places: &Places,
        goal: Outcome,
        plan: impl Fn(&Registration<'_>) -> anyhow::Result<Plan>,
    ) -> Report {
        agents.sort();
        agents.dedup();
        let rows = agents.into_iter().map(|agent| {
            let planned = plan(&Registration::ours(agent, self.scope, places));
            let (outcome, files, error) = match planned.and_then(|plan| self.apply(&plan)) {
                Ok(files) if files.is_empty() => (goal.if_nothing_to_do(), files, None),
                Ok(files) => (goal, files, None),
                Err(error) => (Outcome::Failed, Vec::new(), Some(format!("{error:#}"))),
            };
            Row { agent, outcome, files, notes: Vec::new(), error }
        });
        Report { scope: self.scope, dry_run: self.dry_run, agents: rows.collect() }
    }

    fn apply(&self, plan: &Plan) -> anyhow::Result<Vec<File>> {
        if !self.dry_run {
            plan.apply()?;
        }
        Ok(plan.changes.iter().rev().map(|change| self.describe(change)).collect())
    }

    fn describe(&self, change: &Change) -> File {
        let (old, new) = (change.old_text(), change.text.as_deref());
        let diff = || {
            let diff = TextDiff::from_lines(old.unwrap_or_default(), new.unwrap_or_default());
            let diff = diff.unified_diff().context_radius(0).to_string();
            hookwright_rules::secrets::mask(&diff).into_owned()
        };
        File {
            path: change.path().to_owned(),
            change: match (old, new) {
                (None, _) => "created",
                (_, None) => "deleted",
                _ => "edited",
            },
            what: change.what.clone(),
            backup: change.backup().filter(|_| !self.dry_run).map(PathBuf::from),
            diff: self.dry_run.then(diff),
        }
    }
}

impl Outcome {
    fn if_nothing_to_do(self) -> Self {
        if self == Self::Registered { Self::AlreadyRegistered } else { Self::NotRegistered }
    }
}

/// The files, other than the one for `scope`, in which hookwright is registered with `agent`.
pub fn other_files(agent: Agent, scope: Scope, places: &Places) -> impl Iterator<Item = String> {
    let own = agent.install_file(scope, places).path;
    let discovery = Discovery::load(places);
    let sources =
        discovery.active().filter(|found| found.ours.is_some()).map(|found| &found.source);
    let mut files: Vec<_> = sources
        .filter(|source| {
            source.agent == agent && source.kind == SourceKind::Settings && source.path != own
        })
        .map(|source| places.show(&source.path))
        .collect();
    files.dedup();
    files.into_iter()
}

impl Report {
    /// Prints the report, and `next` if anything was written.
    pub fn finish(self, global: &Global, places: &Places, next: &str) -> anyhow::Result<Status> {
        if global.json {
            terminal::print_json(&self)?;
        } else {
            self.print(places, next)?;
        }
        let failed = self.agents.iter().any(|row| row.outcome == Outcome::Failed);
        Ok(if failed { Status::Fails } else { Status::Holds })
    }

    fn print(&self, places: &Places, next: &str) -> std::io::Result<()> {
        let mut out = terminal::stdout();
        self.agents.iter().try_for_each(|row| row.print(&mut out, places, self.dry_run))?;
        if self.agents.is_empty() {
            writeln!(out, "hookwright is not registered with any agent.")
        } else if self.dry_run {
            writeln!(out, "\nThis was a dry run. Nothing was written.")
        } else if self.agents.iter().any(|row| !row.files.is_empty()) {
            writeln!(out, "\n{next}")
        } else {
            Ok(())
        }
    }
}

impl Row {
    fn print(&self, out: &mut impl Write, places: &Places, dry_run: bool) -> std::io::Result<()> {
        let (style, outcome) = match self.outcome {
            Outcome::Registered => (GOOD, "registered"),
            Outcome::AlreadyRegistered => (GOOD, "already registered"),
            Outcome::Removed => (GOOD, "removed"),
            Outcome::NotRegistered => (FAINT, "not registered"),
            Outcome::Failed => (BAD, "failed"),
        };
        let would = if dry_run && !self.files.is_empty() { "would be " } else { "" };
        let title = self.agent.title();
        writeln!(out, "{STRONG}{title}{STRONG:#}: {style}{would}{outcome}{style:#}")?;
        let show = |path| one_line(&places.show(path)).into_owned();
        for File { path, change, what, backup, diff } in &self.files {
            writeln!(out, "  {change:<8}{} {FAINT}({what}){FAINT:#}", show(path))?;
            if let Some(backup) = backup {
                writeln!(out, "  {FAINT}backup  {}{FAINT:#}", show(backup))?;
            }
            for line in diff.iter().flat_map(|diff| diff.lines()) {
                writeln!(out, "    {}", plain(line))?;
            }
        }
        if let Some(error) = &self.error {
            writeln!(out, "  {BAD}error{BAD:#}   {}", one_line(error))?;
        }
        let mut notes = self.notes.iter();
        notes.try_for_each(|note| writeln!(out, "  {CAUTION}note{CAUTION:#}    {}", one_line(note)))
    }
}
