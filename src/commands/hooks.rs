//! `hookwright hooks`: the manager, and its face for scripts.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use serde_json::json;

use crate::agents::{Agent, Scope};
use crate::cli::{Global, Status};
use crate::manager::{Activity, Change, Draft, Manager, list, screen, web};
use crate::terminal::{self, CAUTION, one_line};

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
    /// Serve the manager to a browser on this computer
    #[arg(long)]
    web: bool,
    /// The port for --web [default: any free one]
    #[arg(long, requires = "web")]
    port: Option<u16>,
    /// The settings file to add to, or one to manage beside the agents' own
    #[arg(long, global = true, value_name = "FILE")]
    file: Option<PathBuf>,
}

#[derive(Debug, clap::Subcommand)]
enum Command {
    /// Print every hook and rule with its id
    List,
    /// Add a hook, by default to the project's .claude/settings.json
    Add(Add),
    /// Switch a hook or rule off, and keep its entry
    Disable(Named),
    /// Switch it on again
    Enable(Named),
    /// Delete a hook or rule for good
    Remove(Named),
}

#[derive(Debug, clap::Args)]
struct Add {
    /// As the agent spells it, such as PreToolUse
    #[arg(long)]
    event: String,
    /// The tools that it is for, such as 'Edit|Write' [default: all]
    #[arg(long, value_name = "PATTERN")]
    matcher: Option<String>,
    /// The shell command to run
    #[arg(long)]
    command: String,
    /// Start it and do not wait, so that it cannot block
    #[arg(long = "async")]
    is_detached: bool,
    /// Add it to this agent's settings for the project
    #[arg(long, value_enum, default_value = "claude", conflicts_with = "file")]
    agent: Agent,
}

#[derive(Debug, clap::Args)]
struct Named {
    /// As `hookwright hooks list` prints it
    id: String,
}

pub fn run(args: Args, global: &Global) -> anyhow::Result<Status> {
    let manager = Manager::open(global.places()?, global.trusts_all(), args.file.as_deref())?;
    let is_interactive = io::stdin().is_terminal()
        && io::stdout().is_terminal()
        && !global.json
        && std::env::var_os("TERM").is_none_or(|terminal| terminal != "dumb");
    match args.command {
        Some(_) if args.web => anyhow::bail!("--web takes no subcommand"),
        None if args.web => serve(manager, args.port.unwrap_or_default(), global),
        None if is_interactive => screen::run(manager),
        None | Some(Command::List) => print_list(&manager, global),
        Some(Command::Add(add)) => add.run(&manager, args.file, global),
        Some(Command::Disable(named)) => named.change(&manager, Change::Disable, global),
        Some(Command::Enable(named)) => named.change(&manager, Change::Enable, global),
        Some(Command::Remove(named)) => named.change(&manager, Change::Remove, global),
    }?;
    Ok(Status::Holds)
}

fn serve(manager: Manager, port: u16, global: &Global) -> anyhow::Result<()> {
    let site = web::Site::bind(manager, port)?;
    if global.json {
        writeln!(io::stdout(), "{}", json!({ "url": site.url() }))?;
    } else {
        writeln!(io::stdout(), "The manager is at {}", site.url())?;
        eprintln!(
            "Whoever has this address can add hooks, so keep it to yourself. Ctrl-C stops it."
        );
    }
    site.serve()
}

fn print_list(manager: &Manager, global: &Global) -> anyhow::Result<()> {
    let overview = manager.overview(&Activity::read(&manager.places));
    if global.json {
        return terminal::print_json(&overview);
    }
    Ok(list::write(&overview, &mut terminal::stdout())?)
}

impl Add {
    fn run(self, manager: &Manager, file: Option<PathBuf>, global: &Global) -> anyhow::Result<()> {
        let Self { event, matcher, command, is_detached, agent } = self;
        anyhow::ensure!(
            agent != Agent::OpenCode,
            "OpenCode has plugins, and no hooks in its settings"
        );
        let file = file.unwrap_or_else(|| agent.install_file(Scope::Project, &manager.places).path);
        let draft = Draft { event, matcher: matcher.unwrap_or_default(), command, is_detached };
        let to = manager.destination(&file)?;
        let warnings: Vec<_> =
            manager.check(&to, &draft).into_iter().map(|it| it.message).collect();
        let row = manager.add(&to, &draft)?;
        if global.json {
            return terminal::print_json(
                &json!({ "id": row.id, "file": row.file, "warnings": warnings }),
            );
        }
        writeln!(terminal::stdout(), "{} Its id is {}.", one_line(&row.added()), row.id)?;
        for warning in warnings {
            anstream::eprintln!("{CAUTION}warning{CAUTION:#}: {}", one_line(&warning));
        }
        Ok(())
    }
}

impl Named {
    fn change(self, manager: &Manager, change: Change, global: &Global) -> anyhow::Result<()> {
        let message = manager.change(&self.id, change)?;
        if global.json {
            return terminal::print_json(&json!({ "id": self.id, "message": message }));
        }
        Ok(writeln!(terminal::stdout(), "{}", one_line(&message))?)
    }
}
