//! The command line: one definition for help, completions and the man page.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::commands;
use crate::places::Places;
use crate::rulebook::LoadError;
use crate::terminal;

/// Rules that a coding agent cannot skip.
#[derive(Debug, Parser)]
#[command(name = "hookwright", version)]
pub struct Cli {
    #[command(flatten)]
    global: Global,
    #[command(subcommand)]
    command: Command,
}

/// The options that every command takes.
#[derive(Debug, Clone, Default, clap::Args)]
pub struct Global {
    /// The project root, instead of searching upward from here
    #[arg(long, global = true, value_name = "DIR")]
    pub project: Option<PathBuf>,
    /// Print the report as JSON
    #[arg(long, global = true)]
    pub json: bool,
    /// Trust the project's files for this one run
    #[arg(long, global = true)]
    pub trust: bool,
}

impl Global {
    pub fn places(&self) -> anyhow::Result<Places> {
        match &self.project {
            Some(root) => Places::at(root),
            None => Ok(Places::around(&std::env::current_dir()?)),
        }
    }

    /// Whether trust was granted for this run, by flag or by `HOOKWRIGHT_TRUST=1`.
    pub fn trusts_all(&self) -> bool {
        self.trust || std::env::var_os("HOOKWRIGHT_TRUST").is_some_and(|value| value == "1")
    }
}

/// How a command ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Holds = 0,
    Fails = 1,
    /// `run` only: a hook denied the event.
    Denied = 2,
    CouldNotVerify = 3,
}

impl Status {
    /// The status of a check. A failure outweighs a doubt.
    pub fn of(failed: bool, doubtful: bool) -> Self {
        match (failed, doubtful) {
            (true, _) => Self::Fails,
            (false, true) => Self::CouldNotVerify,
            (false, false) => Self::Holds,
        }
    }

    /// A reader that closes the pipe early must not turn a failed check into a pass.
    pub fn after(self, printing: anyhow::Result<()>) -> anyhow::Result<Self> {
        match printing {
            Err(error) if !terminal::is_closed_pipe(&error) => Err(error),
            _ => Ok(self),
        }
    }
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Show what the rules say about a command, path or prompt, without running anything
    Try(commands::r#try::Args),
    /// Write a hookwright.toml fitted to this project
    Init(commands::init::Args),
    /// Copy a recipe into hookwright.toml
    Add(commands::add::Args),
    /// Run the cases of each rule and described hook
    Test(commands::test::Args),
    /// Register hookwright with coding agents
    Install(commands::install::Args),
    /// Remove hookwright's entries from the agents' settings
    Uninstall(commands::uninstall::Args),
    /// Review and allow what this project's files would run or loosen
    Trust(commands::trust::Args),
    /// Switch hookwright, or one rule, off for this project
    Off(commands::off::Args),
    /// Switch it on again
    On(commands::on::Args),
    /// Find hooks that do not do their job
    Doctor(commands::doctor::Args),
    /// Record what an agent really sends to hooks
    Probe(commands::probe::Args),
    /// List every rule and registration as a table, and check the project's copy
    Inventory(commands::inventory::Args),
    /// Apply the rules to staged or committed changes
    Gate(commands::gate::Args),
    /// Replay past sessions through the rules
    Reach(commands::reach::Args),
    /// Show what hookwright decided
    Log(commands::log::Args),
    /// Manage hooks and rules, in the terminal or the browser
    Hooks(commands::hooks::Args),
    /// Judge one event from an agent (this is what `install` registers)
    Hook(commands::hook::Args),
    /// Run the settings.json hooks for one event and print the outcome
    Run(commands::run::Args),
    /// Print the JSON Schema of hookwright.toml, for editors
    Schema,
    /// Print a shell's completion script
    Completions(commands::generate::Completions),
    /// Print the manual page
    Man(commands::generate::Man),
}

pub fn main() -> ExitCode {
    // Agents call `hook` on every event: too often to build the parser, whose errors exit with 2.
    if commands::hook::run_if_named(std::env::args_os().skip(1)) {
        return ExitCode::SUCCESS;
    }
    if let Some(outcome) = commands::run::fast(&std::env::args_os().skip(1).collect::<Vec<_>>()) {
        return exit_code(outcome);
    }
    let Cli { global, command } = Cli::parse();
    exit_code(match command {
        Command::Try(args) => commands::r#try::run(args, &global),
        Command::Init(args) => commands::init::run(args, &global),
        Command::Add(args) => commands::add::run(args, &global),
        Command::Test(args) => commands::test::run(args, &global),
        Command::Install(args) => commands::install::run(args, &global),
        Command::Uninstall(args) => commands::uninstall::run(args, &global),
        Command::Trust(args) => commands::trust::run(args, &global),
        Command::Off(args) => commands::off::run(args, &global),
        Command::On(args) => commands::on::run(args, &global),
        Command::Doctor(args) => commands::doctor::run(args, &global),
        Command::Probe(args) => commands::probe::run(args, &global),
        Command::Inventory(args) => commands::inventory::run(args, &global),
        Command::Gate(args) => commands::gate::run(args, &global),
        Command::Reach(args) => commands::reach::run(args, &global),
        Command::Log(args) => commands::log::run(args, &global),
        Command::Hooks(args) => commands::hooks::run(args, &global),
        Command::Hook(args) => commands::hook::run(args, &global),
        Command::Run(args) => commands::run::run(args, &global),
        Command::Schema => commands::generate::schema(),
        Command::Completions(args) => commands::generate::completions(args),
        Command::Man(args) => commands::generate::man(args),
    })
}

pub fn exit_code(result: anyhow::Result<Status>) -> ExitCode {
    let status = result.unwrap_or_else(|error| {
        if terminal::is_closed_pipe(&error) {
            return Status::Holds;
        }
        match error.downcast_ref::<LoadError>() {
            Some(error) => anstream::eprintln!("{}", error.render()),
            None => terminal::report_error(&error),
        }
        Status::Fails
    });
    ExitCode::from(status as u8)
}
