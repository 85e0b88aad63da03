//! `hookwright try`: what the rules say about one action, without running anything.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Context;
use hookwright_rules::{Action, Event, ToolCall};
use serde_json::json;

use crate::agents::Agent;
use crate::cli::{Global, Status};
use crate::terminal;
use crate::trial::Trial;

#[derive(Debug, clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    action: Tried,
    /// The text that --write or --edit adds
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, conflicts_with_all = ["command", "read", "prompt", "event"])]
    content: Option<String>,
    /// The agent that makes the call
    #[arg(long, value_enum, default_value = "claude")]
    agent: Agent,
}

#[derive(Debug, clap::Args)]
#[group(required = true, multiple = false)]
struct Tried {
    /// A shell command line, in quotes
    command: Option<String>,
    /// Read this file with the agent's file tool
    #[arg(long, value_name = "PATH")]
    read: Option<PathBuf>,
    /// Write this file whole
    #[arg(long, value_name = "PATH")]
    write: Option<PathBuf>,
    /// Edit this file
    #[arg(long, value_name = "PATH")]
    edit: Option<PathBuf>,
    /// Send this prompt
    #[arg(long, value_name = "TEXT")]
    prompt: Option<String>,
    /// An event without a tool, such as SessionStart or Stop
    #[arg(long, value_name = "NAME", value_parser = event_named)]
    event: Option<Event>,
}

pub fn run(args: Args, global: &Global) -> anyhow::Result<Status> {
    let places = global.places()?;
    let here = std::env::current_dir().context("cannot find the current folder")?;
    let cwd = if here.starts_with(&places.root) { here } else { places.root.clone() };
    let trial = Trial::run(action(args, cwd), &places, global.trusts_all())?;
    if global.json {
        terminal::print_json(&trial.to_json())?;
    } else {
        write!(terminal::stdout(), "{trial}")?;
    }
    Ok(Status::Holds)
}

fn action(Args { action: tried, content, agent }: Args, cwd: PathBuf) -> Action {
    let content = content.unwrap_or_default();
    let call = match tried {
        Tried { command: Some(ref line), .. } => Some(ToolCall::shell(line)),
        Tried { read: Some(ref path), .. } => {
            Some(ToolCall::new("Read", json!({ "file_path": path.to_string_lossy() })))
        }
        Tried { write: Some(ref path), .. } => Some(ToolCall::new(
            "Write",
            json!({ "file_path": path.to_string_lossy(), "content": content }),
        )),
        Tried { edit: Some(ref path), .. } => {
            let input = json!({ "file_path": path.to_string_lossy(), "old_string": "", "new_string": content });
            Some(ToolCall::new("Edit", input))
        }
        _ => None,
    };
    let usual = if call.is_some() { Event::PreToolUse } else { Event::UserPromptSubmit };
    let mut action = Action::new(tried.event.unwrap_or(usual), agent.name(), cwd);
    if action.event == Event::SessionStart {
        action.fields.insert("source".into(), "startup".into());
    }
    Action { tool: call, prompt: tried.prompt, ..action }
}

fn event_named(name: &str) -> Result<Event, String> {
    let events = || Event::ALL.into_iter().filter(|event| !event.has_tool());
    events().find(|event| event.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
        format!("expected one of {}", events().map(Event::name).collect::<Vec<_>>().join(", "))
    })
}
