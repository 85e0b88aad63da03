//! `hookwright run`: the hook runtime, for agents that cannot link it.

use std::ffi::OsString;
use std::io::{self, BufRead, Read, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Context;
use hookwright_runtime::{Cancel, Decision, Dialect, Event, Outcome, ProjectEntry, Runtime};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use crate::cli::{Global, Status};
use crate::places::Places;
use crate::trust::{Item, Trust};

#[derive(Debug, Default, PartialEq, clap::Args)]
#[command(after_help = "\
Exits 2 if the event is denied, 1 if it cannot be read, and otherwise 0.

Example:
  echo '{\"hook_event_name\": \"PreToolUse\", \"tool_name\": \"Bash\", \"tool_input\": {\"command\": \"ls\"}}' |
    hookwright run")]
pub struct Args {
    /// Whose protocol to follow: waibee (the default) or claude
    #[arg(long, value_name = "NAME")]
    dialect: Option<Dialect>,
    /// Read only this settings file, and trust it
    #[arg(long, value_name = "FILE")]
    settings: Vec<PathBuf>,
    /// Read one event per line, and answer each with a line, until the input ends
    #[arg(long)]
    stream: bool,
}

pub fn run(args: Args, global: &Global) -> anyhow::Result<Status> {
    let runtime = load(&args, global)?;
    let signals = Signals::watch()?;
    if args.stream {
        return stream(&runtime, &signals);
    }
    let mut input = Vec::new();
    io::stdin().read_to_end(&mut input).context("cannot read the event")?;
    let outcome = signals.dispatch(&runtime, &Event::parse(&input)?)?;
    let printed = print_line(&outcome);
    // A host may read only the exit code.
    if outcome.decision == Decision::Deny { Ok(Status::Denied) } else { printed }
}

/// Runs a plain `run` command line without building the parser of all commands.
/// Anything else, help and mistakes included, is left to that parser.
pub fn fast(words: &[OsString]) -> Option<anyhow::Result<Status>> {
    parse_plain(words).map(|(args, global)| run(args, &global))
}

fn parse_plain(words: &[OsString]) -> Option<(Args, Global)> {
    let (_, options) = words.split_first().filter(|(command, _)| *command == "run")?;
    let (mut args, mut global) = (Args::default(), Global::default());
    let mut options = options.iter();
    while let Some(option) = options.next() {
        let mut value = || options.next().filter(|it| !it.as_encoded_bytes().starts_with(b"-"));
        match option.to_str()? {
            "--dialect" => args.dialect = Some(value()?.to_str()?.parse().ok()?),
            "--settings" => args.settings.push(value()?.into()),
            "--project" => global.project = Some(value()?.into()),
            "--stream" => args.stream = true,
            "--trust" => global.trust = true,
            _ => return None,
        }
    }
    Some((args, global))
}

/// What the project's settings would run or change, in either dialect, for `hookwright trust`.
pub fn project_items(places: &Places) -> Vec<(ProjectEntry, Item)> {
    let mut entries = Vec::new();
    for dialect in [Dialect::Waibee, Dialect::Claude] {
        for entry in Runtime::builder(&places.root).dialect(dialect).load().project_entries() {
            if !entries.contains(&entry) {
                entries.push(entry);
            }
        }
    }
    entries.into_iter().map(|entry| (entry.clone(), trust_item(&entry))).collect()
}

pub fn trust_item(entry: &ProjectEntry) -> Item {
    Item::new(&entry.summary, &entry.content)
}

fn load(args: &Args, global: &Global) -> anyhow::Result<Runtime> {
    let dialect = args.dialect.unwrap_or_default();
    let places = global.places()?;
    // Claude Code takes the folder that it starts in for the project, even inside a repository.
    let project = match (dialect, &global.project) {
        (Dialect::Claude, None) => std::env::current_dir()?,
        _ => places.root.clone(),
    };
    let trusts_all = global.trusts_all();
    let builder = Runtime::builder(project)
        .dialect(dialect)
        .trust(move |entry| trusts_all || Trust::load(&places, false).covers(&trust_item(entry)))
        .trust_hint("Run `hookwright trust` to review the project's settings.");
    Ok(args.settings.iter().fold(builder, |builder, file| builder.settings_file(file)).load())
}

fn stream(runtime: &Runtime, signals: &Signals) -> anyhow::Result<Status> {
    for line in io::stdin().lock().split(b'\n') {
        let line = line.context("cannot read the next event")?;
        if line.trim_ascii().is_empty() {
            continue;
        }
        runtime.reload();
        match Event::parse(&line) {
            Ok(event) => print_line(&signals.dispatch(runtime, &event)?)?,
            Err(error) => print_line(&serde_json::json!({ "error": error.to_string() }))?,
        };
    }
    Ok(Status::Holds)
}

fn print_line(value: &impl serde::Serialize) -> anyhow::Result<Status> {
    let mut line = serde_json::to_vec(value)?;
    line.push(b'\n');
    io::stdout().write_all(&line)?;
    Ok(Status::Holds)
}

/// Hooks have process groups of their own, so a signal to this process must be passed on to them.
struct Signals {
    cancel: Cancel,
    /// While no hook runs, a signal has its usual effect.
    idle: Arc<AtomicBool>,
}

impl Signals {
    fn watch() -> io::Result<Self> {
        let signals = Self { cancel: Cancel::new()?, idle: Arc::new(AtomicBool::new(true)) };
        for signal in [SIGHUP, SIGINT, SIGTERM] {
            signal_hook::flag::register_conditional_default(signal, Arc::clone(&signals.idle))?;
            signal_hook::low_level::pipe::register(signal, signals.cancel.trigger()?)?;
        }
        Ok(signals)
    }

    fn dispatch(&self, runtime: &Runtime, event: &Event) -> anyhow::Result<Outcome> {
        self.idle.store(false, Ordering::SeqCst);
        let outcome = runtime.dispatch_until(event, &self.cancel);
        self.idle.store(true, Ordering::SeqCst);
        Ok(outcome?)
    }
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    #[derive(Parser)]
    struct Line {
        #[command(flatten)]
        args: Args,
        #[command(flatten)]
        global: Global,
    }

    fn words(line: &str) -> Vec<OsString> {
        line.split(' ').map(OsString::from).collect()
    }

    #[test]
    fn the_fast_path_reads_options_as_the_parser_does() {
        for line in ["run", "run --trust --dialect claude", "run --stream --project p --settings s"]
        {
            let (args, global) = parse_plain(&words(line)).unwrap();
            let parsed = Line::parse_from(words(line));
            assert_eq!(args, parsed.args);
            assert_eq!(
                (global.project, global.trust),
                (parsed.global.project, parsed.global.trust)
            );
        }
    }

    #[test]
    fn the_fast_path_leaves_the_rest_to_the_parser() {
        for line in
            ["try", "run --help", "run --dialect x", "run --settings", "run --project --trust"]
        {
            assert!(parse_plain(&words(line)).is_none(), "{line}");
        }
    }
}
